"""Scores on parts of a set: the paper's Easy and Hard, and the rows without a description."""

from collections.abc import Sequence

import numpy as np

from training.metrics import cider_by_row, tokenize
from training.sources import CaptionedRow
from wiki_assist.text.context import Context
from wiki_assist.text.words import words_of

EASY_ABOVE = 0.5


def overlap(caption: str, context: Context) -> float:
    """As under the paper's Figure 4: the shared words' length over the caption's."""
    known, words = set(words_of(f"{context.description} {context.section}")), words_of(caption)
    return sum(len(word) for word in words if word in known) / max(1, sum(map(len, words)))


def subset_figures(
    rows: Sequence[CaptionedRow], captions: Sequence[str]
) -> dict[str, dict[str, float]]:
    """CIDEr's word weights are those of the whole set, so the parts average to its score."""
    given = np.array([overlap(row.caption, row.context) for row in rows])
    columns = {
        "CIDEr": cider_by_row(tokenize([row.caption for row in rows]), tokenize(captions)),
        "Reference overlap %": 100 * given,
        "Generated overlap %": 100
        * np.array([overlap(c, row.context) for c, row in zip(captions, rows, strict=True)]),
        "Generated words": np.array([len(caption.split()) for caption in captions]),
    }
    subsets = {
        "Easy": given > EASY_ABOVE,
        "Hard": given <= EASY_ABOVE,
        "No description": np.array([not row.context.description for row in rows]),
    }
    return {
        name: {"Rows": int(chosen.sum())}
        | {key: float(values[chosen].mean()) for key, values in columns.items()}
        for name, chosen in subsets.items()
        if chosen.any()
    }
