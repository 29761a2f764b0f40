"""Reads row files: JSON lines or a table, with one image in one section to a row."""

import csv
import gzip
import io
import json
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

from wiki_assist.captions.steering import Steering
from wiki_assist.errors import InputError
from wiki_assist.text.context import Context
from wiki_assist.text.files import HEADER_WITHIN, column_name, decoded, find_header, is_workbook

MAX_LINE_CHARACTERS = 2_000_000
MAX_TABLE_BYTES = 256 * 2**20
"""JSON lines stream, and have no limit."""
# Terminal colours, padding from fixed-width exports, and the half surrogates that JSON allows.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00\ud800-\udfff]")
_FENCE = re.compile(r"(?m)^```\w*[ \t]*$")  # pasted from Markdown
_TEXT_FIELDS = [column.name for column in fields(Context)]
_COLUMNS = [*_TEXT_FIELDS, "image_path", "require", "forbid"]


@dataclass(frozen=True)
class Row:
    context: Context
    image_path: Path | None = None
    steering: Steering = field(default_factory=Steering)
    caption: str = ""
    """Only for checking. Nothing that drafts reads it."""


def caption_of(row: Row | InputError) -> str:
    """Give the caption that a row wants checked, or raise the row's error."""
    if isinstance(row, InputError):
        raise row
    if not row.caption:
        raise InputError("The row has no caption to check.")
    return row.caption


def read_records(path: Path) -> Iterator[dict[str, Any] | InputError]:
    """Read each row's object, or give an error in its place, so that a bad row stops nothing."""
    with opened(path) as stream:
        start = stream.peek()
        if is_workbook(start):
            raise InputError("it is a workbook. Save the sheet as CSV")
        encoding = json.detect_encoding(start)
        top = start.decode(encoding, errors="replace")
        if re.match(r"\s*\[\s*\{", top):
            yield from _array_records(_lines(stream, encoding))
        elif _is_json(path, top):
            yield from _json_records(_lines(stream, encoding))
        else:
            yield from _table_records(stream.read(MAX_TABLE_BYTES + 1))


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file that may be packed. Any failure to read it names it."""
    opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)
    failures = (OSError, EOFError, lzma.LZMAError, zlib.error, UnicodeError, csv.Error, InputError)
    try:
        with io.BufferedReader(opener(path, "rb"), 2**16) as stream:
            yield stream
    except failures as error:
        cause = str(getattr(error, "strerror", None) or error)
        raise InputError(f"Could not read {path}: {cause.removesuffix('.')}.") from error


def _lines(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """Read lines, keeping only enough of an overlong one to show that it is too long."""
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    while line := text.readline(MAX_LINE_CHARACTERS + 1):
        yield "\n" if _FENCE.match(line) else line.lstrip("\ufeff").rstrip("\x1a")
        while line and not line.endswith("\n"):
            line = text.readline(MAX_LINE_CHARACTERS)


def _is_json(path: Path, top: str) -> bool:
    named = {suffix.lower() for suffix in path.suffixes[-2:]}
    if named & {".csv", ".tsv"}:
        return False
    has_an_object = any(line.lstrip()[:1] == "{" for line in top.splitlines()[:HEADER_WITHIN])
    return has_an_object or bool(named & {".jsonl", ".json", ".ndjson"})


def _json_records(lines: Iterator[str]) -> Iterator[dict[str, Any] | InputError]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            yield InputError(f"Line {number} is over {MAX_LINE_CHARACTERS:,} characters.")
        elif line.strip():
            yield _parse(line.strip(), number)


def _array_records(lines: Iterator[str]) -> Iterator[dict[str, Any] | InputError]:
    """Read one JSON array. It cannot stream, so the whole of it has a line's limit."""
    text = ""
    for line in lines:
        if len(text := text + line) > MAX_LINE_CHARACTERS:
            raise InputError("it is one long JSON array. Give one object a line")
    if isinstance(whole := _parse(f'{{"": {text}}}', 1), InputError):
        raise whole
    for number, item in enumerate(whole[""], 1):
        yield item if isinstance(item, dict) else InputError(f"Item {number} is not a JSON object.")


def _table_records(data: bytes) -> Iterator[dict[str, Any] | InputError]:
    """Read the rows below the header of a spreadsheet's CSV or TSV export."""
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"it is a table of over {MAX_TABLE_BYTES // 2**20} MB. Give JSON lines")
    if not (text := _FENCE.sub("", re.sub("[\0\ufeff]", "", decoded(data)))):
        return
    lines = io.StringIO(text).readlines()
    csv.field_size_limit(max(MAX_LINE_CHARACTERS, csv.field_size_limit()))
    if not (header := find_header(lines, _COLUMNS.__contains__, ",\t;|")):
        raise InputError(f"No line names the columns. Begin with a header: {', '.join(_COLUMNS)}.")
    columns = header.columns
    if twice := [name for name in _COLUMNS if columns.count(name) > 1]:
        raise InputError(f"There are two columns named {twice[0]}. Keep one.")
    reader = csv.reader(lines[header.line + 1 :], delimiter=header.delimiter, skipinitialspace=True)
    number = header.line + 2
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(columns) :])):
                yield InputError(f"Line {number} has more cells than the header. Check its quotes.")
            elif any(map(str.strip, cells)) and list(map(column_name, cells)) != columns:
                yield dict(zip(columns, cells, strict=False))
            number = header.line + reader.line_num + 2
    except csv.Error as error:
        raise InputError(f"Line {number} cannot be read ({error}). Check its quotes.") from error


def to_row(record: dict[str, Any], folder: Path) -> Row:
    """Take the model's input from a record, and keep its `caption` apart from that."""
    context = Context(**{name: normalize("NFC", _text(record, name)) for name in _TEXT_FIELDS})
    image_path = _text(record, "image_path").replace("\\", "/")
    if context == Context() and not image_path:
        raise InputError(f"The row has none of {', '.join(_TEXT_FIELDS)} or image_path.")
    steering = Steering(_names(record, "require"), _names(record, "forbid"))
    caption = _text(record, "caption") if isinstance(record.get("caption"), str) else ""
    picture = folder / image_path if image_path else None
    return Row(context, picture, steering, normalize("NFC", caption))


def read_rows(path: Path) -> Iterator[Row | InputError]:
    for record in read_records(path):
        try:
            yield record if isinstance(record, InputError) else to_row(record, path.parent)
        except InputError as error:
            yield error


def _parse(line: str, number: int) -> dict[str, Any] | InputError:
    try:
        line.encode()
        record = json.loads(line)
    except UnicodeEncodeError:
        return InputError(f"Line {number} is not UTF-8 text. Save the file as UTF-8.")
    except (ValueError, RecursionError) as error:
        return InputError(f"Line {number} is not JSON ({error}). Give one object a line.")
    if not isinstance(record, dict):
        return InputError(f"Line {number} is not a JSON object. Give one object a line.")
    return record


def _names(record: dict[str, Any], name: str) -> tuple[str, ...]:
    """Read a list of names. A table's cell holds a JSON list, or names between semicolons."""
    value = record.get(name)
    if isinstance(value, str) and isinstance(listed := _parse(f'{{"": {value}}}', 0), dict):
        value = listed[""] if isinstance(listed[""], list) else value
    if isinstance(value, list):
        return tuple(_text({name: item}, name) for item in value)
    return tuple(_text(record, name).split(";"))


def _text(record: dict[str, Any], name: str) -> str:
    value = record.get(name)
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"The row's {name} must be text, not {type(value).__name__}.")
    return _NOT_TEXT.sub("", str(value)).replace("\xa0", " ").strip()
