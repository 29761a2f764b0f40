"""The changes that an editor can make: to a text, to the layout, or by adding an image."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from pydantic import NonNegativeInt

from wiki_assist.editing.attribution import Origin
from wiki_assist.errors import InputError
from wiki_assist.wikitext import edits, losses
from wiki_assist.wikitext.edits import Edit, FieldEdit, FileSwap, Move, OptionEdit, Removal
from wiki_assist.wikitext.infobox import InfoboxNames, lead_infobox
from wiki_assist.wikitext.options import OptionGroup, written_options
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.placement import fill_infobox, insert_thumb
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, MAX_FIELD_CHARACTERS, FieldName, ImageSlot

ChangeName = Literal[FieldName, OptionGroup, "move", "remove"]
Texts = dict[FieldName, tuple[str, Origin]]


@dataclass(frozen=True)
class Change:
    """A new caption or alt text, new options for an image, its move or its removal.

    It names its image by what outlasts other people's edits, not by offsets.
    """

    file: str
    section: str
    occurrence: NonNegativeInt
    occurrences: int
    name: ChangeName
    old: str
    """The text or options as they were written; for a removal, the whole image."""
    new: str
    """For a move, this and `old` are sections' anchors."""
    origin: Origin = Origin()

    @classmethod
    def of(
        cls, page: Page, image: ImageSlot, name: ChangeName, new: str, origin: Origin = Origin()
    ) -> "Change":
        """Begin a change from this revision."""
        uses = [other.index for other in page.uses_of(image.file)]
        anchor = page.sections[image.section].anchor
        match name:
            case "caption" | "alt":
                old = page.source(image.field(name))
            case "move":
                old = anchor
            case "remove":
                old = page.wikitext[image.whole.start : image.whole.end] if image.whole else ""
            case _:
                old = written_options(image, name)
        return cls(image.file, anchor, uses.index(image.index), len(uses), name, old, new, origin)

    @property
    def id(self) -> str:
        return f"{self.name}|{self.file}|{self.section}|{self.occurrence}"

    @property
    def texts(self) -> Texts:
        """The caption or alt text that it writes, if it writes one."""
        return {name: (self.new, self.origin) for name in FIELD_NAMES if name == self.name}

    @property
    def description(self) -> str:
        if self.texts:
            noun = "caption" if self.name == "caption" else "alt text"
            return f"{_deed(self.old, self.new)} the {noun} of {self.file}"
        return {
            "frame": f"Make {self.file} a thumbnail",
            "stray": f"Remove ignored text from {self.file}",
            "move": f"Move {self.file} to “{self.new or 'Lead'}”",
            "remove": f"Remove {self.file}",
        }.get(self.name, f"Set the {self.name} of {self.file} to {self.new or 'the default'}")

    def image_in(self, page: Page) -> ImageSlot | None:
        """Find the image in any revision of the page, unless it could be mistaken for another."""
        same_file = page.uses_of(self.file)
        here = _uses_in(page, self.file, self.section)
        if self.occurrence < len(same_file) == self.occurrences:
            image = same_file[self.occurrence]
            return image if self.occurrences == 1 or image in here else None
        return here[0] if len(here) == 1 and self.occurrences == 1 else None

    def is_about(self, page: Page, image: ImageSlot) -> bool:
        """Tell whether it changes this image, even if through another that shares the field."""
        for name in self.texts:
            if (field := image.field(name)) and field.shared and (own := self.image_in(page)):
                return own.field(name) == field
        return self.file == image.file and self.image_in(page) == image

    def rebased(self, page: Page) -> "Change | None":
        """Give the same change, begun from this revision; None if it has no place there."""
        if (image := self.image_in(page)) and all(map(image.field, self.texts)):
            return Change.of(page, image, self.name, self.new, self.origin)
        return None

    def edits(self, page: Page) -> list[Edit]:
        """Give what to do to this revision: nothing if it is done. A conflict is an InputError."""
        name, uses = self.name, page.uses_of(self.file)
        if name == "remove" and len(uses) < self.occurrences:
            return []
        if not uses:
            raise InputError("The image is no longer in the article: it was removed or replaced.")
        if not (image := self.image_in(page)):
            raise InputError("A use of this file was added, removed or moved, so yours is unclear.")
        if not (now := self.rebased(page)):
            raise InputError("The image now stands where it can have no such text.")
        if now.old != self.old:
            written = (edits.written_value(page, FieldEdit(image, n, self.new)) for n in self.texts)
            if now.old == next(written, self.new) and name != "remove":
                return []
            if name == "move":
                raise InputError(f"The image now stands in “{now.old or 'Lead'}”.")
            # Nobody is named: the edit may be the editor's own.
            deed = f"changed it to “{now.old}”" if now.old else "removed it"
            raise InputError(f"An edit has {deed}.")
        match name:
            case "caption" | "alt":
                return [FieldEdit(image, name, self.new)]
            case "move":
                return [Move(image, page.section_at(self.new))]
            case "remove":
                return [Removal(image)]
        return [OptionEdit(image, name, self.new)]

    def losses(self, page: Page) -> list[str]:
        """Say what the change takes out of the article, or leaves behind in it."""
        if not (image := self.image_in(page)):
            return []
        if self.name == "frame":
            return ["Adds “thumb”, which turns the image into a thumbnail."]
        for field in filter(None, map(image.field, self.texts)):
            return losses.field_losses(page, field, self.new, on_purpose=True)
        found = losses.removal_losses(page, image) if self.name == "remove" else []
        if self.name in ("move", "remove") and (comment := losses.comment_beside(page, image)):
            found.append(f"Leaves behind an editor's comment: “{comment}”.")
        return found


