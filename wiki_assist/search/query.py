"""What a search asks for: a section's weighed names, its words, and texts for the encoder."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from wiki_assist.text.key_phrases import COMMON, key_phrases
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import WORD, plain_words

RARE = 5.0
"""A word of this rarity narrows a search by itself."""
MAX_CHARACTERS = 20_000
_MAX_WORDS = 5
_CAPITALISED = r"\p{Lu}[\p{L}\p{M}\p{N}]*+"
_JOINT = r"(?:[ -]| (?:of|de|von|van|der|la|del) |(?<=\b\p{Lu}|\bSt)\. )"
_NAME = regex.compile(rf"\b{_CAPITALISED}(?:{_JOINT}{_CAPITALISED}){{0,{_MAX_WORDS - 1}}}")
_SMALL_WORD = 2.0
_LINKED, _ABBREVIATED = 2.0, 0.5
_DIGEST_WORDS = 24


@dataclass(frozen=True)
class Name:
    text: str
    weight: float
    link: str = ""
    """The article that the section links for it."""

    @property
    def is_definite(self) -> bool:
        """Whether it means one thing: "John Smeaton" does, and "Smeaton" or "granite" may not."""
        return sum(word[0].isupper() for word in self.text.split()) > 1


def section_names(text: str, links: Sequence[str] = ()) -> list[Name]:
    """List the names and linked titles, with the rare, repeated, early and linked ones first."""
    text = text[:MAX_CHARACTERS]
    counts = Counter(plain_words(text))
    targets = {without_qualifier(link): link for link in links}
    places = {name: text.index(name) if name in text else len(text) for name in targets}
    for name, place in _capitalised(text):
        places.setdefault(name, place)
    names = []
    for name, place in places.items():
        words = plain_words(name)
        telling = [rarity(w) * (1 + math.log(counts[w] or 1) / 2) for w in words if len(w) > 2]
        is_everyday = len(words) == 1 and (rarity(words[0]) < RARE or is_ordinary_word(name))
        if not telling or (is_everyday and name not in targets):
            continue
        weight = max(telling) * (1 - 0.4 * place / max(len(text), 1))
        weight *= _LINKED if name in targets else 1
        weight *= _ABBREVIATED if name.isupper() else 1
        names.append(Name(name, weight, targets.get(name, "")))
    return sorted(names, key=lambda name: -name.weight)


def without_qualifier(title: str) -> str:
    """Turn "Mercury (planet)" into "Mercury", and "Ludlow, Shropshire" into "Ludlow"."""
    return regex.sub(r" \([^()]*\)$|, .*", "", title)


def word_rarity(word: str) -> float:
    """Give the rarity of a word in any script."""
    return max(map(rarity, plain_words(word)), default=0.0)


def rare_words(text: str, least: float = RARE) -> list[str]:
    """List a text's rare words as they are spelt, the rarest first."""
    words = (word for word in WORD.findall(text) if len(word.encode()) > 2 and not word.isdecimal())
    return sorted((w for w in dict.fromkeys(words) if word_rarity(w) >= least), key=word_rarity)[
        ::-1
    ]


def _capitalised(text: str) -> Iterator[tuple[str, int]]:
    for match in _NAME.finditer(text):
        first, _, rest = match[0].partition(" ")
        # A sentence's first word has its capital by chance.
        name = rest if rest and word_rarity(first) < _SMALL_WORD else match[0]
        yield name.removeprefix("of "), match.start()


@dataclass(frozen=True)
class Query:
    title: str = ""
    heading: str = ""
    body: str = ""
    links: tuple[str, ...] = ()

    @classmethod
    def of_text(cls, text: str) -> "Query":
        return cls(text, "", text)

    @property
    def topic(self) -> str:
        return ", ".join(filter(None, [self.heading, self.title]))

    @cached_property
    def phrases(self) -> list[str]:
        """The whole section's names and words, the most telling first."""
        return key_phrases(self.body)

    @cached_property
    def names(self) -> list[Name]:
        return section_names(self.body, self.links)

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
