"""Descriptions for rows that have none: what other articles say under the same file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from wiki_assist.captions.candidates import words_of

if TYPE_CHECKING:
    from training.sources import CaptionedRow

MAX_BORROWED = 2


def with_borrowed_descriptions(rows: Iterable["CaptionedRow"]) -> Iterator["CaptionedRow"]:
    """Only the rows that get one. Like a real description, it is by someone else."""
    uses = defaultdict(list)
    for row in rows:
        if row.context.image_name and not row.context.description:
            uses[row.context.image_name.replace("_", " ")].append(row)
    # One use of each file first, so that the first rows are of as many pictures as can be.
    for turn in range(max(map(len, uses.values()), default=0)):
        for same_file in (found for found in uses.values() if len(found) > turn):
            row = same_file[turn]
            if description := _description(row, same_file):
                yield replace(row, context=replace(row.context, description=description))


def _description(row: "CaptionedRow", same_file: list["CaptionedRow"]) -> str:
    others = {
        words_of(other.caption): other.caption.rstrip(".")
        for other in same_file
        if other.context.page_title != row.context.page_title
    }
    return ". ".join(list(others.values())[:MAX_BORROWED])
