"""What a search asks for, as words and as texts for the encoder."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import regex

from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import plain_words

COMMON = 2.5
"""Below this rarity a word says nothing about a picture."""
_DIGEST_WORDS = 24
_PHRASE = regex.compile(r"\p{Lu}[\p{L}-]+(?: (?:of |de |von )?\p{Lu}[\p{L}-]+)*|\p{Ll}{3,}")


@dataclass(frozen=True)
class Query:
    title: str = ""
    heading: str = ""
    body: str = ""

    @classmethod
    def of_text(cls, text: str) -> "Query":
        return cls(text, "", text)

    @property
    def topic(self) -> str:
        return ", ".join(filter(None, [self.heading, self.title]))

    @cached_property
    def phrases(self) -> list[str]:
        """The whole section's names and words, the most telling first."""
        found = (regex.sub(r"^(?:The|An?|In) ", "", p) for p in _PHRASE.findall(self.body))
        weights = {
            phrase: rarest * (1 + math.log(count)) * (1.2 if phrase[0].isupper() else 1)
            for phrase, count in Counter(found).items()
            if (rarest := max(map(rarity, plain_words(phrase)), default=0)) > COMMON
        }
        return sorted(weights, key=lambda phrase: -weights[phrase])

    @property
    def views(self) -> list[str]:
        """Three texts for the encoder, which reads 64 tokens: topic, opening and key phrases."""
        digest = " ".join(", ".join(self.phrases).split()[:_DIGEST_WORDS])
        opening = " ".join(self.body.split()[:60])
        return [text or self.topic or opening for text in (self.topic, opening, digest)]

    @property
    def search_words(self) -> list[str]:
        words = plain_words(" ".join([self.topic, *self.phrases]))
        return [word for word in dict.fromkeys(words) if rarity(word) > COMMON][:80]
