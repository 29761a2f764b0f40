"""Shorter forms of the candidates, as an editor would make them. None adds a word."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.evidence.article_subject import subject_of, surname_of
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.style import malformations, tidy_caption
from wiki_assist.text.words import words_of

REWORDED_DRAFTS = 4
_CLAUSE = regex.compile(r"(?<!\b\d\d?), | [-–—] |; | \(")
_PHRASE = regex.compile(r" (?=(?:in|at|on|from|by|during|near) )")
_ASIDE = regex.compile(r" \([^()]*\)")
# "Seen from the east" cannot lose its phrase; nor can a sentence its predicate.
_UNFINISHED = regex.compile(
    r"\b(?:\p{Ll}+(?:ed|ing)|seen|taken|built|shown|held|found|made|drawn|known|born|"
    r"is|are|was|were|view|close|here|as|to|for|on)$"
)


def reworded(found: Sequence[Candidate], evidence: Evidence) -> list[Candidate]:
    """Add to `found` the shorter wordings of the likeliest drafts and of people's words."""
    known = {words_of(candidate.text): candidate for candidate in found}
    for place, candidate in enumerate(found):
        if place >= REWORDED_DRAFTS and candidate.draft:
            continue
        for change, text in _wordings(candidate.text, evidence):
            text = tidy_caption(text)
            if len(words_of(text)) > 1 and not any(malformations(text)):
                known.setdefault(words_of(text), replace(candidate, text=text, change=change))
    return list(known.values())


def _wordings(text: str, evidence: Evidence) -> Iterator[tuple[str, str]]:
    yield "clause", first_sentence(text)
    yield "clause", _ASIDE.sub("", text)
    for change, joints in (("clause", _CLAUSE), ("phrase", _PHRASE)):
        for joint in joints.finditer(text):
            head = text[: joint.start()]
            if not _UNFINISHED.search(head) and not _parts_a_name(text, joint, evidence):
                yield change, head
    full, surname = subject_of(evidence.text("title")), surname_of(evidence)
    if surname and regex.search(rf"^{regex.escape(full)}(?:['’]s)?,? \p{{Ll}}", text):
        yield "surname", text.replace(full, surname, 1)


def _parts_a_name(text: str, joint: regex.Match[str], evidence: Evidence) -> bool:
    """As in "Stow on the Wold", where the title has the words on both sides."""
    across = text[: joint.start()].rpartition(" ")[2] + text[joint.start() : joint.end() + 6]
    return joint[0] == " " and across in evidence.text("title")
