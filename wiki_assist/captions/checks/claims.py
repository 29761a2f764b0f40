"""Checks that the file page, or one sentence of the article, says what a caption says."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.candidates.landmarks import landmark_of
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.article_facts import fact_behind
from wiki_assist.evidence.article_subject import may_show_subject, subject_of
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.words import YEAR, content_words, names_it, stem, stems_of

# These say nothing that could be false. Whether a picture is a map has a check of its own.
HARMLESS = set(
    stems_of("view photo photograph image picture shown showing seen located example map location")
)


def unsupported_claim(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """The file page and the article are judged apart, so that nothing is joined across them."""
    text, evidence = candidate.text, case.evidence
    if evidence.says_little:
        yield Fault("no-evidence", "Nothing says what the picture shows.", 0, len(text))
        return
    if fact_behind(text, evidence):
        return
    loose = loose_words(text, evidence)
    for start, end in runs_of(loose, content_words(text)):
        message = f"The file page does not say “{text[start:end]}” of this picture."
        yield Fault("unsupported", message, start, end)


def loose_words(caption: str, evidence: Evidence) -> list[regex.Match[str]]:
    """List the caption's words that nothing about the picture has."""
    allowed = HARMLESS | set(stems_of(landmark_of(evidence)))
    from_title = _title_stems(caption, evidence)
    by_author = regex.search(r"\bby (.*)", caption)
    author = set(stems_of(evidence.text("author")))
    loose = []
    for word in content_words(caption):
        is_author = by_author and word.start() >= by_author.start() and stem(word[0]) in author
        is_subject = stem(word[0]) in from_title and not word[0].islower()
        if not (stem(word[0]) in allowed or is_author or is_subject or evidence.shows(word[0])):
            loose.append(word)
    return loose


def _title_stems(caption: str, evidence: Evidence) -> set[str]:
    """Give the title's words, where the caption may use them and does so as the subject's name."""
    if not may_show_subject(evidence):
        return set()
    name, _, region = subject_of(evidence.text("title")).partition(",")
    taken = name if names_it(caption, name) else name.split()[-1]
    kind = name.split()[-1]
    if not evidence.is_lead and is_ordinary_word(kind) and not evidence.shows(kind):
        taken = ""  # "Clun bond.jpg" in a section of "Clun Castle" shows no castle
    own = stems_of(taken)
    return {word for word in own + stems_of(region) if not YEAR.fullmatch(word)}


def runs_of(loose: list[regex.Match[str]], words: list[regex.Match[str]]) -> list[tuple[int, int]]:
    """Join loose words that no supported word parts."""
    spans, is_open = {word.span() for word in loose}, False
    runs: list[tuple[int, int]] = []
    for word in words:
        if word.span() in spans:
            start = runs.pop()[0] if is_open else word.start()
            runs.append((start, word.end()))
        is_open = word.span() in spans
    return runs
