"""Freezes the rows that the shipped captioners learn from, and lists the hash of each file."""

import argparse
import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from training.sources import CaptionedRow, matching_files, read_captioned
from training.written import read_written
from wiki_assist.captions.prompt.prompter import NOTHING
from wiki_assist.command import run_command
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.text.style import malformations, tidy_caption
from wiki_assist.text.words import stems_of

MNEM_ROWS = 160
EDITORS_ROWS = 450
LONGEST_CAPTION = 14
REFUSALS_FOR_EACH_REASON = 0.35
NAMELESS_ROWS = 700
"""How many examples of what is shown may lack a file name, which a wiki's file always has."""
FREE_REASONS = 1000
TWIN_REASONS = 1000
_CLAUSE = re.compile(r"[^(,]+, [^(]+[^.]")


def mnem_rows(data: Path) -> list[CaptionedRow]:
    """List captions with labelled names that their row's file name and title bear out."""
    rows = []
    for written in read_written("names", data):
        names = tuple(tuple(name) for name in written.line["names"])
        row = replace(written.row, names=names)
        if written.line["text"][0] != "caption" or not names:
            continue
        if not gather_evidence(replace(row.context, section="")).unsupported(row.caption):
            rows.append(row)
    return rows[:MNEM_ROWS]


def shown_rows(data: Path, name: str) -> Iterator[CaptionedRow]:
    """Yield the examples of what is shown. A written caption with an invented name is left out."""
    for written in read_written(name, data):
        row = replace(written.row, caption=written.text("caption") or NOTHING)
        evidence = gather_evidence(replace(row.context, section=""))
        if not evidence.unsupported(row.caption):
            yield row


def editors_rows(data: Path) -> Iterator[CaptionedRow]:
    """Yield editors' own short captions that have no word but their file page's and the title's."""
    for name in ("wit-train", "described-train"):
        for row in read_captioned(matching_files(data, f"{name}.jsonl*")[0]):
            evidence = gather_evidence(replace(row.context, section="", section_title=""))
            known = set(stems_of(" ".join(passage.text for passage in evidence.passages)))
            caption = tidy_caption(row.caption)
            is_clean = len(caption.split()) <= LONGEST_CAPTION and not any(malformations(caption))
            if is_clean and not evidence.is_foreign and known.issuperset(stems_of(caption)):
                yield replace(row, caption=caption)


def reason_rows(data: Path, name: str) -> list[CaptionedRow]:
    """List each written reason, and refusals of the sentences that most look as if they had one."""
    random = Random(0)
    reasons, refusals = [], []
    for written in read_written(name, data):
        shown, source = written.text("shown"), written.row
        sentences = [written.resolve(sentence) for sentence in written.line["sentences"]]
        cited = [sentences[number] for number in written.line["cited"]]
        for sentence in cited[:1]:
            reasons.append(_reason_row(source, shown, sentence, written.text("caption")))
        named = set(stems_of(shown))
        for sentence in (sentence for sentence in sentences if sentence not in cited):
            likeness = len(named.intersection(stems_of(sentence))) / len(named) + random.random()
            refusals.append((likeness, _reason_row(source, shown, sentence, NOTHING)))
    reasons = [row for row in reasons if _is_supported(row)]
    refusals.sort(key=lambda pair: -pair[0])
    return reasons + [row for _, row in refusals[: int(REFUSALS_FOR_EACH_REASON * len(reasons))]]


def twin_rows(data: Path) -> Iterator[CaptionedRow]:
    """Yield what one sentence says of each of two things, to teach who does what."""
    for written in read_written("twins", data):
        for pair in written.line["reasons"][:2]:
            thing, clause = map(written.resolve, pair)
            yield _reason_row(written.row, thing, written.text("sentence"), f"{thing}, {clause}")


def _reason_row(source: CaptionedRow, shown: str, sentence: str, caption: str) -> CaptionedRow:
    context = replace(source.context, section=sentence, image_name="", description="")
    return CaptionedRow(context, caption, None, shown)


def _is_supported(row: CaptionedRow) -> bool:
    read = replace(row.context, description=row.shown, section_title="")
    return not gather_evidence(read).unsupported(row.caption)


def _record(row: CaptionedRow, out: Path) -> dict[str, Any]:
    image = row.image and Path(os.path.relpath(row.image, out)).as_posix()
    more = {"caption": row.caption, "image_path": image, "shown": row.shown, "names": row.names}
    return asdict(row.context) | more


def prepare(data: Path, out: Path) -> dict[str, str]:
    """Write the row files into `out`, and return their hashes."""
    out.mkdir(parents=True, exist_ok=True)
    # A small model learns best from few forms, so of the free ones it gets only the clauses.
    clauses = (row for row in reason_rows(data, "reasons") if _CLAUSE.fullmatch(row.caption))
    shown = list(shown_rows(data, "shown"))
    files = {
        "mnem.jsonl": mnem_rows(data),
        "shown.jsonl": [
            *(row for row in shown if row.context.image_name),
            *islice((row for row in shown if not row.context.image_name), NAMELESS_ROWS),
            *shown_rows(data, "telling-apart"),
        ],
        "editors.jsonl": list(islice(editors_rows(data), EDITORS_ROWS)),
        "reasons.jsonl": [
            *islice(clauses, FREE_REASONS),
            *reason_rows(data, "more-reasons"),
            *reason_rows(data, "hard-reasons"),
            *islice(filter(_is_supported, twin_rows(data)), TWIN_REASONS),
        ],
    }
    hashes = {}
    for name, rows in files.items():
        content = "".join(json.dumps(_record(row, out)) + "\n" for row in rows).encode()
        (out / name).write_bytes(content)
        hashes[name] = hashlib.sha256(content).hexdigest()
    (out / "SHA256SUMS").write_text("".join(f"{h}  {name}\n" for name, h in hashes.items()))
    return hashes


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.prepare", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--out", type=Path, default=Path("runs/rows"))
    arguments = parser.parse_args()
    for name, digest in prepare(arguments.data, arguments.out).items():
        print(f"{digest}  {name}")


if __name__ == "__main__":
    run_command(main)
