"""Requires, then forbids, a name in each row, and counts how often the captions obey."""

import argparse
import logging
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.machine import NO_WIKI
from wiki_assist import Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.command import run_command
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.evidence.names import entities_in, ranked_by_text
from wiki_assist.rows import Row, read_rows
from wiki_assist.text.words import names_it

log = logging.getLogger("benchmarks.steering")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.steering", description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    assistant, random = Assistant(NO_WIKI, model=arguments.model), Random(0)
    checker = assistant.captions.checker
    usable = (r for r in read_rows(arguments.rows) if isinstance(r, Row))
    rows = list(
        islice((r for r in usable if entities_in(r.context.section, checker)), arguments.count)
    )

    def texts(wishes: list[Steering]) -> list[list[str]]:
        steered = (replace(row, steering=wish) for row, wish in zip(rows, wishes, strict=True))
        found = assistant.caption_rows(steered)
        return [
            [c.text for c in captions] if isinstance(captions, list) else [] for captions in found
        ]

    # Any name of the section is required; the one that the model likes best is forbidden.
    wanted = [random.choice(entities_in(row.context.section, checker)).name for row in rows]
    firsts = [next(iter(found), "") for found in texts([Steering((name,)) for name in wanted])]
    for number, (name, first) in enumerate(zip(wanted, firsts, strict=True), 1):
        log.info("%d\t%s\t%s", number, name, first)
    print(f"Required and in the first caption: {sum(map(names_it, firsts, wanted))} of {len(rows)}")
    banned = [
        Steering(forbid=(ranked_by_text(gather_evidence(row.context), checker)[0].name,))
        for row in rows
    ]
    pairs = list(zip(banned, texts(banned), strict=True))
    print(f"Forbidden and in any caption: {sum(not all(map(b.allows, t)) for b, t in pairs)}")
    print(f"Forbidden and left with no caption: {sum(not t for _, t in pairs)}")


if __name__ == "__main__":
    run_command(main)
