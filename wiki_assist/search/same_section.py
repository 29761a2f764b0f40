"""Finds a section's counterpart in another language, by the names and years that both have."""

import math
from collections import Counter

from wiki_assist.text.words import WORD, YEAR, plain_words
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.sections import Section

MIN_SHARED_MARKS = 3
MIN_LIKENESS = 0.2
_STEM_LETTERS = 6


def same_section(page: Page, section: Section, other: Page) -> Section | None:
    """Give the other page's section that is most like this one, if any is like it enough."""
    if not section.index:
        return other.sections[0]
    own = _marks(page, section)
    theirs = {candidate: _marks(other, candidate) for candidate in other.sections[1:]}
    # A mark that many sections have, such as the subject's name, tells little.
    spread = Counter(mark for marks in theirs.values() for mark in marks)

    def likeness(candidate: Section) -> float:
        shared = own & theirs[candidate]
        if len(shared) < MIN_SHARED_MARKS:
            return 0.0
        weight = sum(1 / spread[mark] for mark in shared)
        return weight / math.sqrt(len(own) * len(theirs[candidate]))

    best = max(theirs, key=likeness, default=None)
    return best if best and likeness(best) >= MIN_LIKENESS else None


def _marks(page: Page, section: Section) -> set[str]:
    text = f"{section.title} {page.own_prose(section)}"
    names = " ".join(word for word in WORD.findall(text) if word[0].isupper() and len(word) > 3)
    return {*YEAR.findall(text), *(word[:_STEM_LETTERS] for word in plain_words(names))}
