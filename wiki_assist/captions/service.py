"""Captioning as the assistant offers it: the loaded models, and one queue in front of them."""

import threading
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.captioner import Captioner, case_of
from wiki_assist.captions.checks import CHECKS_OF_TYPED_TEXT, faults_of
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.checks.meaning import Judgement, judge
from wiki_assist.captions.queue import CaptionQueue, Item, Preparer, Ticket, in_order
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.selection import traced_caption
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import AssistError, InputError, ModelError
from wiki_assist.evidence.picture import Picture
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker
from wiki_assist.models.manifest import shipped_models
from wiki_assist.settings import Settings
from wiki_assist.text.context import Context
from wiki_assist.vision.kinds import KINDS
from wiki_assist.wiki.article import Article


class CaptionService:
    def __init__(self, settings: Settings, captioners: Mapping[str, Captioner]) -> None:
        self.backend = Backend.of(settings)
        self.queue = CaptionQueue(settings.queue)
        # A visitor may choose among these, and never name a folder.
        self.model_names = list(dict.fromkeys([settings.model, *sorted(shipped_models())]))
        self.checker = shared_checker(self.backend)
        self._capacity = settings.queue
        self._preparer = Preparer(self.queue.idle)
        self._loaded = dict(captioners)
        self._loading = threading.Lock()

    def captioner(self, model: str | None = None) -> Captioner:
        """Give a model by name, or the default one. Each loads on first use."""
        model = model or self.model_names[0]
        if model not in self.model_names:
            choices = " or ".join(self.model_names)
            raise InputError(f"There is no model {model!r}. Choose {choices}.")
        if model not in self._loaded:
            with self._loading:
                if model not in self._loaded:
                    self._loaded[model] = Captioner(model, backend=self.backend)
        return self._loaded[model]

    def load_models(self, report: Callable[[str], None]) -> None:
        report("Loading the caption model (1 of 3)")
        captioner = self.captioner()
        report("Loading the image encoder (2 of 3)")
        captioner.load_encoder()
        report("Loading the checker (3 of 3)")
        self.checker.load()
        with suppress(ModelError):  # some encoders read no text
            # Seconds of work, once: they stay in the cache.
            captioner.embedder.embed_texts([phrase for own in KINDS.values() for phrase in own])

    def request(
        self,
        article: Article,
        picture: Picture,
        steering: Steering | None = None,
        model: str | None = None,
    ) -> CaptionRequest:
        """Build the model's request for one image, downloading and embedding it if need be."""
        embedding = picture.embedding(self.captioner(model).embedder)
        request = text_request(article, picture)
        return replace(
            request,
            embedding=embedding,
            steering=steering or Steering(),
            passages=request.passages + picture.translated(request.evidence),
        )

    def row_request(
        self, context: Context, picture: bytes | None, steering: Steering
    ) -> CaptionRequest:
        """Build the model's request from texts that came with no wiki."""
        embedding = None if picture is None else self.captioner().embedder.embed_bytes(picture)
        return CaptionRequest(context, embedding=embedding, steering=steering)

    def prepare(self, pictures: Sequence[Picture]) -> None:
        """Embed pictures in the background, while nobody waits for a caption."""
        self._preparer.add([partial(self._embed, picture) for picture in pictures])

    def each(
        self, items: Iterable[Item], request_for: Callable[[Item], CaptionRequest], ahead: int
    ) -> Generator[Answer | AssistError, None, None]:
        """Caption many items in order. Other editors' single captions go first."""

        def submit(item: Item) -> Ticket:
            request = request_for(item)
            return self.queue.submit(self.captioner(), request, bulk=True)

        return in_order(items, submit, min(ahead, self._capacity))

    def check(self, text: str, request: CaptionRequest) -> Caption:
        """Trace and check words that the model did not write. It loads only the checker."""
        case = Case(request.evidence, self.checker)
        return traced_caption(text, Judgement(faults_of(text, case, CHECKS_OF_TYPED_TEXT)), case)

    def judge(self, text: str, request: CaptionRequest) -> Caption:
        """Check anyone's caption as strictly as a draft."""
        case = case_of(request, self.checker, lambda: self.captioner().embedder)
        return traced_caption(text, judge(text, case), case)

    def _embed(self, picture: Picture) -> None:
        picture.embedding(self.captioner().embedder)


def text_request(article: Article, picture: Picture) -> CaptionRequest:
    """Build a request without the pixels, which needs neither a model nor the network."""
    return CaptionRequest(picture.context(article), passages=picture.passages(article))
