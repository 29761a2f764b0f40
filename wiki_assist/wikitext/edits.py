"""Changes a page's images, and no other byte."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise

from wiki_assist.errors import InputError
from wiki_assist.wikitext.escaping import fit, gap_before_end
from wiki_assist.wikitext.losses import neighbours, swap_splices
from wiki_assist.wikitext.markup import Span, Splice, replaced
from wiki_assist.wikitext.options import OptionGroup, option_splices
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.placement import thumb_splice
from wiki_assist.wikitext.removal import cuts, emptied_fields, refuse_empty_frames
from wiki_assist.wikitext.slots import (
    FIELD_NAMES,
    MAX_FIELD_CHARACTERS,
    Field,
    FieldName,
    ImageSlot,
)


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
    """The name changes, and what belonged to the old picture alone goes."""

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
        later: dict[ImageSlot, ImageSlot] = {}
        for file in {image.file for image in self.images.values()}:
            later.update(zip(self.page.uses_of(file), page.uses_of(file), strict=False))
        followed = {old: later[now] for old, now in self.images.items() if now in later}
        return EditedPage(page, followed)


class _Spliced:
    """A text after its splices. Insertions at one place keep the order that they were given in."""

    def __init__(self, text: str, splices: Iterable[Splice]) -> None:
        self._splices = sorted(splices, key=lambda splice: (splice.start, splice.end))
        if any(later.start < earlier.end for earlier, later in pairwise(self._splices)):
            raise InputError(
                "A changed caption holds another changed image. Change it inside the caption."
            )
        self.text = replaced(text, ((s.start, s.end, s.text) for s in self._splices))
        growths = (len(splice.text) - (splice.end - splice.start) for splice in self._splices)
        self._shifts = list(accumulate(growths, initial=0))

    def new_position(self, position: int) -> int | None:
        """Follow a place of the old text. It is None if a splice has swallowed it."""
        passed = bisect_right(self._splices, position, key=lambda splice: splice.end)
        if passed < len(self._splices) and self._splices[passed].start < position:
            return None
        return position + self._shifts[passed]


def edit_page(page: Page, edits: Iterable[Edit]) -> EditedPage:
    """Make all the edits at once. The result is read back, and refused if anything else changed."""
    edits = list(edits)
    if not edits:
        return EditedPage(page, dict(enumerate(page.images)))
    removed = [edit.image for edit in edits if isinstance(edit, Removal)]
    moves = [edit for edit in edits if isinstance(edit, Move)]
    refuse_empty_frames(page, removed)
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
    for image in {edit.image for edit in edits}.difference(removed):
        splices[image.index] += _closing_gap(page, image, splices[image.index])
    links = {move: _moved_link(page, move, splices.pop(move.image.index)) for move in moves}
    departures = cuts(page, [*removed, *(move.image for move in moves)])
    spliced = _Spliced(page.wikitext, chain(*splices.values(), departures))
    positions = {image.index: spliced.new_position(image.position) for image in page.images}
    positions |= {image.index: None for image in removed}
    new = Page(spliced.text, page.dialect)
    if moves and len(new.sections) == len(page.sections):
        new, positions = _with_arrivals(new, positions, links)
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
        return swap_splices(page, edit.image, edit.file)
    if isinstance(edit, Removal):
        return emptied_fields(page, edit.image) + neighbours(page, edit.image)
    return []


def _field_splice(page: Page, field: Field, value: str) -> Splice:
    if value:
        return Splice(field.start, field.end, field.prefix + value)
    if field.lead_in:
        return Splice(field.start - field.lead_in, field.end)
    # In a table, "||" would start a new cell.
    beside = page.wikitext[field.start - 1] + page.wikitext[field.end : field.end + 1]
    return Splice(field.start, field.end, " " if beside == "||" and field.start < field.end else "")


def _changed_link(page: Page, whole: Span, own: list[Splice]) -> str:
    inside = (s.shifted(-whole.start) for s in own if whole.start <= s.start < whole.end)
    return _Spliced(page.markup.source(whole), inside).text


def _closing_gap(page: Page, image: ImageSlot, own: list[Splice]) -> list[Splice]:
    whole = image.whole
    if not (own and whole and page.wikitext.startswith("[[", whole.start)):
        return []
    gap = gap_before_end(_changed_link(page, whole, own)[2:-2])
    return [Splice(whole.end - 2, whole.end - 2, gap)] if gap else []


def _moved_link(page: Page, move: Move, own: list[Splice]) -> str:
    """Give the link as it will stand in its new place, with its `own` changes."""
    if not (move.image.whole and move.image.stands_free):
        raise InputError(f"{move.image.file} is placed so that it can only be moved on the wiki.")
    return _changed_link(page, move.image.whole, own)


def _with_arrivals(
    page: Page, positions: dict[int, int | None], links: dict[Move, str]
) -> tuple[Page, dict[int, int | None]]:
    """Write the moved links into the page that they have left, and follow every image there."""
    splices, arrived, growth = [], {}, 0
    in_order = sorted(links, key=lambda move: move.section.index)
    for index, group in groupby(in_order, key=lambda move: move.section.index):
        moves = list(group)
        splice = thumb_splice(page, page.sections[index], [links[move] for move in moves])
        splices.append(splice)
        start = splice.start + growth + splice.text.index("[[")
        growth += len(splice.text) - (splice.end - splice.start)
        for move in moves:
            arrived[move.image.index] = start + len("[[")
            start += len(links[move]) + len("\n")
    spliced = _Spliced(page.wikitext, splices)
    stayed = {index: at and spliced.new_position(at) for index, at in positions.items()}
    return Page(spliced.text, page.dialect), stayed | arrived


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
