"""How an image's file name and description overlap with a query's words."""

import math
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.search.query import Query
from wiki_assist.text.key_phrases import COMMON
from wiki_assist.text.rarity import grams, rarity
from wiki_assist.text.words import plain_words

_OPENING_WORDS = 30
_DESCRIPTION_WORDS = 30


class _Terms:
    def __init__(self, words: list[str]) -> None:
        self.counts = Counter(map(_stem, words))
        self.words = {_stem(word): rarity(word) for word in words if rarity(word) > COMMON}
        self.grams = {
            gram: rarity(gram) for word in words for gram in grams(word) if word.isalpha()
        }
        self.pairs = {p for p in pairwise(map(_stem, words)) if all(w in self.words for w in p)}
        self.gram_mass = sum(self.grams.values()) + 5


def _stem(word: str) -> str:
    return word.removesuffix("s")[:7]


@lru_cache(maxsize=4096)
def _name_terms(name: str) -> _Terms:
    return _Terms(plain_words(file_name_words(name)))


@lru_cache(maxsize=4096)
def _description_terms(description: str) -> _Terms:
    return _Terms(plain_words(clean_description(description).text)[:_DESCRIPTION_WORDS])


class WordMatcher:
    """Its figures do not depend on the other candidates, so one bar tells good from weak."""

    def __init__(self, query: Query) -> None:
        self._is_lead = not query.heading
        self._title, self._heading, self._body = (
            _Terms(plain_words(text)) for text in (query.title, query.heading, query.body)
        )
        self._opening = _Terms(plain_words(query.body)[:_OPENING_WORDS])
        self._all_grams = {*self._title.grams, *self._heading.grams, *self._body.grams}
        self._all_words = {*self._title.words, *self._heading.words, *self._body.words}

    def features(self, name: str, *descriptions: str) -> list[list[float]]:
        """Compute a row of features for the name, and one for each description that has words."""
        described = (terms for terms in map(_description_terms, descriptions) if terms.counts)
        return [self._row(terms) for terms in (_name_terms(name), *described)]

    def overlap(self, name: str) -> float:
        """Sum the rarities of the words that a file's name shares with the query."""
        words = _name_terms(name).words
        return sum(weight for word, weight in words.items() if word in self._all_words)

    def shared_words(self, text: str) -> list[str]:
        """List the words of `text` that the query has too, the rarest first."""
        words = (w.strip(".,;:()\"'") for w in text.split())
        rarest = {
            word: max(map(rarity, parts))
            for word in words
            if (parts := [p for p in plain_words(word) if _stem(p) in self._all_words])
        }
        return list({w.lower(): w for w in sorted(rarest, key=lambda w: -rarest[w])}.values())

    def _row(self, image: _Terms) -> list[float]:
        row = []
        for field in (self._title, self._heading):
            shared = sum(weight for gram, weight in image.grams.items() if gram in field.grams)
            words = sum(weight for word, weight in image.words.items() if word in field.words)
            row += [shared / image.gram_mass, shared / field.gram_mass, math.sqrt(words)]
        body = self._body
        matched = [
            weight * (1 + math.log(body.counts[word]) / 3)
            for word, weight in image.words.items()
            if word in body.words
        ]
        unmatched = sum(w for word, w in image.words.items() if word not in self._all_words)
        found = [weight for gram, weight in image.grams.items() if gram in self._all_grams]
        years = (word for word in image.counts if len(word) == 4 and word.isdecimal())
        return [
            *row,
            sum(w for gram, w in image.grams.items() if gram in body.grams) / image.gram_mass,
            max(matched, default=0),
            sum(matched) / (sum(image.words.values()) + 5),
            float(bool(image.pairs & body.pairs)),
            row[1] * self._is_lead,
            sum(found) / image.gram_mass,
            math.sqrt(sum(found)),
            max(found, default=0),
            math.sqrt(sum(w for word, w in image.words.items() if word in self._opening.words)),
            math.sqrt(sum(image.words.values()) - unmatched + 1e-6),
            float(not image.words),
            float(any(year in body.counts for year in years)),
            math.sqrt(unmatched),
        ]
