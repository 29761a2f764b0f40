"""Fits the ranker's weights on rows that the drafting model has not been trained on."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from training.drafting import request_chunks
from training.metrics import cider_by_row, tokenize
from training.sources import CaptionedRow, read_captioned
from wiki_assist.captions.candidates import Draft, candidates
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.ranking import Ranker, features
from wiki_assist.captions.selection import has_fault
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.review.support import Sources

RIDGE = 1.0
FOLDS = 10


@dataclass(frozen=True)
class Choice:
    """One row's sound candidates: their features and their CIDEr."""

    features: list[dict[str, float]]
    cider: NDArray[np.float64]


def choices(rows: Sequence[CaptionedRow], drafts: Sequence[list[Draft]]) -> list[Choice]:
    described, texts, references = [], [], []
    for row, row_drafts in zip(rows, drafts, strict=True):
        sources = Sources(row.context)
        found = candidates(row.context, row_drafts, sources)
        sound = [i for i, candidate in enumerate(found) if not has_fault(candidate, sources)]
        values = features(row.context, found)
        described.append([values[i] for i in sound])
        texts += [found[i].text for i in sound]
        references += [row.caption] * len(sound)
    cider = cider_by_row(tokenize(references), tokenize(texts))
    by_row = np.split(cider, np.cumsum([len(row) for row in described])[:-1])
    return [Choice(row, scores) for row, scores in zip(described, by_row, strict=True) if row]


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
    return Ranker(
        {name: round(float(w), 4) for name, w in zip(names, weights / scale, strict=True)}
    )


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
    arguments = parser.parse_args()
    rows = list(read_captioned(arguments.rows))[arguments.skip :]
    if len(rows) < FOLDS:
        raise InputError(f"Fitting needs {FOLDS} rows or more.")
    captioner = Captioner(arguments.model)
    found = choices(rows, [d for chunk in request_chunks(rows) for d in captioner.draft(chunk)])
    fit(found).write(arguments.out)
    likeliest = Ranker({"mean_log_probability": 1.0})
    print(
        f"CIDEr of the likeliest draft: {np.mean([chosen_cider(likeliest, r) for r in found]):.1f}"
    )
    print(f"CIDEr of the ranker's choice, cross-validated: {cross_validated(found):.1f}")


if __name__ == "__main__":
    run_command(main)
