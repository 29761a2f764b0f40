"""Finds the references that an article gives for one of its sentences."""

import re
from dataclasses import dataclass

from wiki_assist.wikitext.markup import Span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import prose
from wiki_assist.wikitext.sections import Section

_FOOTNOTE_TEMPLATES = ("sfn", "sfnp", "sfnm", "r")
# Each reference stands in the prose as one character of a private-use plane.
_FIRST_MARK = 0xF0000
_MARK = "[\U000f0000-\U000ffffd]"


@dataclass(frozen=True)
class Cited:
    wikitext: str
    """What cites the same sources again. It is empty if the paragraph cites none after it."""
    is_later: bool = False
    """Whether the sentence has none of its own, so that these are the paragraph's next."""


def references_for(page: Page, sentence: str) -> Cited | None:
    """Find a sentence of the page's prose, and give its references. None if it is not there."""
    letters = "".join(sentence.split())
    for section in page.sections if letters else ():
        if letters not in "".join(page.own_prose(section).split()):
            continue
        marked, references = _marked_prose(page, section)
        pattern = rf"(?:\s|{_MARK})*".join(map(re.escape, letters)) + rf"(?: ?{_MARK})*"
        if not (found := re.search(pattern, marked)):
            continue
        own = re.findall(_MARK, found[0])
        later = re.search(rf"(?:{_MARK} ?)+", marked[found.end() :].partition("\n")[0])
        marks = own or re.findall(_MARK, later[0] if later else "")
        cited = dict.fromkeys(references.get(mark, "") for mark in marks)
        return Cited("".join(cited), is_later=bool(marks and not own))
    return None


def _marked_prose(page: Page, section: Section) -> tuple[str, dict[str, str]]:
    pieces: list[str] = []
    references, position = {}, section.body_start
    for span, again in sorted(_footnotes(page), key=lambda footnote: footnote[0].start):
        if position <= span.start and span.end <= section.end:
            references[mark := chr(_FIRST_MARK + len(pieces))] = again
            pieces.append(page.wikitext[position : span.start] + mark)
            position = span.end
    text = "".join(pieces) + page.wikitext[position : section.end]
    return prose(text, page.dialect), references


def _footnotes(page: Page) -> list[tuple[Span, str]]:
    """List each reference with the wikitext that repeats it. One in a group is only a note."""
    text, markup, found = page.wikitext, page.markup, []
    for tag in markup.tags:
        opening = text[tag.start : tag.body.start].rstrip("/> ")
        if tag.name == "ref" and not re.search(r"(?i)\bgroup\s*=", opening):
            is_named = re.search(r"(?i)\bname\s*=", opening)
            again = f"{opening} />" if is_named else text[tag.start : tag.end]
            found.append((Span(tag.start, tag.end), again))
    for node in markup.nodes:
        if node.kind == "template" and markup.bare(node.parts()[0]).lower() in _FOOTNOTE_TEMPLATES:
            found.append((Span(node.start, node.end), text[node.start : node.end]))
    return found
