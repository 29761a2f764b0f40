"""Compares the news grid's runs with copying, and scores the subjects offered for an upload."""

import argparse
import json
from pathlib import Path

from training.drafting import request_for
from training.metrics import cider_by_row, interval, tokenize
from training.sources import read_captioned
from training.written import shared_records
from wiki_assist.command import run_command
from wiki_assist.evidence.names import likely_subjects
from wiki_assist.evidence.reasons import head_of
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker
from wiki_assist.settings import DEFAULT_ENCODER
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import stems_of
from wiki_assist.vision.embedder import shared_embedder


def report_baselines(data: Path, grid: Path) -> None:
    """Print each system's CIDEr, and its paired interval against the first run."""
    _, rows = shared_records(data, "news-dev")
    results = sorted(grid.glob("*/result.json"), key=lambda path: len(path.parent.name))
    systems = {own.parent.name: json.loads(own.read_text("utf-8"))["captions"] for own in results}
    systems["headline"] = [row["page_title"] for row in rows]
    systems["first sentence"] = [first_sentence(row["section"]) for row in rows]
    _compare([row["caption"] for row in rows], systems)
    told = [number for number, row in enumerate(rows) if row.get("tell_caption")]
    systems["Transform and Tell"] = [row.get("tell_caption", "") for row in rows]
    some = {name: [captions[number] for number in told] for name, captions in systems.items()}
    _compare([rows[number]["caption"] for number in told], some)


def _compare(references: list[str], systems: dict[str, list[str]]) -> None:
    print(f"On {len(references)} rows:")
    truth = tokenize(references)
    scores = {name: cider_by_row(truth, tokenize(captions)) for name, captions in systems.items()}
    for name, own in scores.items():
        low, high = interval(own - next(iter(scores.values())))
        print(f"  {name}: {own.mean():.1f} ({low:+.1f} to {high:+.1f})")


def report_subjects(path: Path, step: int) -> None:
    """A subject is right if its last word is in the opening phrase of the editor's caption."""
    backend = Backend()
    checker, embedder = shared_checker(backend), shared_embedder(DEFAULT_ENCODER, backend)
    places = []
    for row in list(read_captioned(path))[::step]:
        request = request_for(row, embedder)
        evidence = request.evidence.with_text("file name", "").with_text("description", "")
        if request.embedding is not None:
            subjects = likely_subjects(evidence, request.embedding, checker, embedder)
            shown = set(stems_of(head_of(row.caption)))
            are_right = [not shown.isdisjoint(stems_of(own)[-1:]) for own in subjects]
            places.append(are_right.index(True) if any(are_right) else None)
    found = [place for place in places if place is not None]
    first_five = sum(place < 5 for place in found)
    print(f"Of {len(places)} rows, {len(found)} have a right one, {first_five} in the first five.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.news", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--grid", type=Path, help="the news grid's --out. Without it: the subjects")
    parser.add_argument("--step", type=int, default=4, help="for the subjects, take every Nth row")
    arguments = parser.parse_args()
    if arguments.grid:
        report_baselines(arguments.data, arguments.grid)
    else:
        report_subjects(arguments.data / "illustrated-dev.jsonl", arguments.step)


if __name__ == "__main__":
    run_command(main)
