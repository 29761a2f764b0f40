"""Cuts a training caption down to what its sources support, so that the model invents nothing."""

from difflib import SequenceMatcher

from wiki_assist.captions.candidates.candidate import FROM_FILE_NAME, Candidate, candidates
from wiki_assist.captions.candidates.rewording import reworded
from wiki_assist.captions.checks import faults_of
from wiki_assist.captions.checks.claims import unsupported_claim
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.checks.form import malformed
from wiki_assist.captions.checks.names import untraced_names
from wiki_assist.captions.checks.relations import changed_relations
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.recognizer import shared_recognizer
from wiki_assist.text.context import Context
from wiki_assist.text.style import tidy_caption
from wiki_assist.text.words import words_of

_CHECKS = (untraced_names, unsupported_claim, changed_relations, malformed)
_LEAST_LIKENESS = 0.35
"""A wording that shares less with the caption is no longer what its editor meant."""


def supported_part(caption: str, context: Context) -> str:
    """Give the wording that is likest to the caption and passes the claim checks, or nothing.

    It is a part of the caption or of the description. A file's name, which is often
    misspelt, counts only where the caption has it letter for letter.
    """
    case = Case(gather_evidence(context), Steering(), shared_recognizer(Backend()))
    found = reworded(
        [Candidate(tidy_caption(caption)), *candidates([], case.evidence)], case.evidence
    )
    found = [c for c in found if c.credit != FROM_FILE_NAME or c.text in caption]
    for wording in sorted(found, key=lambda wording: -_likeness(wording.text, caption)):
        if _likeness(wording.text, caption) < _LEAST_LIKENESS:
            break
        if not faults_of(wording, case, _CHECKS):
            return wording.text
    return ""


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, words_of(first), words_of(second)).ratio()
