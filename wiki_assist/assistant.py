"""The product's jobs: caption an image, find an image, review an article."""

import copy
import logging
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.queue import Ticket
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.service import CaptionService, text_request
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.planning import Plan, plan_for
from wiki_assist.editing.resolution import Resolution
from wiki_assist.errors import (
    AssistError,
    ImageError,
    InputError,
    ModelError,
    NotFoundError,
    WikiError,
)
from wiki_assist.evidence.entities import Entity
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.names import likely_subjects
from wiki_assist.evidence.picture import AnyImage, Picture, Upload
from wiki_assist.review.elsewhere import peoples_words, texts_elsewhere
from wiki_assist.review.findings import Finding
from wiki_assist.review.reviews import ImageReview, review_article, texts_of
from wiki_assist.review.sources import source_findings
from wiki_assist.rows import Row, caption_of
from wiki_assist.search.service import Proposal, sections_wanting_images
from wiki_assist.search.suggestions import SearchRequest, Suggestions
from wiki_assist.settings import Settings, load_settings, store_setting
from wiki_assist.site import Site
from wiki_assist.text.context import Context
from wiki_assist.vision.decode import read_image_bytes
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.contact import contact_of_user
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.handoff import HandOff
from wiki_assist.wiki.replies import PastRevision
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.slots import ImageSlot

AnySection = Section | int | str | None
"""A section, its number or its heading. None is the image's own, else where the article opened."""
ROWS_AT_ONCE = 32
PREPARED_IMAGES = 12
MAX_SUBJECTS = 8

log = logging.getLogger(__name__)


