"""Counts the people and places that are highlighted whole, with the right type."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wiki_assist.command import run_command
from wiki_assist.evidence.entities import trace_entities
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.recognizer import shared_recognizer
from wiki_assist.rows import read_records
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.entities", description=__doc__)
    parser.add_argument("sentences", type=Path, help="JSON lines with `tokens` and `tags`")
    records: list[Any] = list(read_records(parser.parse_args().sentences))
    recognizer, outcomes = shared_recognizer(Backend()), Counter[str]()
    for record in records:
        text = " ".join(record["tokens"])
        entities = trace_entities(text, gather_evidence(Context(section=text)), recognizer)
        found = {(entity.start, entity.end): entity.label for entity in entities}
        for start, end, tag in tagged_names(record["tokens"], record["tags"]):
            if tag in LABELS:
                names = {LABELS[tag]: "right", "NAME": "whole, with no type", None: "other words"}
                outcomes[names.get(found.get((start, end)), "wrong type")] += 1
    for outcome, count in outcomes.most_common():
        print(f"{outcome}: {count} ({count / outcomes.total():.1%})")


if __name__ == "__main__":
    run_command(main)
