"""The checker: one small encoder that judges a caption against its source, and tags its names."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from wiki_assist.models.backend import Backend
from wiki_assist.models.checker_settings import TAGS, VERDICTS, CheckerSettings
from wiki_assist.models.interfaces import Classifier, Vector
from wiki_assist.text.words import WORD

SHIPPED_CHECKER = Path(__file__).parent / "weights" / "checker"


@dataclass(frozen=True)
class Verdict:
    soundness: float
    """The chance that the text is sound."""
    trouble: str
    """The likeliest of the other verdicts."""
    start: int
    end: int
    """The words that are likeliest to be at fault."""


@dataclass(frozen=True)
class TaggedName:
    start: int
    end: int
    label: str


class Checker:
    """It loads its network on first use."""

    def __init__(self, backend: Backend, folder: Path = SHIPPED_CHECKER) -> None:
        self.settings = CheckerSettings.read(folder)
        self._backend = backend
        self._folder = folder
        self._classifier: Classifier | None = None
        self._loading = threading.Lock()
        self._read = lru_cache(maxsize=4096)(self._read_afresh)

    def load(self) -> Classifier:
        with self._loading:
            self._classifier = self._classifier or self._backend.load_checker(self._folder)
            return self._classifier

    def judge(self, source: str, text: str) -> Verdict:
        """Tell whether `text` is true to `source`, and well formed."""
        logits, spans, words = self._read(source, text)
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        trouble = VERDICTS[1 + int(chances[1:].argmax())]
        if not spans:
            return Verdict(0.0, "garbled", 0, len(text))
        blame = 1 / (1 + np.exp(-words[:, -1]))
        first = last = int(blame.argmax())
        is_blamed = blame >= 0.6 * blame.max()
        while first and is_blamed[first - 1]:
            first -= 1
        while last + 1 < len(spans) and is_blamed[last + 1]:
            last += 1
        return Verdict(float(chances[0]), trouble, spans[first][0], spans[last][1])

    def names(self, text: str, title: str = "") -> list[TaggedName]:
        """Find the names in a text of a few sentences. The article's title helps to type them."""
        if text == text.lower():
            return []
        _, spans, words = self._read(title, text)
        names: list[TaggedName] = []
        is_open = False
        for (start, end), scores in zip(spans, words, strict=True):
            place, _, label = TAGS[scores[:-1].argmax()].partition("-")
            if place == "I" and is_open:
                begun = names.pop()
                start, label = begun.start, begun.label
            if is_open := bool(label):
                names.append(TaggedName(start, end, label))
        return names

    def _read_afresh(self, first: str, text: str) -> tuple[Vector, list[tuple[int, int]], Vector]:
        """Give the pair's scores, and the span and scores of each word of `text`."""
        classifier = self.load()
        encoded = classifier.tokenizer.core.encode(first, text)
        whole, tokens = classifier.logits(encoded.ids)
        # A word's first token speaks for it. Words past the limit have none.
        places = {
            word.span(): place
            for word in WORD.finditer(text)
            if (place := encoded.char_to_token(word.start(), 1)) is not None
        }
        return whole, list(places), tokens[list(places.values())]


@lru_cache(maxsize=4)
def shared_checker(backend: Backend) -> Checker:
    """Give the one checker that everything on this backend uses."""
    return Checker(backend)
