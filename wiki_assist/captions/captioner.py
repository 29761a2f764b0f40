"""A loaded model: contexts and pictures in, ranked captions out."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from PIL import Image

from wiki_assist.captions.candidates.candidate import Draft
from wiki_assist.captions.caption import Caption
from wiki_assist.captions.prompt.prompter import Prompt
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.reader import reader_for
from wiki_assist.captions.selection import select_captions
from wiki_assist.errors import ModelError
from wiki_assist.models.backend import CPU_BATCH, Backend
from wiki_assist.models.beam_search import (
    beam_search,
    forbid_phrases,
    forbid_repeats,
    forbid_tokens,
)
from wiki_assist.models.manifest import DEFAULT_MODEL, Manifest, find_model
from wiki_assist.models.onnx.engine import OnnxEngine
from wiki_assist.models.phrases import Phrases
from wiki_assist.models.pytorch.encoder import Embeddings, Encoder
from wiki_assist.models.pytorch.engine import Engine
from wiki_assist.models.pytorch.model import CaptionModel
from wiki_assist.vision.embedder import shared_embedder

BEAMS = 6
MAX_TOKENS = 40
BATCH_SIZE = CPU_BATCH
_LONGEST_REPEAT = 6  # tokens; one rare name can be five


class Captioner:
    beams = BEAMS
    rules_as_written = False
    converts = True

    def __init__(
        self, model: str = DEFAULT_MODEL, device: str = "auto", *, backend: Backend | None = None
    ) -> None:
        self.backend = backend or Backend(device)
        self.folder = find_model(model)
        self.manifest = Manifest.read(self.folder)
        self.ranker = Ranker.read(self.folder)
        self.embedder = shared_embedder(self.manifest.encoder, self.backend)
        self.reader = reader_for(
            self.manifest, self.manifest.prompter(), self.embedder, self.rules_as_written
        )
        convertible = self.converts and self.manifest.architecture == "t5pp"
        graphs = self.backend.graphs("t5pp", str(self.folder)) if convertible else None
        self.engine: Engine = (
            OnnxEngine(graphs) if graphs else self.model.engine(self.backend.device)
        )
        self._lock = threading.RLock()

    @cached_property
    def model(self) -> CaptionModel:
        """The PyTorch model. The ONNX engine does not need it."""
        if self.manifest.architecture == "t5pp":
            from wiki_assist.models.pytorch.t5pp import T5PlusPlus

            return T5PlusPlus.load(self.folder)
        if self.manifest.architecture == "rules":
            from wiki_assist.models.pytorch.rule_bart import RuleBart

            return RuleBart.load(self.folder)
        raise ModelError(
            f"{self.folder} holds a {self.manifest.architecture} model, which the app cannot run."
        )

    def load_encoder(self) -> Encoder:
        """The encoder that the model was trained with; rows without pixels never need it."""
        return self.embedder.encoder

    def caption(self, requests: Sequence[CaptionRequest]) -> list[list[Caption]]:
        """Up to five distinct captions for each request, best first."""
        return [
            select_captions(r.context, drafts, r.sources(), self.ranker, r.steering)
            for r, drafts in zip(requests, self.draft(requests), strict=True)
        ]

    def draft(self, requests: Sequence[CaptionRequest]) -> list[list[Draft]]:
        """The model's raw hypotheses, less those that the length limit cut off, unless all are."""
        drafts: dict[int, list[Draft]] = {}
        with self._lock:
            inputs = [self.reader.read(self._embedded(request)) for request in requests]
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

    def embed(self, picture: Image.Image | None) -> Embeddings | None:
        return None if picture is None else self._checked(self.embedder.embed_images([picture])[0])

    def _embedded(self, request: CaptionRequest) -> CaptionRequest:
        if request.embedding is None:
            return replace(request, embedding=self.embed(request.picture))
        self._checked(request.embedding)
        return request

    def _checked(self, embedding: Embeddings) -> Embeddings:
        if len(embedding) != self.manifest.image_dimensions:
            raise ModelError(f"This model was not trained with the encoder {self.embedder.name}.")
        return embedding

    def _search(
        self,
        prompts: list[Prompt],
        features: list[Embeddings | None],
        requests: list[CaptionRequest],
    ) -> list[list[Draft]]:
        prompter, pairs = self.reader.prompter, list(zip(prompts, requests, strict=True))
        constraints = [
            forbid_tokens(prompter.unwritable_tokens),
            forbid_repeats(_LONGEST_REPEAT),
            forbid_phrases([self._phrases(r.steering.forbid, prompt) for prompt, r in pairs]),
        ]
        required = [self._phrases(r.steering.require, prompt) for prompt, r in pairs]
        token_ids = [prompt.token_ids for prompt in prompts]
        found = beam_search(
            self.engine, token_ids, features, self.beams, MAX_TOKENS, constraints, required
        )
        return [
            [
                Draft(
                    prompter.decode(list(h.tokens), p.spelling),
                    h.log_probability,
                    len(h.tokens),
                    h.finished,
                )
                for h in [h for h in hypotheses if h.finished] or hypotheses
            ]
            for p, hypotheses in zip(prompts, found, strict=True)
        ]

    def _phrases(self, names: tuple[str, ...], prompt: Prompt) -> Phrases | None:
        forms = (self.reader.prompter.spellings(prompt.spelling.fold(name)) for name in names)
        return Phrases(spellings) if (spellings := tuple(filter(None, forms))) else None
