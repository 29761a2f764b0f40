"""Reads and filters the captioned rows that a recipe names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from training.recipe import RowSource
from training.wit import part_of, read_wit
from wiki_assist.captions.prompt.prompter import Prompter
from wiki_assist.errors import InputError
from wiki_assist.evidence.description import without_wikilinks
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.rows import read_records, to_row
from wiki_assist.text.context import Context
from wiki_assist.text.style import without_citation_marks

UNKNOWN_HEADING = "Overview"
"""For a row that is below the lead, and does not say where. No heading would mean the lead."""


@dataclass(frozen=True)
class CaptionedRow:
    context: Context
    caption: str
    image: str | None
    """A path, or for WIT a URL."""
    shown: str = ""
    """Where set, the caption says why this is here, from the one sentence in `section`."""
    names: tuple[tuple[int, int, str], ...] = ()
    """The start, end and label of the caption's names, where they were labelled."""


def matching_files(data: Path, pattern: str) -> list[Path]:
    if files := sorted(data.glob(pattern)):
        return files
    raise InputError(f"No file in {data} matches {pattern}.")


def read_captioned(path: Path) -> Iterator[CaptionedRow]:
    if path.name.endswith(".tsv.gz"):
        yield from (CaptionedRow(*row) for row in read_wit(path))
        return
    for record in read_records(path):
        if isinstance(record, InputError):
            raise InputError(f"{path}: {record}")
        yield captioned_row(record, path)


def captioned_row(record: dict[str, Any], path: Path) -> CaptionedRow:
    """Make a row of one record of the file at `path`."""
    row = to_row(record, path.parent)
    context = row.context
    if not row.caption:
        raise InputError(f"{path}: a row of {context.page_title!r} has no caption.")
    if record.get("is_lead") is False and not context.section_title:
        context = replace(context, section_title=UNKNOWN_HEADING)
    image = str(row.image_path.resolve()) if row.image_path else None
    names = tuple(tuple(name) for name in record.get("names") or ())
    return CaptionedRow(context, row.caption, image, record.get("shown") or "", names)


def filtered_rows(source: RowSource, data: Path, prompter: Prompter) -> Iterator[CaptionedRow]:
    rows = (
        replace(row, caption=without_citation_marks(without_wikilinks(row.caption)))
        for path in matching_files(data, source.path)
        for row in read_captioned(path)
    )
    kept: Iterator[CaptionedRow] = (row for row in rows if row.caption and _passes(source, row))
    if source.supported_only:
        kept = (row for row in kept if _is_supported(row, prompter))
    return kept


def _passes(source: RowSource, row: CaptionedRow) -> bool:
    if source.part and part_of(row.context.page_title) != source.part:
        return False
    if source.lead is not None and source.lead == bool(row.context.section_title):
        return False
    return not source.max_caption_words or len(row.caption.split()) <= source.max_caption_words


def _is_supported(row: CaptionedRow, prompter: Prompter) -> bool:
    prompt = prompter.prompt(gather_evidence(row.context))
    seen = Context(section=prompt.spelling.restore(prompt.text))
    return not gather_evidence(seen).unsupported(row.caption)
