"""An image that the editor adds, or puts in another's place, as part of a pending edit."""

from dataclasses import dataclass

from wiki_assist.editing.attribution import Origin
from wiki_assist.errors import InputError
from wiki_assist.wikitext.edits import MAX_FIELD_CHARACTERS, FieldEdit, apply_edits
from wiki_assist.wikitext.infobox import InfoboxNames
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.placement import fill_infobox, insert_thumb, swap_file
from wiki_assist.wikitext.slots import ImageSlot


@dataclass(frozen=True)
class Replaced:
    """The old image as it stood. If any of this has changed, that is a conflict."""

    file: str
    caption: str
    alt: str
    occurrence: int = 0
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

    @classmethod
    def instead_of(cls, page: Page, image: ImageSlot, file: str) -> "NewImage":
        """The old caption and alt text are about the old picture, so neither carries over."""
        twins = [i for i in page.images if (i.file, i.section) == (image.file, image.section)]
        texts = (page.source(field) for field in (image.caption_field, image.alt_field))
        old = Replaced(image.file, next(texts), next(texts), twins.index(image))
        return cls(file, page.sections[image.section].anchor, replaces=old)

    @property
    def id(self) -> str:
        return f"image|{self.file}"

    def old_image(self, page: Page) -> ImageSlot | None:
        if not (old := self.replaces):
            return None
        here = [i for i in page.images if page.sections[i.section].anchor == self.section]
        return next(
            iter([image for image in here if image.file == old.file][old.occurrence :]), None
        )

    def takes_the_place_of(self, other: "NewImage") -> bool:
        same_spot = (self.infobox and other.infobox) or (
            self.replaces and (self.replaces, self.section) == (other.replaces, other.section)
        )
        return self.file == other.file or bool(same_spot)

    def apply(self, page: Page) -> Page:
        if page.dialect.title(self.file) != self.file:
            raise InputError(f"“{self.file}” is not a file's name.")
        if max(len(self.caption), len(self.alt)) > MAX_FIELD_CHARACTERS:
            raise InputError(
                f"A caption or alt text has {MAX_FIELD_CHARACTERS:,} characters at most."
            )
        if self.replaces:
            return self._replace(page, self.replaces)
        if self.infobox:
            return fill_infobox(page, self.infobox, self.file, self.caption, self.alt)
        if not (section := next((s for s in page.sections if s.anchor == self.section), None)):
            raise InputError(f"The section “{self.section}” was renamed or removed.")
        return insert_thumb(page, section, self.file, self.caption, self.alt)

    def _replace(self, page: Page, was: Replaced) -> Page:
        if not (old := self.old_image(page)):
            raise InputError(f"{was.file} was removed or moved.")
        if (page.source(old.caption_field), page.source(old.alt_field)) != (was.caption, was.alt):
            raise InputError(f"The caption or alt text of {was.file} has changed.")
        page = swap_file(page, old, self.file)
        image = page.images[old.index]
        edits = [FieldEdit(image, "alt", self.alt)] if image.alt_field or self.alt else []
        # A caption that several images share is still about the others.
        if self.caption or (image.caption_field and not image.caption_field.shared):
            edits.append(FieldEdit(image, "caption", self.caption))
        return Page(apply_edits(page, edits), page.dialect)
