"""From the model's drafts to the few distinct, traced captions that an editor sees."""

from collections.abc import Iterable

from wiki_assist.captions.candidates import Candidate, Draft, candidates, words_of
from wiki_assist.captions.caption import Author, Caption
from wiki_assist.captions.inputs import Context
from wiki_assist.captions.ranking import Ranker
from wiki_assist.captions.steering import Steering
from wiki_assist.review.entities import trace_entities
from wiki_assist.review.recognizer import load_recognizer
from wiki_assist.review.style import is_malformed
from wiki_assist.review.support import Sources

MIN_CAPTIONS, MAX_CAPTIONS = 3, 5
_FILLERS = frozenset(["a", "an", "the", "of", "in", "on", "at", "s"])
# More than any two ranker scores differ by, so that a fault always ranks below no fault.
_FAULT_PENALTY = 100.0


def select_captions(
    context: Context,
    drafts: Iterable[Draft],
    sources: Sources,
    ranker: Ranker,
    steering: Steering | None = None,
) -> list[Caption]:
    steering = steering or Steering()
    found = [c for c in candidates(context, drafts, sources) if steering.allows(c.text)]
    found = [c for c in found if steering.is_met_by(c.text)] or found
    faulty = {candidate for candidate in found if has_fault(candidate, sources)}
    scored = [
        (score - _FAULT_PENALTY * (candidate in faulty), candidate)
        for score, candidate in zip(ranker.scores(context, found), found, strict=True)
    ]
    ranked = sorted(scored, key=lambda pair: -pair[0])
    captions = []
    for score, candidate in (ranked[i] for i in _choose([c for _, c in ranked], faulty)):
        entities = trace_entities(candidate.text, sources, load_recognizer())
        if any(e.support == "none" for e in entities) and candidate not in faulty:
            score -= _FAULT_PENALTY  # a person's name put together from parts
        author: Author = "model" if candidate.draft else "description"
        captions.append(
            Caption(candidate.text, author, round(score, 3), entities, candidate.credit)
        )
    return sorted(captions, key=lambda caption: -caption.score)


def has_fault(candidate: Candidate, sources: Sources) -> bool:
    return bool(sources.unsupported(candidate.text)) or is_malformed(candidate.text)


def _choose(ranked: list[Candidate], faulty: set[Candidate]) -> list[int]:
    """Sound candidates that differ in more than an article; others only to reach the minimum."""
    distinct: dict[frozenset[str], int] = {}
    for index, candidate in enumerate(ranked):
        if candidate not in faulty:
            distinct.setdefault(frozenset(words_of(candidate.text)) - _FILLERS, index)
    chosen = list(distinct.values())
    # An editor who may not use model text always gets people's words, if there are any.
    human = next((index for index in chosen if ranked[index].credit), None)
    chosen = chosen[:MAX_CAPTIONS]
    if human is not None and human not in chosen:
        chosen[-1] = human
    spare = [index for index in range(len(ranked)) if index not in chosen]
    return chosen + spare[: max(0, MIN_CAPTIONS - len(chosen))]
