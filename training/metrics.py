"""Caption metrics: `pycocoevalcap`'s with its PTB tokenizer, and entity precision and recall."""

import contextlib
import io
import shutil
from collections.abc import Callable, Container, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

from wiki_assist.errors import InputError
from wiki_assist.evidence.word_index import checked_words
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker

Tokenized = dict[int, list[str]]
RESAMPLES = 2000


def tokenize(texts: Sequence[str]) -> Tokenized:
    return dict(_tokenized(tuple(texts)))


@lru_cache(maxsize=32)  # each call starts Java, and a report asks for the same texts many times
def _tokenized(texts: tuple[str, ...]) -> Tokenized:
    if not shutil.which("java"):
        raise InputError("The scores need Java, for the PTB tokenizer. Install a Java runtime.")
    # The tokenizer pairs texts by line: any kind of line break in one would shift all the rest.
    lines = [" ".join(text.split()) for text in [*texts, "end"]]
    tokenized = PTBTokenizer().tokenize({i: [{"caption": line}] for i, line in enumerate(lines)})
    return {index: tokenized[index] for index in range(len(texts))}


def cider_by_row(references: Tokenized, captions: Tokenized) -> NDArray[np.float64]:
    return 100 * np.asarray(Cider().compute_score(references, captions)[1], np.float64)


def cider_of_each(
    references: Sequence[str], captions: Sequence[Sequence[str]]
) -> list[NDArray[np.float64]]:
    """Several captions for each row. Each reference counts once in the words' weights."""
    truth = tokenize(references)
    guesses = iter(tokenize([caption for row in captions for caption in row]).values())
    by_row = [[next(guesses) for _ in row] for row in captions]
    columns = [
        cider_by_row(truth, {i: row[n] if n < len(row) else [""] for i, row in enumerate(by_row)})
        for n in range(max(map(len, by_row)))
    ]
    return [scores[: len(row)] for scores, row in zip(np.array(columns).T, by_row, strict=True)]


def interval(values: NDArray[np.float64]) -> tuple[float, float]:
    """The bootstrap's 95% interval for the mean."""
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(1)
    return float(np.percentile(means, 2.5)), float(np.percentile(means, 97.5))


def score(references: Sequence[str], captions: Sequence[str]) -> dict[str, float]:
    """Each figure times 100."""
    truth, guess = tokenize(references), tokenize(captions)
    with contextlib.redirect_stdout(io.StringIO()):
        bleu = Bleu(4).compute_score(truth, guess)[0][3]
    cider = cider_by_row(truth, guess)
    low, high = interval(cider)
    precision, recall = entity_precision_recall(references, captions)
    return {
        "CIDEr": float(cider.mean()),
        "±95%": (high - low) / 2,
        "BLEU-4": 100 * bleu,
        "ROUGE-L": 100 * float(Rouge().compute_score(truth, guess)[0]),
        "Entity precision": 100 * precision,
        "Entity recall": 100 * recall,
    }


def entity_precision_recall(
    references: Sequence[str], captions: Sequence[str]
) -> tuple[float, float]:
    """Exact matches of the recogniser's spans, summed over all rows."""
    return _precision_recall(references, captions, _entities)


def entity_differences(
    references: Sequence[str], captions: Sequence[str], others: Sequence[str]
) -> dict[str, tuple[float, float]]:
    """Give the paired bootstrap's 95% intervals for entity precision and recall, less `others`'."""
    rows = np.random.default_rng(0).integers(len(references), size=(RESAMPLES, len(references)))
    own, other = (
        _ratios(_counts(references, texts, _entities)[rows].sum(1)) for texts in (captions, others)
    )
    low, high = np.percentile(100 * (own - other), [2.5, 97.5], axis=0).tolist()
    return {"precision": (low[0], high[0]), "recall": (low[1], high[1])}


def name_scores(
    references: Sequence[str], captions: Sequence[str], seen: Container[str]
) -> dict[str, float]:
    """A rare proper noun is a capitalised word that is not among the training captions' `seen`."""

    def rare(text: str) -> set[str]:
        words = (word[0] for word in checked_words(text))
        return {word for word in words if word[0].isupper() and word.casefold() not in seen}

    kinds = {"People": lambda text: _entities(text, "PERSON"), "Rare proper nouns": rare}
    return {
        f"{kind}, {measure}": 100 * value
        for kind, find in kinds.items()
        for measure, value in zip(
            ("precision", "recall"), _precision_recall(references, captions, find), strict=True
        )
    }


def _precision_recall(
    references: Sequence[str], captions: Sequence[str], find: Callable[[str], set[str]]
) -> tuple[float, float]:
    precision, recall = _ratios(_counts(references, captions, find).sum(0)).tolist()
    return precision, recall


def _counts(
    references: Sequence[str], captions: Sequence[str], find: Callable[[str], set[str]]
) -> NDArray[np.int64]:
    """Count in each row the names that match, those given and those wanted."""
    pairs = zip(map(find, references), map(find, captions), strict=True)
    counts = [(len(wanted & given), len(given), len(wanted)) for wanted, given in pairs]
    return np.array(counts, np.int64).reshape(-1, 3)


def _ratios(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    return counts[..., :1] / np.maximum(1, counts[..., 1:])


def _entities(text: str, label: str = "") -> set[str]:
    return {
        text[s.start : s.end]
        for s in shared_checker(Backend()).names(text)
        if label in ("", s.label)
    }
