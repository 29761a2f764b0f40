"""What one browser tab is working on. Nothing here is shared between editors."""

from dataclasses import dataclass, field
from typing import TypeVar

from wiki_assist.captions.caption import Caption
from wiki_assist.captions.rules.rule import Rule
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.planning import Plan
from wiki_assist.editing.session import EditSession
from wiki_assist.errors import AssistError, InputError
from wiki_assist.evidence.picture import AnyImage
from wiki_assist.review.reviews import ImageReview
from wiki_assist.search.finder import Suggestion, Suggestions
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

Item = TypeVar("Item")


@dataclass
class Captioning:
    section: int = 0
    section_chosen: bool = False
    """Until the editor chooses a section, each image is captioned for its own."""
    subject: AnyImage | None = None
    preview: str = ""
    notice: str = ""
    captions: list[Caption] = field(default_factory=list)
    request: int = 0
    """Counts requests, so that a slow answer never lands on a later choice."""
    offered: str = ""
    typed: bool = False
    """The caption is the editor's own, so new drafts must not replace it."""
    alt: str = ""
    words: str = ""
    """The editor's own description, where the file page has none."""
    model: str = ""
    steering: Steering = field(default_factory=Steering)
    rule: Rule | None = None
    """The one that the shown captions followed."""


@dataclass
class ImageSearching:
    section: int = 0
    replacing: ImageSlot | None = None
    search: int = 0
    """Counts searches, so that a slow answer never lands on a later one."""
    found: Suggestions | None = None
    captions: dict[str, list[Caption] | AssistError] = field(default_factory=dict)
    chosen: tuple[FileInfo, Plan] | None = None

    @property
    def suggestions(self) -> list[Suggestion]:
        return [*self.found.good, *self.found.weak] if self.found else []

    def captions_of(self, file: FileInfo) -> list[Caption]:
        captions = self.captions.get(file.name)
        return captions if isinstance(captions, list) else []


@dataclass
class Reviewing:
    reviews: list[ImageReview] = field(default_factory=list)
    drafts: dict[tuple[str, str], list[Caption] | AssistError] = field(default_factory=dict)
    """By file and section, which outlast a new revision."""
    selected: ImageSlot | None = None
    batch: int = 0
    """Changes to stop the batch of drafts that is running."""


@dataclass
class Workspace:
    opened: EditSession | None = None
    captioning: Captioning = field(default_factory=Captioning)
    reviewing: Reviewing = field(default_factory=Reviewing)
    typed_title: str = ""
    finding: ImageSearching = field(default_factory=ImageSearching)
    pasted: Article | None = None
    pasting: Captioning = field(default_factory=Captioning)

    @property
    def article(self) -> Article:
        return self.session.article

    @property
    def session(self) -> EditSession:
        if not self.opened:
            raise InputError("The app has restarted. Reload this page; accepted changes are kept.")
        return self.opened

    @property
    def selected(self) -> ImageSlot:
        if not (self.article and self.reviewing.selected):
            raise InputError("Press “Edit” on an image first.")
        return self.reviewing.selected

    def drafts_of(self, image: ImageSlot) -> list[Caption] | AssistError | None:
        return self.reviewing.drafts.get(self._draft_key(image))

    def keep_drafts(self, image: ImageSlot, drafts: list[Caption] | AssistError) -> None:
        self.reviewing.drafts[self._draft_key(image)] = drafts
        self.session.note_shown(image.file, drafts if isinstance(drafts, list) else [])

    def _draft_key(self, image: ImageSlot) -> tuple[str, str]:
        return image.file, self.article.sections[image.section].anchor


def item_at(value: str, generation: object, items: list[Item]) -> Item:
    """The item that a button's `GENERATION/INDEX` names, if the page is still up to date."""
    seen, _, index = value.rpartition("/")
    if seen != str(generation) or not index.isdecimal() or int(index) >= len(items):
        raise InputError("That list has just changed. Choose again.")
    return items[int(index)]
