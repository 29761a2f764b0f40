"""Checks that a caption's names and numbers stand in a source, and a person's name as a whole."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.claims import runs_of
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.checked_words import checked_words
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.words import WORD

_TWO_NAMES = regex.compile(r"\b(\p{Lu}\p{Ll}+) (\p{Lu}\p{Ll}+)\b")


def untraced_names(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """A name that the editor requires is marked too: asking for it does not make it true."""
    evidence = case.evidence
    checked = checked_words(candidate.text)
    untraced = [word for word in checked if evidence.support(word[0]) == "none"]
    for start, end in runs_of(untraced, list(WORD.finditer(candidate.text))):
        message = f"“{candidate.text[start:end]}” is in neither the file page nor the article."
        yield Fault("untraced", message, start, end)
    for pair in _TWO_NAMES.finditer(candidate.text, overlapped=True):
        words = pair.groups()
        if any(is_ordinary_word(word) or evidence.support(word) == "none" for word in words):
            continue
        if evidence.name_support(words) == "none":
            yield Fault("untraced", f"No source has “{pair[0]}” as one name.", *pair.span())
