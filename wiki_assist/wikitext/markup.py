"""Finds comments, tags, templates and links with their exact offsets, in one linear pass.

`mwparserfromhell` keeps no offsets, and an edit must know its bytes. The rules here are those of
MediaWiki's preprocessor.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from wiki_assist.errors import InputError

MAX_NESTING = 100
COMMENT, OPAQUE = "\x01", "\x02"
"""What stands for each character of a comment, and of an extension tag, in `Markup.masked`."""

_TAGS = (
    "nowiki|pre|math|chem|ce|source|syntaxhighlight|score|timeline|hiero|graph|templatedata|"
    "templatestyles|mapframe|maplink|inputbox|categorytree|includeonly|gallery|imagemap|"
    "references|ref|poem|indicator"
)
OPENING = re.compile(rf"<!--|<({_TAGS})(?=[\s/>])", re.IGNORECASE)
_BRACKET = re.compile(r"\{\{|\}\}|\[+|\]+|(?<=\n)[ :]*\{\||(?<=\n) *\|\}(?!\})|\|")
_TABLE_MARK = re.compile(r"(?m)^[ :]*(?:(\{\|)|\|\})")
_BLANK = " \t\r\n" + COMMENT


@dataclass(frozen=True)
class Span:
    start: int
    end: int

    def shifted(self, offset: int) -> Self:
        return replace(self, start=self.start + offset, end=self.end + offset)


@dataclass(frozen=True)
class Splice(Span):
    text: str = ""


@dataclass(frozen=True)
class Tag(Span):
    name: str
    """In lower case; "!--" for a comment."""
    body: Span


@dataclass
class Node:
    kind: Literal["template", "link", "table"]
    start: int
    end: int = 0
    pipes: list[int] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)
    open_brackets: int = 0

    def parts(self) -> list[Span]:
        """The name or target, then each parameter."""
        starts = [self.start + 2, *(pipe + 1 for pipe in self.pipes)]
        return [Span(a, b) for a, b in zip(starts, [*self.pipes, self.end - 2], strict=True)]

    def children_in(self, span: Span) -> list["Node"]:
        first, last = (
            bisect_left(self.children, offset, key=lambda child: child.start)
            for offset in (span.start, span.end)
        )
        return self.children[first:last]


class Markup:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tags = list(_find_tags(text))
        marks = ((t.start, t.end, COMMENT if t.name == "!--" else OPAQUE) for t in self.tags)
        self.masked = masking(text, marks)
        self.nodes = _nest(self.masked)

    def source(self, span: Span | Node) -> str:
        return self.text[span.start : span.end]

    def comments(self, span: Span) -> str:
        """The words of the comments in a span."""
        found = re.findall(r"(?s)<!--(.*?)(?:-->|\Z)", self.source(span))
        return " ".join(" ".join(found).split())

    def walk(self) -> Iterator[Node]:
        waiting = self.nodes[::-1]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children[::-1]

    @cached_property
    def outer_text(self) -> str:
        """The masked text, with all templates and links masked too."""
        return self.own_text(Span(0, len(self.text)), self.nodes)

    @cached_property
    def tables(self) -> list[Span]:
        """The outermost tables that stand in no template or link. An unclosed one is left out."""
        tables, starts = [], []
        for mark in _TABLE_MARK.finditer(self.outer_text):
            if mark[1]:
                starts.append(mark.start())
            elif len(starts) == 1:
                tables.append(Span(starts.pop(), mark.end()))
            elif starts:
                starts.pop()
        return tables

    @cached_property
    def blocks(self) -> dict[int, Node]:
        """The outermost templates and tables, by where they start."""
        tables = (Node("table", table.start, table.end) for table in self.tables)
        return {node.start: node for node in (*self.nodes, *tables) if node.kind != "link"}

    def is_in_table(self, position: int) -> bool:
        before = bisect_right(self.tables, position, key=lambda table: table.start)
        return before > 0 and position < self.tables[before - 1].end

    def bare(self, span: Span) -> str:
        """The span's text without comments and outer white space."""
        return self.masked[span.start : span.end].replace(COMMENT, "").strip()

    def trimmed(self, span: Span) -> Span:
        """Without outer white space and comments; when nothing is left, where text would go."""
        text = self.masked[span.start : span.end]
        if not (core := text.strip(_BLANK)):
            start = span.start + (1 if text.startswith(" ") else 0)
            return Span(start, start)
        start = span.start + len(text) - len(text.lstrip(_BLANK))
        return Span(start, start + len(core))

    def target(self, node: Node) -> str:
        """What a link leads to. A template or a table gives nothing."""
        return self.bare(node.parts()[0]) if node.kind == "link" else ""

    def own_text(self, span: Span, nodes: Iterable[Node]) -> str:
        """The masked span, with `nodes` masked too."""
        marks = ((node.start - span.start, node.end - span.start, OPAQUE) for node in nodes)
        return masking(self.masked[span.start : span.end], marks)


