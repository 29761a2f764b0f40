"""Tells which language a short text is in."""

from functools import cache, lru_cache
from typing import Any

import regex

from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.words import WORD, WORD_LISTS, word_set, words_of

ENGLISH = "en"
UNKNOWN_LANGUAGE = "und"
# English borrows single Greek letters, as in "5 μm" and "α Centauri".
OTHER_SCRIPT = regex.compile(r"(?V1)[\p{L}--\p{Latin}--\p{Greek}--\p{Common}]|\p{Greek}{3}")
_ONLY_ENGLISH = word_set("the of and with from at by for on near this his her its during")
_NAME_PARTICLES = word_set("de van da del di")
_NEVER_ENGLISH = frozenset(WORD_LISTS["never_english"])


@lru_cache(maxsize=1024)
def language_of(text: str) -> str:
    """Give the text's language code. Names alone say nothing, and count as English."""
    words = WORD.findall(text)
    other_script = sum(bool(OTHER_SCRIPT.search(word)) for word in words)
    lower_case = [word for word in words if word.islower()]
    english = sum(2 * (w in _ONLY_ENGLISH) + is_english_word(w) for w in lower_case)
    foreign = other_script + sum(not is_english_word(word) for word in lower_case)
    if foreign <= english:
        return ENGLISH
    if not other_script and _may_be_names(lower_case):
        return ENGLISH
    return str(_identifier().classify(text[:1000])[0])


def has_english_grammar(text: str) -> bool:
    """Tell whether a text has one of the small words that only English has."""
    return not _ONLY_ENGLISH.isdisjoint(words_of(text))


def is_english_word(word: str) -> bool:
    """Tell whether a lower-case word is common in English prose."""
    return word not in _NEVER_ENGLISH and is_ordinary_word(word)


def _may_be_names(lower_case: list[str]) -> bool:
    """Tell whether these words fit names such as "Vincent van Gogh" and "Ardea cinerea"."""
    others = [word for word in lower_case if not is_english_word(word)]
    if _NAME_PARTICLES.issuperset(others):
        return True
    return len(others) <= 2 and all(w.isascii() and w not in _NEVER_ENGLISH for w in others)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
