"""Writes text into a caption or alt field so that it cannot reach outside it."""

import re

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import OPAQUE, OPENING, Markup, Node, Span
from wiki_assist.wikitext.slots import Field, FieldName

_SIGNATURE = re.compile(r"~{3,}")
_MARKUP_IN_TEXT = re.compile(
    r"[\[\]{}|<]|&(?=#?\w+;)|'(?=')|(?<=')'|_(?=_)|~(?=~~)|^[*#:;=]|^-(?=---)|:(?=//)"
)
_WEB_LINK_OR_ASIDE = re.compile(r"\[(?:https?:)?//[^\[\]\n]*\]|(?<=[^\[])\[[^\[\]\n]*\](?=[^\]])")
_LOOSE_MARK = re.compile(r"[\[\]{}|]|!(?=!)")
_ENCLOSING_TAG_END = re.compile(
    r"<(?=/(?:gallery|imagemap|poem|references|indicator|ref)\s*>)", re.I
)
_LINE_TAG_END = re.compile(r"<(?=/(?:gallery|imagemap)\s*>)", re.IGNORECASE)


def _entity(character: str) -> str:
    return {"<": "&lt;", "&": "&amp;"}.get(character, f"&#{ord(character)};")


def literal(text: str) -> str:
    """Wikitext that shows exactly this text: for words from a model or a file page."""
    return _MARKUP_IN_TEXT.sub(lambda mark: _entity(mark[0]), re.sub(r"\s+", " ", text))


def fit(wikitext: str, field: Field, name: FieldName, dialect: Dialect, lines: bool = False) -> str:
    """An editor's wikitext, made safe for the field.

    Whole links, templates and references stay. Stray brackets and pipes become entities, and
    line breaks spaces, unless `lines` keeps them.
    """
    text = re.sub(r"[\x00-\x08\x0e-\x1f\x7f]", "", wikitext).strip()
    if field.one_line or not lines:
        text = re.sub(r"\s+", lambda gap: " " if gap[0].strip(" \xa0") else gap[0], text)
    text = re.sub(r"\n\s*\n", "\n", text)
    text = _close_tags(_LINE_TAG_END.sub("&lt;", text))
    markup = Markup(text)
    whole = [node for node in markup.nodes if _stays(markup, node)]
    own = markup.own_text(Span(0, len(text)), whole)
    loose = _WEB_LINK_OR_ASIDE.sub(lambda aside: f"{OPAQUE}{aside[0][1:-1]}{OPAQUE}", own)
    changes = {mark.start(): _entity(mark[0]) for mark in _LOOSE_MARK.finditer(loose)}
    changes |= {mark.start(): "&lt;" for mark in _ENCLOSING_TAG_END.finditer(markup.masked)}
    changes |= {mark.start(): "&#61;" for mark in re.finditer(r"(?<=\n)=", own)}
    if field.syntax == "positional":
        changes |= {mark.start(): "{{=}}" for mark in re.finditer("=", own)}
    for node in markup.nodes:
        if markup.masked[node.start : node.end] == "{{!}}":  # it would still split the caption
            changes |= dict.fromkeys(range(node.start, node.end), "") | {node.start: "&#124;"}
    for run in _SIGNATURE.finditer(markup.masked):
        changes |= {run.start(): "<nowiki>~", run.end() - 1: "~</nowiki>"}
    text = "".join(changes.get(index, character) for index, character in enumerate(text))
    if name == "caption" and field.syntax in ("link", "gallery"):
        return _not_an_option(text, dialect)
    return text


def file_link(file: str, caption: str, dialect: Dialect, alt: str = "") -> str:
    """A thumbnail, ready to paste. `caption` and `alt` are wikitext."""
    field = Field(0, 0, "link")
    parts = [f"{dialect.file_namespaces[0]}:{file}", dialect.keyword("thumbnail")]
    if alt := fit(alt, field, "alt", dialect):
        parts.append(dialect.keyword("alt") + alt)
    if caption := fit(caption, field, "caption", dialect):
        parts.append(caption)
    inside = "|".join(parts)
    return f"[[{inside}{gap_before_end(inside)}]]"


def opening_a_line(text: str) -> str:
    """Give what must stand before a text that comes to open a line, lest it turn into markup."""
    return "<nowiki/>" if re.match(r"[*#:;=]|----", text) else ""


def gap_before_end(inside: str) -> str:
    """Give the space that a file link's text needs before its closing brackets, if it needs one.

    Where a caption holds a link, the wiki takes the first two of "]]]" for the image's end.
    """
    ends_in_a_web_link = (len(inside) - len(inside.rstrip("]"))) % 2
    return " " if ends_in_a_web_link and ("[[" in inside or "{{" in inside) else ""


def _close_tags(text: str) -> str:
    """An unclosed comment or tag would pair with an end further down the page."""
    while True:  # escaping one can uncover another that it hid
        markup = Markup(text)
        starts = {opening.start() for opening in OPENING.finditer(markup.masked + " ")}
        last = markup.tags[-1] if markup.tags else None
        if last and last.name == "!--" and not text[last.start + 4 : last.end].endswith("-->"):
            starts |= {i for i in range(last.start, last.end) if text.startswith("<!--", i)}
        if not starts:
            return text
        text = "".join("&lt;" if i in starts else character for i, character in enumerate(text))


def _stays(markup: Markup, node: Node) -> bool:
    """Whether the wiki will take this for a link or a template, and so keep its pipes inside."""
    name = markup.bare(node.parts()[0])
    return bool(name) and not re.search(rf"[\[\]{{}}<>\n{OPAQUE}]|^(?:https?:)?//", name)


def _not_an_option(caption: str, dialect: Dialect) -> str:
    markup = Markup(caption)
    if not dialect.option(markup.bare(Span(0, len(caption)))):
        return caption
    if re.fullmatch(r"[\w .=-]+", caption):
        return f"<nowiki>{caption}</nowiki>"
    return f"<nowiki/>{caption}"
