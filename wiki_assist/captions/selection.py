"""From a model's drafts to the few captions that are offered: propose, check, rank."""

from collections.abc import Iterable
from dataclasses import dataclass

from wiki_assist.captions.candidates.candidate import Candidate, Draft, candidates
from wiki_assist.captions.candidates.further import further_candidates
from wiki_assist.captions.candidates.names_only import names_only
from wiki_assist.captions.candidates.rewording import reworded
from wiki_assist.captions.candidates.stock import stock_captions
from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.checks import faults_of
from wiki_assist.captions.checks.claims import loose_words
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.captions.ranking.confidence import chance, confidence_features
from wiki_assist.captions.ranking.features import features
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.variety import MAX_CAPTIONS, varied
from wiki_assist.evidence.citations import citations_for
from wiki_assist.evidence.entities import trace_entities
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.words import words_of

FAULTY_SCORE_DROP = 100.0
"""Programs that read only `score` still see a faulty caption last."""
NOTHING_PASSED = "No draft passed the checks. Say in a few words what the picture shows."


@dataclass(frozen=True)
class _Judged:
    faults: tuple[Fault, ...]
    score: float
    confidence: float


def select_captions(drafts: Iterable[Draft], case: Case, ranker: Ranker) -> Answer:
    """Choose up to three captions, best first."""
    evidence, steering = case.evidence, case.steering
    found = propose(drafts, evidence, ranker)
    further = further_candidates(evidence, found)
    known = {words_of(candidate.text) for candidate in found}
    bare = [c for c in names_only(evidence, case.recognizer) if words_of(c.text) not in known]
    allowed = [c for c in [*found, *further, *bare] if steering.allows(c.text)]
    judged = _judge([c for c in allowed if steering.is_met_by(c.text)] or allowed, case, ranker)
    ranked = sorted(judged, key=lambda candidate: -judged[candidate].score)
    sound = [candidate for candidate in ranked if not judged[candidate].faults]
    # A caption says first what is pictured. The article's reason for the picture is an extra.
    leading = [c for c in sound if c not in further and not loose_words(c.text, evidence)]
    if leading:
        best = min(leading, key=lambda candidate: candidate in bare)  # names alone say the least
        chosen = varied(best, [candidate for candidate in sound if candidate not in bare])
    else:
        own = [candidate for candidate in ranked if not candidate.is_from_article] or ranked
        chosen = sorted(own, key=lambda c: _gravity(c, judged[c].faults))
        chosen = chosen[: 1 if evidence.says_little else MAX_CAPTIONS]  # more guesses help nobody
    has_passed = any(not judged[candidate].faults for candidate in chosen)
    notice = evidence.gap or ("" if has_passed else NOTHING_PASSED)
    captions: list[Caption] = []
    for candidate in chosen:
        captions.append(_caption(candidate, judged[candidate], case, ranker, captions))
    passed = [caption for caption in captions if not caption.faults]
    return Answer(passed, [caption for caption in captions if caption.faults], notice)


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


def _judge(found: list[Candidate], case: Case, ranker: Ranker) -> dict[Candidate, _Judged]:
    values = features(case.evidence, found)
    scores = [ranker.score(own) for own in values]
    signs = confidence_features(case.evidence, found, values, scores)
    return {
        candidate: _Judged(faults_of(candidate, case), score, chance(ranker.confidence, own))
        for candidate, score, own in zip(found, scores, signs, strict=True)
    }


def _gravity(candidate: Candidate, faults: tuple[Fault, ...]) -> tuple[bool, float]:
    """Order faulty captions by how much of each is at fault. One that invents a name is last."""
    at_fault = {place for fault in faults for place in range(fault.start, fault.end)}
    return any(fault.code == "untraced" for fault in faults), len(at_fault) / len(candidate.text)


def _caption(
    candidate: Candidate,
    judged: _Judged,
    case: Case,
    ranker: Ranker,
    earlier: list[Caption],
) -> Caption:
    score = round(judged.score - FAULTY_SCORE_DROP * bool(judged.faults), 3)
    confidence = 0.0 if judged.faults else round(judged.confidence, 3)
    if earlier:  # programs rely on both figures falling along the list
        score = min(score, earlier[-1].score)
        confidence = min(confidence, earlier[-1].confidence or 0.0)
    return Caption(
        text=candidate.text,
        author=candidate.author,
        score=score,
        entities=trace_entities(candidate.text, case.evidence, case.recognizer),
        credit=candidate.credit,
        confidence=confidence if ranker.confidence else None,
        faults=judged.faults,
        evidence=citations_for(candidate.text, case.evidence),
    )
