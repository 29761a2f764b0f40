"""What a checker's folder says of it, and what its outputs mean."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from wiki_assist.errors import ModelError
from wiki_assist.formats import read_record

FORMAT_VERSION = 1
SETTINGS_FILE = "checker.json"
MAX_TOKENS = 320
VERDICTS = ("sound", "false", "garbled", "idle")
NAME_LABELS = ("PERSON", "GPE", "ORG", "NAME")
TAGS = ("O", *(f"{place}-{label}" for label in NAME_LABELS for place in "BI"))
"""A token's outputs are one for each of these, and then one for being at fault."""


@dataclass(frozen=True)
class CheckerSettings:
    base: str
    revision: str
    rank: int = 16
    least_for_shown: float = 0.5
    """The chance of being sound that a caption needs to pass."""
    least_for_reason: float = 0.5
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        (folder / SETTINGS_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "CheckerSettings":
        return read_record(folder / SETTINGS_FILE, cls, FORMAT_VERSION, ModelError)
