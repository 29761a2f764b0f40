"""A loaded model: contexts and pictures in, ranked captions out."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from PIL import Image

from wiki_assist.captions.candidates.candidate import Draft
from wiki_assist.captions.caption import Answer
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.prompt.prompter import Prompt
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.reader import reader_for
from wiki_assist.captions.selection import select_captions
from wiki_assist.errors import ModelError
from wiki_assist.models.architectures import ARCHITECTURES, Architecture
from wiki_assist.models.backend import Backend
from wiki_assist.models.beam_search import (
    Hypothesis,
    beam_search,
    forbid_phrases,
    forbid_repeats,
    forbid_tokens,
)
from wiki_assist.models.interfaces import Encoder, Engine, Vector
from wiki_assist.models.manifest import DEFAULT_MODEL, Manifest, find_model
from wiki_assist.models.onnx.engine import OnnxEngine
from wiki_assist.models.phrases import Phrases
from wiki_assist.models.tokenizer import Tokenizer
from wiki_assist.vision.maps import is_map

if TYPE_CHECKING:
    from wiki_assist.models.pytorch.model import CaptionModel

BEAMS = 4
MAX_TOKENS = 40
_LONGEST_REPEAT = 6  # tokens; one rare name can be five


class Captioner:
    beams = BEAMS
    rules_as_written = False
    converts = True
    architectures: Mapping[str, Architecture] = ARCHITECTURES

    def __init__(
        self, model: str = DEFAULT_MODEL, device: str = "auto", *, backend: Backend | None = None
    ) -> None:
        self.backend = backend or Backend(device)
        self.folder = find_model(model)
        self.manifest = Manifest.read(self.folder)
        self.ranker = Ranker.read(self.folder)
        self.engine, tokenizer = self._load_engine()
        self.reader = reader_for(self.manifest, tokenizer, self.backend, self.rules_as_written)
        self.embedder = self.reader.embedder
        self._lock = threading.RLock()

    def _load_engine(self) -> tuple[Engine, Tokenizer]:
        name = self.manifest.architecture
        if name not in self.architectures:
            raise ModelError(f"{self.folder} holds a {name} model, which the app cannot run.")
        converts = self.converts and self.architectures[name].converts
        if converts and (graphs := self.backend.graphs(name, str(self.folder))):
            return OnnxEngine(graphs), Tokenizer.read(graphs)
        return self.model.engine(self.backend.device), self.model.tokenizer

    @cached_property
    def model(self) -> "CaptionModel":
        """The PyTorch model. The ONNX engine does not need it."""
        return self.architectures[self.manifest.architecture].model_class.load(self.folder)

    def load_encoder(self) -> Encoder:
        """Load the encoder that the model was trained with. Rows without pixels never need it."""
        return self.embedder.encoder

    def caption(self, requests: Sequence[CaptionRequest]) -> list[Answer]:
        """Write a few distinct captions for each request, best first."""
        requests = [self._prepared(request) for request in requests]
        return [
            select_captions(drafts, self.case(request), self.ranker)
            for request, drafts in zip(requests, self.draft(requests), strict=True)
        ]

    def case(self, request: CaptionRequest) -> Case:
        """Gather what this request's captions are checked against."""
        asks = cache(partial(self._looks_like_a_map, request.embedding))
        return Case(request.evidence, request.steering, self.reader.recognizer, asks)

    def draft(self, requests: Sequence[CaptionRequest]) -> list[list[Draft]]:
        """Give the model's raw outputs. Cut-off ones are kept only where none finished."""
        drafts: dict[int, list[Draft]] = {}
        requests = [self._prepared(request) for request in requests]
        with self._lock:
            inputs = [self.reader.read(request) for request in requests]
            order = sorted(range(len(inputs)), key=lambda i: len(inputs[i].prompt.token_ids))
            for start in range(0, len(order), self.backend.batch_size):
                batch = order[start : start + self.backend.batch_size]
                found = self._search(
                    [inputs[i].prompt for i in batch],
                    [inputs[i].features for i in batch],
                    [requests[i] for i in batch],
                )
                drafts.update(zip(batch, found, strict=True))
        return [drafts[index] for index in range(len(requests))]

    def embed(self, picture: Image.Image | None) -> Vector | None:
        return None if picture is None else self._checked(self.embedder.embed_images([picture])[0])

    def _prepared(self, request: CaptionRequest) -> CaptionRequest:
        """Embed the picture, and forbid the surnames of forbidden people."""
        given = request.embedding
        embedding = self.embed(request.picture) if given is None else self._checked(given)
        steering = request.steering.with_surnames(self.reader.recognizer)
        return replace(request, embedding=embedding, steering=steering)

    def _looks_like_a_map(self, embedding: Vector | None) -> bool | None:
        if embedding is not None:
            with suppress(ModelError):  # an encoder such as ResNet reads no text
                return is_map(embedding, self.embedder)
        return None

    def _checked(self, embedding: Vector) -> Vector:
        if len(embedding) != self.manifest.image_dimensions:
            raise ModelError(f"This model was not trained with the encoder {self.embedder.name}.")
        return embedding

    def _search(
        self,
        prompts: list[Prompt],
        features: list[Vector | None],
        requests: list[CaptionRequest],
    ) -> list[list[Draft]]:
        prompter, pairs = self.reader.prompter, list(zip(prompts, requests, strict=True))
        constraints = [
            forbid_tokens(prompter.tokenizer.unwritable_tokens),
            forbid_repeats(_LONGEST_REPEAT),
            forbid_phrases([self._phrases(r.steering.forbid, prompt) for prompt, r in pairs]),
        ]
        required = [self._phrases(r.steering.require, prompt) for prompt, r in pairs]
        token_ids = [prompt.token_ids for prompt in prompts]
        found = beam_search(
            self.engine, token_ids, features, self.beams, MAX_TOKENS, constraints, required
        )
        return [self._drafts(*pair) for pair in zip(prompts, found, strict=True)]

    def _drafts(self, prompt: Prompt, hypotheses: list[Hypothesis]) -> list[Draft]:
        drafts = []
        for found in [found for found in hypotheses if found.finished] or hypotheses:
            text = self.reader.prompter.decode(list(found.tokens), prompt.spelling)
            drafts.append(Draft(text, found.log_probability, len(found.tokens), found.finished))
        return drafts

    def _phrases(self, names: tuple[str, ...], prompt: Prompt) -> Phrases | None:
        forms = (self.reader.prompter.spellings(prompt.spelling.fold(name)) for name in names)
        return Phrases(spellings) if (spellings := tuple(filter(None, forms))) else None
