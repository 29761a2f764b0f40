"""The changes that an editor has accepted: one edit, which can be stored and carried over."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError

from wiki_assist.editing.attribution import MAX_SUMMARY_CHARACTERS, Origin, with_credits
from wiki_assist.editing.new_images import NewImage
from wiki_assist.errors import InputError
from wiki_assist.formats import check_version
from wiki_assist.validation import first_problem
from wiki_assist.wikitext.edits import (
    FieldEdit,
    apply_edits,
    dropped_markup,
    field_of,
    written_value,
)
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FieldName, ImageSlot

__all__ = [
    "FORMAT_VERSION",
    "MAX_SUMMARY_CHARACTERS",
    "Change",
    "Conflict",
    "Origin",
    "PendingEdit",
    "Resolution",
    "edit_summary",
]

FORMAT_VERSION = 2
"""Version 1 is the same without `images`."""


@dataclass(frozen=True)
class Change:
    """Names its image by what outlasts other people's edits, not by offsets."""

    file: str
    section: str
    occurrence: NonNegativeInt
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
        if self.occurrence < len(same_file) == self.occurrences:
            image = same_file[self.occurrence]
            return image if image in here or self.occurrences == 1 else None
        return here[0] if len(here) == 1 and self.occurrences == 1 else None


@dataclass(frozen=True)
class Conflict:
    change: Change | NewImage
    reason: str


@dataclass(frozen=True)
class Resolution:
    """A pending edit against one revision."""

    wikitext: str
    applied: list[tuple[Change, ImageSlot]] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    saved: list[Change | NewImage] = field(default_factory=list)
    """Already on the page."""
    placed: list[NewImage] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.applied) + len(self.placed)

    @property
    def summary(self) -> str:
        return edit_summary([change for change, _ in self.applied], self.placed)

    @property
    def has_model_text(self) -> bool:
        return any(c.origin.model for c, _ in self.applied) or any(
            i.origin.model for i in self.placed
        )


@dataclass(frozen=True)
class PendingEdit:
    changes: tuple[Change, ...] = ()
    images: tuple[NewImage, ...] = ()

    def accept(
        self, page: Page, image: ImageSlot, name: FieldName, wikitext: str, origin: Origin
    ) -> "PendingEdit":
        """Set one field. Setting it to what the page has takes the change back."""
        if any(new.old_image(page) == image for new in self.images):
            raise InputError(f"Your edit replaces {image.file}. Undo that to change its {name}.")
        old = page.source(field_of(FieldEdit(image, name, wikitext)))
        earlier = self.change_to(page, image, name)
        changes = [change for change in self.changes if change is not earlier]
        if (new := wikitext.strip()) != old.strip():
            same_file = [other for other in page.images if other.file == image.file]
            place = (page.sections[image.section].anchor, same_file.index(image), len(same_file))
            changes.append(Change(image.file, *place, name, old, new, origin))
        accepted = replace(self, changes=tuple(changes))
        accepted.resolve(page)  # refuses now what could not be written later
        return accepted

    def place(self, page: Page, image: NewImage) -> "PendingEdit":
        """Add or replace an image. An earlier choice for the same file or spot gives way."""
        old = image.old_image(page)
        if old and any(change.image_in(page) == old for change in self.changes):
            raise InputError(f"Your edit changes the text of {old.file}. Undo that to replace it.")
        others = (other for other in self.images if not image.takes_the_place_of(other))
        placed = replace(self, images=(*others, image))
        result = placed.resolve(page)
        if image not in result.placed:
            reasons = (conflict.reason for conflict in result.conflicts if conflict.change is image)
            raise InputError(next(reasons, f"{image.file} is already in the article."))
        return placed

    def change_to(self, page: Page, image: ImageSlot, name: FieldName) -> Change | None:
        """Also finds a change made through another image that shares the field."""
        for change in self.changes:
            target = change.image_in(page) if change.name == name else None
            if target and target.field(name) == image.field(name):
                return change
        return None

    def without(self, dropped: Sequence[Change | NewImage]) -> "PendingEdit":
        return PendingEdit(
            tuple(change for change in self.changes if change not in dropped),
            tuple(image for image in self.images if image not in dropped),
        )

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
        result = replace(result, wikitext=apply_edits(page, edits)) if edits else result
        return self._with_images(result, page) if self.images else result

    def _with_images(self, result: Resolution, original: Page) -> Resolution:
        page = Page(result.wikitext, original.dialect)
        # Backwards, so that one replacement never renumbers the uses that are still to come.
        for new in sorted(self.images, key=lambda i: -i.replaces.occurrence if i.replaces else 1):
            try:
                if any(image.file == new.file for image in original.images):
                    result.saved.append(new)
                else:
                    page = new.apply(page)
                    result.placed.append(new)
            except InputError as error:
                result.conflicts.append(Conflict(new, str(error)))
        return replace(result, wikitext=page.wikitext)

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "PendingEdit":
        try:
            version = _Versioned.model_validate_json(text).format_version
            check_version(version, FORMAT_VERSION, "The file of stored changes")
            return TypeAdapter(cls).validate_json(text, strict=True)
        except ValidationError as error:
            raise InputError(
                f"The stored changes cannot be read ({first_problem(error)})."
            ) from error


class _Versioned(BaseModel):
    format_version: int


def edit_summary(changes: Sequence[Change], images: Sequence[NewImage] = ()) -> str:
    """Says what was done, discloses model drafts, and credits copied text."""

    def counted(verb: str, *counts: tuple[int, str]) -> str:
        things = " and ".join(f"{n} {noun}{'s' * (n > 1)}" for n, noun in counts if n)
        return things and f"{verb} {things}"

    captions = sum(change.name == "caption" for change in changes)
    replaced = sum(bool(image.replaces) for image in images)
    deeds = [
        counted("add", (len(images) - replaced, "image")),
        counted("replace", (replaced, "image")),
        counted("edit", (captions, "image caption"), (len(changes) - captions, "alt text")),
    ]
    done = ", ".join(filter(None, deeds)).capitalize() or "Edit"
    origins = [item.origin for items in (changes, images) for item in items]
    return with_credits(f"{done} with wiki-assist", origins)
