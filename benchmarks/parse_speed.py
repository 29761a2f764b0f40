"""Times the review of the largest of a set of articles, and of ten copies of it."""

import argparse
import timeit
from pathlib import Path

from wiki_assist import Assistant
from wiki_assist.command import run_command
from wiki_assist.rows import read_records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON lines with title and wikitext")
    records = read_records(parser.parse_args().articles)
    largest = max((r["wikitext"] for r in records if isinstance(r, dict)), key=len)
    assistant = Assistant()

    def seconds(wikitext: str) -> float:
        def review() -> object:
            article = assistant.read(wikitext)  # contacts no wiki
            return assistant.review(article), article.page.text

        return min(timeit.repeat(review, number=1, repeat=3))

    one, ten = seconds(largest), seconds("\n".join([largest] * 10))
    print(f"{len(largest):,} characters: {one:.2f} s; ten copies: {ten:.2f} s ({ten / one:.1f}x)")


if __name__ == "__main__":
    run_command(main)
