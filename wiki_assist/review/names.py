"""Compares a caption's names with the article's own spelling, links and italics."""

import re
from collections import Counter
from collections.abc import Container, Iterator

import regex
from rapidfuzz.distance import OSA

from wiki_assist.review.findings import Finding, Fix
from wiki_assist.text.language import is_english_word
from wiki_assist.text.words import WORD, stem
from wiki_assist.wikitext.links import link_targets, names_to_link
from wiki_assist.wikitext.markup import OPAQUE, Markup
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import ImageSlot

LONGEST_NAME = 6
"""In words."""
USUAL_SPELLING = 3
"""How often the article must write a name for another spelling to look like a slip."""
_LONG_NAME = regex.compile(r"\b\p{Lu}\p{Ll}{5,30}\b")
_ITALIC_NAME = re.compile(
    r"(?<!')''(?:\[\[(?:[^\[\]|\n]{1,200}\|)?)?([^'\[\]|\n]{3,80})\]{0,2}''(?!')"
)
# "Spanish Army of " before "Flanders". A caption's first word has a capital anyway.
_NAME_BEGUN = regex.compile(r"(?<=\w\W{1,9})\p{Lu}[\p{Ll}]{0,30} (?:of )?\Z")


class ArticleNames:
    """Reads the article once for all its captions."""

    def __init__(self, page: Page, title: str) -> None:
        self._page = page
        self._title = title
        self._targets = names_to_link(page, title)
        self._italics = Counter(_ITALIC_NAME.findall(page.markup.masked))
        self._written = Counter(_LONG_NAME.findall(page.markup.masked))
        self._usual = [name for name, n in self._written.most_common(1000) if n >= USUAL_SPELLING]

    def misspellings(self, image: ImageSlot) -> Iterator[Finding]:
        """Find a name that the article never writes, but for one letter. A link's is a page's."""
        wikitext = self._page.source(image.caption_field)
        for found in _LONG_NAME.finditer(_own_words(wikitext)):
            if self._written[name := found[0]] > 1 or is_english_word(name.lower()):
                continue
            usual = next((usual for usual in self._usual if _is_a_slip(name, usual)), None)
            if usual and usual not in wikitext:  # a caption that has both spellings means them
                fix = _fix(f"Write “{usual}”", wikitext, found.start(), name, usual)
                yield Finding.of("name-spelling", fix, name, usual=usual)

    def offers(self, image: ImageSlot) -> Iterator[Finding]:
        """Offer the links and italics that the article gives the same names."""
        wikitext = self._page.source(image.caption_field)
        own = _own_words(wikitext)
        linked = {self._title, *link_targets(Page(wikitext, self._page.dialect)).values()}
        for start, name in _names_in(own, self._targets):
            if (target := self._targets[name]) not in linked:
                linked.add(target)
                link = f"[[{name}]]" if target == name else f"[[{target}|{name}]]"
                fix = _fix(f"Link “{name}”", wikitext, start, name, link)
                key = "links" if target == name else "links.piped"
                yield Finding.of(key, fix, name, target=target)
        for start, name in _names_in(_masked("''.*?''", own), self._italics):
            is_mostly_italic = 2 * self._italics[name] >= self._page.markup.masked.count(name)
            if (
                is_mostly_italic
                and "'" not in own[start - 1 : start] + own[start + len(name) :][:1]
            ):
                fix = _fix(f"Italicise “{name}”", wikitext, start, name, f"''{name}''")
                yield Finding.of("italics", fix, name)


def _is_a_slip(name: str, usual: str) -> bool:
    """Egyptian and Egyptians, or Francis and Frances, are different words."""
    differ_inside = name[0] == usual[0] and name[-2:] == usual[-2:]
    return differ_inside and OSA.distance(name, usual) == 1 and stem(name) != stem(usual)


def _own_words(wikitext: str) -> str:
    """Mask the links, templates, tags and comments."""
    return _masked(r"<[^<>]*>|\[[^\[\]]*\]|https?://\S+", Markup(wikitext).outer_text)


def _masked(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: OPAQUE * len(found[0]), text)


def _names_in(text: str, known: Container[str]) -> Iterator[tuple[int, str]]:
    """Find the longest known names, but none that is only a part of a longer name."""
    words = list(WORD.finditer(text))
    taken = 0
    for number, first in enumerate(words):
        if first.start() < taken or not first[0][0].isupper():
            continue
        for last in reversed(words[number : number + LONGEST_NAME]):
            name = text[first.start() : last.end()]
            opens_caption = not number and is_english_word(name.lower())
            goes_on = regex.match(r"-| [\p{Lu}\d]", text[last.end() : last.end() + 2])
            began = _NAME_BEGUN.search(text, max(0, first.start() - 40), first.start())
            if name in known and not (opens_caption or goes_on or began):
                taken = last.end()
                yield first.start(), name
                break


def _fix(label: str, wikitext: str, start: int, name: str, new: str) -> Fix:
    caption = wikitext[:start] + new + wikitext[start + len(name) :]
    return Fix(label, caption=caption, is_mechanical=False)
