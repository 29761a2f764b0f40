"""Splits text into words, finds years, and compares names."""

import unicodedata

import regex
from anyascii import anyascii

WORD = regex.compile(r"\p{N}+(?:[.,]\p{N}+)+|[\p{L}\p{M}\p{N}]+")
YEAR = regex.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_LETTERS_OR_DIGITS = regex.compile(r"[a-z]+|\d+")


def word_set(text: str) -> frozenset[str]:
    """Make a set of a list of words that is written as one string."""
    return frozenset(text.split())


def words_of(text: str) -> tuple[str, ...]:
    """Split text into its words, in lower case. A number such as 1,250.5 is one word."""
    return tuple(WORD.findall(text.casefold()))


def plain_words(text: str) -> list[str]:
    """Split text as file names spell it: in ASCII, with digits apart from letters."""
    return _LETTERS_OR_DIGITS.findall(anyascii(text).lower())


def names_it(text: str, name: str) -> bool:
    """Tell whether `text` has `name` as whole words, whatever their case and accents."""
    wanted = _unaccented(name)
    return bool(wanted) and f" {wanted} " in f" {_unaccented(text)} "


def _unaccented(text: str) -> str:
    return " ".join(words_of(regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", text))))
