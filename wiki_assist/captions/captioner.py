"""A loaded model: contexts and pictures in, ranked captions out."""

import math
import pkgutil
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from PIL import Image

from wiki_assist.captions.candidates.candidate import Draft
from wiki_assist.captions.caption import Answer
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.prompt.prompter import NOTHING, Prompt
from wiki_assist.captions.prompt.reader import ModelInput
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.rules.builder import reader_for
from wiki_assist.captions.selection import Selection
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import ModelError
from wiki_assist.models.backend import ARCHITECTURES, Backend
from wiki_assist.models.beam_search import Constraints, Hypothesis, beam_search
from wiki_assist.models.checker import Checker
from wiki_assist.models.interfaces import Encoder, Engine, Vector
from wiki_assist.models.manifest import Manifest, find_model
from wiki_assist.models.onnx.engine import OnnxEngine
from wiki_assist.models.tokenizer import Tokenizer
from wiki_assist.settings import DEFAULT_MODEL
from wiki_assist.vision.embedder import Embedder
from wiki_assist.vision.kinds import picture_kinds

if TYPE_CHECKING:
    from wiki_assist.models.pytorch.model import CaptionModel

BEAMS = 3
REASON_BEAMS = 2
REASON_FLOOR = -2.8
"""In log-probability. Most drafts of a reason that are less likely are false or garbled."""
_REFUSAL = math.log(0.6)  # how sure the model must be that it has nothing to say
MAX_TOKENS = 40
_LONGEST_REPEAT = 6  # tokens; one rare name can be five


