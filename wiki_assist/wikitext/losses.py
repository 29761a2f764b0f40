"""Lists what an edit takes out of a caption or alt text."""

import re

from wiki_assist.wikitext.file_links import ADDS_THUMB
from wiki_assist.wikitext.markup import Markup
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, Field, ImageSlot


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
    return [loss for field in fields for loss in field_losses(page, field, "")]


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
