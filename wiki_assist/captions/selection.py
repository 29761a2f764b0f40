"""From the model's drafts to the few distinct, traced captions that an editor sees."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wiki_assist.captions.candidates.candidate import Candidate, Draft, candidates
from wiki_assist.captions.candidates.picture_kind import without_guessed_kind
from wiki_assist.captions.candidates.rewording import reworded
from wiki_assist.captions.candidates.stock import stock_captions
from wiki_assist.captions.caption import Author, Caption
from wiki_assist.captions.checks.foreign import foreign_words
from wiki_assist.captions.ranking.confidence import chance, evidence
from wiki_assist.captions.ranking.features import features
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.entities import trace_entities
from wiki_assist.evidence.support import Sources
from wiki_assist.models.recognizer import load_recognizer
from wiki_assist.text.context import Context
from wiki_assist.text.style import is_malformed
from wiki_assist.text.words import names_it, words_of

MIN_CAPTIONS, MAX_CAPTIONS = 3, 5
MAX_REWORDED = 2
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
    found = all_candidates(context, drafts, sources, ranker)
    found = [candidate for candidate in found if steering.allows(candidate.text)]
    found = [c for c in found if steering.is_met_by(c.text)] or found
    faulty = {c for c in found if has_fault(c, sources, steering.require)}
    values = features(context, found)
    scores = [
        ranker.score(v) - _FAULT_PENALTY * (c in faulty) for c, v in zip(found, values, strict=True)
    ]
    signs = evidence(context, found, values, scores)
    ranked = sorted(range(len(found)), key=lambda index: -scores[index])
    places = _guess_second({found[index]: index for index in ranked}, faulty, sources, steering)
    order, captions = list(places), []
    for candidate in (order[i] for i in _choose(order, faulty)):
        index = places[candidate]
        score = scores[index]
        entities = trace_entities(candidate.text, sources, load_recognizer())
        untraced = [candidate.text[e.start : e.end] for e in entities if e.support == "none"]
        if _unasked(untraced, steering.require) and candidate not in faulty:
            score -= _FAULT_PENALTY  # a person's name put together from parts
        sure = chance(ranker.confidence, signs[index]) if score > -_FAULT_PENALTY / 2 else 0.0
        author: Author = "model" if candidate.draft else "description"
        confidence = round(sure, 3) if ranker.confidence else None
        captions.append(
            Caption(candidate.text, author, round(score, 3), entities, candidate.credit, confidence)
        )
    return sorted(captions, key=lambda caption: -caption.score)


def all_candidates(
    context: Context, drafts: Iterable[Draft], sources: Sources, ranker: Ranker | None = None
) -> list[Candidate]:
    """Of the kinds that `ranker` was fitted on. Without one, of every kind."""
    found = candidates(context, drafts, sources)
    if not ranker or ranker.knows_rewordings:
        found = reworded(found, context)
    if not ranker or ranker.knows_stock_captions:
        known = {words_of(candidate.text) for candidate in found}
        found += [stock for stock in stock_captions(context) if words_of(stock.text) not in known]
    return found


def has_fault(candidate: Candidate, sources: Sources, required: Sequence[str] = ()) -> bool:
    """A name that the editor has asked for is no invention."""
    strays = sources.unsupported(candidate.text) + foreign_words(candidate.text, sources.context)
    return _unasked(strays, required) or is_malformed(candidate.text) or candidate.is_cut_off


def _guess_second(
    places: dict[Candidate, int], faulty: set[Candidate], sources: Sources, steering: Steering
) -> dict[Candidate, int]:
    """If the best candidate guesses the kind of picture, its plain form leads, with its score."""
    best = next(iter(places), None)
    if not best or best in faulty:
        return places
    text = without_guessed_kind(best.text, sources)
    if text == best.text:
        return places
    same = (candidate for candidate in places if words_of(candidate.text) == words_of(text))
    plain = next(same, replace(best, text=text))
    if not steering.is_met_by(plain.text) or has_fault(plain, sources, steering.require):
        return places
    return {plain: places[best]} | {c: index for c, index in places.items() if c != plain}


def _unasked(names: list[str], required: Sequence[str]) -> bool:
    return not all(names_it(" ".join(required), name) for name in names)


def _choose(ranked: list[Candidate], faulty: set[Candidate]) -> list[int]:
    """Sound candidates that differ in more than an article; others only to reach the minimum."""
    distinct: dict[frozenset[str], int] = {}
    for index, candidate in enumerate(ranked):
        if candidate not in faulty:
            distinct.setdefault(frozenset(words_of(candidate.text)) - _FILLERS, index)
    # Five cuts of one draft would be no choice.
    cuts = [index for index in distinct.values() if ranked[index].change]
    chosen = [index for index in distinct.values() if index not in cuts[MAX_REWORDED:]]
    # An editor who may not use model text always gets people's words, if there are any.
    human = next((index for index in chosen if ranked[index].credit), None)
    chosen = chosen[:MAX_CAPTIONS]
    if human is not None and human not in chosen:
        chosen[-1] = human
    spare = [index for index in range(len(ranked)) if index not in chosen]
    return chosen + spare[: max(0, MIN_CAPTIONS - len(chosen))]
