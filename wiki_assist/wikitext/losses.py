"""Lists what an edit takes out of a caption or alt text."""

import re
from collections.abc import Iterable

import regex

from wiki_assist.wikitext.images import ADDS_THUMB
from wiki_assist.wikitext.infobox import comments_in
from wiki_assist.wikitext.markup import COMMENT, Markup, Span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.replacement import neighbours
from wiki_assist.wikitext.slots import FIELD_NAMES, Field, ImageSlot

# (?r) matches backwards, from where the image starts.
_COMMENTS_BEFORE = regex.compile(rf"(?rm)(?:^[ {COMMENT}]++\n)?[ {COMMENT}]*+")
_COMMENTS_AFTER = regex.compile(rf"[ {COMMENT}]*+")


def field_losses(page: Page, field: Field, new: str, on_purpose: bool = False) -> list[str]:
    """Say what writing `new` in a field takes away, and if it adds `thumb`.

    An editor who rewrites a caption `on_purpose` is not told that its old words go.
    """
    old = page.wikitext[field.start : field.end]
    is_tooltip = field.note == ADDS_THUMB
    losses = ["Adds “thumb”, which turns the image into a thumbnail."] if is_tooltip and new else []
    text = plain_text(old, page.dialect)
    if (is_tooltip or not on_purpose) and text.rstrip(".") not in plain_text(new, page.dialect):
        losses.append(f"Drops the text “{text.removesuffix('.')}”.")
    return losses + [f"Drops {markup}." for markup in dropped_markup(old, new)]


def removal_losses(page: Page, image: ImageSlot) -> list[str]:
    """Say which words, links and references go with an image."""
    fields = (field for field in map(image.field, FIELD_NAMES) if field and not field.shared)
    losses = [loss for field in fields for loss in field_losses(page, field, "")]
    if image.whole and _is_alone_in_a_cell(page, image.whole):
        losses.append("Leaves an empty cell in its table.")
    return losses + belonging_losses(page, neighbours(page, image))


def belonging_losses(page: Page, spans: Iterable[Span]) -> list[str]:
    """Say what goes with a picture beyond its caption and alt text."""
    texts = (page.wikitext[span.start : span.end].strip("| ") for span in spans)
    return [f"Drops “{text}”, which belongs to the old picture." for text in texts]


def _is_alone_in_a_cell(page: Page, whole: Span) -> bool:
    masked = page.markup.masked
    before, after = (
        masked[max(0, whole.start - 20) : whole.start],
        masked[whole.end : whole.end + 20],
    )
    is_alone = before.rstrip().endswith(("|", "!")) and after.lstrip().startswith(("|", "!"))
    return is_alone and page.markup.is_in_table(whole.start)


def comment_beside(page: Page, image: ImageSlot) -> str:
    """Give the comments that touch an image, such as "do not remove", or have the line above."""
    if not image.whole:
        return ""
    masked, start, end = page.markup.masked, image.whole.start, image.whole.end
    before = _COMMENTS_BEFORE.match(masked, 0, start)
    after = _COMMENTS_AFTER.match(masked, end)
    own = [page.wikitext[found.start() : found.end()] for found in (before, after) if found]
    return comments_in("".join(own))


def empty_galleries(page: Page) -> int:
    """Count the galleries that hold nothing."""
    galleries = (tag.body for tag in page.markup.tags if tag.name == "gallery")
    return sum(not page.wikitext[body.start : body.end].strip() for body in galleries)


def dropped_markup(old: str, new: str) -> list[str]:
    """List the links, references, templates and comments of `old` that `new` lacks."""
    kept = {identity for identity, _ in _markup_items(new)}
    return list(
        dict.fromkeys(text for identity, text in _markup_items(old) if identity not in kept)
    )


def _markup_items(wikitext: str) -> list[tuple[str, str]]:
    markup = Markup(wikitext)
    items = [(tag.start, wikitext[tag.start : tag.end], "") for tag in markup.tags]
    items += [
        (m.start(), m[0], "") for m in re.finditer(r"\[(?:https?:)?//[^\[\]]*\]", markup.masked)
    ]
    for node in markup.nodes:
        target = markup.bare(node.parts()[0]) if node.kind == "link" else ""
        items.append((node.start, wikitext[node.start : node.end], target[:1].upper() + target[1:]))
    return [(target or text, text) for _, text, target in sorted(items) if text[:7] != "<nowiki"]
