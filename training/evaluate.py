"""Scores a model and the copy baselines on captioned rows."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from training.architectures import open_captioner
from training.batches import captioned
from training.drafting import captions_of, request_for
from training.metrics import cider_by_row, interval, score, tokenize
from training.slow_metrics import meteor
from training.sources import CaptionedRow, read_captioned
from training.subsets import subset_figures
from training.tables import markdown_table
from training.trainer import row_losses
from training.wit import part_of
from wiki_assist.captions.caption import Caption
from wiki_assist.captions.captioner import MAX_TOKENS, Captioner
from wiki_assist.captions.ranking.ranker import CLOSE_FROM_CIDER
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.models.interfaces import Vector
from wiki_assist.rows import read_records
from wiki_assist.settings import DEFAULT_MODEL
from wiki_assist.text.sentences import first_sentence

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


def score_table(
    rows: Sequence[CaptionedRow], systems: dict[str, list[str]], with_meteor: bool = False
) -> str:
    """Score each system's captions against the editors', as a Markdown table."""
    references = [row.caption for row in rows]
    table = {name: score(references, captions) for name, captions in systems.items()}
    if with_meteor:
        values = meteor([(references, captions) for captions in systems.values()])
        for name, value in zip(systems, values, strict=True):
            table[name]["METEOR"] = value
    return markdown_table(table)


def offer_report(rows: Sequence[CaptionedRow], found: Sequence[list[Caption]]) -> str:
    """Tell how often a row gets a caption, a second one, and a reason."""
    below = [own for row, own in zip(rows, found, strict=True) if row.context.section_title]
    shares = {
        "Rows with a caption": [bool(own) for own in found],
        "Rows with a second caption": [len(own) > 1 for own in found],
        "Rows below the lead with a reason": [any(c.reason for c in own[:2]) for own in below],
    }
    return markdown_table({name: {"%": 100 * float(np.mean(s))} for name, s in shares.items() if s})


def confidence_report(
    rows: Sequence[CaptionedRow], captions: Sequence[str], confidences: Sequence[float]
) -> str:
    cider = cider_by_row(tokenize([row.caption for row in rows]), tokenize(captions))
    lengths = [len(caption.split()) for caption in captions]
    thirds = np.array_split(np.argsort(confidences), 3)
    table = {
        f"{name} third": {
            "Mean confidence %": 100 * float(np.array(confidences)[part].mean()),
            "Close %": 100 * float((cider[part] >= CLOSE_FROM_CIDER).mean()),
        }
        for name, part in zip(("Lowest", "Middle", "Highest"), thirds, strict=True)
    }
    by_confidence, by_length = (spearmanr(v, cider).statistic for v in (confidences, lengths))
    heading = f"Spearman with CIDEr: confidence {by_confidence:.2f}, length {by_length:.2f}"
    return f"{heading}\n\n{markdown_table(table)}"


def shuffled_pixels_report(captioner: Captioner, rows: Sequence[CaptionedRow]) -> str:
    """First captions with the file's name and description hidden, and with another row's pixels."""
    rows = [
        replace(row, context=replace(row.context, image_name="", description=""))
        for row in rows
        if row.image
    ]
    if not rows:
        raise InputError("None of the rows has pixels.")
    images = [row.image for row in rows]
    Random(0).shuffle(images)
    shuffled = [replace(row, image=image) for row, image in zip(rows, images, strict=True)]
    truth = tokenize([row.caption for row in rows])
    own, other = (
        cider_by_row(truth, tokenize([c[0].text if c else "" for c in captions_of(captioner, r)]))
        for r in (rows, shuffled)
    )
    low, high = interval(own - other)
    return (
        f"CIDEr on {len(rows)} rows: own pixels {own.mean():.1f}, shuffled {other.mean():.1f}; "
        f"the difference, 95%: {low:+.1f} to {high:+.1f}"
    )


def pixel_report(captioner: Captioner, rows: Sequence[CaptionedRow]) -> str:
    """The loss per token with a row's own pixels, with another row's, and with none."""
    pairs = [(row, captioner.embed(request_for(row).picture)) for row in rows]
    pairs = [(row, image) for row, image in pairs if image is not None]
    if not pairs:
        raise InputError("None of the rows has pixels.")
    own = [image for _, image in pairs]
    half = len(own) // 2
    conditions: dict[str, Sequence[Vector | None]] = {
        "own": own,
        "other": own[half:] + own[:half],
        "no": [None] * len(own),
    }
    reader, losses = captioner.reader, {}
    for name, images in conditions.items():
        examples = [
            captioned(
                reader.read(CaptionRequest(row.context, embedding=image)),
                row.caption,
                reader.prompter,
                MAX_TOKENS,
            )
            for (row, _), image in zip(pairs, images, strict=True)
        ]
        mean_tokens = np.mean([len(example.target) for example in examples])
        losses[name] = np.array(row_losses(captioner.model, examples)) / mean_tokens
    low, high = interval(losses["own"] - losses["no"])
    means = ", ".join(f"{name} pixels {values.mean():.4f}" for name, values in losses.items())
    return f"Loss on {len(own)} rows: {means}; own less none, 95%: {low:+.4f} to {high:+.4f}"


def _saved_captions(path: Path, count: int) -> list[list[Caption]]:
    lines: list[Any] = list(read_records(path))
    if len(lines) != count or not all(isinstance(line, dict) for line in lines):
        raise InputError(f"{path} must have one JSON line for each of the {count} rows.")
    return [[_saved_caption(saved) for saved in line.get("captions", [])] for line in lines]


def _saved_caption(saved: dict[str, Any]) -> Caption:
    confidence, reason = saved.get("confidence"), saved.get("reason")
    return Caption(saved["text"], saved["author"], 0, confidence=confidence, reason=reason)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.evaluate", description=__doc__)
    parser.add_argument("rows", type=Path, nargs="+", help="row files, or WIT's .tsv.gz")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a shipped model or a folder")
    parser.add_argument("--part", choices=["dev", "test"], help="one part of the split of WIT")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--captions", type=Path, help="score this output of `wiki-assist caption`")
    mode.add_argument("--baselines", action="store_true", help="score the baselines alone")
    mode.add_argument("--pixels", action="store_true", help="the loss with and without pixels")
    mode.add_argument("--shuffled-pixels", action="store_true", help="CIDEr with others' pixels")
    parser.add_argument("--meteor", action="store_true", help="it takes 2 GB of memory")
    arguments = parser.parse_args()
    rows = [
        row
        for path in arguments.rows
        for row in read_captioned(path)
        if arguments.part in (None, part_of(row.context.page_title))
    ]
    if not rows:
        raise InputError("There are no rows to score.")
    if arguments.pixels or arguments.shuffled_pixels:
        report = pixel_report if arguments.pixels else shuffled_pixels_report
        print(report(open_captioner(arguments.model), rows))
        return
    if arguments.baselines:
        print(score_table(rows, copy_baselines(rows), arguments.meteor))
        return
    if arguments.captions:
        found = _saved_captions(arguments.captions, len(rows))
    else:
        found = captions_of(open_captioner(arguments.model), rows)
    systems = model_systems([[(c.author, c.text) for c in captions] for captions in found])
    first = systems["First caption"]
    print(score_table(rows, copy_baselines(rows) | systems, arguments.meteor))
    print(f"\n{markdown_table(subset_figures(rows, first))}")
    print(f"\n{offer_report(rows, found)}")
    if any(confidences := [(c[0].confidence or 0.0) if c else 0.0 for c in found]):
        print(f"\n{confidence_report(rows, first, confidences)}")


if __name__ == "__main__":
    run_command(main)
