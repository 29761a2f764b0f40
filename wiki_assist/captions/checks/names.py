"""Checks that a caption's names and numbers stand in a source."""

from collections.abc import Iterator

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.checked_words import checked_words
from wiki_assist.text.words import names_it


def untraced_names(candidate: Candidate, case: Case) -> Iterator[Fault]:
    required = " ".join(case.steering.require)
    for word in checked_words(candidate.text):
        if case.evidence.support(word[0]) == "none" and not names_it(required, word[0]):
            message = f"“{word[0]}” is in neither the file page nor the article."
            yield Fault("untraced", message, *word.span())
