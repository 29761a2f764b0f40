"""Checks that a caption is whole, and speaks of the picture and not of its maker."""

import re
from collections.abc import Iterator

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.text.style import malformations


def malformed(candidate: Candidate, case: Case) -> Iterator[Fault]:
    for message, (start, end) in malformations(candidate.text):
        yield Fault("malformed", message, start, end)
    if candidate.is_cut_off and (last_word := re.search(r"\S+$", candidate.text)):
        yield Fault("malformed", "The model stopped before the end.", *last_word.span())
