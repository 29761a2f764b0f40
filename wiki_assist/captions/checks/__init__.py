"""Finds the faults of a proposed caption. A new check joins `CHECKS`."""

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.captions.checks.foreign import foreign_words
from wiki_assist.captions.checks.form import malformed
from wiki_assist.captions.checks.names import untraced_names

CHECKS = (untraced_names, foreign_words, malformed)


def faults_of(candidate: Candidate, case: Case) -> tuple[Fault, ...]:
    return tuple(fault for check in CHECKS for fault in check(candidate, case))
