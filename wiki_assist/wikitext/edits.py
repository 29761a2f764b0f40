"""Changes a page's images, and no other byte."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass

from wiki_assist.errors import InputError
from wiki_assist.wikitext.escaping import fit
from wiki_assist.wikitext.losses import dropped_markup
from wiki_assist.wikitext.options import OptionGroup, option_splices
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.placement import name_span, thumb_position
from wiki_assist.wikitext.removal import can_move, cut, refuse_empty_frames, removal_splices
from wiki_assist.wikitext.sections import Section
from wiki_assist.wikitext.slots import (
    FIELD_NAMES,
    MAX_FIELD_CHARACTERS,
    Field,
    FieldName,
    ImageSlot,
)
from wiki_assist.wikitext.splices import Splice, Spliced

__all__ = [
    "MAX_FIELD_CHARACTERS",
    "Edit",
    "EditedPage",
    "FieldEdit",
    "FileSwap",
    "Move",
    "OptionEdit",
    "Removal",
    "apply_edits",
    "dropped_markup",
    "edit_page",
    "field_of",
    "written_value",
]


@dataclass(frozen=True)
class FieldEdit:
    image: ImageSlot
    name: FieldName
    wikitext: str


@dataclass(frozen=True)
class OptionEdit:
    image: ImageSlot
    group: OptionGroup
    wikitext: str


@dataclass(frozen=True)
class FileSwap:
    """Only the name changes: its namespace, options and comments stay."""

    image: ImageSlot
    file: str


@dataclass(frozen=True)
class Move:
    image: ImageSlot
    section: Section


@dataclass(frozen=True)
class Removal:
    image: ImageSlot


Edit = FieldEdit | OptionEdit | FileSwap | Move | Removal


@dataclass(frozen=True)
class EditedPage:
    page: Page
    images: dict[int, ImageSlot]
    """What became of each image, by its index before the edit. A removed one is absent."""

    def followed_to(self, page: Page) -> "EditedPage":
        """Go on to a later page that differs only by new files and by references."""
        images: dict[int, ImageSlot] = {}
        for file in {image.file for image in self.images.values()}:
            pairs = zip(self.page.uses_of(file), page.uses_of(file), strict=False)
            images |= {now.index: later for now, later in pairs}
        followed = {
            old: images[now.index] for old, now in self.images.items() if now.index in images
        }
        return EditedPage(page, followed)


def apply_edits(page: Page, edits: Iterable[Edit]) -> str:
    """Give the page's wikitext after the edits."""
    return edit_page(page, edits).page.wikitext


def edit_page(page: Page, edits: Iterable[Edit]) -> EditedPage:
    """Make all the edits at once. The result is read back, and refused if anything else changed."""
    edits = list(edits)
    if not edits:
        return EditedPage(page, dict(enumerate(page.images)))
    refuse_empty_frames(page, {edit.image.index for edit in edits if isinstance(edit, Removal)})
    values = {
        (field_of(edit), edit.name): (edit.image, written_value(page, edit))
        for edit in edits
        if isinstance(edit, FieldEdit)
    }
    splices: dict[int, list[Splice]] = {edit.image.index: [] for edit in edits}
    for edit in edits:
        splices[edit.image.index] += _splices(page, edit)
    # Where several are added at one place, options come first, then alt text, then the caption.
    for field, name in sorted(values, key=lambda key: key[1]):
        image, value = values[field, name]
        splices[image.index].append(_field_splice(page, field, value))
    arrivals = {}
    for move in (edit for edit in edits if isinstance(edit, Move)):
        departure, arrival = _moved(page, move, splices[move.image.index])
        splices[move.image.index] = [departure, arrival]
        arrivals[move.image.index] = arrival
    spliced = Spliced(page.wikitext, (splice for own in splices.values() for splice in own))
    positions = {image.index: spliced.new_position(image.position) for image in page.images}
    for index, arrival in arrivals.items():
        positions[index] = spliced.start_of(arrival) + arrival.text.index("[[") + len("[[")
    for edit in edits:
        if isinstance(edit, Removal):
            positions[edit.image.index] = None
    new = Page(spliced.text, page.dialect)
    images = _read_back(page, new, positions, edits, {key: v for key, (_, v) in values.items()})
    return EditedPage(new, images)


