"""Finds the names and words that say most about a text."""

import math
from collections import Counter

import regex

from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import plain_words

COMMON = 2.5
"""Below this rarity a word says nothing about a picture."""
_PHRASE = regex.compile(r"\p{Lu}[\p{L}-]+(?: (?:of |de |von )?\p{Lu}[\p{L}-]+)*|\p{Ll}{3,}")


def key_phrases(text: str) -> list[str]:
    """List the text's names and words, with the rare and repeated ones first."""
    found = (regex.sub(r"^(?:The|An?|In) ", "", phrase) for phrase in _PHRASE.findall(text))
    weights = {
        phrase: rarest * (1 + math.log(count)) * (1.2 if phrase[0].isupper() else 1)
        for phrase, count in Counter(found).items()
        if (rarest := max(map(rarity, plain_words(phrase)), default=0)) > COMMON
    }
    return sorted(weights, key=lambda phrase: -weights[phrase])
