"""Compares one set of images for an article with the best image for each section alone."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from wiki_assist.command import run_command
from wiki_assist.models.backend import Backend
from wiki_assist.rows import Row, read_rows
from wiki_assist.search.adding import add_pictures, row_pictures
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import SHIPPED_SCORER, Match, Ranking, read_scorer
from wiki_assist.search.service import CHOICES_IN_A_SET, one_each
from wiki_assist.vision.embedder import Embedder

Choices = Sequence[Sequence[Match]]
METHODS: dict[str, Callable[[Choices], list[Match | None]]] = {
    "Each section alone": lambda choices: [next(iter(listed), None) for listed in choices],
    "One set": lambda choices: one_each(choices, lambda m: [m.entry.name, *m.duplicates]),
}


def articles_in(rows: Iterable[Row]) -> list[dict[Query, set[str]]]:
    """Give each section's own images, for the articles that have several sections."""
    articles: dict[str, dict[Query, set[str]]] = defaultdict(lambda: defaultdict(set))
    for context in (row.context for row in rows):
        query = Query(context.page_title, context.section_title, context.section)
        articles[context.page_title][query].add(context.image_name)
    return [sections for sections in articles.values() if len(sections) > 1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.image_sets", description=__doc__)
    parser.add_argument("rows", type=Path, help="their images are the candidates")
    parser.add_argument("--scorer", type=Path, default=SHIPPED_SCORER)
    arguments = parser.parse_args()
    scorer = read_scorer(arguments.scorer)
    embedder = Embedder(scorer.encoder, Backend())
    articles = articles_in(row for row in read_rows(arguments.rows) if isinstance(row, Row))
    with tempfile.TemporaryDirectory() as folder:
        index = ImageIndex(Path(folder), scorer.encoder, create=True)
        add_pictures(index, embedder, row_pictures(arguments.rows))

        def good_matches(query: Query) -> list[Match]:
            ranking = Ranking(query, embedder, scorer=scorer)
            best = ranking.in_index(index, CHOICES_IN_A_SET)
            return [match for match in best if match.good]

        choices = [[good_matches(query) for query in article] for article in articles]
    sections = sum(map(len, articles))
    print(f"{len(articles)} articles, {sections} sections")
    print("| Chosen as | Given an image | Given their own | Repeats |")
    for method, choose in METHODS.items():
        given = own = repeats = 0
        for article, listed in zip(articles, choices, strict=True):
            names = [match and match.entry.name for match in choose(listed)]
            chosen = list(filter(None, names))
            given += len(chosen)
            own += sum(n in wanted for n, wanted in zip(names, article.values(), strict=True))
            repeats += len(chosen) - len(set(chosen))
        print(f"| {method} | {given} | {own} | {repeats} |")


if __name__ == "__main__":
    run_command(main)
