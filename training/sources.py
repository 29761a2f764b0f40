"""Reads and filters the captioned rows that a recipe names."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from training.recipe import Source
from training.wit import part_of, read_wit
from wiki_assist.captions.description import without_wikilinks
from wiki_assist.captions.inputs import Context, Prompter
from wiki_assist.errors import InputError
from wiki_assist.review.style import without_citation_marks
from wiki_assist.review.support import Sources
from wiki_assist.rows import read_records, to_row


@dataclass(frozen=True)
class CaptionedRow:
    context: Context
    caption: str
    image: str | None
    """A path, or for WIT a URL."""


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
        row, caption = to_row(record, path.parent), record.get("caption")
        if not isinstance(caption, str) or not caption.strip():
            raise InputError(f"{path}: a row of {row.context.page_title!r} has no caption.")
        image = str(row.image_path.resolve()) if row.image_path else None
        yield CaptionedRow(row.context, caption, image)


def filtered_rows(source: Source, data: Path, prompter: Prompter) -> Iterator[CaptionedRow]:
    for path in matching_files(data, source.path):
        for row in read_captioned(path):
            caption = without_citation_marks(without_wikilinks(row.caption))
            if caption and _passes(source, row.context, caption, prompter):
                yield CaptionedRow(row.context, caption, row.image)


def _passes(source: Source, context: Context, caption: str, prompter: Prompter) -> bool:
    if source.part and part_of(context.page_title) != source.part:
        return False
    if source.lead is not None and source.lead == bool(context.section_title):
        return False
    if source.max_caption_words and len(caption.split()) > source.max_caption_words:
        return False
    if source.supported_only:
        prompt = prompter.prompt(context)
        seen = Context(section=prompt.spelling.restore(prompt.text))
        return not Sources(seen).unsupported(caption)
    return True
