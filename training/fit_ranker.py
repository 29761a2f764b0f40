"""Fits the ranker's weights on rows that the drafting model has not been trained on."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from training.drafting import drafts_of, request_for
from training.metrics import cider_of_each
from training.sources import CaptionedRow, read_captioned
from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.checks import faults_of
from wiki_assist.captions.checks.exact import dropped_marks, malformed, no_evidence, not_english
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.ranking.features import features
from wiki_assist.captions.ranking.ranker import (
    CLOSE_FROM_CIDER,
    Ranker,
    chance,
    confidence_features,
)
from wiki_assist.captions.selection import MAX_CAPTIONS, propose
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.evidence.evidence import Evidence

RIDGE = 1.0
CONFIDENCE_RIDGE = 0.03
FOLDS = 10
_QUICK_CHECKS = (no_evidence, malformed, not_english, dropped_marks)


@dataclass(frozen=True)
class Choice:
    """One row's sound candidates: their features and their CIDEr."""

    features: list[dict[str, float]]
    cider: NDArray[np.float64]
    candidates: Sequence[Candidate] = ()
    evidence: Evidence = field(default_factory=lambda: Evidence(()))


def choices(captioner: Captioner, rows: Sequence[CaptionedRow]) -> list[Choice]:
    """Draft each row, and score its candidates that pass the exact checks."""
    unscored, references = [], []
    for row, drafts in zip(rows, drafts_of(captioner, rows), strict=True):
        case = captioner.case(request_for(row, captioner.embedder))
        found = propose(drafts, case.evidence)
        values = features(case.evidence, found)
        if sound := [i for i, own in enumerate(found) if _is_well_formed(own.text, case)]:
            unscored.append(([values[i] for i in sound], [found[i] for i in sound], case.evidence))
            references.append(row.caption)
    texts = [[candidate.text for candidate in found] for _, found, _ in unscored]
    return [
        Choice(values, cider, found, evidence)
        for (values, found, evidence), cider in zip(
            unscored, cider_of_each(references, texts), strict=True
        )
    ]


def _is_well_formed(text: str, case: Case) -> bool:
    """Leave out the checks that run the checker, which would take most of the time."""
    return not (case.evidence.unsupported(text) or faults_of(text, case, _QUICK_CHECKS))


def fit(rows: Sequence[Choice]) -> Ranker:
    """Fit a ridge regression on each candidate's difference from its row's mean."""
    names = list(rows[0].features[0])
    matrices = [np.array([[f[name] for name in names] for f in row.features]) for row in rows]
    x = np.concatenate([matrix - matrix.mean(0) for matrix in matrices])
    # The root keeps a few exact matches, worth 1,000 each, from deciding everything.
    y = np.concatenate([np.sqrt(row.cider) - np.sqrt(row.cider).mean() for row in rows])
    scaler = StandardScaler(with_mean=False)
    ridge = Ridge(RIDGE * len(x), fit_intercept=False).fit(scaler.fit_transform(x), y)
    return Ranker(_named(names, ridge.coef_ / scaler.scale_))


def _shown(ranker: Ranker, rows: Sequence[Choice]) -> tuple[list[dict[str, float]], list[bool]]:
    """Give the features of each candidate that an editor would see, and whether it is close."""
    signs, close = [], []
    for row in rows:
        scores = [ranker.score(values) for values in row.features]
        found = confidence_features(row.evidence, row.candidates, row.features, scores)
        for index in np.argsort(scores)[-MAX_CAPTIONS:]:
            signs.append(found[index])
            close.append(row.cider[index] >= CLOSE_FROM_CIDER)
    return signs, close


def with_confidence(ranker: Ranker, rows: Sequence[Choice]) -> Ranker:
    """Fit the confidence by logistic regression."""
    signs, close = _shown(ranker, rows)
    scaler = StandardScaler()
    x = scaler.fit_transform([list(values.values()) for values in signs])
    fitted = LogisticRegression(C=1 / (CONFIDENCE_RIDGE * len(x))).fit(x, close)
    weights = fitted.coef_[0] / scaler.scale_
    named = _named(list(signs[0]), weights)
    named["constant"] = round(float(fitted.intercept_[0] - weights @ scaler.mean_), 4)
    return replace(ranker, confidence=named | {"behind": min(named["behind"], 0.0)})


def with_undescribed_confidence(ranker: Ranker, rows: Sequence[Choice]) -> Ranker:
    """Set one weight, so that the mean confidence on rows without a description is right."""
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
    found = choices(Captioner(arguments.model), rows)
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
