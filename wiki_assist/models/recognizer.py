"""Finds the people, places and organisations in a text."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np

from wiki_assist.models.backend import Backend
from wiki_assist.models.interfaces import Classifier

RECOGNIZER_MODEL = "dslim/bert-base-NER"
MAX_TOKENS = 512
_LABELS = {"PER": "PERSON", "ORG": "ORG", "LOC": "GPE", "MISC": "NAME"}


@dataclass(frozen=True)
class TaggedName:
    start: int
    end: int
    label: str
    certainty: float = 1.0
    """The tagger's probability for the label, at the name's least certain word."""


class Recognizer:
    """Call it with a text of a few sentences. It loads its model on first use."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._classifier: Classifier | None = None
        self._loading = threading.Lock()
        self._remembered = lru_cache(maxsize=4096)(self._names_in)

    def load(self) -> Classifier:
        with self._loading:
            self._classifier = self._classifier or self._backend.load_classifier(RECOGNIZER_MODEL)
            return self._classifier

    def __call__(self, text: str) -> list[TaggedName]:
        # The model is cased, and finds next to nothing without a capital.
        return list(self._remembered(text)) if text != text.lower() else []

    def _names_in(self, text: str) -> list[TaggedName]:
        names: list[TaggedName] = []
        previous = "O"
        for start, end, tag, certainty in self._tagged_words(text):
            position, _, kind = tag.partition("-")
            if position == "I" and previous.endswith(kind):
                begun = names.pop()
                start, certainty = begun.start, min(certainty, begun.certainty)
            if kind:
                names.append(TaggedName(start, end, _LABELS[kind], certainty))
            previous = tag
        return names

    def _tagged_words(self, text: str) -> list[tuple[int, int, str, float]]:
        """Give each word's start, end, tag and certainty. Its first token speaks for it."""
        classifier = self.load()
        encoded = classifier.tokenizer.core.encode(text)
        odds = np.exp(classifier.logits(encoded.ids[:MAX_TOKENS]))
        chances = odds / odds.sum(-1, keepdims=True)
        word_of, offsets = encoded.word_ids, encoded.offsets
        words = []
        for word, group in groupby(range(len(chances)), key=word_of.__getitem__):
            if word is not None:
                tokens = list(group)
                own = chances[tokens[0]]
                tag = classifier.labels[own.argmax()]
                words.append((offsets[tokens[0]][0], offsets[tokens[-1]][1], tag, float(own.max())))
        return words


@lru_cache(maxsize=4)
def shared_recognizer(backend: Backend) -> Recognizer:
    """Give the one recogniser that everything on this backend uses."""
    return Recognizer(backend)
