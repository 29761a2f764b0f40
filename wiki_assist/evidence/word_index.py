"""Picks out the words of a caption that claim a fact, and looks words up in a source."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from wiki_assist.text.sentences import ends_in_abbreviation
from wiki_assist.text.words import WORD, WORD_LISTS, YEAR, stem

COMMON_OPENERS = frozenset(WORD_LISTS["openers"])
_NAME_REACH = 3
_YEAR_BUT_NO_DECADE = regex.compile(rf"{YEAR.pattern}(?!s$)")
_WORD_OR_BREAK = regex.compile(rf"{WORD.pattern}|[\n;&]")


def checked_words(caption: str) -> Iterator[regex.Match[str]]:
    """Yield the words with a capital or a digit, and those in a script without case."""
    for word in WORD.finditer(caption):
        if regex.search(r"[\p{Lu}\p{Lt}\p{Lo}\p{N}]", word[0]):
            before = caption[: word.start()].rstrip(" \"“'‘(")
            opens = not before or (before[-1] in ".!?:" and not ends_in_abbreviation(before))
            if not (opens and word[0].istitle() and word[0].lower() in COMMON_OPENERS):
                yield word


def folded(word: str) -> str:
    """Give a word's form for look-up. Case and thousands separators do not matter; accents do."""
    return unicodedata.normalize("NFC", word).casefold().replace(",", "")


class WordIndex:
    def __init__(self, text: str) -> None:
        self.spellings: set[str] = set()
        self.places: dict[str, set[int]] = {}
        place = 0
        for word in _WORD_OR_BREAK.findall(text):
            # Words on either side of "and" or a line's end are not one name.
            place += _NAME_REACH if word in ("\n", "and", "with", ";", "&") else 1
            self.spellings.add(word)
            # "12.05.2009" and "c1880" each hold a year.
            for form in (folded(word), *_YEAR_BUT_NO_DECADE.findall(word)):
                self.places.setdefault(form, set()).add(place)
        self.stems = {stem(form) for form in self.places}

    def has_together(self, first: str, second: str) -> bool:
        """Tell whether two folded words stand close enough to be one name."""
        others = self.places.get(second, set())
        # One step back allows for "Crafts, James".
        steps = (-1, *range(1, _NAME_REACH + 1))
        return any(place + step in others for place in self.places.get(first, ()) for step in steps)


index_of = lru_cache(maxsize=256)(WordIndex)
