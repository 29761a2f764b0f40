"""The changes that an editor can make: to a text, to the layout, or by adding an image."""

from dataclasses import dataclass
from typing import Literal

from pydantic import NonNegativeInt

from wiki_assist.editing.attribution import Origin
from wiki_assist.errors import InputError
from wiki_assist.wikitext.edits import (
    Edit,
    FieldEdit,
    FileSwap,
    Move,
    OptionEdit,
    Removal,
    field_of,
    written_value,
)
from wiki_assist.wikitext.infobox import InfoboxNames, lead_infobox
from wiki_assist.wikitext.losses import (
    belonging_losses,
    belongings,
    comment_beside,
    dropped_markup,
    field_losses,
    removal_losses,
)
from wiki_assist.wikitext.options import OptionGroup, written_options
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.placement import fill_infobox, insert_thumb
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, FieldName, ImageSlot

LayoutName = Literal[OptionGroup, "move", "remove"]


@dataclass(frozen=True)
class ImageChange:
    """Names its image by what outlasts other people's edits, not by offsets."""

    file: str
    section: str
    occurrence: NonNegativeInt
    occurrences: int

    @staticmethod
    def address(page: Page, image: ImageSlot) -> tuple[str, str, int, int]:
        """Give the four fields that name this image."""
        same_file = page.uses_of(image.file)
        occurrence = [other.index for other in same_file].index(image.index)
        return image.file, page.sections[image.section].anchor, occurrence, len(same_file)

    def image_in(self, page: Page) -> ImageSlot | None:
        """Find the image in any revision of the page, unless it could be mistaken for another."""
        same_file = page.uses_of(self.file)
        if self.occurrence < len(same_file) == self.occurrences:
            image = same_file[self.occurrence]
            return image if self.occurrences == 1 or self._is_here(page, image) else None
        here = [image for image in same_file if self._is_here(page, image)]
        return here[0] if len(here) == 1 and self.occurrences == 1 else None

    def found_in(self, page: Page) -> ImageSlot:
        """Find the image, or say why that cannot be done."""
        if image := self.image_in(page):
            return image
        if page.uses_of(self.file):
            raise InputError("A use of this file was added, removed or moved, so yours is unclear.")
        raise InputError("The image is no longer in the article: it was removed or replaced.")

    def _is_here(self, page: Page, image: ImageSlot) -> bool:
        return page.sections[image.section].anchor == self.section


@dataclass(frozen=True)
class Change(ImageChange):
    """A new caption or alt text."""

    name: FieldName
    old: str
    new: str
    origin: Origin = Origin()

    @property
    def id(self) -> str:
        return f"{self.name}|{self.file}|{self.section}|{self.occurrence}"

    @property
    def description(self) -> str:
        noun = "caption" if self.name == "caption" else "alt text"
        return f"{_deed(self.old, self.new)} the {noun} of {self.file}"

    def edits(self, page: Page) -> list[Edit]:
        """Give what to do to this revision: nothing if it is done. A conflict is an InputError."""
        if not (image := self.found_in(page)).field(self.name):
            raise InputError("The image now stands where it can have no such text.")
        edit, now = FieldEdit(image, self.name, self.new), page.source(image.field(self.name))
        if now == self.old:
            return [edit]
        if now == written_value(page, edit):
            return []
        raise _changed_to(now)

    def rebased(self, page: Page) -> "Change | None":
        """Give the same change, begun from this revision; None if it has no place there."""
        if not ((image := self.image_in(page)) and (field := image.field(self.name))):
            return None
        address = self.address(page, image)
        return Change(*address, self.name, page.source(field), self.new, self.origin)

    def losses(self, page: Page) -> list[str]:
        image = self.image_in(page)
        field = image and image.field(self.name)
        return field_losses(page, field, self.new, on_purpose=True) if field else []


@dataclass(frozen=True)
class LayoutChange(ImageChange):
    """New options for an image, its move to another section, or its removal."""

    name: LayoutName
    old: str
    """The options as they were written; for a removal, the whole image."""
    new: str
    """The new options; for a move, the anchor of the new section."""

    @property
    def id(self) -> str:
        return f"{self.name}|{self.file}|{self.section}|{self.occurrence}"

    @property
    def description(self) -> str:
        return {
            "size": f"Set the size of {self.file} to {self.new or 'the default'}",
            "side": f"Set the side of {self.file} to {self.new or 'the default'}",
            "frame": f"Make {self.file} a thumbnail",
            "stray": f"Remove ignored text from {self.file}",
            "move": f"Move {self.file} to “{self.new or 'Lead'}”",
            "remove": f"Remove {self.file}",
        }[self.name]

    @staticmethod
    def present(page: Page, image: ImageSlot, name: LayoutName) -> str:
        """Give what a change of this name would replace."""
        if name == "move":
            return page.sections[image.section].anchor
        if name == "remove":
            return page.wikitext[image.whole.start : image.whole.end] if image.whole else ""
        return written_options(image, name)

    def edits(self, page: Page) -> list[Edit]:
        """Give what to do to this revision: nothing if it is done. A conflict is an InputError."""
        if self.name == "remove" and len(page.uses_of(self.file)) < self.occurrences:
            return []
        image = self.found_in(page)
        now = self.present(page, image, self.name)
        if now == self.new and self.name != "remove":
            return []
        if now != self.old:
            if self.name == "move":
                raise InputError(f"The image now stands in “{now or 'Lead'}”.")
            raise _changed_to(now)
        if self.name == "remove":
            return [Removal(image)]
        if self.name != "move":
            return [OptionEdit(image, self.name, self.new)]
        return [Move(image, page.section_at(self.new))]

    def rebased(self, page: Page) -> "LayoutChange | None":
        """Give the same change, begun from this revision; None if it has no place there."""
        if not (image := self.image_in(page)):
            return None
        old = self.present(page, image, self.name)
        return LayoutChange(*self.address(page, image), self.name, old, self.new)

    def losses(self, page: Page) -> list[str]:
        image = self.image_in(page)
        if self.name == "frame":
            return ["Adds “thumb”, which turns the image into a thumbnail."]
        if not image or self.name not in ("move", "remove"):
            return []
        losses = removal_losses(page, image) if self.name == "remove" else []
        if comment := comment_beside(page, image):
            losses.append(f"Leaves behind an editor's comment: “{comment}”.")
        return losses


