"""Judges from words alone whether a file shows what a section is about, or only shares its name.

A small network reads how the file's texts overlap with the section, which names stand beside the
subject's, and whether the file's other words belong to the section's topic.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from safetensors import safe_open
from safetensors.numpy import load_file

from wiki_assist.errors import ModelError
from wiki_assist.formats import check_version
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.query import COMMON, MAX_CHARACTERS, Query, without_qualifier
from wiki_assist.text.lexicon import checksum, is_ordinary_word
from wiki_assist.text.rarity import grams, rarity
from wiki_assist.text.words import FUNCTION_WORDS, YEAR

FORMAT_VERSION = 1
SHIPPED_JUDGE = Path(__file__).with_name("weights") / "judge.safetensors"
TEXT_CHARACTERS = 240
"""How much is read of each of a file's texts."""
_OPENING_WORDS, _NAMES = 30, 30
_TOKEN = re.compile(r"(?<![^A-Za-z\d])([^A-Za-z\d]*+)([A-Za-z]+|\d+)")
_LETTERS = re.compile(r"[A-Za-z]+")
_ORDINAL = re.compile(r"[ivx]{1,4}|jr|sr|junior|senior|elder|younger")
_PRONOUNS = ("he", "hi", "she", "her")  # as stems


class FileWords(NamedTuple):
    """All that is written about a file."""

    name: str
    """As words."""
    texts: tuple[str, ...] = ()
    """Its description, categories, captions elsewhere, and what it is said to depict."""
    articles: tuple[str, ...] = ()
    """The titles of other articles that show it."""


class _Word(NamedTuple):
    text: str
    stem: str
    rarity: float
    is_capital: bool
    gap: str
    """The punctuation before it."""


class Words:
    """One text, ready to be compared."""

    def __init__(self, text: str) -> None:
        self.list = [_word(*found) for found in _TOKEN.findall(anyascii(text))]
        self.counts = Counter(word.stem for word in self.list)
        self.telling = {word.stem: word.rarity for word in self.list if word.rarity > COMMON}
        self.mass = sum(self.telling.values())
        self.pairs = set(pairwise(word.stem for word in self.list))
        self.grams = {
            gram for word in self.list if word.rarity > COMMON for gram in grams(word.text)
        }
        self.years = [int(year) for year in YEAR.findall(text)]
        self.phrase = f" {' '.join(word.text.removesuffix('s') for word in self.list)} "

    def shared(self, other: "Words") -> float:
        """Sum the rarities of this text's words that the other has too."""
        return sum(self.telling[stem] for stem in self.telling.keys() & other.telling.keys())


@lru_cache(maxsize=100_000)
def _word(gap: str, spelt: str) -> _Word:
    text = spelt.lower()
    return _Word(text, text.removesuffix("s")[:7], rarity(text), spelt[0].isupper(), gap.strip())


def topic_words(text: str) -> set[str]:
    """Give the stems that tell a text's topic."""
    words = (_word("", spelt) for spelt in set(_LETTERS.findall(anyascii(text))))
    return {word.stem for word in words if word.rarity > COMMON}


@lru_cache(maxsize=4096)
def file_words(text: str) -> Words:
    """Read the start of one of a file's texts."""
    return Words(text[:TEXT_CHARACTERS])


class Topics:
    """A vector for each word, such that a file's words sum to about the same as its section's."""

    def __init__(self, checksums: Iterable[int], vectors: Vector) -> None:
        self._rows = {key: row for row, key in enumerate(checksums)}
        self._vectors = vectors

    def of(self, stems: Iterable[str]) -> Vector:
        """Give the direction of some words. Unknown words have none."""
        rows = [row for stem in stems if (row := self._rows.get(checksum(stem))) is not None]
        total: Vector = self._vectors[rows].sum(0)
        return total / (math.sqrt(total @ total) or 1)


