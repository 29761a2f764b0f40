"""The product's jobs: caption an image, find an image, review an article."""

import logging
import threading
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from wiki_assist.captions.caption import Caption
from wiki_assist.captions.pipeline import Preparer, in_order
from wiki_assist.captions.queue import CaptionQueue, Ticket
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.pending import Resolution
from wiki_assist.editing.planning import Plan, plan_insertion, plan_replacement
from wiki_assist.errors import AssistError, ImageError, InputError, NotFoundError, WikiError
from wiki_assist.evidence.entities import Entity, trace_entities
from wiki_assist.models.backend import Backend
from wiki_assist.models.manifest import shipped_models
from wiki_assist.models.recognizer import load_recognizer
from wiki_assist.review.elsewhere import articles_to_read, captions_in
from wiki_assist.review.findings import Finding, findings_for
from wiki_assist.rows import Row
from wiki_assist.search.finder import Suggestions
from wiki_assist.search.service import ImageSearch
from wiki_assist.settings import load_settings
from wiki_assist.text.context import Context
from wiki_assist.vision.decode import read_image_bytes
from wiki_assist.wiki.address import file_reference
from wiki_assist.wiki.article import Article, Upload
from wiki_assist.wiki.discovery import Discovery
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.handoff import HandOff, diff_form
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.sections import Section
from wiki_assist.wikitext.slots import ImageSlot

if TYPE_CHECKING:
    from wiki_assist.captions.captioner import Captioner
    from wiki_assist.models.pytorch.encoder import Embeddings

Subject = ImageSlot | FileInfo | Upload
ROWS_AT_ONCE = 32
IMAGES_AT_ONCE = 16
"""How far an article's images are fetched ahead of the model."""
PREPARED_IMAGES = 12

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ImageReview:
    image: ImageSlot
    findings: tuple[Finding, ...]

    @property
    def needs_caption(self) -> bool:
        return any(finding.about_caption for finding in self.findings)


