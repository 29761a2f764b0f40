"""A linear ranker over the candidates for one image."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.ranking.features import features as features
from wiki_assist.errors import ModelError
from wiki_assist.text.context import Context

FORMAT_VERSION = 1
RANKER_FILE = "ranker.json"
# For a model that has no fitted ranker.
_UNFITTED = {"agreement": 1.0, "mean_log_probability": 0.1}


@dataclass(frozen=True)
class Ranker:
    weights: dict[str, float] = field(default_factory=lambda: dict(_UNFITTED))
    confidence: dict[str, float] = field(default_factory=dict)
    """The weights of `confidence.chance`."""

    @property
    def knows_rewordings(self) -> bool:
        return "cut_clause" in self.weights

    @property
    def knows_stock_captions(self) -> bool:
        return "stock_title" in self.weights

    def scores(self, context: Context, candidates: Sequence[Candidate]) -> list[float]:
        return [self.score(values) for values in features(context, candidates)]

    def score(self, values: dict[str, float]) -> float:
        return sum(self.weights.get(name, 0.0) * value for name, value in values.items())

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / RANKER_FILE).write_text(json.dumps(content, indent=2) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Ranker":
        path = folder / RANKER_FILE
        if not path.exists():
            return cls()
        try:
            content = json.loads(path.read_text("utf-8-sig"))
            if content["format_version"] > FORMAT_VERSION:
                raise ModelError(f"{path} was made by a newer wiki-assist. Upgrade to use it.")
            tables = (content["weights"], content.get("confidence", {}))
            return cls(*({name: float(w) for name, w in table.items()} for table in tables))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{path} is not a readable ranker ({error}).") from error
