"""Streams the WIT data set's own files."""

import base64
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from index.wit_tables import name_in_url, read_wit_table
from wiki_assist.errors import InputError
from wiki_assist.text.context import Context

MIN_TEXT_CHARACTERS = 3
_COMMON_FORMATS = {"image/jpeg", "image/png"}
_RARE_PUNCTUATION = re.compile(r"[{}<>|\\^~`*_•·†‡§¶]")
_COLUMNS = {"language", "image_url", "page_title", "mime_type", "caption_reference_description"}
# Out of 2,628 shares, as in the paper's 2.6M / 8k / 20k.
_SHARES, _DEV_SHARES, _TEST_SHARES = 2628, 8, 20


def read_wit(path: Path) -> Iterator[tuple[Context, str, str]]:
    """The context, caption and image URL of each English row that passes the paper's filters."""
    table = read_wit_table(path)
    header = next(table, [])
    if missing := _COLUMNS - set(header):
        raise InputError(f"{path} is not a WIT file: it has no column {min(missing)}.")
    for values in table:
        row = dict(zip(header, values, strict=False))
        if len(values) != len(header) or row["language"] != "en":
            continue
        caption = " ".join(_RARE_PUNCTUATION.sub(" ", row["caption_reference_description"]).split())
        title = row.get("section_title", "")
        lead = "" if title else row.get("context_page_description", "")
        section = row.get("context_section_description") or lead
        long_enough = min(len(caption), len(section)) >= MIN_TEXT_CHARACTERS
        if long_enough and row["mime_type"] in _COMMON_FORMATS:
            name = name_in_url(row["image_url"])
            description = row.get("caption_attribution_description", "")
            context = Context(row["page_title"], title, section, description, name)
            yield context, caption, row["image_url"]


def read_wit_images(paths: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        for values in read_wit_table(path):
            try:
                yield values[0], base64.b64decode(values[1])
            except (IndexError, ValueError):
                continue  # its rows train without pixels, like those of any missing image


def part_of(page_title: str) -> str:
    """Splitting by page keeps a page's other captions out of its dev rows."""
    share = zlib.crc32(page_title.encode()) % _SHARES
    return (
        "dev" if share < _DEV_SHARES else "test" if share < _DEV_SHARES + _TEST_SHARES else "train"
    )
