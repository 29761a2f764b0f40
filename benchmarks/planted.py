"""Counts the planted faults that the review finds, and the sound images that it flags."""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from training.written import read_written
from wiki_assist import Article, Assistant, FileInfo
from wiki_assist.command import run_command
from wiki_assist.review.reviews import review_article, texts_of
from wiki_assist.review.sources import source_findings
from wiki_assist.wikitext.page import Page

CODES = {
    "contradicted": {"contradicted", "year-conflict", "name-conflict"},
    "wrong-picture": {"wrong-picture", "alt-wrong-picture"},
    "up-for-deletion": {"deletion"},
    "value-words": {"value-word"},
    "fragment-stop": {"full-stop"},
}
"""The codes that find a kind of fault, where they are not its name."""


def codes_for(row: dict[str, Any], assistant: Assistant, data: Path) -> set[str]:
    facts = dict(row["file"])
    tags, categories = tuple(facts.pop("templates")), "|".join(facts.pop("categories"))
    file = FileInfo(**facts, tags=tags, categories=categories)
    link = f"[[File:{file.name}|thumb|alt={row['alt'] or ''}|{row['caption']}]]"
    article = Article(row["title"], Page(f"{link}\n{row['text']}"), files={file.name: file})
    (image,) = article.images
    picture = assistant.picture(article, image)
    if name := row["picture"]:
        picture = replace(picture, read=(data / name).read_bytes, cache_key=f"planted {name}")
    found = source_findings(article, image, picture, assistant.captions)
    (review,) = review_article(article, {texts_of(article.page, image): found})
    return {finding.code for finding in review.findings} - {"no-alt"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planted", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of illustrated-dev.jsonl")
    parser.add_argument("--set", type=int, choices=(1, 2), default=2, help="default: the blind one")
    arguments = parser.parse_args()
    data, assistant = arguments.data, Assistant()
    planted, right = Counter[str](), Counter[str]()
    for written in read_written("planted-faults", data):
        if written.line.get("set", 1) != arguments.set:
            continue
        fault, codes = written.line["fault"], codes_for(written.line, assistant, data)
        is_right = bool(codes & CODES.get(fault, {fault})) if fault else not codes
        planted[fault or "sound"] += 1
        right[fault or "sound"] += is_right
        if not is_right:
            print(f"{fault or 'sound'}: {written.line['caption']} {sorted(codes)}")
    for fault, count in planted.items():
        print(f"{fault:20}{right[fault]:3} of {count}")
    print(f"Found: {right.total() - right['sound']} of {planted.total() - planted['sound']}")


if __name__ == "__main__":
    run_command(main)
