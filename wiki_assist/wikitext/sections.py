"""Splits a page at its headings."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import COMMENT, Markup
from wiki_assist.wikitext.plain_text import plain_text

_HEADING_LINE = re.compile(rf"^{COMMENT}*(=.+=)[ \t\r{COMMENT}]*$", re.MULTILINE)


@dataclass(frozen=True)
class Section:
    index: int
    title: str
    """Empty for the lead."""
    level: int
    anchor: str
    """The title as a URL's fragment names it: a repeated heading gets " 2", " 3"."""
    body_start: int
    end: int
    """Where the next heading of any level starts."""

    @property
    def label(self) -> str:
        return self.anchor or "Lead"


def find_sections(markup: Markup, dialect: Dialect) -> list[Section]:
    templates = [node for node in markup.nodes if node.kind == "template"]
    starts = [node.start for node in templates]
    lines = []
    for line in _HEADING_LINE.finditer(markup.masked):
        before = bisect_right(starts, line.start()) - 1
        if before < 0 or templates[before].end <= line.start():
            lines.append(line)
    ends = [*(line.start() for line in lines), len(markup.text)]
    sections = [Section(0, "", 0, "", 0, ends[0])]
    seen: Counter[str] = Counter()
    for index, line in enumerate(lines, 1):
        marks = [len(line[1]) - len(side) for side in (line[1].lstrip("="), line[1].rstrip("="))]
        level = min(*marks, 6, (len(line[1]) - 1) // 2)
        title = plain_text(
            markup.text[line.start(1) + level : line.end(1) - level], dialect, guess=False
        )
        title = title or "(untitled)"
        seen[title.casefold()] += 1
        anchor = title if (count := seen[title.casefold()]) == 1 else f"{title} {count}"
        sections.append(Section(index, title, level, anchor, line.end(), ends[index]))
    return sections
