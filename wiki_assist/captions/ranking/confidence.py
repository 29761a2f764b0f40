"""The chance that a caption is close to what an editor would have written for that picture."""

import math
from collections.abc import Mapping, Sequence

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.ranking.ranker import weighted_sum
from wiki_assist.evidence.evidence import Evidence

CLOSE_FROM_CIDER = 100.0
_OF_THE_BEST = (
    *("agreement", "like_description", "like_file_name", "like_title", "has_title"),
    *("in_article", "log_length", "strange_words"),
)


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
