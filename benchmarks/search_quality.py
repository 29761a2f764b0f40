"""How often a section's own image is found, among all the images of some rows."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from wiki_assist.command import run_command
from wiki_assist.models.backend import Backend
from wiki_assist.rows import Row, read_rows
from wiki_assist.search.adding import add_pictures, row_pictures
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.judge import Opinion
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import SHIPPED_SCORER, Ranking, Scorer, read_scorer
from wiki_assist.vision.embedder import Embedder


def measure(rows: list[Row], index: ImageIndex, embedder: Embedder, scorer: Scorer) -> list[float]:
    """Give the shares of sections, in the order of the printed table."""
    results = []
    entries = index.candidates(scorer.image_mean[None], (), len(index))
    unread = [Opinion(0.0, False)] * len(entries)
    for context in (row.context for row in rows):
        query = Query(context.page_title, context.section_title, context.section)
        ranking = Ranking(query, embedder, scorer=scorer)
        by_pixels, best = ranking.best(entries, unread, 10), ranking.in_index(index, 10)
        places = [[m.entry.name == context.image_name for m in one] for one in (by_pixels, best)]
        own = {r.context.image_name for r in rows if r.context.page_title == context.page_title}
        good = {match.entry.name for match in best if match.good}
        found = [figure for right in places for figure in (right[0], any(right))]
        results.append([*found, context.image_name in good, bool(good - own)])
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
    print("Images | Pixels: first | top ten | With words: first | top ten | Good | False offers")
    with tempfile.TemporaryDirectory() as folder:
        index = ImageIndex(Path(folder), scorer.encoder, create=True)
        for path in filter(None, [arguments.rows, arguments.distractors]):
            add_pictures(index, embedder, row_pictures(path))
        figures = (f"{figure:.1f}" for figure in measure(rows, index, embedder, scorer))
        print(len(index), *figures, sep=" | ")


if __name__ == "__main__":
    run_command(main)
