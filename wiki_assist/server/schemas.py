"""The JSON API's answers, from which its OpenAPI description is made."""

from pydantic import BaseModel

from wiki_assist.captions.caption import Caption
from wiki_assist.captions.checks.fault import Fault
from wiki_assist.evidence.citations import Citation, Span
from wiki_assist.evidence.entities import Entity


class Answer(BaseModel, extra="allow", use_attribute_docstrings=True):
    pass


class Noticed(Answer):
    notices: list[str] = []
    """What the caller should know, such as a redirect or a search that failed. Often absent."""


class Captions(Noticed):
    captions: list[Caption]
    """Those that passed every check, best first."""
    rejected: list[Caption]
    """Some of the drafts that failed, with their faults."""
    notice: str
    """What to tell the editor, where the file page says little or no draft passed."""


class Checked(Answer):
    text: str
    faults: list[Fault]
    """Empty if the caption passes."""
    evidence: list[Citation]
    entities: list[Entity]
    reason: Span | None


class Fix(Answer):
    label: str
    caption: str | None = None
    """The caption's whole new wikitext, if it changes."""
    alt: str | None = None
    """The same for the alt text."""
    options: dict[str, str]
    """For each group of image options that changes, such as "size", its new option."""
    remove: bool


class Finding(Answer):
    code: str
    message: str
    guideline: str
    fix: Fix | None
    """Null where mending it takes judgement."""


class ReviewedImage(Answer):
    file: str
    kind: str
    section: str | None
    caption: str | None
    alt: str | None
    findings: list[Finding]
    captions: list[Caption]
    rejected: list[Caption] = []
    notice: str = ""
    thumbnail: str | None
    description: str | None
    licence: str | None
    author: str | None
    source: str | None
    non_free: bool | None
    deletion: str | None
    """The reason that its deletion notice gives."""
    anchor: str
    """Names the section in a link."""
    error: str | None = None
    """Why it has no captions, if they were asked for."""


class SkippedFile(Answer):
    file: str
    reason: str


class BareSection(Answer):
    section: str | None
    anchor: str
    words: int


class Review(Noticed):
    title: str
    revision: int | None
    url: str | None
    images: list[ReviewedImage]
    """Each image, with its findings."""
    skipped: list[SkippedFile]
    """The files that cannot be captioned."""
    sections_without_images: list[BareSection]
    no_image: bool
    notice: str | None
    """Which rules were left out, on a wiki that is not in English."""
    counts: dict[str, int]


class FileUse(Answer):
    title: str
    host: str


class SuggestedImage(Answer):
    image_name: str
    score: float
    reason: str
    good: bool
    duplicates: list[str]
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


class Health(Answer):
    status: str
    """One of "loading", "ready" and "failed", for the models."""
    version: str


class Failure(Answer):
    error: str
    """The cause, as a sentence."""