@dataclass(frozen=True)
class JudgeWeights:
    topics: Topics
    layers: list[tuple[Vector, Vector]]
    """The network's matrices and biases. It gives the log odds that editors chose the file."""
    verdict: Vector
    """Weighs `Judge.verdict_inputs`. From 0 up, an editor could use the file."""

    @classmethod
    def of(cls, arrays: dict[str, Vector]) -> "JudgeWeights":
        topics = Topics(arrays["words"].tolist(), arrays["topics"].astype("f"))
        layers = [(arrays[f"matrix{n}"], arrays[f"bias{n}"]) for n in range(3)]
        return cls(topics, layers, arrays.get("verdict", np.zeros(0, "f")))

    def scores(self, features: Vector) -> Vector:
        """Run the network."""
        for matrix, bias in self.layers[:-1]:
            features = np.maximum(features @ matrix + bias, 0)
        matrix, bias = self.layers[-1]
        scores: Vector = (features @ matrix + bias)[:, 0]
        return scores


@cache
def read_judge(path: Path = SHIPPED_JUDGE) -> JudgeWeights:
    with safe_open(path, "numpy") as file:
        check_version(int(file.metadata()["format_version"]), FORMAT_VERSION, path, ModelError)
    return JudgeWeights.of(load_file(path))


@dataclass(frozen=True)
class Opinion:
    """What a file's words say of its fit, before its pixels are seen."""

    score: float
    fits: bool
    reason: str = ""
    is_certain: bool = False
    """Whether editors say that it fits, so that its pixels cannot count against it."""


