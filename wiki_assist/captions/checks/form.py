"""Checks that a caption is whole, and speaks of the picture and not of its maker."""

import re
from collections.abc import Iterator

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.word_index import index_of
from wiki_assist.text.language import is_english_word
from wiki_assist.text.style import malformations
from wiki_assist.text.words import WORD

_NO_NAME = re.compile(r"[a-z]{4,40}|[a-z]{1,9}[A-Z]{1,9}")


def malformed(candidate: Candidate, case: Case) -> Iterator[Fault]:
    for message, (start, end) in malformations(candidate.text):
        yield Fault("malformed", message, start, end)
    if candidate.is_cut_off and (last_word := re.search(r"\S+$", candidate.text)):
        yield Fault("malformed", "The model stopped before the end.", *last_word.span())


def file_name_clutter(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Find words that only the file's name has so, and that are neither English nor a name."""
    name = index_of(case.evidence.text("file name")).spellings
    others = [index_of(p.text).spellings for p in case.evidence.passages if p.kind != "file name"]
    for place, word in enumerate(WORD.finditer(candidate.text)):
        is_only_there = word[0] in name and not any(word[0] in own for own in others)
        may_be_a_species = place == 1  # as in "Trapa natans"
        if (
            is_only_there
            and not may_be_a_species
            and _NO_NAME.fullmatch(word[0])
            and not is_english_word(word[0])
        ):
            yield Fault("malformed", f"“{word[0]}” is clutter from the file's name.", *word.span())
