"""Counts in how many sections each word or part of one stands, for `wiki_assist.text.rarity`."""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from training.sources import read_captioned
from wiki_assist.command import run_command
from wiki_assist.text.rarity import SLOTS, STEPS, TABLE, grams, slot
from wiki_assist.text.words import plain_words


def rarity_table(texts: Iterable[str]) -> bytes:
    documents, terms = 0, Counter[str]()
    for text in texts:
        words = set(plain_words(text))
        terms.update(words.union(*map(grams, words)))
        documents += 1
    counts = np.ones(SLOTS)
    np.maximum.at(counts, [slot(term) for term in terms], list(terms.values()))
    return zlib.compress(
        (np.log(documents / counts) * STEPS).clip(0, 255).astype("u1").tobytes(), 9
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.count_words", description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--out", type=Path, default=TABLE)
    arguments = parser.parse_args()
    sections = {row.context.section for row in read_captioned(arguments.rows)}
    arguments.out.write_bytes(rarity_table(sections))


if __name__ == "__main__":
    run_command(main)