def _deed(old: str, new: str) -> str:
    """Say what kind of change makes `new` of `old`, in words that "the caption" can follow."""
    if not (old and new):
        return "Add" if new else "Remove"
    before, after = plain_text(old), plain_text(new)
    added = dropped_markup(new, old)
    if before == after and added:
        return "Add a link to" if added[0].startswith("[[") else "Add a reference or note to"
    small = {
        f"{before}.": "Add a full stop to",
        before[:1].upper() + before[1:]: "Capitalise",
        before.removesuffix("."): "Drop the full stop from",
    }
    return "Change the formatting of" if before == after else small.get(after, "Change")


def _changed_to(now: str) -> InputError:
    """Name nobody: the edit may be the editor's own."""
    return InputError(f"An edit has changed it to “{now}”." if now else "An edit has removed it.")


@dataclass(frozen=True)
class Replaced:
    """The old image as it stood. If any of this has changed, that is a conflict."""

    file: str
    caption: str
    alt: str
    occurrence: NonNegativeInt = 0
    """Among that file's uses in the section."""


@dataclass(frozen=True)
class NewImage:
    file: str
    section: str
    """The section's anchor."""
    caption: str = ""
    alt: str = ""
    origin: Origin = Origin()
    infobox: InfoboxNames | None = None
    replaces: Replaced | None = None
    alt_origin: Origin = Origin()

    @classmethod
    def instead_of(cls, page: Page, image: ImageSlot, file: str) -> "NewImage":
        """Plan a replacement. The old caption and alt text go with the old picture."""
        twins = [i for i in page.images if (i.file, i.section) == (image.file, image.section)]
        texts = (page.source(field) for field in (image.caption_field, image.alt_field))
        old = Replaced(image.file, next(texts), next(texts), twins.index(image))
        return cls(file, page.sections[image.section].anchor, replaces=old)

    @property
    def id(self) -> str:
        return f"image|{self.file}"

    @property
    def description(self) -> str:
        if self.replaces:
            return f"Replace {self.replaces.file} with {self.file}"
        place = "the infobox" if self.infobox else f"“{self.section or 'Lead'}”"
        return f"Add {self.file} to {place}"

    def old_image(self, page: Page) -> ImageSlot | None:
        """Find the image that this one replaces."""
        if not (old := self.replaces):
            return None
        here = [
            i for i in page.uses_of(old.file) if page.sections[i.section].anchor == self.section
        ]
        return here[old.occurrence] if old.occurrence < len(here) else None

    def takes_the_place_of(self, other: "NewImage") -> bool:
        same_spot = (self.replaces, self.section) == (other.replaces, other.section)
        return self.file == other.file or bool(self.replaces and same_spot)

    def edits(self, page: Page) -> list[Edit]:
        """Give the edits that make a replacement. A conflict is an InputError."""
        self._check(page)
        was, old = self.replaces, self.old_image(page)
        if not (was and old):
            raise InputError(f"{was.file if was else 'The image'} was removed or moved.")
        if (page.source(old.caption_field), page.source(old.alt_field)) != (was.caption, was.alt):
            raise InputError(f"The caption or alt text of {was.file} has changed.")
        edits: list[Edit] = [FileSwap(old, self.file)]
        # A caption that several images share is still about the others.
        if self.caption or (old.caption_field and not old.caption_field.shared):
            edits.append(FieldEdit(old, "caption", self.caption))
        if self.alt or old.alt_field:
            edits.append(FieldEdit(old, "alt", self.alt))
        return edits

    def apply(self, page: Page) -> Page:
        """Give the page with this image added to it. A conflict is an InputError."""
        self._check(page)
        if self.infobox:
            return fill_infobox(page, self.infobox, self.file, self.caption, self.alt)
        return insert_thumb(page, page.section_at(self.section), self.file, self.caption, self.alt)

    def losses(self, page: Page) -> list[str]:
        """Say which words, links and references this image overwrites."""
        if self.replaces:
            edits = (edit for edit in self.edits(page) if isinstance(edit, FieldEdit))
            written = [(field_of(edit), edit.wikitext) for edit in edits]
        elif self.infobox and (call := lead_infobox(page)):
            texts = {self.infobox.caption: self.caption, self.infobox.alt: self.alt}
            written = [
                (call.parameters[n].field(), t) for n, t in texts.items() if n in call.parameters
            ]
        else:
            written = []
        losses = [loss for field, text in written for loss in field_losses(page, field, text)]
        old = self.old_image(page)
        return losses + (belonging_losses(page, belongings(page, old)) if old else [])

    def _check(self, page: Page) -> None:
        if page.dialect.title(self.file) != self.file:
            raise InputError(f"“{self.file}” is not a file's name.")
        if max(len(self.caption), len(self.alt)) > MAX_FIELD_CHARACTERS:
            raise InputError(
                f"A caption or alt text has {MAX_FIELD_CHARACTERS:,} characters at most."
            )
