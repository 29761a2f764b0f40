"""Counts the words of Wikipedia's prose, for `wiki_assist.text.rarity` and `.lexicon`."""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from training.sources import read_captioned
from wiki_assist.command import run_command
from wiki_assist.text import lexicon
from wiki_assist.text.rarity import SLOTS, STEPS, TABLE, grams, slot
from wiki_assist.text.words import WORD, plain_words

MIN_LOWER_CASE_USES = 2
MIN_LOWER_CASE_SHARE = 0.12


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


def lexicon_table(texts: Iterable[str]) -> bytes:
    """List the words that are not just names, as their checksums."""
    uses = Counter(word for text in texts for word in WORD.findall(text))
    ordinary = {
        lexicon.checksum(word)
        for word, count in uses.items()
        if word.isascii() and word.isalpha() and word.islower()
        if count >= max(MIN_LOWER_CASE_USES, MIN_LOWER_CASE_SHARE * uses[word.title()])
    }
    return np.array(sorted(ordinary), "<u4").tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.count_words", description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--out", type=Path, default=TABLE)
    parser.add_argument("--lexicon", type=Path, help="also write the table of ordinary words here")
    arguments = parser.parse_args()
    sections = {row.context.section for row in read_captioned(arguments.rows)}
    arguments.out.write_bytes(rarity_table(sections))
    if arguments.lexicon:
        arguments.lexicon.write_bytes(lexicon_table(sections))


if __name__ == "__main__":
    run_command(main)
