"""The typed records that commands print and the API answers with. Each report is made of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self
from urllib.parse import urlencode

from pydantic import BaseModel

from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.checks.fault import Fault
from wiki_assist.editing.planning import sections_without_images
from wiki_assist.errors import AssistError
from wiki_assist.evidence.citations import Citation, Span
from wiki_assist.evidence.entities import Entity
from wiki_assist.review.findings import NO_ALT, Finding
from wiki_assist.review.licences import media_rows
from wiki_assist.review.reviews import ImageReview, review_notice
from wiki_assist.search.ranking import Match
from wiki_assist.search.suggestions import Suggestion
from wiki_assist.settings import Settings
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import FileUse
from wiki_assist.wikitext.slots import Skipped

_EVERY_ADDRESS = ("0.0.0.0", "::")


class Record(BaseModel, use_attribute_docstrings=True, defer_build=True):
    def as_json(self) -> dict[str, Any]:
        """Give its JSON object, without the optional keys that it was not given."""
        return self.model_dump(exclude_unset=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Failure(Record):
    title: str = ""
    """In a run over many articles, the one that failed."""
    error: str
    """The cause, as a sentence."""


class Noticed(Record):
    notices: list[str] = []
    """What the caller should know, such as a redirect or a search that failed. Often absent."""

    def with_notices(self, notices: Sequence[str]) -> Self:
        return self.but(notices=list(notices)) if notices else self


class Drafted(Record):
    captions: list[Caption] = []
    """Those that passed every check, best first."""
    rejected: list[Caption] = []
    """Some of the drafts that failed, with their faults."""
    notice: str = ""
    """What to tell the editor, where the file page says little or no draft passed."""
    rule: str | None = None
    """Who does what, as a rule-driven model saw it. Absent for other models."""
    error: str | None = None
    """Why there are no captions, if they were asked for."""

    def with_drafts(self, result: Answer | AssistError) -> Self:
        if isinstance(result, AssistError):
            return self.but(error=str(result))
        drafted = self.but(captions=list(result), rejected=result.rejected, notice=result.notice)
        return drafted.but(rule=result.rule.text) if result.rule else drafted


class Captions(Noticed, Drafted):
    pass


class Checked(Record, from_attributes=True):
    text: str
    faults: list[Fault]
    """Empty if the caption passes."""
    evidence: list[Citation]
    entities: list[Entity]
    reason: Span | None


class Matched(Record):
    image_name: str
    score: float
    reason: str
    good: bool
    duplicates: list[str]


class Matches(Record):
    images: list[Matched]


class SuggestedImage(Drafted, Matched):
    licence: str | None
    author: str | None
    url: str
    description: str | None
    date: str | None
    width: int
    height: int
    used_in: list[FileUse] | None
    """Some of the other articles that show it. Null where the wiki could not be asked."""


class SuggestedImages(Noticed):
    images: list[SuggestedImage]
    """The good matches, best first."""


# From here on, most defaults stand for keys that an earlier release's progress file lacks.
class ReviewedFile(Record):
    file: str
    findings: list[Finding]
    """A `fix` is null where mending it takes judgement."""
    licence: str | None
    tags: list[str] = []
    """Its licence templates."""
    author: str | None = None
    source: str | None = None
    non_free: bool | None = None
    deletion: str | None = None
    """The reason that its deletion notice gives."""


class Place(Record):
    section: str | None
    """The heading. Null for the lead."""
    anchor: str | None = None
    """Names the section in a link."""
    app_url: str | None = None
    """Opens it in the app. Only the command line gives it."""


class ReviewedImage(Drafted, Place, ReviewedFile):
    kind: str
    caption: str | None
    alt: str | None
    thumbnail: str | None
    description: str | None


class BareSection(Place):
    words: int


class Review(Noticed):
    title: str
    revision: int | None
    url: str | None
    images: list[ReviewedImage]
    """Each image, with its findings."""
    media: list[ReviewedFile] = []
    """The sounds and videos, whose licences are reviewed too."""
    skipped: list[Skipped]
    """The files that cannot be captioned."""
    sections_without_images: list[BareSection] = []
    no_image: bool | None = None
    notice: str | None = None
    """Which rules were left out, as on a wiki that is not in English."""
    counts: dict[str, int]
    app_url: str | None = None

    @property
    def files(self) -> list[ReviewedFile]:
        return [*self.images, *self.media]

    @property
    def is_bare(self) -> bool:
        return not self.images if self.no_image is None else self.no_image


def check_record(result: Caption | AssistError) -> Checked | Failure:
    if isinstance(result, AssistError):
        return Failure(error=str(result))
    return Checked.model_validate(result)


def matches_record(result: list[Match] | AssistError) -> Matches | Failure:
    if isinstance(result, AssistError):
        return Failure(error=str(result))
    return Matches(images=[Matched(**_found(match.entry.name, match)) for match in result])


def suggestion_record(suggestion: Suggestion) -> SuggestedImage:
    file, uses = suggestion.file, suggestion.used_in
    return SuggestedImage(
        **_found(file.name, suggestion),
        licence=file.licence or None,
        author=file.author or None,
        url=file.page_url,
        description=file.description or None,
        date=file.date or None,
        width=file.width,
        height=file.height,
        used_in=None if uses is None else list(uses),
    )


def _found(name: str, found: Match | Suggestion) -> dict[str, Any]:
    shared = ("score", "reason", "good", "duplicates")
    return {"image_name": name} | {key: getattr(found, key) for key in shared}


def finding_record(finding: Finding) -> Finding:
    """Keep a finding's fix only where that needs no judgement."""
    return finding if finding.fix and finding.fix.is_mechanical else replace(finding, fix=None)