class Assistant:
    """Settings that are left out come from the environment and the settings file.

    `captioners` are models that are loaded already, by name. Any other loads on first use.
    """

    def __init__(
        self,
        wiki: str | None = None,
        *,
        captioners: Mapping[str, Captioner] | None = None,
        **settings: str | int | None,
    ) -> None:
        self.site = Site(load_settings(wiki=wiki, **settings))
        self.captions = CaptionService(self.site.settings, captioners or {})
        self._given_settings = settings
        self._sites = {self.site.host: self.site}

    @property
    def settings(self) -> Settings:
        return self.site.settings

    @property
    def model_names(self) -> list[str]:
        """The models that may be asked for by name, with the default one first."""
        return self.captions.model_names

    @property
    def captioner(self) -> Captioner:
        """The model that the settings name. Reading and reviewing never load it."""
        return self.captions.captioner()

    def captioner_named(self, model: str | None) -> Captioner:
        """Give one of `model_names`."""
        return self.captions.captioner(model)

    def load_models(self, report: Callable[[str], None] = log.info) -> None:
        """Load now what the first caption would otherwise wait for."""
        self.captions.load_models(report)

    def identify(self, user_name: str, remember: bool = False) -> None:
        """Name the editor in all later requests and, with `remember`, in the settings file."""
        self.site.wiki.transport.contact = contact = contact_of_user(user_name)
        self.site.settings = self.settings.model_copy(update={"contact": contact})
        if remember:
            store_setting("contact", contact)

    def site_of(self, article: Article) -> Site:
        """Give the wiki that an article came from."""
        return self._sites.get(article.host, self.site)

    def at(self, article: Article) -> "Assistant":
        """Give the assistant for an article's own wiki. It shares this one's models and queue."""
        there = copy.copy(self)
        there.site = self.site_of(article)
        return self if there.site is self.site else there

    def open(self, title_or_url: str) -> Article:
        """Fetch an article, following redirects. On Wikimedia, a link may name any of its wikis."""
        wiki = self.site.wiki
        if not (site := self._sites.get(host := wiki.host_of(title_or_url))):
            settings = load_settings(wiki=f"{wiki.address.scheme}://{host}", **self._given_settings)
            site = Site(settings, wiki.transport)
        article = site.open(title_or_url)
        self._sites.setdefault(host, site)  # only now is it known to be a wiki
        return article

    def reopen(self, article: Article) -> Article:
        """Fetch an article as it is now, from its own wiki, even if it has been moved."""
        return self.site_of(article).reopen(article)

    def revisions_since(self, article: Article, revision: int) -> list[PastRevision]:
        """Fetch the first edits that were saved to an article after `revision`, oldest first."""
        return self.site_of(article).wiki.revisions_since(article.title, revision)

    def read(self, wikitext: str, title: str = "", ask_wiki: bool = False) -> Article:
        """Make an article of wikitext. Only with `ask_wiki` are aliases and file pages fetched."""
        return self.site.read(wikitext, title) if ask_wiki else Article(title, Page(wikitext))

    def file(self, name_or_url: str) -> FileInfo:
        """Fetch the page of a picture on the wiki or on Commons."""
        return self.site.file(name_or_url)

    def picture(
        self, article: Article, image: AnyImage | str, section: AnySection = None, words: str = ""
    ) -> Picture:
        """Resolve an article's image, a file, a file's name or an upload."""
        there = self.site_of(article)
        found = there.file(image) if isinstance(image, str) else image
        return Picture.resolve(found, article, there.files, section, words)

    def prepare(self, article: Article) -> None:
        """Begin to fetch and embed the article's first images, in the background."""
        images = sorted(article.images, key=lambda image: image.section != article.opened_at)
        self.captions.prepare([self.picture(article, i) for i in images[:PREPARED_IMAGES]])

    def caption(
        self,
        article: Article,
        image: AnyImage | str,
        section: AnySection = None,
        *,
        steering: Steering | None = None,
        model: str | None = None,
        words: str = "",
    ) -> Answer:
        """Write captions for an image, best first. `words` are the editor's own about it."""
        request = self.request(article, image, section, steering, model, words)
        return self.submit(request, model).result()

    def caption_text(
        self,
        text: str,
        picture: Upload | None = None,
        *,
        title: str = "",
        steering: Steering | None = None,
        model: str | None = None,
    ) -> Answer:
        """Caption a picture beside any text, such as a news story. No wiki is contacted."""
        article = Article.of_text(text, title)
        if picture:
            return self.caption(article, picture, steering=steering, model=model)
        if not (text.strip() or title.strip()):
            raise InputError("There is nothing to caption. Give a text or a picture.")
        request = CaptionRequest(Context(title, "", text), steering=steering or Steering())
        return self.submit(request, model).result()

    def request(
        self,
        article: Article,
        image: AnyImage | str,
        section: AnySection = None,
        steering: Steering | None = None,
        model: str | None = None,
        words: str = "",
    ) -> CaptionRequest:
        """Build the model's request for one image, downloading and embedding it if need be."""
        picture = self.picture(article, image, section, words)
        try:
            return self.captions.request(article, picture, steering, model)
        except NotFoundError:
            raise
        except WikiError as error:
            log.warning("%s is captioned from its words alone: %s", picture.file.name, error)
            return self.captions.request(article, replace(picture, read=None), steering, model)

    def submit(self, request: CaptionRequest, model: str | None = None) -> Ticket:
        """Put a request in the queue. The ticket gives its place, and then its captions."""
        return self.captions.queue.submit(self.captioner_named(model), request)

    def likely_subjects(self, request: CaptionRequest, model: str | None = None) -> tuple[str, ...]:
        """Guess which of its text's names a request's picture shows, the likeliest first."""
        if request.embedding is not None:
            checker, embedder = self.captions.checker, self.captioner_named(model).embedder
            with suppress(ModelError):  # some encoders read no text
                found = likely_subjects(request.evidence, request.embedding, checker, embedder)
                return tuple(found[:MAX_SUBJECTS])
        return ()

    def caption_rows(self, rows: Iterable[Row | InputError]) -> Iterator[Answer | AssistError]:
        """Yield each row's captions or its error, in order. No wiki is contacted."""
        return self.captions.each(rows, self._row_request, 2 * ROWS_AT_ONCE)

    def check_rows(self, rows: Iterable[Row | InputError]) -> Iterator[Caption | AssistError]:
        """Judge each row's `caption` as a draft is judged. Yield it or the row's error."""
        for row in rows:
            try:
                yield self.captions.judge(caption_of(row), self._row_request(row))
            except (InputError, ImageError) as error:
                yield error

    def caption_each(
        self, article: Article, images: Sequence[AnyImage], section: AnySection = None
    ) -> Generator[Answer | AssistError, None, None]:
        """Yield each image's captions or its error, in order, as they finish."""
        ahead = 2 * self.captions.backend.batch_size  # on a GPU, a whole article
        return self.captions.each(images, lambda i: self.request(article, i, section), ahead)

    def draft(
        self, article: Article, images: Sequence[ImageSlot]
    ) -> Iterator[tuple[ImageSlot, Answer | AssistError]]:
        """Yield each image with its captions, followed by those that other articles give it."""
        there, elsewhere = self.site_of(article), None
        with closing(self.caption_each(article, images)) as results:
            for image, captions in zip(images, results, strict=True):
                if elsewhere is None:  # by now the model is busy with the next images
                    elsewhere = texts_elsewhere(there.wiki, there.files, article, images, "caption")
                if isinstance(captions, Answer):
                    last = min((caption.score for caption in captions), default=0.0)
                    captions += [
                        Caption(text, "article", last, self.trace(text, article, image), title)
                        for text, title in elsewhere.get(image.file, {}).items()
                        if text not in (image.caption, *(caption.text for caption in captions))
                    ]
                yield image, captions

    def peoples_words(self, article: Article, image: ImageSlot | FileInfo) -> list[Caption]:
        """List what people wrote about an image in the wiki's own language. No model is used."""
        there = self.site_of(article)
        return peoples_words(there.wiki, there.files, article, image)

    def evidence(
        self, article: Article, image: AnyImage | str, section: AnySection = None, words: str = ""
    ) -> Evidence:
        """Gather what the editor, the file page and the article say about an image."""
        return text_request(article, self.picture(article, image, section, words)).evidence

    def check(
        self,
        text: str,
        article: Article,
        image: AnyImage | str,
        section: AnySection = None,
        words: str = "",
    ) -> Caption:
        """Find the entities, faults and evidence of any caption, such as the editor's own."""
        picture = self.picture(article, image, section, words)
        return self.captions.check(text, text_request(article, picture))

    def trace(
        self,
        text: str,
        article: Article,
        image: AnyImage | str,
        section: AnySection = None,
        words: str = "",
    ) -> tuple[Entity, ...]:
        """Find the entities of any caption for this image."""
        return self.check(text, article, image, section, words).entities

    def review(self, article: Article, with_models: bool = False) -> list[ImageReview]:
        """List each image with its findings. The models compare texts with sources and pixels."""
        images = article.images if with_models else []
        compared = {texts_of(article.page, i): self.source_findings(article, i) for i in images}
        return review_article(article, compared)

    def source_findings(self, article: Article, image: ImageSlot) -> list[Finding]:
        """Have the models compare an image's texts with its sources and its picture."""
        return source_findings(article, image, self.picture(article, image), self.captions)

    def suggest(
        self,
        article: Article,
        section: AnySection = None,
        *,
        words: str = "",
        like: AnyImage | str | None = None,
        replacing: ImageSlot | None = None,
        count: int = 6,
        taken: Collection[str] = (),
        rejected: Collection[str] = (),
    ) -> Suggestions:
        """Find images for a section, for some `words`, `like` a picture, or `replacing` one.

        The files that a pending edit has `taken`, and those that were `rejected`, are left out.
        """
        there = self.site_of(article)
        if isinstance(like, ImageSlot | str):
            like = there.file(like if isinstance(like, str) else like.file)
        usual = replacing.section if replacing else article.opened_at
        place = article.section(usual if section is None else section)
        present = article.file_of(replacing) if replacing else None
        request = SearchRequest(article, place, words.strip(), like, taken, rejected, present)
        return there.search.for_section(request, count)

    def suggest_set(
        self,
        article: Article,
        *,
        limit: int | None = None,
        taken: Collection[str] = (),
        rejected: Collection[str] = (),
        report: Callable[[str], None] = log.debug,
    ) -> list[Proposal]:
        """Propose an image for each section that wants one, or for the first `limit` of them."""
        sections = sections_wanting_images(article)[:limit]
        return self.site_of(article).search.for_article(article, sections, taken, rejected, report)

    def plan(self, article: Article, file: FileInfo, place: Section | ImageSlot) -> Plan:
        """Work out how a file would go into a section, or in an image's place."""
        return plan_for(article, file, place, self.site_of(article).wiki)

    def summary(self, resolution: Resolution) -> str:
        """Write an edit's summary in the wiki's language, or as the settings word it."""
        return resolution.summary_with(self.settings.summary)

    def hand_off(self, article: Article, resolution: Resolution, app_host: str = "") -> HandOff:
        """Build the form for the wiki's diff. `article` should have been opened just now.

        `app_host` is the host or URL of the page that will post the form.
        """
        return self.site_of(article).hand_off(article, resolution, app_host)

    def _row_request(self, row: Row | InputError) -> CaptionRequest:
        if isinstance(row, InputError):
            raise row
        data = read_image_bytes(row.image_path) if row.image_path else None
        return self.captions.row_request(row.context, data, row.steering)
