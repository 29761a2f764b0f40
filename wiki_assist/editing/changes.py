"""The changes that an editor can make to an image which the article already has."""

from dataclasses import dataclass
from typing import Literal

from pydantic import NonNegativeInt

from wiki_assist.editing.attribution import Origin
from wiki_assist.errors import InputError
from wiki_assist.wikitext.edits import Edit, FieldEdit, Move, OptionEdit, Removal, written_value
from wiki_assist.wikitext.losses import (
    comment_beside,
    field_losses,
    removal_losses,
)
from wiki_assist.wikitext.options import OptionGroup, written_options
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FieldName, ImageSlot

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
        verb = "Change" if self.old and self.new else "Add" if self.new else "Remove"
        return f"{verb} the {'caption' if self.name == 'caption' else 'alt text'} of {self.file}"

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


def _changed_to(now: str) -> InputError:
    """Name nobody: the edit may be the editor's own."""
    return InputError(f"An edit has changed it to “{now}”." if now else "An edit has removed it.")