def field_of(edit: FieldEdit) -> Field:
    if not (field := edit.image.field(edit.name)):
        raise InputError(f"{edit.image.file} is placed so that it can have no {edit.name}.")
    return field


def written_value(page: Page, edit: FieldEdit) -> str:
    """Give the edit's text as it will stand in the page, made safe for its field."""
    field = field_of(edit)
    if len(edit.wikitext) > MAX_FIELD_CHARACTERS:
        raise InputError(f"The {edit.name} is over {MAX_FIELD_CHARACTERS:,} characters.")
    present = page.source(field)
    if edit.wikitext == present:
        return present
    return fit(edit.wikitext, field, edit.name, page.dialect, lines="\n" in present)


def _splices(page: Page, edit: Edit) -> list[Splice]:
    if isinstance(edit, OptionEdit):
        return option_splices(page, edit.image, edit.group, edit.wikitext)
    if isinstance(edit, FileSwap):
        name = name_span(page, edit.image)
        return [Splice(name.start, name.end, edit.file)]
    return removal_splices(page, edit.image) if isinstance(edit, Removal) else []


def _field_splice(page: Page, field: Field, value: str) -> Splice:
    if value:
        return Splice(field.start, field.end, field.prefix + value)
    # In a table, "||" would start a new cell.
    beside = page.wikitext[field.start - 1] + page.wikitext[field.end : field.end + 1]
    return Splice(field.start, field.end, " " if beside == "||" and field.start < field.end else "")


def _moved(page: Page, move: Move, own: list[Splice]) -> tuple[Splice, Splice]:
    """Cut the link, and write it in its new place with its `own` changes."""
    whole = move.image.whole
    if not (whole and can_move(move.image)):
        raise InputError(f"{move.image.file} is placed so that it can only be moved on the wiki.")
    link = page.wikitext[whole.start : whole.end]
    link = Spliced(link, (splice.shifted(-whole.start) for splice in own)).text
    at = thumb_position(page, move.section)
    before = "\n" if at and page.wikitext[at - 1] != "\n" else ""
    return cut(page, move.image), Splice(at, at, f"{before}{link}\n")


def _read_back(
    old: Page,
    new: Page,
    positions: dict[int, int | None],
    edits: list[Edit],
    values: dict[tuple[Field, FieldName], str],
) -> dict[int, ImageSlot]:
    """Find each image in the new page. Headings and all untouched fields must be as they were."""
    files = {edit.image.index: edit.file for edit in edits if isinstance(edit, FileSwap)}
    reframed = {e.image.index for e in edits if isinstance(e, OptionEdit) and e.group == "frame"}
    changed = sorted(edit.image.position for edit in edits)
    by_position = {image.position: image for image in new.images}

    def reads_back(before: ImageSlot, after: ImageSlot, name: FieldName) -> bool:
        field, now = before.field(name), new.source(after.field(name))
        if field and (field, name) in values:
            value = values[field, name]
            return not value or (now in value and (bool(now) or value.startswith("<!--")))
        if old.source(field) == now or before.index in reframed:
            return True
        # A caption may hold another image, which was changed.
        return bool(field and bisect_left(changed, field.start) < bisect_left(changed, field.end))

    images = {}
    intact = [s.level for s in old.sections] == [s.level for s in new.sections]
    for before in old.images:
        if (position := positions[before.index]) is None:
            continue
        after = by_position.get(position)
        if after and after.file == files.get(before.index, before.file):
            images[before.index] = after
            intact &= all(reads_back(before, after, name) for name in FIELD_NAMES)
        else:
            intact = False
    if not intact:
        raise InputError(
            "That text would change the page outside its field. Check its brackets and tags."
        )
    return images
