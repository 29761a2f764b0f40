"""Scores a model and the copy baselines on captioned rows."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from training.batches import caption_example
from training.drafting import request_chunks, request_for
from training.metrics import interval, score
from training.sources import CaptionedRow, read_captioned
from training.trainer import row_losses
from training.wit import part_of
from wiki_assist.captions.captioner import MAX_TOKENS, Captioner
from wiki_assist.captions.description import clean_description
from wiki_assist.captions.file_name import file_name_words
from wiki_assist.captions.manifest import DEFAULT_MODEL
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.review.support import Sources
from wiki_assist.rows import read_records
from wiki_assist.sentences import first_sentence
from wiki_assist.vision.encoder import Embeddings

Proposals = list[list[tuple[str, str]]]
"""For each row, the author and text of each caption, best first."""


def copy_baselines(rows: Sequence[CaptionedRow]) -> dict[str, list[str]]:
    names = [file_name_words(row.context.image_name) for row in rows]
    cleaned = [clean_description(row.context.description) for row in rows]
    english = ["" if description.foreign else description.text for description in cleaned]
    return {
        "Page title": [row.context.page_title for row in rows],
        "File name": names,
        "Whole description": [text or name for text, name in zip(english, names, strict=True)],
        "Description's first sentence": [
            first_sentence(text) or name for text, name in zip(english, names, strict=True)
        ],
    }


def model_systems(proposals: Proposals) -> dict[str, list[str]]:
    return {
        "Model's best draft": [
            next((text for author, text in row if author == "model"), "") for row in proposals
        ],
        "First caption": [row[0][1] if row else "" for row in proposals],
    }


def score_table(rows: Sequence[CaptionedRow], systems: dict[str, list[str]]) -> str:
    """Markdown. "Untraced" is the share of captions with a name or number not in their row."""
    sources = [Sources(row.context) for row in rows]
    lines = []
    for name, captions in systems.items():
        figures = score([row.caption for row in rows], captions)
        untraced = [bool(s.unsupported(c)) for s, c in zip(sources, captions, strict=True)]
        figures["Untraced %"] = 100 * float(np.mean(untraced))
        lines.append([name, *(f"{value:.1f}" for value in figures.values())])
    header = [["", *figures], ["---", *["---:"] * len(figures)]]
    return "\n".join(f"| {' | '.join(line)} |" for line in header + lines)


def pixel_report(captioner: Captioner, rows: Sequence[CaptionedRow]) -> str:
    """The loss per token with a row's own pixels, with another row's, and with none."""
    pairs = [(row, captioner.embed(request_for(row).picture)) for row in rows]
    pairs = [(row, image) for row, image in pairs if image is not None]
    if not pairs:
        raise InputError("None of the rows has pixels.")
    own = [image for _, image in pairs]
    half = len(own) // 2
    conditions: dict[str, Sequence[Embeddings | None]] = {
        "own": own,
        "other": own[half:] + own[:half],
        "no": [None] * len(own),
    }
    losses = {}
    for name, images in conditions.items():
        examples = [
            caption_example(row, image, captioner.model.prompter, MAX_TOKENS)
            for (row, _), image in zip(pairs, images, strict=True)
        ]
        mean_tokens = np.mean([len(example.target) for example in examples])
        losses[name] = np.array(row_losses(captioner.model, examples)) / mean_tokens
    low, high = interval(losses["own"] - losses["no"])
    means = ", ".join(f"{name} pixels {values.mean():.4f}" for name, values in losses.items())
    return f"Loss on {len(own)} rows: {means}; own less none, 95%: {low:+.4f} to {high:+.4f}"


def _saved_proposals(path: Path, count: int) -> Proposals:
    lines: list[Any] = list(read_records(path))
    if len(lines) != count or not all(isinstance(line, dict) for line in lines):
        raise InputError(f"{path} must have one JSON line for each of the {count} rows.")
    return [[(c["author"], c["text"]) for c in line.get("captions", [])] for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.evaluate", description=__doc__)
    parser.add_argument("rows", type=Path, nargs="+", help="row files, or WIT's .tsv.gz")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a shipped model or a folder")
    parser.add_argument("--part", choices=["dev", "test"], help="one part of the split of WIT")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--captions", type=Path, help="score this output of `wiki-assist caption`")
    mode.add_argument("--baselines", action="store_true", help="score the baselines alone")
    mode.add_argument("--pixels", action="store_true", help="the loss with and without pixels")
    arguments = parser.parse_args()
    rows = [
        row
        for path in arguments.rows
        for row in read_captioned(path)
        if arguments.part in (None, part_of(row.context.page_title))
    ]
    if not rows:
        raise InputError("There are no rows to score.")
    if arguments.pixels:
        print(pixel_report(Captioner(arguments.model), rows))
        return
    systems = copy_baselines(rows)
    if arguments.captions:
        systems |= model_systems(_saved_proposals(arguments.captions, len(rows)))
    elif not arguments.baselines:
        captioner = Captioner(arguments.model)
        found = [
            captions for chunk in request_chunks(rows) for captions in captioner.caption(chunk)
        ]
        systems |= model_systems([[(c.author, c.text) for c in captions] for captions in found])
    print(score_table(rows, systems))


if __name__ == "__main__":
    run_command(main)