def replaced(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Replace spans, which come in order. One that starts inside another is passed over."""
    pieces, position = [], 0
    for start, end, new in changes:
        if start >= position:
            pieces += [text[position:start], new]
            position = end
    return "".join([*pieces, text[position:]])


def masking(text: str, marks: Iterable[tuple[int, int, str]]) -> str:
    """Fill each span with its mark, so that all offsets stay."""
    return replaced(text, ((start, end, mark * (end - start)) for start, end, mark in marks))


def _find_tags(text: str) -> Iterator[Tag]:
    position = 0
    never_closed: set[str] = set()
    while opening := OPENING.search(text, position):
        start, position = opening.span()
        if not opening[1]:
            close = text.find("-->", position)
            position = len(text) if close < 0 else close + 3
            yield Tag(start, position, "!--", Span(start, start))
            continue
        name = opening[1].lower()
        body_start = 0 if ">" in never_closed else text.find(">", position) + 1
        if not body_start:
            never_closed.add(">")
        elif text[body_start - 2] == "/":
            position = body_start
            yield Tag(start, position, name, Span(position, position))
        elif name in never_closed:
            position = body_start
        elif closing := re.compile(rf"</{name}\s*>", re.IGNORECASE).search(text, body_start):
            position = closing.end()
            yield Tag(start, position, name, Span(body_start, closing.start()))
        else:
            never_closed.add(name)
            position = body_start


def _nest(masked: str) -> list[Node]:
    stack = [Node("template", -1)]

    def close(end: int) -> None:
        node = stack.pop()
        node.end = end
        stack[-1].children.append(node)

    for token in _BRACKET.finditer(masked):
        mark, top = token[0].lstrip(" :"), stack[-1]
        if mark == "|":
            top.pipes.append(token.start())
        elif mark == "{{":
            stack.append(Node("template", token.start()))
        elif mark == "}}":
            if top.kind == "template" and len(stack) > 1:
                close(token.end())
        elif mark[0] == "[":
            top.open_brackets += len(mark) % 2
            if len(mark) > 1:
                stack.append(Node("link", token.end() - 2))
        elif mark[0] == "]":
            position = token.start()
            while position < token.end():
                top, left = stack[-1], token.end() - position
                # In "[[File:A.jpg|[http://b c]]]" the first of the three ends the web link.
                if top.kind == "link" and left > 1 and not (top.open_brackets and left % 2):
                    close(position := position + 2)
                else:
                    top.open_brackets = max(0, top.open_brackets - 1)
                    position += 1
        # The wiki builds tables before links, so a table in a caption keeps its pipes.
        elif mark == "{|" and top.kind != "template":
            stack.append(Node("table", token.end() - 2))
        elif mark == "|}" and top.kind == "table":
            close(token.end())
        else:
            top.pipes.append(token.start() + token[0].index("|"))
    # What was never closed is text, and its children stand on their own.
    nodes = [child for unclosed in stack for child in unclosed.children]
    level = nodes
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children]
    if level:
        raise InputError(f"The wikitext nests templates and links more than {MAX_NESTING} deep.")
    return nodes
