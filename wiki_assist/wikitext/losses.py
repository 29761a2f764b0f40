"""What goes with a picture when it is replaced or removed, and how an edit's losses are told."""

import re
from bisect import bisect_right
from collections.abc import Iterable

import regex

from wiki_assist.errors import InputError
from wiki_assist.wikitext.dialect import WORDS
from wiki_assist.wikitext.images import ADDS_THUMB
from wiki_assist.wikitext.markup import COMMENT, OPAQUE, Markup, Node, Span, Splice
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, Field, ImageSlot
from wiki_assist.wikitext.templates import INFOBOX, Name, Parameter, TemplateCall

_OWN_OPTIONS = ("link", "page", "lang")
# Templates that crop a picture, or put marks on it, by their names and their parameters' names.
_POSITIONS = re.compile(
    r"(?i)crop|annot|superimpos|overlay|image.?label|^o(?:top|left)$|^image-(?:top|left)$"
)
_TYPED_CAPTION = re.compile(
    r"(?i)(?:[ \t]*+</\w+>)*+\s*+<br[ /]*>(?:\s*+<\w[^<>]*>)*+\s*+((?:(?!\|\||</div|</t[dh]).)*)"
)
_CLOSING_TAGS = re.compile(r"(?:\s|</\w+>){1,60}\Z")
_WEB_LINK = re.compile(r"\[(?:https?:)?//[^\[\]]*\]")
# (?r) matches backwards, from where the image starts.
_COMMENTS_BEFORE = regex.compile(rf"(?rm)(?:^[ {COMMENT}]++\n)?[ {COMMENT}]*+")
_COMMENTS_AFTER = regex.compile(rf"[ {COMMENT}]*+")


def swap_splices(page: Page, image: ImageSlot, file: str) -> list[Splice]:
    """Change the file's name. Its namespace, layout and comments stay."""
    call, _ = _holder(page, image)
    names = [call.name, *call.parameters] if call and not INFOBOX.match(call.name) else []
    if image.kind == "imagemap" or any(map(_POSITIONS.search, names)):
        raise InputError(
            f"{image.file} is cropped or has marks on it, which would not fit another picture. "
            "Replace it on the wiki, or remove it and add the new one."
        )
    name = _name_span(page, image)
    return [Splice(name.start, name.end, file), *belongings(page, image)]


def belongings(page: Page, image: ImageSlot) -> list[Splice]:
    """Cut what is true of this picture only, beyond its caption and alt text."""
    splices = [Splice(o.start - 1, o.end) for o in image.options if o.name in _OWN_OPTIONS]
    thumb = page.dialect.keyword("thumbnail")
    splices += [Splice(o.start, o.end, thumb) for o in image.options if o.name == "manualthumb"]
    return splices + neighbours(page, image)


def neighbours(page: Page, image: ImageSlot) -> list[Splice]:
    """Cut the belongings outside the image's markup: a link or credit field, or typed words."""
    call, parameter = _holder(page, image)
    spans = _typed_caption(page, image, parameter)
    if call and parameter and not parameter.positional:
        spans += [other.value for other in call.all if _belongs(other, parameter, call)]
    taken = [*filter(None, [image.whole, *map(image.field, FIELD_NAMES)])]
    return [
        Splice(span.start, span.end)
        for span in spans
        if not any(span.start < own.end and own.start < span.end for own in taken)
    ]


def file_comment(page: Page, image: ImageSlot) -> str:
    """Give the comments in and around an image's markup, such as "do not change"."""
    _, parameter = _holder(page, image)
    if parameter and image.kind in ("infobox", "template"):
        return page.markup.comments(parameter.whole)
    return page.markup.comments(_with_comments(page, image.whole)) if image.whole else ""


def comment_beside(page: Page, image: ImageSlot) -> str:
    """Give the comments that an image leaves behind, such as "do not remove"."""
    if not (whole := image.whole):
        return ""
    wider = _with_comments(page, whole)
    sides = (Span(wider.start, whole.start), Span(whole.end, wider.end))
    return " ".join(filter(None, map(page.markup.comments, sides)))


def _with_comments(page: Page, span: Span) -> Span:
    """Take in the comments that touch a span, or that have the line above it."""
    before = _COMMENTS_BEFORE.match(page.markup.masked, 0, span.start)
    after = _COMMENTS_AFTER.match(page.markup.masked, span.end)
    return Span(before.start(), after.end()) if before and after else span


