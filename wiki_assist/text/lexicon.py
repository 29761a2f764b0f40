"""Tells ordinary English words from names, by how Wikipedia's prose spells them."""

import zlib
from collections.abc import Container
from functools import cache
from pathlib import Path

import numpy as np
import regex

from wiki_assist.text.words import WORD

TABLE = Path(__file__).with_name("lexicon.bin")
"""The checksums of the words that prose writes in lower case, four bytes each."""
_ROMAN_NUMERAL = regex.compile(r"[IVX]{2,}")
_SENTENCE_START = regex.compile(r"(?:^|[.!?] )\W{0,5}\p{Ll}")
_LONGEST_ACRONYM = 3


def checksum(word: str) -> int:
    """Give what stands for a word in the table."""
    return zlib.crc32(word.lower().encode(errors="replace"))


def is_ordinary_word(word: str) -> bool:
    """Tell whether English prose often has this word in lower case: "mill", but not "Sussex"."""
    return checksum(word) in _table()


def is_in_capitals(text: str) -> bool:
    """Tell whether a text of two words or more shouts. A row of acronyms does not."""
    words = [word for word in WORD.findall(text) if word.isalpha()]
    is_upper = sum(word.isupper() for word in words) >= 0.8 * len(words)
    return is_upper and len(words) > 1 and any(len(w) > 4 or is_ordinary_word(w) for w in words)


def in_sentence_case(text: str, names: Container[str] = ()) -> str:
    """Rewrite a text in capitals. `names` are words that are known to keep their first capital."""

    def respelt(word: regex.Match[str]) -> str:
        if not word[0].isupper() or _ROMAN_NUMERAL.fullmatch(word[0]):
            return word[0]
        if word[0].title() in names:
            return word[0].title()
        follows_apostrophe = text[: word.start()].endswith(("'", "’")) and word[0] == "S"
        if is_ordinary_word(word[0]) and (len(word[0]) > 1 or word[0] == "A"):
            return word[0].lower()
        if follows_apostrophe or word[0][0].isdigit():
            return word[0].lower()
        return word[0] if len(word[0]) <= _LONGEST_ACRONYM else word[0].title()

    return _SENTENCE_START.sub(lambda start: start[0].upper(), WORD.sub(respelt, text))


@cache
def _table() -> frozenset[int]:
    return frozenset(np.fromfile(TABLE, "<u4").tolist())
