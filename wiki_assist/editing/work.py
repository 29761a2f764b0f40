"""What is stored of an editor's work: for each article, for each wiki, and as they type."""

# ruff: noqa: RUF012 (pydantic copies each default)

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field, computed_field

from wiki_assist.captions.steering import Steering
from wiki_assist.editing.attribution import Origin, Wording
from wiki_assist.editing.changes import AnyChange, Change
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.store import Record, Store
from wiki_assist.settings import ModelTextPolicy

MAX_SHOWN = 300
UNKNOWN_BASE = "\0"
"""Stands for what a text began from, where an earlier release did not record that."""


@dataclass(frozen=True)
class Step:
    """What one action did to the pending edit."""

    removed: tuple[AnyChange, ...]
    added: tuple[AnyChange, ...]


@dataclass(frozen=True)
class Sent:
    """A change that was handed off, and that the editor may publish at any time."""

    change: AnyChange
    revision: int
    """The latest that is known to leave its field untouched."""
    page_size: int = 0
    """In characters, with the edit in place."""


@dataclass(frozen=True)
class Past:
    """A change, or typed text, that has left the edit."""

    change: AnyChange
    why: str
    is_typed: bool = False

    @property
    def id(self) -> str:
        return hashlib.sha256(repr((self.change, self.is_typed)).encode()).hexdigest()[:16]


class ArticleWork(Record):
    """Its key is the wiki's host, a bar, and the article's title."""

    kind = "article"
    page_id: int = 0
    revision: int = 0
    """The latest that any tab has seen."""
    anchors: list[str] = []
    """That revision's headings."""
    pending: PendingEdit = PendingEdit()
    typed: list[Change] = []
    """Text that is not accepted yet. For a picture that the page lacks, `occurrences` is 0."""
    sent: list[Sent] = []
    held: list[tuple[AnyChange, str]] = []
    """Changes that join no hand-off until the editor says so, each with the reason."""
    history: list[Past] = []
    steps: list[Step] = []
    undone: list[Step] = []
    words: dict[str, str] = {}
    """What the editor says that a picture shows, by the image's key."""
    dismissed: list[str] = []
    """Findings, each as its id and its image's key."""
    rejected: list[str] = []
    """Files that a search is not to offer again."""
    corrections: dict[str, tuple[str, Origin]] = {}
    """For a field, the text whose origin the editor has stated, and that origin."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_unfinished(self) -> bool:
        """It is stored too, so that it can be searched for."""
        return bool(self.pending.all or self.typed)

    def remember(self, changes: Iterable[AnyChange], why: str, is_typed: bool = False) -> None:
        """Put changes in the history, where each stands once."""
        for change in changes:
            others = [p for p in self.history if (p.change, p.is_typed) != (change, is_typed)]
            self.history = [*others, Past(change, why, is_typed)]

    def retire(self, changes: Iterable[AnyChange], why: str) -> None:
        """Move changes from the pending edit to the history."""
        present = [change for change in changes if change in self.pending.all]
        self.pending = self.pending.without(present)
        self.remember(present, why)

    def release(self, changes: Collection[AnyChange]) -> None:
        """Let changes that the editor has just asked for join a hand-off again."""
        self.held = [(change, why) for change, why in self.held if change not in changes]

    def set_typed(self, old: Change | None, new: Change | None, why: str = "") -> None:
        """Put one typed text in another's place. With a reason, the old one goes to the history."""
        others = [typed for typed in self.typed if typed != old]
        self.typed = [new, *others] if new else others
        if why and old and old.new.strip() and not (new and new.new == old.new):
            self.remember([old], why, is_typed=True)

    def take_in(self, other: "ArticleWork") -> None:
        """Add work that was stored elsewhere. Where both have a field, this one's stands."""
        why = "stored apart from your later text"
        accepted, typed = {own.id for own in self.pending.all}, {own.id for own in self.typed}
        self.remember((change for change in other.pending.all if change.id in accepted), why)
        self.remember((text for text in other.typed if text.id in typed), why, is_typed=True)
        self.pending = self.pending.plus(c for c in other.pending.all if c.id not in accepted)
        self.typed += [text for text in other.typed if text.id not in typed]
        for name in ("sent", "held", "history", "dismissed", "rejected"):
            setattr(self, name, list(dict.fromkeys([*getattr(other, name), *getattr(self, name)])))
        self.words = other.words | self.words
        self.corrections = other.corrections | self.corrections
        self.page_id, self.anchors = self.page_id or other.page_id, self.anchors or other.anchors
        self.steps, self.undone = self.steps or other.steps, self.undone or other.undone


class Preferences(Record):
    """Its key is the wiki's host."""

    kind = "preferences"
    read_notices: list[str] = []
    worklist: str = ""
    """The name of the one in use."""
    model: str = ""
    model_text: tuple[ModelTextPolicy, ModelTextPolicy] | None = None
    """The server's setting, and the editor's choice, which lapses when that setting changes."""
    wants_english: bool = False


class Steered(Record):
    """Its key is an article's key, a bar, and an image's key."""

    kind = "steering"
    steering: Steering = Steering()


class Shown(Record):
    """The latest drafts that the editor saw, in any article."""

    kind = "shown"
    wordings: list[Wording] = []


def note_shown(store: Store, wordings: Iterable[Wording]) -> None:
    if new := [wording for wording in wordings if wording not in store.read(Shown).wordings]:
        with store.change(Shown) as shown:
            shown.wordings = [*shown.wordings, *new][-MAX_SHOWN:]


class Stamp(BaseModel):
    """Says which field a browser shows, and what its text began from.

    It comes back with the keystrokes, so they need no open article and no running tab.
    """

    owner: str
    article: str
    page_id: int
    image: str
    change: Change | None = None
    """With no new text. It is None for the editor's words on the picture."""
    accepted: str = ""


class Keystrokes(BaseModel):
    stamp: Stamp
    was: str
    """The field's text before them."""
    text: str = Field(max_length=100_000)


def keep_keystrokes(store: Store, keys: Keystrokes) -> None:
    """Store a field's text. What another tab typed there meanwhile goes to the history."""
    stamp = keys.stamp
    with store.change(ArticleWork, stamp.article) as work:
        work.page_id = work.page_id or stamp.page_id
        if not stamp.change:
            work.words[stamp.image] = keys.text
            return
        old = next((typed for typed in work.typed if typed.id == stamp.change.id), None)
        new = None if keys.text == stamp.accepted else replace(stamp.change, new=keys.text)
        is_unseen = old and old.new != keys.was
        work.set_typed(old, new, "typed over in another tab" if is_unseen else "")
