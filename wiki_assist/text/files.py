"""Reads text files and tables as editors on any system save them."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from wiki_assist.errors import InputError

MAX_BYTES = 16 * 2**20
HEADER_WITHIN = 30
"""The lines of a spreadsheet in which its header is looked for."""


def read_text_file(path: Path) -> str:
    """Read a file of up to `MAX_BYTES`, as `decoded` does."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 2**20} MB.")
    if is_workbook(data):
        raise InputError(f"{path} is a workbook, not a text file. Save the sheet as CSV.")
    if "\0" in (text := decoded(data)):
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return text


def decoded(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252. Any line ending becomes a newline."""
    # A statistical detector would misread some short texts that are valid UTF-8, such as "10°".
    from bs4 import UnicodeDammit

    if not data:
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return re.sub(r"\r\n?", "\n", text).rstrip("\x1a")


def is_workbook(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11"))


@dataclass(frozen=True)
class Header:
    line: int
    """Counted from 0."""
    delimiter: str
    columns: list[str]


def find_header(
    lines: Sequence[str], is_known: Callable[[str], bool], delimiters: str
) -> Header | None:
    """Find the first line with the most known columns, below any heading, notes or `sep=`."""
    headers = (
        Header(number, delimiter, list(map(column_name, cells)))
        for number, line in enumerate(lines[:HEADER_WITHIN])
        for delimiter in delimiters
        for cells in csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
    )

    def merit(header: Header) -> tuple[int, int, int]:
        return sum(map(is_known, set(header.columns))), -header.line, len(header.columns)

    best = max(headers, key=merit, default=None)
    return best if best and any(map(is_known, best.columns)) else None


def column_name(cell: str) -> str:
    """Write "Page Title" and "pageTitle" as `page_title`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
