"""Counts the people and places that are highlighted whole, with the right type."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from training.written import read_written, shared_records
from wiki_assist.command import run_command
from wiki_assist.evidence.entities import trace_entities
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker
from wiki_assist.text.context import Context

LABELS = {"PER": "PERSON", "LOC": "GPE"}


def tagged_names(words: list[str], tags: list[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each name's start, end and tag in the words joined by spaces. Tags are IOB1."""
    start = position = 0
    for word, tag, following in zip(words, tags, [*tags[1:], "O"], strict=True):
        position += len(word) + 1
        if tag == "O" or following != f"I-{tag[2:]}":
            yield start, position - 1, tag[2:]
            start = position


def labelled_texts(data: Path, name: str) -> Iterator[tuple[str, str, list[Any]]]:
    """Yield each text with its article's title and its names."""
    if name == "names-test":
        for written in read_written(name, data):
            yield written.text("text"), written.row.context.page_title, written.line["names"]
        return
    for record in shared_records(data, name)[1]:
        names = tagged_names(record["tokens"], record["tags"])
        yield " ".join(record["tokens"]), "", [(a, b, LABELS.get(tag)) for a, b, tag in names]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.entities", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--texts", choices=["names-test", "ner-wikigold"], default="names-test")
    arguments = parser.parse_args()
    checker, outcomes = shared_checker(Backend()), Counter[str]()
    for text, title, names in labelled_texts(arguments.data, arguments.texts):
        entities = trace_entities(text, gather_evidence(Context(title, section=text)), checker)
        found = {(entity.start, entity.end): entity.label for entity in entities}
        for start, end, label in names:
            if label in LABELS.values():
                kinds = {label: "right", "NAME": "whole, with no type", None: "other words"}
                outcomes[kinds.get(found.get((start, end)), "wrong type")] += 1
    for outcome, count in outcomes.most_common():
        print(f"{outcome}: {count} ({count / outcomes.total():.1%})")


if __name__ == "__main__":
    run_command(main)
