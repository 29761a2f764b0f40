"""Asks the checker whether a caption is true to its source. Training builds the same sources."""

from dataclasses import dataclass, replace

from wiki_assist.captions.checks import CHECKS_OF_REASONS, faults_of
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.captions.prompt.relevance import subject_early, subject_first
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.names import subject_of
from wiki_assist.evidence.reasons import Reason, reason_in
from wiki_assist.models.checker import TaggedName, Verdict
from wiki_assist.text.names import find_names
from wiki_assist.text.sentences import first_sentence

MAX_TOLD_WORDS = 56
MAX_FIELD_WORDS = 24
MAX_CAPTION_WORDS = 100
SAYS_WHY = "It says why."
"""Judged in place of a caption, this asks whether a sentence gives a reason at all."""


@dataclass(frozen=True)
class Judgement:
    faults: tuple[Fault, ...]
    soundness: float = 0.0
    """The checker's chance that the caption is sound. It is not asked where a rule has failed."""
    reason: Reason | None = None


def judge_shown(text: str, case: Case) -> Judgement:
    """Judge a caption that says only what is shown, against the file page and the pixels."""
    if faults := faults_of(text, case):
        return Judgement(faults)
    verdict = case.checker.judge(shown_source(case.evidence, text), text)
    is_believed = verdict.soundness >= case.checker.settings.least_for_shown
    if is_believed or (verdict.trouble == "garbled" and _is_a_copied_name(text, case)):
        return Judgement((), verdict.soundness)
    return Judgement((_fault(text, verdict, case.evidence.source),), verdict.soundness)


def chance_of_reason(shown: str, sentence: str, case: Case) -> float:
    """Give the chance that a sentence says why the thing `shown` is in its article."""
    source = reason_source(shown, case.evidence.text("title"), sentence)
    return case.checker.judge(source, SAYS_WHY).soundness


def judge_reason(text: str, shown: str, reason: Reason, case: Case) -> Judgement:
    """Judge a caption with a reason, against what is `shown` and the reason's sentence."""
    if faults := faults_of(text, case, CHECKS_OF_REASONS):
        return Judgement(faults, reason=reason)
    source = reason_source(shown, case.evidence.text("title"), reason.sentence.text)
    verdict = case.checker.judge(source, text)
    if verdict.soundness >= case.checker.settings.least_for_reason:
        return Judgement((), verdict.soundness, reason)
    if verdict.trouble == "idle":
        fault = Fault("no-reason", "This does not say why the picture is here.", *reason.span)
    else:
        fault = _fault(text, verdict, f"the sentence of {case.evidence.story}")
    return Judgement((fault,), verdict.soundness, reason)


def judge(text: str, case: Case) -> Judgement:
    """Judge anyone's caption. Where it draws on the article, each part meets its own source."""
    if len(text.split(maxsplit=MAX_CAPTION_WORDS)) > MAX_CAPTION_WORDS:
        message = f"It has over {MAX_CAPTION_WORDS} words."
        return Judgement((Fault("malformed", message, 0, len(text)),))
    if not (reason := reason_in(text, case.evidence)):
        return judge_shown(text, case)
    evidence = case.evidence
    # A name that the reason begins in belongs to what is shown.
    start = reason.span[0]
    end = next(
        (name.end() for name in find_names(text) if name.start() < start < name.end()), start
    )
    shown = text[:end].rstrip(" ,;:(")
    if shown and (opening := judge_shown(shown, case)).faults:
        return replace(opening, reason=reason)
    told = first_sentence(evidence.description) or evidence.text("file name")
    return judge_reason(text, _first_words(told, MAX_FIELD_WORDS), reason, case)


def shown_source(evidence: Evidence, caption: str) -> str:
    """Put into words what the editor and the file page say of the picture."""
    title = evidence.text("title")
    place = "Lead image" if evidence.is_lead else "Image"
    parts = [f"{place} of the article {title}" if title else place]
    told = subject_first(evidence.description, subject_of(title))
    if not caption.startswith(told.partition(" with ")[0]):
        told = evidence.description
    more = evidence.of_kind("structured caption", "depicts", "place", "date taken")
    for label, text, limit in (
        ("File", evidence.text("file name"), MAX_FIELD_WORDS),
        ("It shows", subject_early(told, caption), MAX_TOLD_WORDS),
        *((passage.kind.capitalize(), passage.text, MAX_FIELD_WORDS) for passage in more[:4]),
    ):
        if text:
            parts.append(f"{label}: {_first_words(text, limit)}")
    return ". ".join(parts)


def reason_source(shown: str, title: str, sentence: str) -> str:
    """Put into words all that a caption with a reason may draw on."""
    return f"Pictured: {shown.removesuffix('.')}. The article {title} says: {sentence}"


def _is_a_copied_name(text: str, case: Case) -> bool:
    """Tell whether a text is just the person whom the file is named after, however odd the name."""
    if text != case.evidence.text("file name") or not (" " in text and text.istitle()):
        return False
    return case.checker.names(text) == [TaggedName(0, len(text), "PERSON")]


def _fault(text: str, verdict: Verdict, source: str) -> Fault:
    span = (verdict.start, verdict.end)
    words = text[verdict.start : verdict.end]
    if verdict.trouble == "garbled":
        return Fault("malformed", f"“{words}” does not read as a caption.", *span)
    return Fault("unsupported", f"“{words}” may not follow from {source}.", *span)


def _first_words(text: str, limit: int) -> str:
    return " ".join(text.split()[:limit])
