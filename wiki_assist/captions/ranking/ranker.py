"""A linear ranker over the candidates for one image, and its confidence in each."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.errors import ModelError
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.formats import read_record

FORMAT_VERSION = 1
RANKER_FILE = "ranker.json"
# For a model that has no fitted ranker.
_UNFITTED = {"agreement": 1.0, "mean_log_probability": 0.1}
CLOSE_FROM_CIDER = 100.0
_OF_THE_BEST = (
    *("agreement", "like_description", "like_file_name", "like_title", "has_title"),
    *("in_article", "log_length", "strange_words"),
)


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


def confidence_features(
    evidence: Evidence,
    candidates: Sequence[Candidate],
    values: Sequence[Mapping[str, float]],
    scores: Sequence[float],
) -> list[dict[str, float]]:
    """Describe each candidate. They differ only in "behind", so confidence keeps their order."""
    if not candidates:
        return []
    best = max(range(len(scores)), key=scores.__getitem__)
    drafts = [candidate.draft for candidate in candidates if candidate.draft]
    description = evidence.description
    shared = {
        "constant": 1.0,
        "likeliest": max((d.log_probability for d in drafts), default=-20.0),
        "likeliest_mean": max((d.log_probability / d.tokens for d in drafts), default=-2.0),
        "described": float(bool(description) and not evidence.is_foreign),
        "undescribed": float(not description),
        "description_length": math.log1p(len(description.split())),
        "lead": float(not evidence.text("heading")),
        **{name: values[best][name] for name in _OF_THE_BEST},
    }
    return [shared | {"behind": scores[best] - score} for score in scores]


def chance(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    odds = weighted_sum(weights, values)
    return (1 + math.tanh(odds / 2)) / 2
