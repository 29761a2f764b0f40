"""Turns GoodNews, or a `mongoexport` of NYTimes800k, into news-train, -dev and -test.jsonl."""

import argparse
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.rows import read_records

NewsRow = tuple[str, dict[str, Any], str]
"""The split, the row, and its picture's file name."""
_SPLITS = {"train": "train", "valid": "dev", "test": "test"}
_MISSHAPEN = (KeyError, IndexError, TypeError, AttributeError, ValueError)


def read_goodnews(path: Path) -> Iterator[NewsRow]:
    """The file has no split, so one is made by article: 4% dev and 5% test."""
    try:
        articles = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not GoodNews's JSON ({error}).") from error
    if not isinstance(articles, dict):
        raise InputError(f"{path} is not GoodNews's JSON: it must map ids to articles.")
    for key, article in articles.items():
        share = zlib.crc32(key.encode()) % 100
        split = "dev" if share < 4 else "test" if share < 9 else "train"
        try:
            for index, caption in article["images"].items():
                yield split, _row(article, article["article"] or "", caption), f"{key}_{index}.jpg"
        except _MISSHAPEN as error:
            raise InputError(f"{path}: article {key} is not as in GoodNews ({error!r}).") from error


def read_nytimes(path: Path) -> Iterator[NewsRow]:
    for number, article in enumerate(read_records(path), 1):
        if isinstance(article, InputError):
            raise InputError(f"{path}: {article}")
        try:
            items = article.get("parsed_section") or []
            prose = "\n".join(item["text"] for item in items if item["type"] == "paragraph")
            for position in article["image_positions"] if article.get("split") in _SPLITS else []:
                item = items[_number(position)]
                row = _row(article, prose, item["text"])
                yield _SPLITS[article["split"]], row, f"{item['hash']}.jpg"
        except _MISSHAPEN as error:
            raise InputError(
                f"{path}: article {number} is not as in NYTimes800k ({error!r})."
            ) from error


def _number(value: Any) -> int:
    """`mongoexport --jsonFormat canonical` writes {"$numberInt": "3"}."""
    return int(next(iter(value.values())) if isinstance(value, dict) else value)


def _row(article: dict[str, Any], prose: str, caption: str | None) -> dict[str, Any]:
    headline = article.get("headline")
    title = headline.get("main") if isinstance(headline, dict) else headline
    return {
        "page_title": (title or "").strip(),
        "section": prose.strip(),
        "caption": " ".join((caption or "").split()),
    }


def write_rows(rows: Iterable[NewsRow], images: Path | None, out: Path) -> Counter[str]:
    """A picture's name is an id, so it is no `image_name`: the model has nothing to read in it."""
    out.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    partial = {split: out / f"news-{split}.partial" for split in _SPLITS.values()}
    with ExitStack() as stack:
        files = {s: stack.enter_context(p.open("w", encoding="utf-8")) for s, p in partial.items()}
        for split, row, name in rows:
            if not (row["caption"] and row["section"]):
                counts["without a caption or text"] += 1
                continue
            if images and (images / name).is_file():
                row["image_path"] = os.path.relpath(images / name, out)
            else:
                counts["without pixels"] += 1
            files[split].write(json.dumps(row) + "\n")
            counts[split] += 1
    if not counts.keys() & partial.keys():
        raise InputError("No article has a split, a text and a captioned picture.")
    for path in partial.values():
        path.replace(path.with_suffix(".jsonl"))
    return counts


def main() -> None:
    readers = {"goodnews": read_goodnews, "nytimes": read_nytimes}
    parser = argparse.ArgumentParser(prog="python -m training.news", description=__doc__)
    parser.add_argument("format", choices=readers)
    parser.add_argument("file", type=Path)
    parser.add_argument("--images", type=Path, help="the folder of the pictures")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    rows = readers[arguments.format](arguments.file)
    print(json.dumps(write_rows(rows, arguments.images, arguments.out)))


if __name__ == "__main__":
    run_command(main)