def article_record(
    article: Article, reviews: list[ImageReview], drafts: Mapping[int, Answer | AssistError]
) -> Review:
    images = []
    for review in reviews:
        image, file = review.image, article.file_of(review.image)
        record = ReviewedImage(
            **dict(_file_record(image.file, file, review.findings)),
            kind=image.kind,
            section=article.sections[image.section].title or None,
            anchor=article.sections[image.section].anchor,
            caption=image.caption,
            alt=image.alt,
            thumbnail=file.thumb_url if file else None,
            description=file.description if file else None,
            captions=[],
        )
        images.append(record.with_drafts(drafts.get(image.index, Answer())))
    media = [_file_record(row.file.name, row.file, row.findings) for row in media_rows(article)]
    codes = [finding.code for file in (*images, *media) for finding in file.findings]
    return Review(
        title=article.title,
        revision=article.revision,
        url=article.url or None,
        images=images,
        media=media,
        skipped=article.skipped,
        sections_without_images=[
            BareSection(section=section.title or None, anchor=section.anchor, words=words)
            for section, words in sections_without_images(article.page, article.files)
        ],
        no_image=not article.has_picture,
        notice=review_notice(article, reviews) or None,
        counts={"findings": len(codes) - codes.count(NO_ALT), "no_alt": codes.count(NO_ALT)},
    )


def _file_record(name: str, page: FileInfo | None, findings: Sequence[Finding]) -> ReviewedFile:
    return ReviewedFile(
        file=name,
        findings=[finding_record(finding) for finding in findings],
        licence=page.licence if page else None,
        tags=list(page.tags) if page else [],
        author=page.author if page else None,
        source=page.source if page else None,
        non_free=page.is_non_free if page else None,
        deletion=page.deletion if page else None,
    )


def with_app_links(record: Review | Failure, settings: Settings) -> Review | Failure:
    """Give an article's record an `app_url`, and one for each image and bare section."""
    if isinstance(record, Failure) or not record.revision:
        return record

    def link(place: Place | None = None, image: str = "") -> str:
        section = place and (place.section if place.anchor is None else place.anchor)
        query = {"article": record.title, "section": section, "image": image}
        return f"{_app_address(settings)}/?{urlencode({k: v for k, v in query.items() if v})}"

    return record.but(
        app_url=link(),
        images=[image.but(app_url=link(image, image.file)) for image in record.images],
        sections_without_images=[s.but(app_url=link(s)) for s in record.sections_without_images],
    )


def _app_address(settings: Settings) -> str:
    if "://" in settings.root_path:
        return settings.root_path.rstrip("/")
    host = "127.0.0.1" if settings.host in _EVERY_ADDRESS else settings.host
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