def _holder(page: Page, image: ImageSlot) -> tuple[TemplateCall | None, Parameter | None]:
    """Find the innermost template around an image, and its parameter that holds it."""
    template: Node | None = None
    nodes = page.markup.nodes
    while before := bisect_right(nodes, image.position, key=lambda node: node.start):
        if (node := nodes[before - 1]).end <= image.position:
            break
        template, nodes = node if node.kind == "template" else template, node.children
    if not template:
        return None, None
    call = TemplateCall(page.markup, template)
    holders = (p for p in call.all if p.whole.start <= image.position < p.whole.end)
    return call, next(holders, None)


def _belongs(other: Parameter, image: Parameter, call: TemplateCall) -> bool:
    """Tell `image_link` or `link2` from the `author` of a book's infobox."""
    name, picture = Name.of(other.name), Name.of(image.name)
    if not (other.text and name.words & WORDS["belongings"]) or other is image:
        return False
    is_paired = (name.topic - WORDS["belongings"], name.place[1]) == picture.place
    is_about_a_picture = name.words - WORDS["belongings"] or "image" in call.name
    return is_paired and bool(is_about_a_picture)


def _typed_caption(page: Page, image: ImageSlot, parameter: Parameter | None) -> list[Span]:
    """Find the words under an unframed link: `[[File:A.jpg|200px]]<br>Roe in 1987`."""
    if not image.whole or image.kind in ("thumb", "frame", "gallery"):
        return []
    end = parameter.value.end if parameter else len(page.wikitext)
    if not (typed := _TYPED_CAPTION.match(page.wikitext, image.whole.end, end)):
        return []
    span = Span(typed.start(1), typed.start(1) + len(_CLOSING_TAGS.sub("", typed[1])))
    nodes = (node for node in page.markup.walk() if span.start <= node.start < span.end)
    runs_on = any(node.end > span.end for node in nodes)
    holds_a_file = any(span.start <= other.position < span.end for other in page.images)
    has_words = plain_text(page.wikitext[span.start : span.end], page.dialect)
    return [span] if has_words and not (runs_on or holds_a_file) else []


def _name_span(page: Page, image: ImageSlot) -> Span:
    """Find the file's name, without its namespace."""
    text = Markup(page.wikitext[image.position : image.position + 2000]).masked
    written = re.split(rf"[|\]}}{{\n<{OPAQUE}]", text)[0].rstrip(f" \t\r{COMMENT}")
    namespaces = "|".join(map(re.escape, page.dialect.file_namespaces))
    name = re.sub(rf"(?i)^[\s{COMMENT}]*(?:(?:{namespaces})\s*:\s*)?", "", written)
    if page.dialect.title(name) != image.file:
        raise InputError(
            f"The name of {image.file} is written in a way that cannot be replaced here."
        )
    return Span(image.position + len(written) - len(name), image.position + len(written))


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
    before = page.markup.masked[max(0, whole.start - 20) : whole.start].rstrip()
    after = page.markup.masked[whole.end : whole.end + 20].lstrip()
    is_alone = before.endswith(("|", "!")) and after.startswith(("|", "!"))
    return is_alone and page.markup.is_in_table(whole.start)


def empty_galleries(page: Page) -> int:
    """Count the galleries that hold nothing."""
    galleries = (tag.body for tag in page.markup.tags if tag.name == "gallery")
    return sum(not page.wikitext[body.start : body.end].strip() for body in galleries)


def dropped_markup(old: str, new: str) -> list[str]:
    """List the links, references, templates and comments of `old` that `new` lacks."""
    kept = _markup_items(new)
    return [text for identity, text in _markup_items(old).items() if identity not in kept]


def _markup_items(wikitext: str) -> dict[str, str]:
    """Give each piece of markup in order. A link is known by its target, the rest by its text."""
    markup = Markup(wikitext)
    items = [(tag.start, "", markup.source(tag)) for tag in markup.tags if tag.name != "nowiki"]
    items += [(m.start(), "", m[0]) for m in _WEB_LINK.finditer(markup.masked)]
    items += [(node.start, markup.target(node), markup.source(node)) for node in markup.nodes]
    return {to[:1].upper() + to[1:] or text: text for _, to, text in sorted(items)}
