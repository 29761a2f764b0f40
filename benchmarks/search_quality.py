"""How often a section's own image is found, among all the images of some rows."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from wiki_assist.command import run_command
from wiki_assist.models.backend import Backend
from wiki_assist.rows import Row, read_rows
from wiki_assist.search.adding import add_pictures, row_pictures
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import Ranking
from wiki_assist.search.scoring import SHIPPED_SCORER, Scorer, read_scorer
from wiki_assist.search.suggestions import index_candidates
from wiki_assist.vision.embedder import Embedder


def measure(rows: list[Row], index: ImageIndex, embedder: Embedder, scorer: Scorer) -> list[float]:
    """First; in the top ten; found and called good; another page's image called good."""
    results = []
    for context in (row.context for row in rows):
        query = Query(context.page_title, context.section_title, context.section)
        ranking = Ranking(query, embedder, scorer=scorer)
        # By pixels alone, the full-text search must not choose the candidates either.
        by_words = scorer.word_weights.any()
        pool = (
            index_candidates(index, ranking)
            if by_words
            else index.candidates(ranking.search_vectors, [], len(index))
        )
        best = ranking.best(pool, 10)
        own = {r.context.image_name for r in rows if r.context.page_title == context.page_title}
        strangers = ranking.best([entry for entry in pool if entry.name not in own], 1)
        right = [match.entry.name == context.image_name for match in best]
        good = any(match.good for match, hit in zip(best, right, strict=True) if hit)
        results.append([right[0], any(right), good, strangers[0].good])
    return list(100 * np.mean(results, 0))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.search_quality", description=__doc__
    )
    parser.add_argument("rows", type=Path)
    parser.add_argument("--distractors", type=Path, help="more rows, whose images join the index")
    parser.add_argument("--scorer", type=Path, default=SHIPPED_SCORER)
    arguments = parser.parse_args()
    scorer = read_scorer(arguments.scorer)
    embedder = Embedder(scorer.encoder, Backend())
    rows = [row for row in read_rows(arguments.rows) if isinstance(row, Row)]
    print("| Images | Ranked by | First | Top ten | Called good | False offers |")
    with tempfile.TemporaryDirectory() as folder:
        index = ImageIndex(Path(folder), scorer.encoder, create=True)
        for path in filter(None, [arguments.rows, arguments.distractors]):
            add_pictures(index, embedder, row_pictures(path))
            pixels = replace(
                scorer, word_weights=(none := 0 * scorer.word_weights), joint_weights=none
            )
            for name, variant in (("Pixels and words", scorer), ("Pixels", pixels)):
                figures = " | ".join(f"{v:.1f}" for v in measure(rows, index, embedder, variant))
                print(f"| {len(index)} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    run_command(main)
