"""The chance that a caption is close to what an editor would have written for that picture."""

import math
from collections.abc import Mapping, Sequence

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.evidence.description import clean_description
from wiki_assist.text.context import Context

CLOSE_FROM_CIDER = 100.0
_OF_THE_BEST = (
    *("agreement", "like_description", "like_file_name", "like_title", "has_title"),
    *("in_article", "log_length", "strange_words"),
)


def evidence(
    context: Context,
    candidates: Sequence[Candidate],
    values: Sequence[Mapping[str, float]],
    scores: Sequence[float],
) -> list[dict[str, float]]:
    """One picture's candidates differ only in "behind", so confidence keeps their order."""
    if not candidates:
        return []
    best = max(range(len(scores)), key=scores.__getitem__)
    drafts = [candidate.draft for candidate in candidates if candidate.draft]
    description = clean_description(context.description)
    shared = {
        "constant": 1.0,
        "likeliest": max((d.log_probability for d in drafts), default=-20.0),
        "likeliest_mean": max((d.log_probability / d.tokens for d in drafts), default=-2.0),
        "described": float(bool(description.text) and not description.foreign),
        "undescribed": float(not description.text),
        "description_length": math.log1p(len(description.text.split())),
        "lead": float(not context.section_title),
        **{name: values[best][name] for name in _OF_THE_BEST},
    }
    return [shared | {"behind": scores[best] - score} for score in scores]


def chance(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    odds = sum(weights.get(name, 0.0) * value for name, value in values.items())
    return (1 + math.tanh(odds / 2)) / 2
