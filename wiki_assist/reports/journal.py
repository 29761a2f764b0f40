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
        if path.exists() and path.stat().st_size:
            self._read(settings)
        if not self._offsets:  # a run that finished nothing does not bind the next to its settings
            path.write_bytes(b"")
            self._append(_Header(format_version=FORMAT_VERSION, settings=settings))

    def _read(self, settings: Record) -> None:
        other_run = f"{self.path} is not the progress of a run with these options."
        with self.path.open("r+b") as lines:
            if not (header := _parse(_Header, lines.readline())):
                raise InputError(f"{other_run} Name another file with --progress.")
            check_version(header.format_version, FORMAT_VERSION, self.path)
            offset = lines.tell()
            while finished := _parse(_Finished, lines.readline()):
                self._offsets[finished.asked] = offset
                offset = lines.tell()
            if self._offsets and header.settings != settings:
                raise InputError(
                    f"{other_run} Its run had {json.dumps(header.settings)}. "
                    "Use those to resume it, or delete the file to start again."
                )
            lines.truncate(offset)  # a line that a kill cut short

    @property
    def titles(self) -> set[str]:
        """The finished articles, as they were asked for."""
        return set(self._offsets)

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
