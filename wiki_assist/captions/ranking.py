"""A linear ranker over the candidates for one image."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wiki_assist.captions.candidates import FROM_DESCRIPTION, FROM_FILE_NAME, Candidate, words_of
from wiki_assist.captions.description import clean_description
from wiki_assist.captions.file_name import file_name_words
from wiki_assist.captions.inputs import Context
from wiki_assist.errors import ModelError
from wiki_assist.sentences import first_sentence

FORMAT_VERSION = 1
RANKER_FILE = "ranker.json"
_LIGHT_WORDS = frozenset(["a", "an", "the", "of", "in", "on", "at", "and", "by", "to", "with", "s"])
# For a model that has no fitted ranker.
_UNFITTED = {"agreement": 1.0, "mean_log_probability": 0.1}


@dataclass(frozen=True)
class Ranker:
    weights: dict[str, float] = field(default_factory=lambda: dict(_UNFITTED))

    def scores(self, context: Context, candidates: Sequence[Candidate]) -> list[float]:
        return [self.score(values) for values in features(context, candidates)]

    def score(self, values: dict[str, float]) -> float:
        return sum(self.weights.get(name, 0.0) * value for name, value in values.items())

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION, "weights": self.weights}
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
            return cls({name: float(weight) for name, weight in content["weights"].items()})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{path} is not a readable ranker ({error}).") from error


def features(context: Context, candidates: Sequence[Candidate]) -> list[dict[str, float]]:
    drafts = [(_Grams(c.text), c.draft) for c in candidates if c.draft]
    means = [draft.log_probability / draft.tokens for _, draft in drafts] or [0.0]
    totals = [draft.log_probability for _, draft in drafts] or [0.0]
    # Halfway between the total, which favours short drafts, and the mean, which favours long ones.
    beliefs = [math.exp(draft.log_probability / draft.tokens**0.5) for _, draft in drafts]
    description = _Grams(first_sentence(clean_description(context.description).text))
    file_name = _Grams(file_name_words(context.image_name))
    title = _Grams(context.page_title)
    rows = []
    for candidate in candidates:
        grams, draft = _Grams(candidate.text), candidate.draft
        agreement = sum(b * grams.likeness(o) for (o, _), b in zip(drafts, beliefs, strict=False))
        mean = draft.log_probability / draft.tokens if draft else min(means)
        rows.append(
            {
                "agreement": agreement / (sum(beliefs) or 1),
                "mean_log_probability": mean - max(means),
                "log_probability": (draft.log_probability if draft else min(totals)) - max(totals),
                "like_description": grams.likeness(description),
                "like_file_name": grams.likeness(file_name),
                "like_title": grams.likeness(title),
                "log_length": math.log1p(grams.length),
                "commas": float(candidate.text.count(",")),
                "copied_description": float(not draft and candidate.credit == FROM_DESCRIPTION),
                "copied_file_name": float(not draft and candidate.credit == FROM_FILE_NAME),
            }
        )
    return rows


class _Grams:
    """A text's runs of one to four words."""

    def __init__(self, text: str) -> None:
        words = words_of(text)
        self.length = len(words)
        self.orders: list[Counter[tuple[str, ...]]] = []
        for size in range(1, 5):
            runs = (words[start : start + size] for start in range(len(words) - size + 1))
            self.orders.append(Counter(run for run in runs if not _LIGHT_WORDS.issuperset(run)))

    def likeness(self, other: "_Grams") -> float:
        """The mean cosine over the four lengths, less for texts of unlike length."""
        cosines = (
            (mine & theirs).total() / math.sqrt(mine.total() * theirs.total())
            for mine, theirs in zip(self.orders, other.orders, strict=True)
            if mine and theirs
        )
        return sum(cosines) / 4 * math.exp(-((self.length - other.length) ** 2) / 72)
