"""A linear ranker over the candidates for one image."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wiki_assist.errors import ModelError
from wiki_assist.formats import read_record

FORMAT_VERSION = 1
RANKER_FILE = "ranker.json"
# For a model that has no fitted ranker.
_UNFITTED = {"agreement": 1.0, "mean_log_probability": 0.1}


@dataclass(frozen=True)
class Ranker:
    weights: dict[str, float] = field(default_factory=_UNFITTED.copy)
    confidence: dict[str, float] = field(default_factory=dict)
    """The weights of `confidence.chance`."""

    @property
    def knows_rewordings(self) -> bool:
        return "cut_clause" in self.weights

    @property
    def knows_stock_captions(self) -> bool:
        return "stock_title" in self.weights

    def score(self, values: Mapping[str, float]) -> float:
        return weighted_sum(self.weights, values)

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / RANKER_FILE).write_text(json.dumps(content, indent=2) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Ranker":
        path = folder / RANKER_FILE
        return read_record(path, cls, FORMAT_VERSION, ModelError) if path.exists() else cls()


def weighted_sum(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    """Add up the weighted features. A weight for a feature that does not exist is an error."""
    if unknown := weights.keys() - values.keys():
        raise ModelError(f"{RANKER_FILE} has a weight for {min(unknown)!r}, which is no feature.")
    return sum(weight * values[name] for name, weight in weights.items())
