"""Finds every name and number in a caption and looks it up, as text, in the sources."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import regex

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.text.context import Context
from wiki_assist.text.sentences import ends_in_abbreviation
from wiki_assist.text.words import WORD

Support = Literal["file", "article", "none"]
_STRONGEST_FIRST: list[Support] = ["file", "article", "none"]
_NAME_REACH = 3
_PROSE_CHARACTERS = 600  # twice this fits the fallback recogniser's 512 tokens
_YEAR = regex.compile(r"(?<!\d)\d{4}(?!\d)")

# Capitalised only because they open a caption. Any other first word is looked up like a name.
COMMON_OPENERS = frozenset(
    regex.findall(
        r"\w+",
        """a an the this these that those its his her their some several many one two three four
        five six another both each in on at of from with by for after before during inside outside
        near above below under around along across looking as view views aerial panorama panoramic
        map maps location locations diagram chart graph plan illustration drawing painting portrait
        photograph photo picture image statue bust sketch engraving lithograph poster logo flag
        coat seal sign signature cover title page interior exterior entrance front rear side main
        detail close part section example examples typical traditional modern old new early late
        former original first second male female young adult members remains ruins site model
        replica structure distribution comparison satellite scene artist depiction schematic
        cross top bottom left right various different small large track path route street""",
    )
)


def fold(word: str) -> str:
    """Case and thousands separators do not make another word; accents do."""
    return unicodedata.normalize("NFC", word).casefold().replace(",", "")


def checked_words(caption: str) -> Iterator[regex.Match[str]]:
    """The words that claim a fact: those with a capital or a digit, or in a caseless script."""
    for word in WORD.finditer(caption):
        if regex.search(r"[\p{Lu}\p{Lt}\p{Lo}\p{N}]", word[0]):
            before = caption[: word.start()].rstrip(" \"“'‘(")
            opens = not before or (before[-1] in ".!?:" and not ends_in_abbreviation(before))
            if not (opens and word[0].istitle() and fold(word[0]) in COMMON_OPENERS):
                yield word


def weakest(found: Iterable[Support]) -> Support:
    return max(found, key=_STRONGEST_FIRST.index, default="file")


class Sources:
    """The words of the file page and of the article."""

    def __init__(self, context: Context, more_file_text: str = "", article_text: str = "") -> None:
        self.context = context
        description = clean_description(context.description).text
        file_text = [description, file_name_words(context.image_name), more_file_text]
        article = [context.page_title, context.section_title, context.section]
        self.prose = f"{description[:_PROSE_CHARACTERS]}\n{context.section[:_PROSE_CHARACTERS]}"
        self._texts: list[tuple[Support, _Words]] = [
            ("file", _Words("\n".join(file_text))),
            ("article", _Words("\n".join(article))),
            ("article", _whole_article(article_text)),
        ]

    def support(self, word: str) -> Support:
        return next((source for source, text in self._texts if fold(word) in text.places), "none")

    def name_support(self, words: Sequence[str]) -> Support:
        """Names must stand together: "John Brown" and "Adam Smith" give no John Smith."""
        return weakest(
            next((source for source, text in self._texts if text.has_together(a, b)), "none")
            for a, b in pairwise(map(fold, words))
        )

    def unsupported(self, caption: str) -> list[str]:
        return [word[0] for word in checked_words(caption) if self.support(word[0]) == "none"]

    def is_common_word(self, word: str) -> bool:
        """Whether a source has this capitalised word in lower case."""
        return word.istitle() and any(word.lower() in text.spellings for _, text in self._texts)


class _Words:
    def __init__(self, text: str) -> None:
        self.spellings: set[str] = set()
        self.places: dict[str, set[int]] = {}
        place = 0
        for word in regex.findall(rf"{WORD.pattern}|[\n;&]", text):
            # Words on either side of "and" or a line's end are not one name.
            place += _NAME_REACH if word in ("\n", "and", "with", ";", "&") else 1
            self.spellings.add(word)
            # "12.05.2009" and "c1880" each hold a year.
            for form in (fold(word), *_YEAR.findall(word)):
                self.places.setdefault(form, set()).add(place)

    def has_together(self, first: str, second: str) -> bool:
        others = self.places.get(second, set())
        # One step back allows for "Crafts, James".
        steps = (-1, *range(1, _NAME_REACH + 1))
        return any(place + step in others for place in self.places.get(first, ()) for step in steps)


_whole_article = lru_cache(maxsize=8)(_Words)
