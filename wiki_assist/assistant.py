"""The product's jobs: open an article, caption an image, review an article."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from wiki_assist.article import Article, Upload
from wiki_assist.captions.caption import Caption
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.errors import AssistError, ImageError, InputError, NotFoundError, WikiError
from wiki_assist.review.elsewhere import articles_to_read, captions_in
from wiki_assist.review.entities import Entity, trace_entities
from wiki_assist.review.findings import Finding, findings_for
from wiki_assist.review.pending import Resolution, edit_summary
from wiki_assist.review.recognizer import load_recognizer
from wiki_assist.rows import Row
from wiki_assist.settings import load_settings
from wiki_assist.vision.decode import decode_image, read_image_bytes
from wiki_assist.wiki.address import file_reference
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.handoff import HandOff, diff_form
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.sections import Section
from wiki_assist.wikitext.slots import ImageSlot

if TYPE_CHECKING:
    from wiki_assist.captions.captioner import Captioner

Subject = ImageSlot | FileInfo | Upload
ROWS_AT_ONCE = 32
# Small, so that drafts show as they finish and another editor's caption need not wait long.
IMAGES_AT_ONCE = 3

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
    ) -> None:
        self.settings = load_settings(
            wiki=wiki, model=model, device=device, contact=contact, model_text=model_text
        )
        self.wiki = Wiki(self.settings.wiki, self.settings.contact)
        self.files = Files(self.wiki)
        self._captioner: Captioner | None = None
        self._loading = threading.Lock()

    @property
    def captioner(self) -> "Captioner":
        """Loaded once, on first use: reading and reviewing need no model."""
        with self._loading:
            if self._captioner is None:
                from wiki_assist.captions.captioner import Captioner

                self._captioner = Captioner(self.settings.model, self.settings.device)
            return self._captioner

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

    def caption(
        self, article: Article, image: Subject | str, section: Section | int | str | None = None
    ) -> list[Caption]:
        """Captions, best first, for one of the article's images, a file's name or an upload.

        The section is by default the image's own, else the one that the article opened at.
        """
        subject = self.file(image) if isinstance(image, str) else image
        return self.captioner.caption([self._request(article, subject, section)])[0]

    def caption_rows(
        self, rows: Iterable[Row | InputError]
    ) -> Iterator[list[Caption] | AssistError]:
        """Each row's captions or its error, in order. No wiki is contacted."""
        remaining = iter(rows)
        while chunk := list(islice(remaining, ROWS_AT_ONCE)):
            yield from self._caption_all([_row_request(row) for row in chunk])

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

        def request(image: ImageSlot) -> CaptionRequest | AssistError:
            try:
                return self._request(article, image, None)
            except AssistError as error:
                return error

        elsewhere = self._captions_elsewhere(article, images)
        for start in range(0, len(images), IMAGES_AT_ONCE):
            group = images[start : start + IMAGES_AT_ONCE]
            with ThreadPoolExecutor(2) as downloads:
                requests = list(downloads.map(request, group))
            for image, captions in zip(group, self._caption_all(requests), strict=True):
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
        changes = [change for change, _ in resolution.applied]
        if article.revision is None or not changes:
            raise InputError("There is nothing to review yet. Accept a caption or alt text first.")
        if self.settings.model_text == "reference-only" and any(c.origin.model for c in changes):
            raise InputError(
                "Model drafts are for reference only on this wiki. Rewrite or undo them."
            )
        summary = edit_summary(changes)
        return diff_form(
            self.wiki.address, article.title, article.revision, resolution.wikitext, summary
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

    def _caption_all(
        self, requests: Sequence[CaptionRequest | AssistError]
    ) -> list[list[Caption] | AssistError]:
        sound = [request for request in requests if isinstance(request, CaptionRequest)]
        captions = iter(self.captioner.caption(sound) if sound else [])
        return [r if isinstance(r, AssistError) else next(captions) for r in requests]

    def _request(
        self, article: Article, image: Subject, section: Section | int | str | None
    ) -> CaptionRequest:
        request = self._text_request(article, image, section)
        if isinstance(image, Upload):
            return replace(request, picture=decode_image(image.data))
        file = image if isinstance(image, FileInfo) else article.file_of(image)
        if not file and article.files is not None:
            raise NotFoundError(f"The wiki has no file “{request.context.image_name}”.")
        if file and file.thumb_url:
            return replace(request, picture=decode_image(self.files.thumbnail(file)))
        return request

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


def _row_request(row: Row | InputError) -> CaptionRequest | AssistError:
    if isinstance(row, InputError):
        return row
    try:
        picture = decode_image(read_image_bytes(row.image_path)) if row.image_path else None
    except ImageError as error:
        return error
    return CaptionRequest(row.context, picture)
