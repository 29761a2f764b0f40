"""Fits the ranker's weights on rows that the drafting model has not been trained on."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from training.drafting import drafts_of
from training.metrics import cider_of_each
from training.sources import CaptionedRow, read_captioned
from wiki_assist.captions.candidates.candidate import Candidate, Draft
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.ranking.confidence import CLOSE_FROM_CIDER, chance, evidence
from wiki_assist.captions.ranking.ranker import Ranker, features
from wiki_assist.captions.selection import MAX_CAPTIONS, all_candidates, has_fault
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.evidence.support import Sources
from wiki_assist.text.context import Context

RIDGE = 0.3
CONFIDENCE_RIDGE = 0.03
FOLDS = 10


@dataclass(frozen=True)
class Choice:
    """One row's sound candidates: their features and their CIDEr."""

    features: list[dict[str, float]]
    cider: NDArray[np.float64]
    candidates: Sequence[Candidate] = ()
    context: Context = field(default_factory=Context)


def choices(rows: Sequence[CaptionedRow], drafts: Sequence[list[Draft]]) -> list[Choice]:
    unscored, references = [], []
    for row, row_drafts in zip(rows, drafts, strict=True):
        sources = Sources(row.context)
        found = all_candidates(row.context, row_drafts, sources)
        values = features(row.context, found)
        if sound := [i for i, candidate in enumerate(found) if not has_fault(candidate, sources)]:
            unscored.append(([values[i] for i in sound], [found[i] for i in sound], row.context))
            references.append(row.caption)
    texts = [[candidate.text for candidate in found] for _, found, _ in unscored]
    return [
        Choice(values, cider, found, context)
        for (values, found, context), cider in zip(
            unscored, cider_of_each(references, texts), strict=True
        )
    ]


def fit(rows: Sequence[Choice]) -> Ranker:
    """Ridge regression on each candidate's difference from its row's mean."""
    names = list(rows[0].features[0])
    matrices = [np.array([[f[name] for name in names] for f in row.features]) for row in rows]
    x = np.concatenate([matrix - matrix.mean(0) for matrix in matrices])
    # The root keeps a few exact matches, worth 1,000 each, from deciding everything.
    y = np.concatenate([np.sqrt(row.cider) - np.sqrt(row.cider).mean() for row in rows])
    scale = np.maximum(x.std(0), 1e-6)
    x = x / scale
    weights = np.linalg.solve(x.T @ x / len(x) + RIDGE * np.eye(len(names)), x.T @ y / len(x))
    return Ranker(_named(names, weights / scale))


def _shown(ranker: Ranker, rows: Sequence[Choice]) -> tuple[list[dict[str, float]], list[bool]]:
    """For each candidate that an editor would see, its evidence and whether it is close."""
    signs, close = [], []
    for row in rows:
        scores = [ranker.score(values) for values in row.features]
        found = evidence(row.context, row.candidates, row.features, scores)
        for index in np.argsort(scores)[-MAX_CAPTIONS:]:
            signs.append(found[index])
            close.append(row.cider[index] >= CLOSE_FROM_CIDER)
    return signs, close


def with_confidence(ranker: Ranker, rows: Sequence[Choice]) -> Ranker:
    """Logistic regression, by Newton's method."""
    signs, close = _shown(ranker, rows)
    x = np.array([list(values.values()) for values in signs])
    penalty = np.diag(CONFIDENCE_RIDGE * len(x) * x.var(0) + 1e-3)
    weights = np.zeros(x.shape[1])
    for _ in range(20):
        p = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (np.array(close) - p) - penalty @ weights
        weights += np.linalg.solve((x.T * p * (1 - p)) @ x + penalty, slope)
    named = _named(list(signs[0]), weights)
    return replace(ranker, confidence=named | {"behind": min(named["behind"], 0.0)})


def with_undescribed_confidence(ranker: Ranker, rows: Sequence[Choice]) -> Ranker:
    """Sets one weight, so that the mean confidence on rows without a description is right."""
    pairs = [pair for pair in zip(*_shown(ranker, rows), strict=True) if pair[0]["undescribed"]]
    if not pairs or not ranker.confidence:
        raise InputError("It takes a fitted ranker, and rows without a description.")
    tables = [ranker.confidence | {"undescribed": step / 20} for step in range(-60, 61)]
    best = min(tables, key=lambda t: abs(sum(chance(t, signs) - close for signs, close in pairs)))
    return replace(ranker, confidence=best)


def _named(names: list[str], weights: NDArray[np.float64]) -> dict[str, float]:
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}


def chosen_cider(ranker: Ranker, row: Choice) -> float:
    return float(row.cider[np.argmax([ranker.score(values) for values in row.features])])


def cross_validated(rows: Sequence[Choice]) -> float:
    rankers = [fit([r for i, r in enumerate(rows) if i % FOLDS != fold]) for fold in range(FOLDS)]
    return float(np.mean([chosen_cider(rankers[i % FOLDS], row) for i, row in enumerate(rows)]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit_ranker", description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="the first rows, which the model saw")
    parser.add_argument("--model", required=True, help="the folder of the model that drafts")
    parser.add_argument("--out", type=Path, required=True, help="the model that gets the ranker")
    parser.add_argument(
        "--undescribed",
        action="store_true",
        help="keep --out's ranker, and fit only its confidence for files without a description",
    )
    arguments = parser.parse_args()
    rows = list(read_captioned(arguments.rows))[arguments.skip :]
    if len(rows) < FOLDS:
        raise InputError(f"Fitting needs {FOLDS} rows or more.")
    found = choices(rows, drafts_of(Captioner(arguments.model), rows))
    if arguments.undescribed:
        with_undescribed_confidence(Ranker.read(arguments.out), found).write(arguments.out)
        return
    with_confidence(fit(found), found).write(arguments.out)
    likeliest = Ranker({"mean_log_probability": 1.0})
    print(
        f"CIDEr of the likeliest draft: {np.mean([chosen_cider(likeliest, r) for r in found]):.1f}"
    )
    print(f"CIDEr of the ranker's choice, cross-validated: {cross_validated(found):.1f}")


if __name__ == "__main__":
    run_command(main)
