"""The changes that an editor has accepted: one edit, which can be stored and carried over."""

import json
from dataclasses import asdict, dataclass, field, replace

from wiki_assist.errors import InputError
from wiki_assist.wikitext.edits import (
    FieldEdit,
    apply_edits,
    dropped_markup,
    field_of,
    written_value,
)
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FieldName, ImageSlot

FORMAT_VERSION = 1
MAX_SUMMARY_CHARACTERS = 500


@dataclass(frozen=True)
class Origin:
    """Whose words a change began with; both are empty for the editor's own."""

    model: bool = False
    copied_from: str = ""
    """The title of a wiki page."""


@dataclass(frozen=True)
class Change:
    """Names its image by what outlasts other people's edits, not by offsets."""

    file: str
    section: str
    occurrence: int
    occurrences: int
    name: FieldName
    old: str
    new: str
    origin: Origin = Origin()

    @property
    def id(self) -> str:
        return f"{self.name}|{self.file}|{self.section}|{self.occurrence}"

    @property
    def dropped(self) -> list[str]:
        return dropped_markup(self.old, self.new)

    def image_in(self, page: Page) -> ImageSlot | None:
        same_file = [image for image in page.images if image.file == self.file]
        here = [image for image in same_file if page.sections[image.section].anchor == self.section]
        if len(same_file) == self.occurrences:
            image = same_file[self.occurrence]
            return image if image in here or self.occurrences == 1 else None
        return here[0] if len(here) == 1 and self.occurrences == 1 else None


@dataclass(frozen=True)
class Conflict:
    change: Change
    reason: str


@dataclass(frozen=True)
class Resolution:
    """A pending edit against one revision."""

    wikitext: str
    applied: list[tuple[Change, ImageSlot]] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    saved: list[Change] = field(default_factory=list)
    """Already on the page."""


@dataclass(frozen=True)
class PendingEdit:
    changes: tuple[Change, ...] = ()

    def accept(
        self, page: Page, image: ImageSlot, name: FieldName, wikitext: str, origin: Origin
    ) -> "PendingEdit":
        """Set one field. Setting it to what the page has takes the change back."""
        old = page.source(field_of(FieldEdit(image, name, wikitext)))
        earlier = self.change_to(page, image, name)
        changes = [change for change in self.changes if change is not earlier]
        if (new := wikitext.strip()) != old.strip():
            same_file = [other for other in page.images if other.file == image.file]
            place = (page.sections[image.section].anchor, same_file.index(image), len(same_file))
            changes.append(Change(image.file, *place, name, old, new, origin))
        accepted = PendingEdit(tuple(changes))
        accepted.resolve(page)  # refuses now what could not be written later
        return accepted

    def change_to(self, page: Page, image: ImageSlot, name: FieldName) -> Change | None:
        """Also finds a change made through another image that shares the field."""
        for change in self.changes:
            target = change.image_in(page) if change.name == name else None
            if target and target.field(name) == image.field(name):
                return change
        return None

    def without(self, dropped: list[Change]) -> "PendingEdit":
        return PendingEdit(tuple(change for change in self.changes if change not in dropped))

    def resolve(self, page: Page) -> Resolution:
        result = Resolution(page.wikitext)
        for change in self.changes:
            image = change.image_in(page)
            if not image or not image.field(change.name):
                result.conflicts.append(Conflict(change, "The image was removed or rearranged."))
            elif (now := page.source(image.field(change.name))) == change.old:
                result.applied.append((change, image))
            elif now == written_value(page, FieldEdit(image, change.name, change.new)):
                result.saved.append(change)
            else:
                result.conflicts.append(Conflict(change, f"Someone else changed it to “{now}”."))
        edits = [FieldEdit(image, change.name, change.new) for change, image in result.applied]
        return replace(result, wikitext=apply_edits(page, edits)) if edits else result

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "PendingEdit":
        try:
            stored = json.loads(text)
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError("The stored changes are from a newer wiki-assist.")
            changes = [Change(**c | {"origin": Origin(**c["origin"])}) for c in stored["changes"]]
            for change in changes:
                texts = (change.file, change.section, change.old, change.new)
                if not all(isinstance(t, str) for t in (*texts, change.origin.copied_from)):
                    raise TypeError("a field is not text")
                if change.occurrence not in range(change.occurrences):
                    raise ValueError("an image's number is out of range")
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"The stored changes cannot be read ({error}).") from error
        return cls(tuple(changes))


def edit_summary(changes: list[Change]) -> str:
    """Discloses model drafts, and credits copied text, as the licence asks."""
    captions = sum(change.name == "caption" for change in changes)
    alts = len(changes) - captions
    counts = [(captions, "image caption"), (alts, "alt text")]
    edited = " and ".join(f"{n} {noun}{'s' * (n > 1)}" for n, noun in counts if n)
    summary = f"Edit {edited} with wiki-assist"
    if drafted := sum(change.origin.model for change in changes):
        summary += f"; {drafted} drafted by a language model"
    pages = dict.fromkeys(c.origin.copied_from for c in changes if c.origin.copied_from)
    for number, title in enumerate(pages):
        credit = f"{', ' if number else '; text copied from '}[[:{title}]]"
        if len(summary + credit) > MAX_SUMMARY_CHARACTERS - len(" and the other files' pages"):
            return f"{summary} and the other files' pages"
        summary += credit
    return summary
