"""Compares a caption's names with the article's own spelling, links and italics."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import regex
from rapidfuzz.distance import OSA

from wiki_assist.review.findings import Finding, Fix
from wiki_assist.text.language import is_english_word
from wiki_assist.text.words import WORD, plain_words
from wiki_assist.wikitext.links import link_targets, names_to_link
from wiki_assist.wikitext.markup import OPAQUE, Markup, Span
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
_STYLED = re.compile(r"''.*?''|<[^<>]*>|\[[^\[\]]*\]")


class ArticleNames:
    """Reads the article once, and only if some caption needs it."""

    def __init__(self, page: Page, title: str) -> None:
        self._page = page
        self._title = title

    def misspellings(self, image: ImageSlot) -> Iterator[Finding]:
        """Find a name that the article never writes, but for one letter."""
        wikitext = self._page.source(image.caption_field)
        for name in dict.fromkeys(_LONG_NAME.findall(image.caption or "")):
            if self._written[name] > 1 or is_english_word(name.lower()):
                continue
            # A caption that has both spellings means them.
            if (usual := self._usual_spelling(name)) and usual not in wikitext:
                # A link shows that the name is another page's.
                own = _own_words(wikitext)
                if found := re.search(rf"\b{name}\b", own):
                    new = wikitext[: found.start()] + usual + wikitext[found.end() :]
                    advice = f"The caption has “{name}”, the article “{usual}”. Check which."
                    fix = Fix.caption(f"Write “{usual}”", new, is_mechanical=False)
                    yield Finding.of("name-spelling", advice, fix, name)

    def offers(self, image: ImageSlot) -> Iterator[Finding]:
        """Offer the links and italics that the article gives the same names."""
        wikitext = self._page.source(image.caption_field)
        targets = self._targets
        own = _own_words(wikitext)
        linked = {self._title, *link_targets(Page(wikitext, self._page.dialect)).values()}
        for span in _names_in(own, targets):
            name = wikitext[span.start : span.end]
            if (target := targets[name]) not in linked:
                linked.add(target)
                link = f"[[{name}]]" if target == name else f"[[{target}|{name}]]"
                where = "" if target == name else f" to “{target}”"
                advice = f"The article links “{name}”{where}."
                yield _offer("links", advice, f"Link “{name}”", wikitext, span, link)
        for span in _names_in(_STYLED.sub(lambda m: OPAQUE * len(m[0]), own), self._italics):
            name = wikitext[span.start : span.end]
            is_mostly_italic = 2 * self._italics[name] > self._page.markup.masked.count(name) - 1
            if is_mostly_italic and "'" not in (
                own[span.start - 1 : span.start],
                own[span.end :][:1],
            ):
                advice = f"The article sets “{name}” in italics."
                yield _offer(
                    "italics", advice, f"Italicise “{name}”", wikitext, span, f"''{name}''"
                )

    def _usual_spelling(self, name: str) -> str | None:
        for usual in self._frequent.get(name[0], []):
            # Egyptian and Egyptians, or Francis and Frances, are different words.
            differ_inside = name[-2:] == usual[-2:] and plain_words(name) != plain_words(usual)
            if differ_inside and OSA.distance(name, usual) == 1:
                return usual
        return None

    @cached_property
    def _targets(self) -> dict[str, str]:
        return names_to_link(self._page, self._title)

    @cached_property
    def _written(self) -> Counter[str]:
        return Counter(_LONG_NAME.findall(self._page.markup.masked))

    @cached_property
    def _frequent(self) -> dict[str, list[str]]:
        """The names that the article repeats most, by their first letters."""
        by_letter: dict[str, list[str]] = {}
        for name, count in self._written.most_common(1000):
            if count >= USUAL_SPELLING:
                by_letter.setdefault(name[0], []).append(name)
        return by_letter

    @cached_property
    def _italics(self) -> Counter[str]:
        return Counter(_ITALIC_NAME.findall(self._page.markup.masked))


def _own_words(wikitext: str) -> str:
    """Mask the links, templates, tags and comments."""
    markup = Markup(wikitext)
    own = markup.own_text(Span(0, len(wikitext)), markup.nodes)
    return re.sub(r"<[^<>]*>|\[[^\[\]]*\]|https?://\S+", lambda m: OPAQUE * len(m[0]), own)


def _names_in(text: str, known: dict[str, str] | Counter[str]) -> Iterator[Span]:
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
                yield Span(first.start(), taken)
                break


def _offer(code: str, advice: str, label: str, wikitext: str, span: Span, new: str) -> Finding:
    changed = wikitext[: span.start] + new + wikitext[span.end :]
    fix = Fix.caption(label, changed, is_mechanical=False)
    return Finding.of(code, advice, fix, wikitext[span.start : span.end])
