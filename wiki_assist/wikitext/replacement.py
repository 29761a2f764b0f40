"""Puts another file in an image's place, and finds what belonged to the old picture alone."""

import re
from bisect import bisect_right

from wiki_assist.errors import InputError
from wiki_assist.wikitext.infobox import comments_in
from wiki_assist.wikitext.markup import COMMENT, Node, Span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, ImageSlot
from wiki_assist.wikitext.splices import Splice
from wiki_assist.wikitext.template_fields import Name
from wiki_assist.wikitext.template_images import INFOBOX
from wiki_assist.wikitext.template_parameters import Parameter, TemplateCall

_OWN_OPTIONS = ("link", "page", "lang")
_OWN_PARAMETERS = frozenset("link page thumbtime credit credits author photographer".split())
# Templates that crop a picture, or put marks on it, by their names and their parameters' names.
_POSITIONS = re.compile(
    r"(?i)crop|annot|superimpos|overlay|image.?label|^o(?:top|left)$|^image-(?:top|left)$"
)
_TYPED_CAPTION = re.compile(
    r"(?i)(?:[ \t]*+</\w+>)*+\s*+<br[ /]*>(?:\s*+<\w[^<>]*>)*+\s*+((?:(?!\|\||</div|</t[dh]).)*)"
)
_CLOSING_TAGS = re.compile(r"(?:\s|</\w+>){1,60}\Z")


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
    """Give the comments beside a file's name, such as "do not change"."""
    name, masked = _name_span(page, image), page.markup.masked
    _, parameter = _holder(page, image)
    if parameter and image.kind in ("infobox", "template"):
        return comments_in(page.wikitext[parameter.whole.start : parameter.whole.end])
    start, end = masked.rfind("\n", 0, name.start) + 1, masked.find("\n", name.end)
    if above := re.search(rf"(?m)^[ {COMMENT}]+\n\Z", masked[max(0, start - 2000) : start]):
        start -= len(above[0])
    return comments_in(page.wikitext[start : end if end > 0 else None])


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
    if not (other.text and name.words & _OWN_PARAMETERS) or other is image:
        return False
    is_paired = (name.topic - _OWN_PARAMETERS, name.place[1]) == picture.place
    is_about_a_picture = name.words - _OWN_PARAMETERS or "image" in call.name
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
    written = re.match(
        r"[^|\]}{\n]*", _without_comments(page.wikitext[image.position : image.position + 2000])
    )
    text = written[0] if written else ""
    namespaces = "|".join(map(re.escape, page.dialect.file_namespaces))
    name = re.fullmatch(
        rf"(?i)[\s{COMMENT}]*(?:(?:{namespaces})\s*:\s*)?(.*?)[\s{COMMENT}]*",
        text.partition("<")[0],
    )
    if not name or page.dialect.title(name[1]) != image.file:
        raise InputError(
            f"The name of {image.file} is written in a way that cannot be replaced here."
        )
    return Span(image.position + name.start(1), image.position + name.end(1))


def _without_comments(wikitext: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: COMMENT * len(comment[0]), wikitext)
