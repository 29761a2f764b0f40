"""Times reading, reviewing and editing, each at a small size and at a large one."""

import argparse
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from wiki_assist import Article, Origin, PendingEdit
from wiki_assist.command import run_command
from wiki_assist.review.reviews import review_article
from wiki_assist.rows import read_records
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text


def review(wikitext: str) -> object:
    article = Article("", Page(wikitext))
    return review_article(article), article.page.text


def review_infobox(images: int) -> object:
    fields = "".join(f"|image{n}=A{n}.jpg|caption{n}=Mill {n}\n" for n in range(images))
    return review(f"{{{{Infobox mill{fields}}}}}")


def accept_captions(images: int) -> object:
    page = Page("".join(f"[[File:A{n}.jpg|thumb|Mill {n}]]\n" for n in range(images)))
    pending = PendingEdit()
    for image in page.images:
        pending = pending.accept(page, image, "caption", "A [[weir]]", Origin())
    return pending.resolve(page)


def cpu_seconds(job: Callable[[], object]) -> float:
    return min(timeit.repeat(job, plain_text.cache_clear, time.process_time, repeat=3, number=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON lines with title and wikitext")
    records = read_records(parser.parse_args().articles)
    largest = max((r["wikitext"] for r in records if isinstance(r, dict)), key=len)
    jobs: list[tuple[str, Callable[[int], object], int, int]] = [
        (f"Copies of {len(largest):,} characters", lambda n: review(largest * n), 1, 10),
        ("Repeats of '1. '", lambda n: review(f"[[File:A.jpg|thumb|{'1. ' * n}]]"), 6000, 20000),
        ("Images in an infobox", review_infobox, 500, 2000),
        ("Accepted captions", accept_captions, 30, 300),
    ]
    for name, job, few, many in jobs:
        short, long = (cpu_seconds(partial(job, size)) for size in (few, many))
        print(f"{name}: {few} in {short:.3f} s, {many} in {long:.3f} s ({long / short:.1f}x)")


if __name__ == "__main__":
    run_command(main)
