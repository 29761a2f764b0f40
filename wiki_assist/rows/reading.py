"""Reads row files: JSON lines or a table, with one image in one section to a row."""

import codecs
import gzip
import io
import json
import logging
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

from wiki_assist.captions.steering import Steering
from wiki_assist.errors import InputError
from wiki_assist.rows.tables import HEADER_WITHIN, read_table
from wiki_assist.text.context import Context

MAX_LINE_CHARACTERS = 2_000_000
# Terminal colours, padding from fixed-width exports, and the half surrogates that JSON allows.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00\ud800-\udfff]")
_TEXT_FIELDS = [column.name for column in fields(Context)]
_COLUMNS = [*_TEXT_FIELDS, "image_path", "require", "forbid"]

log = logging.getLogger(__name__)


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
    try:
        with _open_text(path) as text:
            lines = _lines(text)
            top = list(islice(lines, HEADER_WITHIN))
            if re.match(r"\s*\[\s*\{", "".join(top)):
                yield from _array_records(chain(top, lines))
            elif _is_json(path, top):
                yield from _json_records(chain(top, lines))
            else:
                yield from read_table(
                    _table_lines(chain(top, lines)), _COLUMNS, MAX_LINE_CHARACTERS
                )
    except (OSError, EOFError, lzma.LZMAError, zlib.error, UnicodeError, InputError) as error:
        cause = str(getattr(error, "strerror", None) or error)
        raise InputError(f"Could not read {path}: {cause.removesuffix('.')}.") from error


def _lines(text: IO[str]) -> Iterator[str]:
    """Read lines, keeping only enough of an overlong one to show that it is too long."""
    while line := text.readline(MAX_LINE_CHARACTERS + 1):
        fence = re.fullmatch(r"```\w*\s*", line)  # pasted from Markdown
        yield "\n" if fence else line.lstrip("\ufeff").rstrip("\x1a")
        while line and not line.endswith("\n"):
            line = text.readline(MAX_LINE_CHARACTERS)


def _is_json(path: Path, top: list[str]) -> bool:
    named = {suffix.lower() for suffix in path.suffixes[-2:]}
    if any(line.startswith(("PK\x03\x04", "\udcd0\udccf\x11")) for line in top[:1]):
        raise InputError("it is a workbook. Save the sheet as CSV")
    if named & {".csv", ".tsv"}:
        return False
    return bool(named & {".jsonl", ".json", ".ndjson"}) or any(x.lstrip()[:1] == "{" for x in top)


def _json_records(lines: Iterator[str]) -> Iterator[dict[str, Any] | InputError]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            yield _too_long(number)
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


def _table_lines(lines: Iterator[str]) -> Iterator[str]:
    """Check a table's lines, and decode those that Excel saved as Windows-1252."""
    warned = False
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise _too_long(number)
        if re.search("[\udc80-\udcff]", line):
            line = line.encode(errors="surrogateescape").decode("cp1252", errors="replace")
            if not warned:
                log.warning("Line %d is not UTF-8; reading it as Windows-1252.", number)
            warned = True
        yield line.replace("\0", "")


def _too_long(number: int) -> InputError:
    return InputError(f"Line {number} is over {MAX_LINE_CHARACTERS:,} characters.")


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


def _open_text(path: Path) -> IO[str]:
    stream: Any = path.open("rb")
    if path.suffix in (".gz", ".xz"):
        stream.close()
        stream = gzip.open(path) if path.suffix == ".gz" else lzma.open(path)  # noqa: SIM115
    wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return io.TextIOWrapper(stream, "utf-16" if wide else "utf-8", errors="surrogateescape")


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
