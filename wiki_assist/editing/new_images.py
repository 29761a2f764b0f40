"""An image that the editor adds, or puts in another's place, as part of a pending edit."""

from dataclasses import dataclass

from pydantic import NonNegativeInt

from wiki_assist.editing.attribution import Origin
from wiki_assist.errors import InputError
from wiki_assist.wikitext.edits import Edit, FieldEdit, FileSwap, field_of
from wiki_assist.wikitext.infobox import InfoboxNames, lead_infobox
from wiki_assist.wikitext.losses import belonging_losses, field_losses
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.placement import fill_infobox, insert_thumb
from wiki_assist.wikitext.replacement import belongings
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, ImageSlot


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
