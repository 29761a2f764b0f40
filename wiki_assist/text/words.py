"""Splits text into words, finds years, and compares names."""

import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

import regex
from anyascii import anyascii

WORD_LISTS = tomllib.loads(Path(__file__).with_name("word_lists.toml").read_text("utf-8"))
WORD = regex.compile(r"\p{N}+(?:[.,]\p{N}+)+|[\p{L}\p{M}\p{N}]+")
YEAR = regex.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
MONTHS = """January February March April May June July August September October November
    December""".split()
MONTH = f"(?:{'|'.join(MONTHS)})"
_ENDING = regex.compile(r"(?<=...)(?:ings?|ed|ies|es|e|y|(?<!s)s)$")
_LETTERS_OR_DIGITS = regex.compile(r"[a-z]+|\d+")


def word_set(text: str) -> frozenset[str]:
    """Make a set of a list of words that is written as one string."""
    return frozenset(text.split())


FUNCTION_WORDS = word_set(
    """a an the of in on at from with by for to and or as s is are was were its his her their this
    these that which who where it into"""
)


def content_words(text: str) -> list[regex.Match[str]]:
    """Find the words that say something of their own."""
    return [word for word in WORD.finditer(text) if word[0].lower() not in FUNCTION_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Give one form for a word's cases, accents and endings: "Rolls" and "rolling" are "rol"."""
    plain = anyascii(word).lower().replace(",", "")
    if not plain.isalpha():
        return plain.lstrip("0") if plain.isdigit() else plain
    bare = _ENDING.sub("", plain)
    return bare[:-1] if len(bare) > 3 and bare[-1] == bare[-2] else bare


def stems_of(text: str) -> list[str]:
    """Give the stems of the words that say something."""
    return [stem(word[0]) for word in content_words(text)]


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
