"""Prints the findings that the checker gives real captions, for someone to label."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from training.written import shared_records
from wiki_assist import Article, Assistant, FileInfo
from wiki_assist.command import run_command
from wiki_assist.review.sources import source_findings
from wiki_assist.wikitext.escaping import literal
from wiki_assist.wikitext.page import Page


def records(data: Path, *names: str) -> Iterator[dict[str, Any]]:
    for name in names:
        yield from shared_records(data, name)[1]


def whole_articles(data: Path) -> Iterator[Article]:
    """They come without their file pages."""
    for row in records(data, "articles-featured", "articles"):
        yield Article(row["title"], Page(row["wikitext"]))


def described_rows(data: Path) -> Iterator[Article]:
    """Make an article of each caption that comes with its file's real description."""
    for row in records(data, "described-dev", "wit-dev", "described-train", "wit-train"):
        file = FileInfo("A.jpg", description=row["description"] or "")
        page = Page(f"[[File:A.jpg|thumb|{literal(row['caption'])}]]")
        yield Article(row["page_title"] or "", page, files={file.name: file})


SAMPLES = {"unsourced": whole_articles, "contradicted": described_rows}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.real_findings", description=__doc__)
    parser.add_argument("code", choices=SAMPLES)
    parser.add_argument("data", type=Path, help="the folder of the Wikipedia samples")
    arguments, assistant = parser.parse_args(), Assistant()
    for article in SAMPLES[arguments.code](arguments.data):
        for image in article.images:
            picture = replace(assistant.picture(article, image), read=None)
            for finding in source_findings(article, image, picture, assistant.captions):
                if finding.code == arguments.code:
                    print(f"{article.title}: {image.caption}\n  {finding.message}", flush=True)


if __name__ == "__main__":
    run_command(main)
