"""Sets captions and alt text, and changes no other byte."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from wiki_assist.errors import InputError
from wiki_assist.wikitext.escaping import fit
from wiki_assist.wikitext.markup import Markup
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FIELD_NAMES, Field, FieldName, ImageSlot

MAX_FIELD_CHARACTERS = 20_000


@dataclass(frozen=True)
class FieldEdit:
    image: ImageSlot
    name: FieldName
    wikitext: str


def apply_edits(page: Page, edits: Iterable[FieldEdit]) -> str:
    """The page's new wikitext. It is read back first: an edit that would disturb it is refused."""
    changes: dict[tuple[Field, FieldName], tuple[FieldEdit, str]] = {}
    for edit in edits:
        changes[field_of(edit), edit.name] = (edit, written_value(page, edit))
    # Where both are added at one place, alt text goes before the caption.
    ordered = sorted(changes, key=lambda key: (key[0].start, key[0].end, key[1]))
    for (outer, name), (inner, _) in pairwise(ordered):
        if inner.start < outer.end:
            raise InputError(
                f"The caption of {changes[outer, name][0].image.file} holds another changed image. "
                "Make that change inside the caption."
            )
    pieces, position = [], 0
    for field, name in ordered:
        value = changes[field, name][1]
        if value or not field.prefix:
            # In a table, "||" would start a new cell.
            beside = page.wikitext[field.start - 1] + page.wikitext[field.end : field.end + 1]
            value = value or " " * (beside == "||" and field.start < field.end)
            pieces += [page.wikitext[position : field.start], field.prefix, value]
            position = field.end
    wikitext = "".join([*pieces, page.wikitext[position:]])
    _check(page, Page(wikitext, page.dialect), changes)
    return wikitext


def field_of(edit: FieldEdit) -> Field:
    if not (field := edit.image.field(edit.name)):
        raise InputError(f"{edit.image.file} is placed so that it can have no {edit.name}.")
    return field


def dropped_markup(old: str, new: str) -> list[str]:
    """The links, references, templates and comments of `old` that `new` lacks."""
    kept = {identity for identity, _ in _markup_items(new)}
    return list(
        dict.fromkeys(text for identity, text in _markup_items(old) if identity not in kept)
    )


def _markup_items(wikitext: str) -> list[tuple[str, str]]:
    markup = Markup(wikitext)
    items = [(tag.start, wikitext[tag.start : tag.end], "") for tag in markup.tags]
    items += [
        (m.start(), m[0], "") for m in re.finditer(r"\[(?:https?:)?//[^\]]*\]", markup.masked)
    ]
    for node in markup.nodes:
        target = markup.bare(node.parts()[0]) if node.kind == "link" else ""
        items.append((node.start, wikitext[node.start : node.end], target[:1].upper() + target[1:]))
    return [(target or text, text) for _, text, target in sorted(items) if text[:7] != "<nowiki"]


def written_value(page: Page, edit: FieldEdit) -> str:
    field = field_of(edit)
    if len(edit.wikitext) > MAX_FIELD_CHARACTERS:
        raise InputError(f"The {edit.name} is over {MAX_FIELD_CHARACTERS:,} characters.")
    present = page.source(field)
    if edit.wikitext == present:
        return present
    return fit(edit.wikitext, field, edit.name, page.dialect, lines="\n" in present)


def _check(
    old: Page, new: Page, changes: dict[tuple[Field, FieldName], tuple[FieldEdit, str]]
) -> None:
    """The headings must be the same, and every image outside the changed fields still there."""

    def inside_a_change(image: ImageSlot) -> bool:
        place = image.alt_field or image.caption_field
        return bool(place and any(f.start < place.start < f.end for f, _ in changes))

    def reads_back(before: ImageSlot, after: ImageSlot, name: FieldName) -> bool:
        field = before.field(name)
        if field and (field, name) in changes:
            value = changes[field, name][1]
            whole = new.source(after.field(name))
            return not value or (whole in value and (bool(whole) or value.startswith("<!--")))
        holds_a_change = field and any(field.start < f.start < field.end for f, _ in changes)
        return bool(holds_a_change) or old.source(field) == new.source(after.field(name))

    remaining = iter(new.images)
    intact = [s.level for s in old.sections] == [s.level for s in new.sections] and all(
        any(
            after.file == before.file
            and all(reads_back(before, after, name) for name in FIELD_NAMES)
            for after in remaining
        )
        for before in old.images
        if not inside_a_change(before)
    )
    if not intact:
        raise InputError(
            "That text would change the page outside its field. Check its brackets and tags."
        )