class Assistant:
    """Arguments that are left out come from the environment and the settings file."""

    def __init__(
        self,
        wiki: str | None = None,
        *,
        model: str | None = None,
        device: str | None = None,
        contact: str | None = None,
        model_text: str | None = None,
        **settings: str | int | None,
    ) -> None:
        self.settings = load_settings(
            wiki=wiki,
            model=model,
            device=device,
            contact=contact,
            model_text=model_text,
            **settings,
        )
        self.backend = Backend.of(self.settings)
        self.wiki = Wiki(self.settings.wiki, self.settings.contact)
        self.files = Files(self.wiki)
        self.discovery = Discovery(self.wiki)
        self.search = ImageSearch(self.settings, self.discovery, self.files)
        self.queue = CaptionQueue(self.settings.queue)
        self._preparer = Preparer(self.queue.idle)
        self._captioner: Captioner | None = None
        self._loaded: dict[str, Captioner] = {}
        self._loading = threading.Lock()

    @property
    def captioner(self) -> "Captioner":
        """Loaded once, on first use: reading and reviewing need no model."""
        if self._captioner is None:
            self._captioner = self._load(self.settings.model)
        return self._captioner

    @property
    def model_names(self) -> list[str]:
        """What a visitor may choose: never a folder of their own naming."""
        return list(dict.fromkeys([self.settings.model, *sorted(shipped_models())]))

    def captioner_named(self, model: str | None) -> "Captioner":
        if not model or model == self.settings.model:
            return self.captioner
        if model not in self.model_names:
            raise InputError(
                f"There is no model {model!r}. Choose {' or '.join(self.model_names)}."
            )
        return self._load(model)

    def _load(self, model: str) -> "Captioner":
        with self._loading:
            from wiki_assist.captions.captioner import Captioner

            if model not in self._loaded:
                self._loaded[model] = Captioner(model, backend=self.backend)
            return self._loaded[model]

    def load_models(self, report: Callable[[str], None] = log.info) -> None:
        """Load now what the first caption would otherwise wait for."""
        report("Loading the caption model (1 of 3)")
        captioner = self.captioner
        report("Loading the image encoder (2 of 3)")
        captioner.load_encoder()
        report("Loading the entity recogniser (3 of 3)")
        load_recognizer()

    def open(self, title_or_url: str) -> Article:
        revision = self.wiki.revision(title_or_url)
        page = Page(revision.wikitext, self.wiki.dialect)
        section = page.find_section(revision.fragment) if revision.fragment else None
        notices = []
        if revision.redirected_from:
            place = f", at “{section.label}”" if section else ""
            notices.append(f"“{revision.redirected_from}” redirects to “{revision.title}”{place}.")
        if revision.fragment and not section:
            notices.append(f"There is no section “{revision.fragment}”, so the lead is shown.")
        if revision.protected:
            notices.append("This page is protected: your account may not be able to save it.")
        return Article(
            title=revision.title,
            page=page,
            revision=revision.id,
            url=self.wiki.page_url(revision.title),
            files=self.files.info(image.file for image in page.images),
            listed_files=revision.files,
            opened_at=section.index if section else 0,
            notices=tuple(notices),
        )

    def read(self, wikitext: str, title: str = "", ask_wiki: bool = False) -> Article:
        """An article from wikitext. Only with `ask_wiki` are aliases and file pages fetched."""
        if not ask_wiki:
            return Article(title, Page(wikitext))
        page = Page(wikitext, self.wiki.dialect)
        return Article(title, page, files=self.files.info(image.file for image in page.images))

    def file(self, name_or_url: str) -> FileInfo:
        name = self.wiki.dialect.file_name(file_reference(name_or_url)) or ""
        if not name or not (file := self.files.info([name]).get(name)):
            raise NotFoundError(
                f"There is no file “{name or name_or_url}” on the wiki or on Commons. "
                "Check its name, capitals and extension."
            )
        if not file.is_picture:
            raise ImageError(f"“{file.name}” is not an image. Choose a picture.")
        return file

    def prepare(self, article: Article) -> None:
        """Begin to fetch and embed the article's first images, in the background."""
        images = sorted(article.images, key=lambda image: image.section != article.opened_at)
        self._preparer.add([partial(self._embed, article, i) for i in images[:PREPARED_IMAGES]])

    def caption(
        self,
        article: Article,
        image: Subject | str,
        section: Section | int | str | None = None,
        *,
        steering: Steering | None = None,
        model: str | None = None,
    ) -> list[Caption]:
        """Captions, best first, for one of the article's images, a file's name or an upload.

        The section is by default the image's own, else the one that the article opened at.
        """
        subject = self.file(image) if isinstance(image, str) else image
        request = self.request(article, subject, section, steering, model)
        return self.submit(request, model).result()

    def caption_text(
        self,
        text: str,
        picture: Upload | None = None,
        *,
        title: str = "",
        steering: Steering | None = None,
        model: str | None = None,
    ) -> list[Caption]:
        """For a picture beside any text, such as a news story. No wiki is contacted."""
        article = Article.of_text(text, title)
        if picture:
            return self.caption(article, picture, steering=steering, model=model)
        request = CaptionRequest(Context(title, "", text), steering=steering or Steering())
        return self.submit(request, model).result()

    def request(
        self,
        article: Article,
        image: Subject,
        section: Section | int | str | None = None,
        steering: Steering | None = None,
        model: str | None = None,
    ) -> CaptionRequest:
        """With its picture fetched and embedded."""
        request = self._text_request(article, image, section)
        embedding = self._embed(article, image, model)
        return replace(request, embedding=embedding, steering=steering or Steering())

    def submit(self, request: CaptionRequest, model: str | None = None) -> Ticket:
        return self.queue.submit(self.captioner_named(model), request)

    def caption_rows(
        self, rows: Iterable[Row | InputError]
    ) -> Iterator[list[Caption] | AssistError]:
        """Each row's captions or its error, in order. No wiki is contacted."""

        def submit(row: Row | InputError) -> Ticket:
            if isinstance(row, InputError):
                raise row
            data = read_image_bytes(row.image_path) if row.image_path else None
            embedding = None if data is None else self.captioner.embedder.embed_bytes(data)
            request = CaptionRequest(row.context, embedding=embedding, steering=row.steering)
            return self.queue.submit(self.captioner, request, bulk=True)

        return in_order(rows, submit, min(2 * ROWS_AT_ONCE, self.settings.queue))

    def caption_each(
        self, article: Article, images: Sequence[Subject], section: Section | int | None = None
    ) -> Generator[list[Caption] | AssistError, None, None]:
        """In order, as they finish. Other editors' single captions go first."""

        def submit(image: Subject) -> Ticket:
            return self.queue.submit(self.captioner, self.request(article, image, section), True)

        return in_order(images, submit, min(IMAGES_AT_ONCE, self.settings.queue))

    def suggest(
        self,
        article: Article,
        section: Section | int | str | None = None,
        *,
        words: str = "",
        like: Subject | str | None = None,
        count: int = 6,
        taken: Collection[str] = (),
    ) -> Suggestions:
        """Images for a section, for some `words`, or `like` a picture. `taken` are left out."""
        if isinstance(like, ImageSlot | str):
            like = self.file(like if isinstance(like, str) else like.file)
        place = article.section(article.opened_at if section is None else section)
        return self.search.for_section(article, place, words.strip(), like, count, taken)

    def plan(self, article: Article, file: FileInfo, place: Section | ImageSlot) -> Plan:
        """How a file would go into a section, or in an image's place."""
        if isinstance(place, ImageSlot):
            return plan_replacement(article.page, place, file.name)
        return plan_insertion(article.page, place, file.name, self.discovery)

    def trace(
        self, text: str, article: Article, image: Subject, section: Section | int | None = None
    ) -> tuple[Entity, ...]:
        """The entities of any caption for this image, such as the editor's own."""
        sources = self._text_request(article, image, section).sources()
        return trace_entities(text, sources, load_recognizer())

    def review(self, article: Article) -> list[ImageReview]:
        reviews = []
        for image in article.images:
            file, wikitext = article.file_of(image), article.page.source(image.caption_field)
            missing = article.files is not None and file is None
            reviews.append(ImageReview(image, tuple(findings_for(image, wikitext, file, missing))))
        return reviews

    def draft(
        self, article: Article, images: Sequence[ImageSlot]
    ) -> Iterator[tuple[ImageSlot, list[Caption] | AssistError]]:
        """Each image's drafts as they finish, then its captions from other articles."""
        elsewhere = None
        with closing(self.caption_each(article, images)) as results:
            for image, captions in zip(images, results, strict=True):
                if elsewhere is None:  # by now the model is busy with the next images
                    elsewhere = self._captions_elsewhere(article, images)
                if isinstance(captions, list):
                    last = min((caption.score for caption in captions), default=0.0)
                    captions += [
                        Caption(text, "article", last, self.trace(text, article, image), title)
                        for text, title in elsewhere.get(image.file, {}).items()
                        if text not in (image.caption, *(caption.text for caption in captions))
                    ]
                yield image, captions

    def hand_off(self, article: Article, resolution: Resolution) -> HandOff:
        """The form for the wiki's diff. `article` should have been opened just now."""
        if article.revision is None or not resolution.count:
            raise InputError("There is nothing to review yet. Accept a caption or alt text first.")
        if self.settings.model_text == "reference-only" and resolution.has_model_text:
            raise InputError(
                "Model drafts are for reference only on this wiki. Rewrite or undo them."
            )
        return diff_form(
            self.wiki.address,
            article.title,
            article.revision,
            resolution.wikitext,
            resolution.summary,
        )

    def _captions_elsewhere(
        self, article: Article, images: Sequence[ImageSlot]
    ) -> dict[str, dict[str, str]]:
        names = list(dict.fromkeys(image.file for image in images if article.file_of(image)))
        try:
            titles = articles_to_read(self.files.usage(names), article.title)
            return captions_in(self.wiki.wikitexts(titles), names, article.page.dialect)
        except WikiError as error:
            log.warning("Other articles' captions are left out: %s", error)
            return {}

    def _embed(
        self, article: Article, image: Subject, model: str | None = None
    ) -> "Embeddings | None":
        if isinstance(image, Upload):
            return self.captioner_named(model).embedder.embed_bytes(image.data)
        file = article.file_of(image) if isinstance(image, ImageSlot) else image
        if not file and isinstance(image, ImageSlot) and article.files is not None:
            raise NotFoundError(f"The wiki has no file “{image.file}”.")
        if not (file and file.thumb_url):
            return None
        embedder = self.captioner_named(model).embedder
        return embedder.embed_file(file.thumbnail_key, partial(self.files.thumbnail, file))

    @staticmethod
    def _text_request(
        article: Article, image: Subject, section: Section | int | str | None
    ) -> CaptionRequest:
        if section is None:
            section = image.section if isinstance(image, ImageSlot) else article.opened_at
        if isinstance(image, ImageSlot):
            image = article.file_of(image) or FileInfo(image.file)
        context = article.context(article.section(section), image.name, image.description)
        facts = image.facts if isinstance(image, FileInfo) else ""
        return CaptionRequest(context, None, facts, article.page.text)
