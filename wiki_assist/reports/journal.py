"""The finished articles of a long run, kept on disk so that it can resume."""

import json
from pathlib import Path

from wiki_assist.errors import InputError
from wiki_assist.reports.records import Record

FORMAT_VERSION = 1


class Journal:
    """JSON lines: a header with the run's settings, then one line for each article."""

    def __init__(self, path: Path, settings: Record) -> None:
        self.path = path
        self._offsets: dict[str, int] = {}
        header = {"format_version": FORMAT_VERSION, "settings": settings}
        if not path.exists() or not path.stat().st_size:
            path.write_text(json.dumps(header) + "\n", "utf-8")
        with path.open("r+b") as lines:
            if _parse(lines.readline()) != header:
                raise InputError(f"{path} is not the progress of a run with these options.")
            offset = lines.tell()
            while (entry := _parse(lines.readline())) is not None:
                self._offsets[entry["asked"]] = offset
                offset = lines.tell()
            lines.truncate(offset)  # a line that a kill cut short

    def get(self, asked: str) -> Record | None:
        if asked not in self._offsets:
            return None
        with self.path.open("rb") as lines:
            lines.seek(self._offsets[asked])
            return dict(json.loads(lines.readline())["record"])

    def add(self, asked: str, record: Record) -> None:
        with self.path.open("ab") as lines:
            self._offsets[asked] = lines.tell()
            lines.write(json.dumps({"asked": asked, "record": record}).encode() + b"\n")


def _parse(line: bytes) -> Record | None:
    try:
        return dict(json.loads(line)) if line.endswith(b"\n") else None
    except (ValueError, TypeError):
        return None
