"""From the model's drafts to the few captions that an editor sees: propose, check, rank."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from wiki_assist.captions.candidates.candidate import Candidate, Draft, candidates
from wiki_assist.captions.candidates.picture_kind import without_guessed_kind
from wiki_assist.captions.candidates.rewording import reworded
from wiki_assist.captions.candidates.stock import stock_captions
from wiki_assist.captions.caption import Author, Caption
from wiki_assist.captions.checks import faults_of
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.captions.ranking.confidence import chance, confidence_features
from wiki_assist.captions.ranking.features import features
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.evidence.entities import trace_entities
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.words import word_set, words_of

MIN_CAPTIONS, MAX_CAPTIONS = 3, 5
MAX_REWORDED = 2
FAULTY_SCORE_DROP = 100.0
"""Programs that read only `score` still see a faulty caption last."""
_FILLERS = word_set("a an the of in on at s")


@dataclass(frozen=True)
class _Judged:
    candidate: Candidate
    faults: tuple[Fault, ...]
    score: float
    confidence: float


def select_captions(drafts: Iterable[Draft], case: Case, ranker: Ranker) -> list[Caption]:
    """Choose the captions to offer, best first. Those with a fault come last."""
    evidence, steering = case.evidence, case.steering
    found = [c for c in propose(drafts, evidence, ranker) if steering.allows(c.text)]
    found = [candidate for candidate in found if steering.is_met_by(candidate.text)] or found
    values = features(evidence, found)
    scores = [ranker.score(own) for own in values]
    signs = confidence_features(evidence, found, values, scores)
    judged = [
        _Judged(candidate, faults_of(candidate, case), score, chance(ranker.confidence, own))
        for candidate, score, own in zip(found, scores, signs, strict=True)
    ]
    judged.sort(key=lambda one: (bool(one.faults), -one.score))
    return [_caption(one, case, ranker) for one in _distinct(_guess_second(judged, case))]


def propose(
    drafts: Iterable[Draft], evidence: Evidence, ranker: Ranker | None = None
) -> list[Candidate]:
    """List the candidates of the kinds that `ranker` was fitted on; without one, of every kind."""
    found = candidates(drafts, evidence)
    if not ranker or ranker.knows_rewordings:
        found = reworded(found, evidence)
    if not ranker or ranker.knows_stock_captions:
        known = {words_of(candidate.text) for candidate in found}
        found += [stock for stock in stock_captions(evidence) if words_of(stock.text) not in known]
    return found


def _caption(judged: _Judged, case: Case, ranker: Ranker) -> Caption:
    candidate, faults = judged.candidate, judged.faults
    author: Author = "model" if candidate.draft else "description"
    confidence = 0.0 if faults else round(judged.confidence, 3)
    return Caption(
        text=candidate.text,
        author=author,
        score=round(judged.score - FAULTY_SCORE_DROP * bool(faults), 3),
        entities=trace_entities(candidate.text, case.evidence, case.recognizer),
        credit=candidate.credit,
        confidence=confidence if ranker.confidence else None,
        faults=faults,
    )


def _guess_second(ranked: list[_Judged], case: Case) -> list[_Judged]:
    """If the best candidate guesses the kind of picture, put its plain form first."""
    if not ranked or ranked[0].faults:
        return ranked
    best = ranked[0]
    text = without_guessed_kind(best.candidate.text, case.evidence)
    same = (one.candidate for one in ranked if words_of(one.candidate.text) == words_of(text))
    plain = next(same, replace(best.candidate, text=text))
    if not case.steering.is_met_by(plain.text) or faults_of(plain, case):
        return ranked
    return [replace(best, candidate=plain), *(one for one in ranked if one.candidate != plain)]


def _distinct(ranked: list[_Judged]) -> list[_Judged]:
    """Keep sound candidates that differ in more than an article, and others if too few."""
    by_words: dict[frozenset[str], _Judged] = {}
    for one in ranked:
        if not one.faults:
            by_words.setdefault(frozenset(words_of(one.candidate.text)) - _FILLERS, one)
    # Five cuts of one draft would be no choice.
    cuts = [one for one in by_words.values() if one.candidate.change]
    sound = [one for one in by_words.values() if one not in cuts[MAX_REWORDED:]]
    chosen = sound[:MAX_CAPTIONS]
    # An editor who may not use model text always gets people's words, if there are any.
    if not any(one.candidate.credit for one in chosen):
        peoples = [one for one in sound if one.candidate.credit][:1]
        chosen = chosen[: MAX_CAPTIONS - len(peoples)] + peoples
    chosen += [one for one in ranked if one not in chosen][: max(0, MIN_CAPTIONS - len(chosen))]
    return [one for one in ranked if one in chosen]
