"""The changes that an editor has accepted: one edit, which can be stored and carried over."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from pydantic import BaseModel, TypeAdapter, ValidationError

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.changes import Change, LayoutChange, LayoutName, NewImage
from wiki_assist.editing.resolution import AnyChange, Resolution, resolve_changes
from wiki_assist.errors import InputError
from wiki_assist.formats import check_version, first_problem
from wiki_assist.review.findings import Finding, Fix
from wiki_assist.wikitext.edits import FieldEdit, field_of, written_value
from wiki_assist.wikitext.images import ADDS_THUMB
from wiki_assist.wikitext.options import GROUPS, can_resize, upright_option
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.slots import FieldName, ImageSlot

FORMAT_VERSION = 3
"""Version 2 has no `layout` and no `alt_origin`, and version 1 no `images` either."""
_PLAIN_LINK = re.compile(r"\[\[[^<>\[\]{}|:\n]+(?:\|[^<>\[\]{}|\n]+)?\]\]")
_MARKUP = re.compile(r"[<>\[\]{}|\n]")


@dataclass(frozen=True)
class PendingEdit:
    """Each method gives a new pending edit, or refuses what could not be written to `page`.

    An `image` is always one of `page`, the revision without the pending changes.
    """

    changes: tuple[Change, ...] = ()
    images: tuple[NewImage, ...] = ()
    layout: tuple[LayoutChange, ...] = ()

    @property
    def all(self) -> tuple[AnyChange, ...]:
        return (*self.changes, *self.layout, *self.images)

    def accept(
        self, page: Page, image: ImageSlot, name: FieldName, wikitext: str, origin: Origin
    ) -> "PendingEdit":
        """Set a caption or alt text. Setting it to what the page has takes the change back."""
        accepted = self._with_text(page, image, name, wikitext, origin)
        # Words and links can disturb nothing, so the page need not be read again.
        texts = (wikitext, page.source(image.field(name)))
        has_markup = any(_MARKUP.search(_PLAIN_LINK.sub("", text)) for text in texts)
        return self._checked(page, accepted) if has_markup or image.kind == "inline" else accepted

    def place(self, page: Page, image: NewImage) -> "PendingEdit":
        """Add or replace an image. An earlier choice of the same file or replacement gives way.

        If the edit already fills the infobox, a second image goes below it as a thumbnail.
        """
        if page.uses_of(image.file):
            raise InputError(f"{image.file} is already in the article.")
        if old := image.old_image(page):
            self._refuse_if_removed(page, old)
            if any(change.image_in(page) == old for change in self.changes):
                raise InputError(
                    f"Your edit changes the text of {old.file}. Undo that to replace it."
                )
        others = tuple(other for other in self.images if not image.takes_the_place_of(other))
        if image.infobox and any(other.infobox for other in others):
            image = replace(image, infobox=None)
        return self._checked(page, replace(self, images=(*others, image)))

    def set_size(self, page: Page, image: ImageSlot, upright: float | None) -> "PendingEdit":
        """Scale a thumbnail by `upright`, in place of any pixels. None is the default size."""
        gains_a_frame = image.kind == "inline" and (
            "frame" in self.layout_of(page, image) or self.change_to(page, image, "caption")
        )
        if not (can_resize(image) or gains_a_frame):
            raise InputError(
                f"{image.file} is placed so that its size can only be set on the wiki."
            )
        option = upright_option(upright, page)
        return self._checked(page, self._with_layout(page, image, "size", option))

    def set_side(self, page: Page, image: ImageSlot, side: str) -> "PendingEdit":
        """Put an image "left", "right", "center" or "none", or with "" on the default side."""
        if side and side not in GROUPS["side"]:
            raise InputError(f"The side must be one of {', '.join(GROUPS['side'])}.")
        if not image.stands_free:
            raise InputError(
                f"{image.file} is placed so that its side can only be set on the wiki."
            )
        option = side and page.dialect.keyword(side)
        return self._checked(page, self._with_layout(page, image, "side", option))

    def move(self, page: Page, image: ImageSlot, section: Section) -> "PendingEdit":
        """Move an image to the top of a section. Its own section takes the move back."""
        return self._checked(page, self._with_layout(page, image, "move", section.anchor))

    def remove(self, page: Page, image: ImageSlot) -> "PendingEdit":
        """Remove an image. The edit's other changes to it go too."""
        return self._checked(page, self._with_removal(page, image))

    def fix(self, page: Page, image: ImageSlot | NewImage, finding: Finding) -> "PendingEdit":
        """Apply the fix of a finding that was made with this pending edit in place."""
        if not finding.fix:
            raise InputError("That finding has no automatic fix.")
        return self._checked(page, self._with_fix(page, image, finding.fix))

    def fix_all(
        self, page: Page, findings: Iterable[tuple[ImageSlot | NewImage, Finding]]
    ) -> "PendingEdit":
        """Apply the mechanical fixes of these findings, but for any that cannot be written."""
        fixed = self
        for image, finding in findings:
            if finding.fix and finding.fix.is_mechanical:
                fixed = fixed._with_fix(page, image, finding.fix)
        earlier = set(self.all)
        failed = [c.change for c in fixed.resolve(page).conflicts if c.change not in earlier]
        return fixed.without(failed)

    def change_to(self, page: Page, image: ImageSlot, name: FieldName) -> Change | None:
        """Find the change to a field, also if it was made through an image that shares it."""
        field = image.field(name)
        for change in self.changes:
            if change.name == name and (change.file == image.file or (field and field.shared)):
                target = change.image_in(page)
                if target and target.field(name) == field:
                    return change
        return None

    def layout_of(self, page: Page, image: ImageSlot) -> dict[LayoutName, LayoutChange]:
        """Find the layout changes to an image, by their names."""
        return {
            c.name: c for c in self.layout if c.file == image.file and c.image_in(page) == image
        }

    def without(self, dropped: Sequence[AnyChange]) -> "PendingEdit":
        gone = set(dropped)
        return PendingEdit(
            tuple(change for change in self.changes if change not in gone),
            tuple(image for image in self.images if image not in gone),
            tuple(change for change in self.layout if change not in gone),
        )

    def plus(self, added: Iterable[AnyChange]) -> "PendingEdit":
        """Add changes unchecked, each in the place of any other with its id."""
        every = {change.id: change for change in (*self.all, *added)}.values()
        return PendingEdit(
            tuple(change for change in every if isinstance(change, Change)),
            tuple(change for change in every if isinstance(change, NewImage)),
            tuple(change for change in every if isinstance(change, LayoutChange)),
        )

    def resolve(self, page: Page) -> Resolution:
        """Apply the changes to any revision of the page."""
        return resolve_changes(page, self.all)

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "PendingEdit":
        try:
            version = _Versioned.model_validate_json(text).format_version
            check_version(version, FORMAT_VERSION, "The file of stored changes")
            return TypeAdapter(cls).validate_json(text, strict=True)
        except ValidationError as error:
            problem = first_problem(error)
            raise InputError(f"The stored changes cannot be read ({problem}).") from error

    def _with_text(
        self, page: Page, image: ImageSlot, name: FieldName, wikitext: str, origin: Origin
    ) -> "PendingEdit":
        if self._replacement(page, image):
            raise InputError(f"Your edit replaces {image.file}. Undo that to change its {name}.")
        self._refuse_if_removed(page, image)
        edit = FieldEdit(image, name, wikitext)
        written_value(page, edit)  # refuses a text that is too long
        old, earlier = page.source(field_of(edit)), self.change_to(page, image, name)
        changes = [change for change in self.changes if change is not earlier]
        if (new := wikitext.strip()) != old.strip():
            changes.append(Change(*Change.address(page, image), name, old, new, origin))
        if new and field_of(edit).note == ADDS_THUMB:  # the caption brings its own `thumb`
            frame = self.layout_of(page, image).get("frame")
            return replace(self.without([frame] if frame else []), changes=tuple(changes))
        return replace(self, changes=tuple(changes))

    def _with_layout(
        self, page: Page, image: ImageSlot, name: LayoutName, new: str
    ) -> "PendingEdit":
        self._refuse_if_removed(page, image)
        earlier = self.layout_of(page, image).get(name)
        layout = [change for change in self.layout if change is not earlier]
        old = LayoutChange.present(page, image, name)
        if new != old or name == "remove":
            layout.append(LayoutChange(*LayoutChange.address(page, image), name, old, new))
        return replace(self, layout=tuple(layout))

    def _with_removal(self, page: Page, image: ImageSlot) -> "PendingEdit":
        own: list[AnyChange | None] = [self._replacement(page, image)]
        own += [*self.layout_of(page, image).values(), self.change_to(page, image, "alt")]
        if not (image.caption_field and image.caption_field.shared):
            own.append(self.change_to(page, image, "caption"))
        return self.without(list(filter(None, own)))._with_layout(page, image, "remove", "")

    def _with_fix(self, page: Page, image: ImageSlot | NewImage, fix: Fix) -> "PendingEdit":
        if isinstance(image, NewImage):
            return self._with_fix_to_new(page, image.file, fix)
        if fix.remove:
            return self._with_removal(page, image)
        fixed = self
        for group, option in fix.options.items():
            fixed = fixed._with_layout(page, image, group, option)
        for name, wikitext in fix.texts:
            earlier = fixed.change_to(page, image, name)
            origin = earlier.origin if earlier else Origin()  # a mended draft is still the draft
            fixed = fixed._with_text(page, image, name, wikitext, origin)
        return fixed

    def _with_fix_to_new(self, page: Page, file: str, fix: Fix) -> "PendingEdit":
        if not (new := next((image for image in self.images if image.file == file), None)):
            raise InputError(f"{file} is not in your edit.")
        if fix.remove:
            return self.without([new])
        texts = dict(fix.texts)
        mended = replace(
            new, caption=texts.get("caption", new.caption), alt=texts.get("alt", new.alt)
        )
        fixed = replace(self, images=tuple(mended if i is new else i for i in self.images))
        if old := new.old_image(page):
            for group, option in fix.options.items():
                fixed = fixed._with_layout(page, old, group, option)
        return fixed

    def _replacement(self, page: Page, image: ImageSlot) -> NewImage | None:
        return next((new for new in self.images if new.old_image(page) == image), None)

    def _refuse_if_removed(self, page: Page, image: ImageSlot) -> None:
        if "remove" in self.layout_of(page, image):
            raise InputError(f"Your edit removes {image.file}. Undo that to change it.")

    def _checked(self, page: Page, changed: "PendingEdit") -> "PendingEdit":
        """Refuse a new change that conflicts. It is tried last, so that it takes the blame."""
        earlier = set(self.all)
        newest_last = sorted(changed.all, key=lambda change: change not in earlier)
        for conflict in resolve_changes(page, newest_last).conflicts:
            if conflict.change not in earlier:
                raise InputError(conflict.reason)
        return changed


class _Versioned(BaseModel):
    format_version: int