def _uses_in(page: Page, file: str, anchor: str) -> list[ImageSlot]:
    return [use for use in page.uses_of(file) if page.sections[use.section].anchor == anchor]


def _deed(old: str, new: str) -> str:
    """Say what kind of change makes `new` of `old`, in words that "the caption" can follow."""
    if not (old and new):
        return "Add" if new else "Remove"
    before, after = plain_text(old), plain_text(new)
    added = losses.dropped_markup(new, old)
    if before == after and added:
        return "Add a link to" if added[0].startswith("[[") else "Add a reference or note to"
    small = {
        f"{before}.": "Add a full stop to",
        before[:1].upper() + before[1:]: "Capitalise",
        before.removesuffix("."): "Drop the full stop from",
    }
    return "Change the formatting of" if before == after else small.get(after, "Change")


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
    name: ClassVar[str] = "image"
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
        anchor = page.sections[image.section].anchor
        caption, alt = page.source(image.caption_field), page.source(image.alt_field)
        old = Replaced(image.file, caption, alt, _uses_in(page, image.file, anchor).index(image))
        return cls(file, anchor, replaces=old)

    @property
    def id(self) -> str:
        return f"image|{self.file}"

    @property
    def texts(self) -> Texts:
        return {"caption": (self.caption, self.origin), "alt": (self.alt, self.alt_origin)}

    @property
    def description(self) -> str:
        if self.replaces:
            return f"Replace {self.replaces.file} with {self.file}"
        place = "the infobox" if self.infobox else f"“{self.section or 'Lead'}”"
        return f"Add {self.file} to {place}"

    def with_texts(self, texts: Texts) -> "NewImage":
        (caption, origin), (alt, alt_origin) = (self.texts | texts).values()
        return replace(self, caption=caption, origin=origin, alt=alt, alt_origin=alt_origin)

    def old_image(self, page: Page) -> ImageSlot | None:
        """Find the image that this one replaces."""
        here = _uses_in(page, old.file, self.section) if (old := self.replaces) else []
        return here[old.occurrence] if old and old.occurrence < len(here) else None

    def is_about(self, page: Page, image: ImageSlot) -> bool:
        return self.old_image(page) == image

    def rebased(self, page: Page) -> "NewImage | None":
        if old := self.old_image(page):
            return replace(self, replaces=NewImage.instead_of(page, old, self.file).replaces)
        return self if page.find_section(self.section) else None

    def edits(self, page: Page) -> list[Edit]:
        """Give the edits of a replacement; an insertion has none. A conflict is an InputError."""
        if page.dialect.title(self.file) != self.file:
            raise InputError(f"“{self.file}” is not a file's name.")
        if max(len(self.caption), len(self.alt)) > MAX_FIELD_CHARACTERS:
            raise InputError(f"A text has {MAX_FIELD_CHARACTERS:,} characters at most.")
        if not (was := self.replaces):
            return []
        if not (old := self.old_image(page)):
            raise InputError(f"{was.file} was removed or moved.")
        if (page.source(old.caption_field), page.source(old.alt_field)) != (was.caption, was.alt):
            raise InputError(f"The caption or alt text of {was.file} has changed.")
        made: list[Edit] = [FileSwap(old, self.file)]
        # A caption that several images share is still about the others.
        if self.caption or (old.caption_field and not old.caption_field.shared):
            made.append(FieldEdit(old, "caption", self.caption))
        if self.alt or old.alt_field:
            made.append(FieldEdit(old, "alt", self.alt))
        return made

    def insert(self, page: Page) -> Page:
        """Give the page with this image added to it. A conflict is an InputError."""
        if self.infobox:
            return fill_infobox(page, self.infobox, self.file, self.caption, self.alt)
        return insert_thumb(page, page.section_at(self.section), self.file, self.caption, self.alt)

    def losses(self, page: Page) -> list[str]:
        """Say which words, links and references this image overwrites."""
        own = (edit for edit in self.edits(page) if isinstance(edit, FieldEdit))
        written = [(edits.field_of(edit), edit.wikitext) for edit in own]
        if self.infobox and (call := lead_infobox(page)):
            texts = {self.infobox.caption: self.caption, self.infobox.alt: self.alt}
            written += [(p.field(), texts[n]) for n, p in call.parameters.items() if n in texts]
        found = [loss for field, text in written for loss in losses.field_losses(page, field, text)]
        old = self.old_image(page)
        return found + (losses.belonging_losses(page, losses.belongings(page, old)) if old else [])


AnyChange = Change | NewImage
