"""The changes that an editor has accepted: one edit, which can be stored and carried over."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace

from pydantic import TypeAdapter, ValidationError

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.changes import AnyChange, Change, ChangeName, NewImage
from wiki_assist.editing.resolution import Resolution, resolve_changes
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
    """To captions and alt texts. Any other is in `layout`."""
    images: tuple[NewImage, ...] = ()
    layout: tuple[Change, ...] = ()

    @classmethod
    def of(cls, every: Collection[AnyChange]) -> "PendingEdit":
        return cls(
            tuple(change for change in every if isinstance(change, Change) and change.texts),
            tuple(change for change in every if isinstance(change, NewImage)),
            tuple(change for change in every if isinstance(change, Change) and not change.texts),
        )

    @property
    def all(self) -> tuple[AnyChange, ...]:
        return (*self.changes, *self.layout, *self.images)

    def accept(
        self, page: Page, image: ImageSlot, name: FieldName, wikitext: str, origin: Origin
    ) -> "PendingEdit":
        """Set a caption or alt text. Setting it to what the page has takes the change back."""
        accepted = self._with(page, image, name, wikitext, origin)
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
            if "remove" in self.changes_to(page, old):
                raise InputError(f"Your edit removes {old.file}. Undo that to change it.")
            if any(change.image_in(page) == old for change in self.changes):
                raise InputError(f"Your edit changes the text of {old.file}. Undo that first.")
        others = [new for new in self.images if new.file != image.file]
        others = [new for new in others if not (old and new.is_about(page, old))]
        if image.infobox and any(other.infobox for other in others):
            image = replace(image, infobox=None)
        return self._checked(page, replace(self, images=(*others, image)))

    def set_size(self, page: Page, image: ImageSlot, upright: float | None) -> "PendingEdit":
        """Scale a thumbnail by `upright`, in place of any pixels. None is the default size."""
        own = self.changes_to(page, image)
        gains_a_frame = image.kind == "inline" and ("frame" in own or "caption" in own)
        if not (can_resize(image) or gains_a_frame):
            raise InputError(f"Where {image.file} stands, its size can only be set on the wiki.")
        return self._checked(page, self._with(page, image, "size", upright_option(upright, page)))

    def set_side(self, page: Page, image: ImageSlot, side: str) -> "PendingEdit":
        """Put an image "left", "right", "center" or "none", or with "" on the default side."""
        if side and side not in GROUPS["side"]:
            raise InputError(f"The side must be one of {', '.join(GROUPS['side'])}.")
        if not image.stands_free:
            raise InputError(f"Where {image.file} stands, its side can only be set on the wiki.")
        option = side and page.dialect.keyword(side)
        return self._checked(page, self._with(page, image, "side", option))

    def move(self, page: Page, image: ImageSlot, section: Section) -> "PendingEdit":
        """Move an image to the top of a section. Its own section takes the move back."""
        return self._checked(page, self._with(page, image, "move", section.anchor))

    def remove(self, page: Page, image: ImageSlot) -> "PendingEdit":
        """Remove an image. The edit's other changes to it go too."""
        return self._checked(page, self._with(page, image, "remove", ""))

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
        return fixed.without({c.change for c in fixed.resolve(page).conflicts} - set(self.all))

    def changes_to(self, page: Page, image: ImageSlot) -> dict[str, AnyChange]:
        """Find the changes to an image, by their names. Its replacement's is "image"."""
        return {change.name: change for change in self.all if change.is_about(page, image)}

    def without(self, dropped: Iterable[AnyChange | None]) -> "PendingEdit":
        gone = set(dropped)
        return self.of([change for change in self.all if change not in gone])

    def plus(self, added: Iterable[AnyChange]) -> "PendingEdit":
        """Add changes unchecked, each in the place of any other with its id."""
        return self.of({change.id: change for change in (*self.all, *added)}.values())

    def resolve(self, page: Page) -> Resolution:
        """Apply the changes to any revision of the page."""
        return resolve_changes(page, self.all)

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "PendingEdit":
        try:
            version = TypeAdapter(dict[str, object]).validate_json(text).get("format_version")
            check_version(version, FORMAT_VERSION, "The file of stored changes")
            return TypeAdapter(cls).validate_json(text, strict=True)
        except ValidationError as error:
            problem = first_problem(error)
            raise InputError(f"The stored changes cannot be read ({problem}).") from error

    def _with(
        self, page: Page, image: ImageSlot, name: ChangeName, new: str, origin: Origin = Origin()
    ) -> "PendingEdit":
        """Put a change in the place of the earlier ones that it makes needless."""
        change = Change.of(page, image, name, new.strip(), origin)
        own = self.changes_to(page, image)
        if name == "remove":
            if image.caption_field and image.caption_field.shared:
                own.pop("caption", None)
            return self.without(own.values()).plus([change])
        if "remove" in own:
            raise InputError(f"Your edit removes {image.file}. Undo that to change it.")
        needless = [own.get(name)]
        for edit in (FieldEdit(image, field, new) for field in change.texts):
            if "image" in own:
                raise InputError(f"Your edit replaces {image.file}. Undo that to change its text.")
            written_value(page, edit)  # refuses a text that is too long
            if change.new and field_of(edit).note == ADDS_THUMB:  # it brings its own `thumb`
                needless.append(own.get("frame"))
        return self.without(needless).plus([change] if change.new != change.old.strip() else [])

    def _with_fix(self, page: Page, image: ImageSlot | NewImage, fix: Fix) -> "PendingEdit":
        """A mended text keeps its origin."""
        if isinstance(image, NewImage):
            if not (new := next((n for n in self.images if n.file == image.file), None)):
                raise InputError(f"{image.file} is not in your edit.")
            if fix.remove:
                return self.without([new])
            texts = {name: (text, new.texts[name][1]) for name, text in fix.texts}
            fixed, slot = self.plus([new.with_texts(texts)]), new.old_image(page)
        elif fix.remove:
            return self._with(page, image, "remove", "")
        else:
            fixed, slot, own = self, image, self.changes_to(page, image)
            for name, text in fix.texts:
                origin = own[name].origin if name in own else Origin()
                fixed = fixed._with(page, image, name, text, origin)
        for group, option in fix.options.items():
            fixed = fixed._with(page, slot, group, option) if slot else fixed
        return fixed

    def _checked(self, page: Page, changed: "PendingEdit") -> "PendingEdit":
        """Refuse a new change that conflicts. It is tried last, so that it takes the blame."""
        earlier = set(self.all)
        newest_last = sorted(changed.all, key=lambda change: change not in earlier)
        for conflict in resolve_changes(page, newest_last).conflicts:
            if conflict.change not in earlier:
                raise InputError(conflict.reason)
        return changed
