"""Reads the model-written examples and labels in `training/data`, each with its source row.

A line names its row as FILE:LINE. Where a text stands word for word in that row, the line has
`[field, start, end]` in its place, so that the project holds none of the sources' text.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from training.sources import CaptionedRow, captioned_row, matching_files
from wiki_assist.rows import read_records

FOLDER = Path(__file__).with_name("data")
_CHANGED_FIELDS = ("page_title", "section_title", "image_name")
Text = str | list[Any]


@dataclass(frozen=True)
class Written:
    line: dict[str, Any]
    data: Path
    """The folder of the source rows."""

    @property
    def row(self) -> CaptionedRow:
        """The source row, with any titles, file name or description that the line gives it."""
        row = captioned_row(*self._source(self.line["row"]))
        changes = {key: self.line[key] for key in _CHANGED_FIELDS if key in self.line}
        if other := self.line.get("described_by"):
            changes["description"] = self._source(other)[0]["caption"]
        return replace(row, context=replace(row.context, **changes))

    def text(self, name: str) -> str:
        """Give one of the line's texts, or nothing where it has none."""
        return self.resolve(self.line.get(name) or "")

    def resolve(self, text: Text) -> str:
        if isinstance(text, str):
            return text
        field, start, end = text
        if field == "described_by":
            return str(self._source(self.line[field])[0]["caption"][start:end])
        return str(self._source(self.line["row"])[0][field][start:end])

    def _source(self, key: str) -> tuple[dict[str, Any], Path]:
        name, number = key.split(":")
        path, records = shared_records(self.data, name)
        return records[int(number) - 1], path


def read_written(name: str, data: Path) -> Iterator[Written]:
    """Yield the lines of one file of `training/data`."""
    with (FOLDER / f"{name}.jsonl").open(encoding="utf-8") as lines:
        yield from (Written(json.loads(line), data) for line in lines)


@cache
def shared_records(data: Path, name: str) -> tuple[Path, list[Any]]:
    path = matching_files(data, f"{name}.jsonl*")[0]
    return path, list(read_records(path))