class Captioner:
    beams = BEAMS
    rules_as_written = False
    keeps_unfinished = False
    """Whether a draft that ran to the length limit counts, as in the papers' experiments."""
    converts = True
    architectures: Mapping[str, str] = ARCHITECTURES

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
        if self.converts and (graphs := self.backend.graphs(name, str(self.folder))):
            return OnnxEngine(graphs), Tokenizer.read(graphs)
        return self.model.engine(self.backend.device), self.model.tokenizer

    @cached_property
    def model(self) -> "CaptionModel":
        """The PyTorch model. The ONNX engine does not need it."""
        path = self.architectures[self.manifest.architecture]
        kind: type[CaptionModel] = pkgutil.resolve_name(path)
        return kind.load(self.folder)

    def load_encoder(self) -> Encoder:
        """Load the encoder that the model was trained with. Rows without pixels never need it."""
        return self.embedder.encoder

    def caption(self, requests: Sequence[CaptionRequest]) -> list[Answer]:
        """Draft what each picture shows, check it, and then draft why it is in its article."""
        requests = [self._prepared(request) for request in requests]
        selections = [
            Selection(drafts, self.case(request), request.steering, self.ranker)
            for request, drafts in zip(requests, self._draft(requests), strict=True)
        ]
        for request, selection in zip(requests, selections, strict=True):
            if request.on_first:
                request.on_first(selection.first())
        asked = [
            (request, selection, likelihood, sentence)
            for request, selection in zip(requests, selections, strict=True)
            for likelihood, sentence in selection.sentences()
        ]
        found = self.draft_reasons([(r, own.shown, sentence.text) for r, own, _, sentence in asked])
        for (_, selection, likelihood, sentence), drafts in zip(asked, found, strict=True):
            selection.add_reasons(likelihood, sentence, drafts)
        answers = [selection.answer() for selection in selections]
        for request, answer in zip(requests, answers, strict=True):
            answer.rule = self.reader.rule(request)
        return answers

    def case(self, request: CaptionRequest) -> Case:
        """Gather what this request's captions are checked against."""
        return case_of(request, self.reader.checker, lambda: self.embedder)

    def draft(self, requests: Sequence[CaptionRequest]) -> list[list[Draft]]:
        """Give the model's raw captions of what each picture shows."""
        return self._draft([self._prepared(request) for request in requests])

    def _draft(self, requests: Sequence[CaptionRequest]) -> list[list[Draft]]:
        with self._lock:
            inputs = [self.reader.read(request) for request in requests]
            steerings = [request.steering for request in requests]
            return self._write(inputs, steerings, self.beams, -math.inf)

    def draft_reasons(self, asked: Sequence[tuple[CaptionRequest, str, str]]) -> list[list[Draft]]:
        """Draft a caption with a reason for each request, with what is shown and a sentence."""
        if not self.manifest.writes_reasons:
            return [[] for _ in asked]
        with self._lock:
            inputs = [
                self.reader.read_reason(shown, request.context.page_title, sentence)
                for request, shown, sentence in asked
            ]
            steerings = [request.steering for request, _, _ in asked]
            return self._write(inputs, steerings, REASON_BEAMS, REASON_FLOOR)

    def embed(self, picture: Image.Image | None) -> Vector | None:
        return None if picture is None else self._checked(self.embedder.embed_images([picture])[0])

    def _prepared(self, request: CaptionRequest) -> CaptionRequest:
        """Embed the picture, and fit the steering's names to the sources."""
        given = request.embedding
        embedding = self.embed(request.picture) if given is None else self._checked(given)
        steering = request.steering.fitted(request.evidence, self.reader.checker)
        return replace(request, embedding=embedding, steering=steering)

    def _checked(self, embedding: Vector) -> Vector:
        if len(embedding) != self.manifest.image_dimensions:
            raise ModelError(f"This model was not trained with the encoder {self.embedder.name}.")
        return embedding

    def _write(
        self, inputs: list[ModelInput], steerings: list[Steering], beams: int, floor: float
    ) -> list[list[Draft]]:
        """Run the inputs in batches of like length."""
        drafts: dict[int, list[Draft]] = {}
        order = sorted(range(len(inputs)), key=lambda i: len(inputs[i].prompt.token_ids))
        for start in range(0, len(order), self.backend.batch_size):
            batch = order[start : start + self.backend.batch_size]
            found = self._search(
                [inputs[i] for i in batch], [steerings[i] for i in batch], beams, floor
            )
            drafts.update(zip(batch, found, strict=True))
        return [drafts[index] for index in range(len(inputs))]

    def _search(
        self, inputs: list[ModelInput], steerings: list[Steering], beams: int, floor: float
    ) -> list[list[Draft]]:
        prompts = [own.prompt for own in inputs]
        limits = list(map(self._constraints, steerings, prompts))
        token_ids, features = [p.token_ids for p in prompts], [own.features for own in inputs]
        found = beam_search(self.engine, token_ids, features, beams, MAX_TOKENS, limits, floor)
        return [self._drafts(*pair) for pair in zip(prompts, found, strict=True)]

    def _drafts(self, prompt: Prompt, hypotheses: list[Hypothesis]) -> list[Draft]:
        """Decode those that finished. Where the model rather says "none", there are none."""
        decode = self.reader.prompter.decode
        drafts = [
            Draft(decode(list(own.tokens), prompt.spelling), own.log_probability, len(own.tokens))
            for own in hypotheses
            if own.finished or self.keeps_unfinished
        ]
        if any(own.text == NOTHING and own.log_probability > _REFUSAL for own in drafts):
            return []
        return [draft for draft in drafts if draft.text != NOTHING]

    def _constraints(self, steering: Steering, prompt: Prompt) -> Constraints:
        prompter, fold = self.reader.prompter, prompt.spelling.fold
        required = [forms for name in steering.require if (forms := prompter.spellings(fold(name)))]
        forbidden = [form for name in steering.forbid for form in prompter.spellings(fold(name))]
        forbidden += [(token,) for token in prompter.tokenizer.unwritable_tokens]
        return Constraints(required, forbidden, _LONGEST_REPEAT)


def case_of(request: CaptionRequest, checker: Checker, embedder: Callable[[], Embedder]) -> Case:
    """Gather what a request's captions are checked against. `embedder` is asked only at need."""

    @cache
    def kinds() -> dict[str, float]:
        if request.embedding is not None:
            with suppress(ModelError):  # an encoder such as ResNet reads no text
                return picture_kinds(request.embedding, embedder())
        return {}

    return Case(request.evidence, checker, kinds)
