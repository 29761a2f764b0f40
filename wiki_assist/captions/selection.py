"""From a model's drafts to the few captions that are offered: propose, rank, check, choose."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from wiki_assist.captions.candidates.candidate import (
    FROM_DESCRIPTION,
    FROM_EDITOR,
    FROM_FILE_NAME,
    FROM_STORY,
    Candidate,
    Draft,
    candidates,
    fuller_descriptions,
)
from wiki_assist.captions.candidates.rewording import reworded
from wiki_assist.captions.candidates.stock import stock_captions
from wiki_assist.captions.candidates.story import completed_words
from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.checks import CHECKS_OF_TYPED_TEXT, faults_of
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.checks.meaning import (
    Judgement,
    chance_of_reason,
    judge_reason,
    judge_shown,
)
from wiki_assist.captions.ranking.features import features
from wiki_assist.captions.ranking.ranker import Ranker, chance, confidence_features
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.citations import citations_for
from wiki_assist.evidence.entities import trace_entities
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.passages import Passage
from wiki_assist.evidence.reasons import Reason, opens_with, reason_span, sentences_of, sentences_on
from wiki_assist.text.names import find_names
from wiki_assist.text.style import tidy_caption
from wiki_assist.text.words import YEAR, names_it, stems_of, words_of

MAX_CAPTIONS = 3
NOTHING_PASSED = "No draft passed the checks. Say in a few words what the picture shows."


@dataclass(frozen=True)
class SelectionOptions:
    compared: int = 3
    """How many sound candidates compete for the first place."""
    most_checked: int = 12
    """How many candidates are checked in looking for them."""
    weight_of_soundness: float = 8.0
    """What the logarithm of the checker's chance adds to the ranker's score."""
    same_words: float = 0.8
    """Two captions say the same if they have this share of their telling words in common."""
    most_shared: float = 0.6
    """A caption says more than another if no greater share of its words is in the other."""
    sentences_read: int = 4
    """How many sentences of the section, and then of the article, the checker reads."""
    sentences: int = 3
    """How many of those a reason is drafted from."""
    least_in_section: float = 0.2
    least_in_article: float = 0.7
    """The chance of giving a reason that a sentence needs, in the section and beyond it."""
    least_for_reason: float = 0.6
    """What the checker's chance, times the fifth root of the draft's probability, must reach."""
    trust_in_sentence: float = 0.75
    """In place of that root, for a sentence as it stands."""
    longest_reason: int = 26
    """The most words in a caption with a reason."""


OPTIONS = SelectionOptions()


@dataclass(frozen=True)
class Ranked:
    candidate: Candidate
    score: float
    confidence: float = 0.0

    @property
    def text(self) -> str:
        return self.candidate.text


def propose(
    drafts: Iterable[Draft], evidence: Evidence, ranker: Ranker | None = None
) -> list[Candidate]:
    """List the candidates of the kinds that `ranker` was fitted on; without one, of every kind."""
    found = candidates(drafts, evidence)
    if not ranker or ranker.knows_rewordings:
        found = reworded(found, evidence)
    if not ranker or ranker.knows_stock_captions:
        found += _unknown(stock_captions(evidence), found)
    return found


class Selection:
    """One picture's candidates. Each is checked only when it has a chance of being offered."""

    def __init__(
        self, drafts: Iterable[Draft], case: Case, steering: Steering, ranker: Ranker
    ) -> None:
        self._case = case
        self._steering = steering
        self._ranker = ranker
        self._judged: dict[Ranked, Judgement] = {}
        self._reasons: list[Ranked] = []
        self._plain = self._ranked(drafts)
        self._add_completed_words()
        self._best = self._first_choice(own for own in self._plain if steering.is_met_by(own.text))
        # A required name that the file page lacks may still come with the reason.
        shown = self._best or self._first_choice(self._plain)
        self.shown = shown.text if shown else ""
        """The best sound caption of what is shown, which a reason goes on from."""

    def first(self) -> Answer:
        """Give the caption that the answer will open with, where that does not wait on a reason."""
        is_story = self._case.evidence.is_story
        return Answer(self._captions([self._best] if self._best and not is_story else []))

    def sentences(self) -> list[tuple[float, Passage]]:
        """List the sentences to draft a reason from, each with its chance of giving one."""
        evidence, steering = self._case.evidence, self._steering
        wanted = [name for name in steering.require if not names_it(self.shown, name)]
        if not self.shown or not (evidence.wants_reason or wanted):
            return []
        found: dict[str, tuple[float, Passage]] = {}
        for passage in evidence.of_kind("section", "article"):
            least = OPTIONS.least_in_section
            if passage.kind == "article":
                least = OPTIONS.least_in_article
                if any(own >= least for own, _ in found.values()):
                    break
            sentences = sentences_on(self.shown, passage)
            if wanted:
                sentences = list(dict.fromkeys([*sentences, *sentences_of(passage)]))
                sentences = [s for s in sentences if all(names_it(s.text, n) for n in wanted)]
            for sentence in sentences[: OPTIONS.sentences_read]:
                own = chance_of_reason(self.shown, sentence.text, self._case)
                if own >= least or wanted:
                    found.setdefault(sentence.text, (own, sentence))
        return sorted(found.values(), key=lambda pair: -pair[0])[: OPTIONS.sentences]

    def add_reasons(self, likelihood: float, sentence: Passage, drafts: Iterable[Draft]) -> None:
        """Check a sentence's drafts until one passes, and then the sentence as it stands."""
        short = [draft for draft in drafts if len(draft.text.split()) <= OPTIONS.longest_reason]
        for draft in sorted(short, key=lambda draft: -draft.log_probability)[:2]:
            if self._add_reason(Candidate(tidy_caption(draft.text), draft), likelihood, sentence):
                break
        if len(sentence.text.split()) <= OPTIONS.longest_reason:
            title = self._case.evidence.text("title") or "the text"
            whole = Candidate(sentence.text, credit=title, is_from_article=True)
            self._add_reason(whole, likelihood, sentence)

    def answer(self) -> Answer:
        """Offer a plain caption, then one with a reason, then people's words or a fuller one."""
        passed = [own for own in self._reasons if not self._judged[own].faults]
        reasons = sorted(passed, key=lambda own: (not own.candidate.draft, -own.score))
        plain = [own for own in self._plain if self._steering.is_met_by(own.text)]
        peoples = self._peoples_words(plain, reasons)
        chosen = [own for own in (self._best, *reasons[:1]) if own]
        if self._case.evidence.is_story and chosen[1:] and chosen[1].candidate.draft:
            chosen.reverse()  # the editor knows what is shown, and wants what the story adds
        if not any(own.candidate.credit for own in chosen):
            chosen += peoples[:1]  # for an editor who may use no model's words
        # The rest of a file's name is mostly clutter.
        fuller = [own for own in plain if own.candidate.credit != FROM_FILE_NAME]
        fuller = [own for own in fuller if chosen and _says_more(own, chosen)]
        for more in [*reasons, *fuller[:2]]:
            if len(chosen) < MAX_CAPTIONS and _says_more(more, chosen) and self._passes(more):
                chosen.append(more)
        failed = [own for own, judgement in self._judged.items() if judgement.faults]
        failed.sort(key=lambda own: -self._judged[own].soundness)
        notice = self._case.evidence.gap or ("" if chosen else NOTHING_PASSED)
        if self._steering.require and not (chosen or self._case.evidence.says_little):
            names = " and ".join(f"“{name}”" for name in self._steering.require)
            notice = f"No caption with {names} passed the checks."
        rejected = self._captions(failed[:MAX_CAPTIONS])
        return Answer(self._captions(chosen), rejected, notice, self._captions(peoples))

    def _ranked(self, drafts: Iterable[Draft]) -> list[Ranked]:
        evidence, ranker = self._case.evidence, self._ranker
        found = propose(drafts, evidence, ranker)
        found += _unknown(fuller_descriptions(evidence), found)
        found = [candidate for candidate in found if self._steering.allows(candidate.text)]
        values = features(evidence, found)
        scores = [ranker.score(own) for own in values]
        signs = confidence_features(evidence, found, values, scores)
        confidences = (chance(ranker.confidence, own) for own in signs)
        return sorted(map(Ranked, found, scores, confidences), key=lambda own: -own.score)

    def _add_completed_words(self) -> None:
        """Beside a story, put first the editor's words with its full names and roles."""
        evidence = self._case.evidence
        text = tidy_caption(completed_words(evidence, self._case.checker))
        if not (text and self._plain and self._steering.allows(text)):
            return
        is_as_typed = words_of(text) == words_of(evidence.text("editor's words"))
        candidate = Candidate(text, credit=FROM_EDITOR if is_as_typed else FROM_STORY)
        own = replace(self._plain[0], candidate=candidate, score=self._plain[0].score + 1)
        self._judged[own] = Judgement(faults_of(text, self._case, CHECKS_OF_TYPED_TEXT), 1.0)
        self._plain = [own, *(p for p in self._plain if _says_more(p, [own]))]

    def _passes(self, own: Ranked) -> bool:
        if own not in self._judged:
            self._judged[own] = judge_shown(own.text, self._case)
        return not self._judged[own].faults

    def _first_choice(self, ranked: Iterable[Ranked]) -> Ranked | None:
        """Of the first few that pass, take the one that the ranker and the checker like best."""
        scores: dict[Ranked, float] = {}
        for own in list(ranked)[: OPTIONS.most_checked]:
            is_beaten = any(score >= own.score for score in scores.values())
            if is_beaten or len(scores) == OPTIONS.compared:
                break
            if self._passes(own):
                doubt = math.log(self._judged[own].soundness)
                scores[own] = own.score + OPTIONS.weight_of_soundness * doubt
        if not scores:
            return None
        best = max(scores, key=scores.__getitem__)
        twins = (own for own in self._plain if _is_the_same_in_peoples_words(own, best))
        met = (own for own in twins if self._steering.is_met_by(own.text))
        return next(filter(self._passes, met), best)

    def _add_reason(self, candidate: Candidate, likelihood: float, sentence: Passage) -> bool:
        text, steering = candidate.text, self._steering
        span = reason_span(text, self.shown)
        if not (span and opens_with(self.shown, text)):
            return False
        typed = find_names(self.shown) if self._case.evidence.is_story else ()
        if not all(names_it(text, name[0].split()[-1]) for name in typed):
            return False  # it drops someone whom the editor named
        if not (steering.allows(text) and steering.is_met_by(text)):
            return False
        if words_of(text) == words_of(sentence.text) and candidate.draft:
            return False  # these are people's words, and are offered as such
        judgement = judge_reason(text, self.shown, Reason(sentence, span), self._case)
        draft, least = candidate.draft, OPTIONS.least_for_reason
        trust = math.exp(draft.log_probability / 5) if draft else OPTIONS.trust_in_sentence
        # An editor who asks for a name wants even an unlikely draft that has it.
        if trust * judgement.soundness < least and not (judgement.faults or steering.require):
            return False
        own = Ranked(candidate, math.sqrt(likelihood) * trust * judgement.soundness)
        self._judged[own] = judgement
        self._reasons.append(own)
        return not judgement.faults

    def _peoples_words(self, plain: list[Ranked], reasons: list[Ranked]) -> list[Ranked]:
        """List the best of people's words about the picture, then of the article's sentences."""
        theirs = [own for own in plain if own.candidate.credit]
        first = self._first_choice(theirs)
        whole = [own for own in theirs if not own.candidate.change]
        whole = [own for own in whole if own.candidate.credit in (FROM_DESCRIPTION, FROM_EDITOR)]
        sentences = [own for own in reasons if own.candidate.credit]
        found = filter(self._passes, filter(None, [first, *sentences[:1], *whole[:1]]))
        return list(dict.fromkeys(found))

    def _captions(self, chosen: list[Ranked]) -> list[Caption]:
        captions: list[Caption] = []
        for own in chosen:
            judgement = self._judged[own]
            score = round(own.score, 3)
            confidence = 0.0 if judgement.faults else round(own.confidence, 3)
            for earlier in captions[-1:]:  # programs rely on both figures falling along the list
                score = min(score, earlier.score)
                confidence = min(confidence, earlier.confidence or 0.0)
            is_fitted = self._ranker.confidence and not judgement.reason
            captions.append(
                replace(
                    traced_caption(own.text, judgement, self._case),
                    author=own.candidate.author,
                    credit=own.candidate.credit,
                    score=score,
                    confidence=confidence if is_fitted else None,
                )
            )
        return captions


