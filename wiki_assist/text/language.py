"""Tells which language a short text is in."""

from functools import cache, lru_cache
from typing import Any

import regex

from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import WORD, word_set

ENGLISH = "en"
# English borrows single Greek letters, as in "5 μm" and "α Centauri".
OTHER_SCRIPT = regex.compile(r"(?V1)[\p{L}--\p{Latin}--\p{Greek}--\p{Common}]|\p{Greek}{3}")
_RARE_IN_ENGLISH = 8.0
_ONLY_ENGLISH = word_set("the of and with from at by for on near this his her its during")
# These are frequent in English articles, but only within foreign names and titles.
_NEVER_ENGLISH = word_set(
    """der die das des dem den und im am von vom zum zur mit bei auf aus nach ein eine het een op
    van voor le la les du de et au aux un une dans sur el los las del en y con por di della il e
    nel da do dos na no em w z ve och i og av"""
)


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
    if not other_script and _has_only_particles_of_names(words):
        return ENGLISH
    return str(_identifier().classify(text[:1000])[0])


def is_english_word(word: str) -> bool:
    """Tell whether a lower-case word is common in English prose."""
    return word.isascii() and word not in _NEVER_ENGLISH and rarity(word) < _RARE_IN_ENGLISH


def _has_only_particles_of_names(words: list[str]) -> bool:
    """ "Rio de Janeiro" and "Vincent van Gogh" are as English as any other name."""
    return all(word in ("de", "van", "da", "del", "di") for word in words if word.islower())


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
