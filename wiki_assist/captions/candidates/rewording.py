"""Shorter forms of the candidates, as an editor would make them. None adds a fact."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.prompt.relevance import subject_first
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.names import subject_of, surname_of
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.style import malformations, tidy_caption
from wiki_assist.text.words import words_of

_CLAUSE = regex.compile(r"(?<!\b\d\d?), | [-–—] |; | \(")
_PHRASE = regex.compile(r" (?=(?:in|at|on|from|by|during|near) )")
_ASIDE = regex.compile(r" \([^()]*\)")
# "Seen from the east" cannot lose its phrase; nor can a sentence its predicate.
_UNFINISHED = regex.compile(
    r"\b(?:\p{Ll}+(?:ed|ing)|seen|taken|built|shown|held|found|made|drawn|known|born|"
    r"is|are|was|were|view|close|here|as|to|for|on|early|late|down|up|out|and|again|also|or|left|right|"
    r"(?:it|he|she|they) \p{Ll}+|who|whom|which|that|where|when|while|but|with|of|a|an|the)$"
)
# The comma of "a hard, sweet rock" stands between adjectives.
_AMONG_ADJECTIVES = regex.compile(
    r"(?<=\b(?:[Aa]n?|[Tt]he) [\p{Ll}-]+), (?!(?:with|in|at|the|an?|seen) )\p{Ll}"
)
# Without these words a caption stays true. Without "Replica of" or "Site of" it would not.
_KIND_OF_PICTURE = regex.compile(
    r"(?:An? |The )?(?i:(?:aerial|panoramic|exterior|interior|location|locator) )?"
    r"(?i:location|map|view|panorama|exterior|interior|portrait|painting|drawing|illustration|"
    r"engraving|sketch|diagram)s? of (?=\S)"
)


def reworded(found: Sequence[Candidate], evidence: Evidence) -> list[Candidate]:
    """Add to `found` the shorter wordings of the drafts and of people's words."""
    known = {words_of(candidate.text): candidate for candidate in found}
    for candidate in found:
        for change, text in wordings(candidate.text, evidence):
            text = tidy_caption(text)
            if len(words_of(text)) > 1 and not any(malformations(text)):
                known.setdefault(words_of(text), replace(candidate, text=text, change=change))
    return list(known.values())


def wordings(text: str, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Yield each shorter wording, after the name of the change that made it."""
    yield "clause", first_sentence(text)
    yield "clause", _ASIDE.sub("", text)
    for change, joints in (("clause", _CLAUSE), ("phrase", _PHRASE)):
        for joint in joints.finditer(text):
            head = text[: joint.start()]
            is_unfinished = _UNFINISHED.search(head) or _AMONG_ADJECTIVES.match(text, joint.start())
            if not is_unfinished and not _parts_a_name(text, joint, evidence):
                yield change, head
    if kind := _KIND_OF_PICTURE.match(text):
        is_guessed = not evidence.shows(kind[0].split()[-2])
        if is_guessed:
            yield "kind", text[kind.end() :]
    full, surname = subject_of(evidence.text("title")), surname_of(evidence)
    if surname and regex.search(rf"^{regex.escape(full)}(?:['’]s)?,? \p{{Ll}}", text):
        yield "surname", text.replace(full, surname, 1)
    yield "surname", subject_first(text, full)


def _parts_a_name(text: str, joint: regex.Match[str], evidence: Evidence) -> bool:
    """As in "Stow on the Wold", where the title has the words on both sides."""
    across = text[: joint.start()].rpartition(" ")[2] + text[joint.start() : joint.end() + 6]
    return joint[0] == " " and across in evidence.text("title")