def traced_caption(text: str, judgement: Judgement, case: Case) -> Caption:
    """Give a judged text its entities and its evidence."""
    reason = judgement.reason
    return Caption(
        text=text,
        author="article",
        score=0.0,
        entities=trace_entities(text, case.evidence, case.checker),
        faults=judgement.faults,
        evidence=citations_for(text, case.evidence, reason),
        reason=reason.span if reason else None,
    )


def _unknown(more: Iterable[Candidate], found: list[Candidate]) -> list[Candidate]:
    known = {words_of(candidate.text) for candidate in found}
    return [candidate for candidate in more if words_of(candidate.text) not in known]


def _says_more(own: Ranked, chosen: list[Ranked]) -> bool:
    stems = set(stems_of(own.text))
    shared = (len(stems.intersection(stems_of(other.text))) for other in chosen)
    return len(stems) > 1 and max(shared, default=0) <= OPTIONS.most_shared * len(stems)


def _is_the_same_in_peoples_words(own: Ranked, best: Ranked) -> bool:
    """Tell whether people's words can stand for a draft. They need no note in the edit summary."""
    if best.candidate.credit or own.candidate.credit not in (FROM_DESCRIPTION, FROM_EDITOR):
        return False
    words, other = set(stems_of(own.text)), set(stems_of(best.text))
    is_alike = len(words & other) >= OPTIONS.same_words * len(words | other)
    return is_alike and set(YEAR.findall(best.text)) <= words