class Judge:
    """Judges files for one query. No file's verdict depends on the other candidates."""

    def __init__(self, query: Query, weights: JudgeWeights | None = None) -> None:
        self._weights = weights or read_judge()
        subject, body = without_qualifier(query.title), query.body[:MAX_CHARACTERS]
        self._subject, self._heading = Words(subject), Words(query.heading)
        self._qualifier = Words(query.title.removeprefix(subject))
        self._opening = Words(" ".join(body.split()[:_OPENING_WORDS]))
        self._whole = Words(f"{query.title} | {query.heading} | {body}")
        self._subject_words = [w for w in self._subject.list if w.text not in FUNCTION_WORDS]
        self._title_stems = {*self._subject.counts, *self._qualifier.counts}
        names = ((Words(name.text), name.weight) for name in query.names[:_NAMES])
        self._names = [
            (name.phrase, weight, len(name.list) > 1)
            for name, weight in names
            if not name.counts.keys() <= self._title_stems
        ]
        titles = [*self._subject.telling, *self._qualifier.telling, *self._heading.telling]
        self._topics = np.stack([self._weights.topics.of(s) for s in (self._whole.telling, titles)])
        self._about_section = self._section_features(query)

    def opinions(self, files: Sequence[FileWords]) -> list[Opinion]:
        """Judge each file, and name the words that it shares with the query."""
        return [
            Opinion(float(inputs[0]), bool(inputs @ self._weights.verdict >= 0), self._reason(file))
            for file, inputs in zip(files, self.verdict_inputs(files) if files else (), strict=True)
        ]

    def scores(self, files: Sequence[FileWords]) -> list[float]:
        """Give the opinions' scores alone, more quickly."""
        features = np.array([self.features(file) for file in files], "f")
        return list(self._weights.scores(features).tolist()) if files else []

    def verdict_inputs(self, files: Sequence[FileWords]) -> Vector:
        """Stack what `JudgeWeights.verdict` weighs."""
        features = np.array([self.features(file) for file in files], "f")
        scores, naming = self._weights.scores(features), list(map(self._naming_features, files))
        return np.column_stack([scores, features, naming, np.ones_like(scores)])

    def features(self, file: FileWords) -> list[float]:
        """Describe the section, the file's name, its other texts, its articles and its topic."""
        name = file_words(file.name)
        texts = list(map(file_words, file.texts))
        by_name = self._text_features(name)
        by_text = map(max, zip([0.0] * len(by_name), *map(self._text_features, texts), strict=True))
        by_article = map(
            max, zip([0.0] * 6, *map(self._article_features, file.articles), strict=True)
        )
        every = [name, *texts, *map(file_words, file.articles)]
        stems = {stem for text in every for stem in text.telling}
        others = stems - self._whole.telling.keys()
        topics = np.stack([self._weights.topics.of(words) for words in (stems, others)])
        by_topic = (topics @ self._topics.T).ravel().tolist()
        sizes = [math.log1p(len(stems)), math.log1p(len(others))]
        return [*self._about_section, *by_name, *by_text, *by_article, *by_topic, *sizes]

    def _reason(self, file: FileWords) -> str:
        named = self._shared_words(file.name)
        others = [word for word in self._shared_words(" ".join(file.texts)) if word not in named]
        parts = {"its name has": named[:3], "what is written about it has": others[:3]}
        return "; ".join(f"{part} “{'”, “'.join(words)}”" for part, words in parts.items() if words)

    def _shared_words(self, text: str) -> list[str]:
        """List the words of `text` that the query has too, the rarest first."""
        words = {word.lower(): word for word in (w.strip(".,;:()\"'") for w in text.split())}
        shared = {word: Words(word).shared(self._whole) for word in words.values()}
        return sorted(filter(shared.get, shared), key=lambda word: -shared[word])

    def _section_features(self, query: Query) -> list[float]:
        body, subject = self._whole, self._subject_words
        return [
            not query.heading,
            bool(self._qualifier.list),
            len(subject) == 1,
            math.log1p(len(subject)),
            max((word.rarity for word in subject), default=0),
            all(is_ordinary_word(word.text) for word in subject),
            all(word.is_capital for word in subject),
            math.sqrt(sum(body.counts[pronoun] for pronoun in _PRONOUNS) / (len(body.list) + 10)),
            bool(self._opening.years)
            and ("born" in self._opening.counts or "–" in query.body[:99]),
            math.sqrt(self._heading.mass),
            math.log1p(min(len(body.list), 150)),
        ]

    def _text_features(self, text: Words) -> list[float]:
        whole, subject, heading = self._whole, self._subject, self._heading
        named = [word.stem in text.counts for word in self._subject_words] or [False]
        missing = [w.rarity for w in self._subject_words if w.stem not in text.counts]
        known = text.telling.keys() & whole.telling.keys()
        beyond = {stem: text.telling[stem] for stem in known - self._title_stems}
        strange = [w for w in text.list if w.stem not in whole.counts and w.rarity > COMMON]
        pairs = [pair for pair in text.pairs & whole.pairs if beyond.keys() & pair]
        names = [
            (weight, is_long) for phrase, weight, is_long in self._names if phrase in text.phrase
        ]
        gap = min((abs(a - b) for a in text.years for b in whole.years), default=None)
        return [
            bool(text.list),
            # The subject and the heading
            subject.shared(text) / (subject.mass or 1),
            subject.shared(text) / (text.mass + 2),
            max(missing, default=0),
            any(word.text.isdecimal() and word.stem not in text.counts for word in subject.list),
            named[0],
            named[-1],
            bool(subject.list) and subject.phrase in text.phrase,
            len(subject.grams & text.grams) / (len(subject.grams) + 1),
            self._qualifier.shared(text) / (self._qualifier.mass or 1),
            heading.shared(text) / (heading.mass or 1),
            math.sqrt(heading.shared(text)),
            len(heading.grams & text.grams) / (len(heading.grams) + 1),
            # What else the section bears out
            text.shared(whole) / (text.mass + 2),
            len(text.grams & whole.grams) / (len(text.grams) + 2),
            math.sqrt(sum(beyond.values())),
            max(beyond.values(), default=0),
            math.log1p(max((whole.counts[stem] for stem in beyond), default=0)),
            math.sqrt(sum(beyond[stem] for stem in beyond.keys() & self._opening.telling.keys())),
            math.sqrt(len(pairs)),
            any(known.issuperset(pair) for pair in pairs),
            max((weight for weight, _ in names), default=0),
            max((weight for weight, is_long in names if is_long), default=0),
            gap == 0,
            # What it does not
            math.log1p(gap or 0),
            bool(text.years) and any(year not in text.years for year in subject.years),
            math.sqrt(sum(word.rarity for word in strange)),
            max((word.rarity for word in strange if word.is_capital), default=0),
            sum(word.is_capital and not is_ordinary_word(word.text) for word in strange) ** 0.5,
            *self._neighbours(text, self._subject.counts.keys() & known),
            *self._neighbours(text, beyond.keys()),
        ]

    def _neighbours(self, text: Words, stems: Iterable[str]) -> list[float]:
        """Describe the words beside shared ones: "Cyclone Chapala" and "Ludlow, Vermont"."""
        before = after = placed = ordinal = longer = bare = 0.0
        for place, word in enumerate(text.list if (stems := set(stems)) else ()):
            if word.stem not in stems:
                continue
            is_bare = True
            for first, second in pairwise(text.list[max(place - 1, 0) : place + 2]):
                other = second if first is word else first
                if other.stem in self._title_stems or other.text in FUNCTION_WORDS:
                    continue
                is_known = (first.stem, second.stem) in self._whole.pairs
                if other is second and _ORDINAL.fullmatch(other.text) and not is_known:
                    ordinal = 1.0
                if not other.is_capital:
                    continue
                weight = other.rarity * (0.5 if is_ordinary_word(other.text) else 1)
                if second.gap in ("", ".", "-"):
                    is_bare = False
                    longer = max(longer, is_known)
                    before = max(before, weight * (other is first and not is_known))
                    after = max(after, weight * (other is second and not is_known))
                elif other is second and other.stem not in self._whole.counts:
                    placed = max(placed, weight)
            bare = max(bare, is_bare)
        return [before, after, placed, ordinal, longer, bare]

    def _naming_features(self, file: FileWords) -> list[float]:
        """Describe, over all of a file's texts, whether it names the subject and nothing else."""
        texts, whole = list(map(file_words, (file.name, *file.texts))), self._whole
        subject = [word.stem for word in self._subject_words] or [""]
        stems = {stem for text in texts for stem in text.telling}
        # "Janis Joplin" names "Janis Lyn Joplin".
        naming = [
            text
            for text in texts
            if self._subject.phrase in text.phrase or (subject[0], subject[-1]) in text.pairs
        ]
        beside = {text: self._neighbours(text, self._subject.telling) for text in texts}
        doubt = {text: max(*found[:3], 5 * found[3]) for text, found in beside.items()}
        is_named, is_lead = bool(naming), not self._heading.list
        is_plain = any(not doubt[text] for text in naming)
        is_partly = not is_named and not stems.isdisjoint(subject)
        # "Tiger shark" for "Tiger barb"
        is_swapped = not is_named and any(
            (pair[0] == own[0]) != (pair[1] == own[1]) and not text.counts.keys() >= set(own)
            for text in texts
            for pair in text.pairs
            for own in pairwise(subject)
        )
        borne_out = sum(whole.telling.get(stem, 0) for stem in stems - self._title_stems) ** 0.5
        others = self._weights.topics.of(stems - whole.telling.keys())
        either = [
            is_named,
            is_plain,
            is_partly,
            is_swapped,
            max(doubt.values()),
            borne_out,
            max(subject, key=whole.counts.__getitem__) in stems,
            is_named * self._subject.mass**0.5,
            is_named * borne_out,
            is_named * float(others @ self._topics[0]),
            bool(texts[0].telling) and texts[0].phrase in whole.phrase,
        ]
        return [*either, *(is_lead * feature for feature in either)]

    def _article_features(self, title: str) -> list[float]:
        """Describe another article that shows the file. It is never about the same thing."""
        subject = file_words(without_qualifier(title))
        return [
            1.0,
            subject.phrase == self._subject.phrase,
            self._subject.shared(subject) / (self._subject.mass or 1),
            subject.phrase.split()[-1:] == self._subject.phrase.split()[-1:],
            subject.phrase in self._whole.phrase,
            subject.shared(self._whole) / (subject.mass or 1),
        ]
