"""The finished articles of a long run, kept on disk so that it can resume."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from wiki_assist.errors import InputError
from wiki_assist.formats import check_version
from wiki_assist.reports.records import Record

FORMAT_VERSION = 1
_Line = TypeVar("_Line", bound=BaseModel)


class _Header(BaseModel):
    format_version: int
    settings: Record


class _Finished(BaseModel):
    asked: str
    record: Record


class Journal:
    """JSON lines: a header with the run's settings, then one line for each article."""

    def __init__(self, path: Path, settings: Record) -> None:
        self.path = path
        self._offsets: dict[str, int] = {}
        if not path.exists() or not path.stat().st_size:
            self._append(_Header(format_version=FORMAT_VERSION, settings=settings))
        with path.open("r+b") as lines:
            header = _parse(_Header, lines.readline())
            if header:
                check_version(header.format_version, FORMAT_VERSION, path)
            if not header or header.settings != settings:
                raise InputError(f"{path} is not the progress of a run with these options.")
            offset = lines.tell()
            while finished := _parse(_Finished, lines.readline()):
                self._offsets[finished.asked] = offset
                offset = lines.tell()
            lines.truncate(offset)  # a line that a kill cut short

    def __contains__(self, asked: str) -> bool:
        return asked in self._offsets

    def get(self, asked: str) -> Record | None:
        """Read the record that an earlier run made for this title."""
        if asked not in self:
            return None
        with self.path.open("rb") as lines:
            lines.seek(self._offsets[asked])
            return _Finished.model_validate_json(lines.readline()).record

    def add(self, asked: str, record: Record) -> None:
        self._offsets[asked] = self.path.stat().st_size
        self._append(_Finished(asked=asked, record=record))

    def _append(self, line: BaseModel) -> None:
        with self.path.open("ab") as lines:
            lines.write(json.dumps(line.model_dump()).encode() + b"\n")


def _parse(kind: type[_Line], line: bytes) -> _Line | None:
    try:
        return kind.model_validate_json(line) if line.endswith(b"\n") else None
    except ValidationError:
        return None
