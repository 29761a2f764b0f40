"""Reads row files: JSON lines that each describe one image in one section."""

import codecs
import gzip
import io
import json
import lzma
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, Any

from wiki_assist.captions.inputs import Context
from wiki_assist.errors import InputError

MAX_LINE_CHARACTERS = 2_000_000
# Terminal colours, padding from fixed-width exports, and the half surrogates that JSON allows.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00\ud800-\udfff]")
_TEXT_FIELDS = [field.name for field in fields(Context)]


@dataclass(frozen=True)
class Row:
    context: Context
    image_path: Path | None = None


def read_records(path: Path) -> Iterator[dict[str, Any] | InputError]:
    """Each line's object, or the error in its place, so that one bad line stops nothing."""
    try:
        with _open_text(path) as lines:
            number = 0
            while line := lines.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    while line and not line.endswith("\n"):
                        line = lines.readline(MAX_LINE_CHARACTERS)
                    yield InputError(f"Line {number} is over {MAX_LINE_CHARACTERS:,} characters.")
                elif line := line.lstrip("\ufeff").strip():
                    yield _parse(line, number)
    except (OSError, EOFError, lzma.LZMAError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Could not read {path}: {cause}.") from error


def to_row(record: dict[str, Any], folder: Path) -> Row:
    """The model's side of a record; `caption` is never looked at."""
    context = Context(**{name: _text(record, name) for name in _TEXT_FIELDS})
    image_path = _text(record, "image_path").replace("\\", "/")
    if context == Context() and not image_path:
        raise InputError(f"The row has none of {', '.join(_TEXT_FIELDS)} or image_path.")
    return Row(context, folder / image_path if image_path else None)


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


def _text(record: dict[str, Any], name: str) -> str:
    value = record.get(name)
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"The row's {name} must be text, not {type(value).__name__}.")
    return _NOT_TEXT.sub("", str(value)).replace("\xa0", " ").strip()
