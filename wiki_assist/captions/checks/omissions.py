"""Checks that a caption leaves out no word without which it is false."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.article_facts import HEDGE, fact_behind
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.language import is_english_word
from wiki_assist.text.sentences import first_sentence, split_sentences
from wiki_assist.text.words import content_words, plain_words, stem, stems_of, word_set

# Things that stand for another: the grave of a poet is not the poet.
_STAND_INS = word_set(
    """statue bust sculpture grave gravestone headstone tomb tombstone memorial monument plaque
    marker replica model reconstruction impression site birthplace signature autograph arms flag
    logo seal coin stamp mural waxwork poster cover sign wife widow husband son daughter father
    mother advertisement montage collage
    tombe buste grab denkmal gedenktafel buste geburtshaus wappen blason estatua tumba monumento
    escudo stemma statua tomba standbeeld graf pomnik grob nagrobek"""
)
# A picture of one of these, or of this part of a thing, is a picture of the thing.
_MAY_BE_DROPPED = word_set(
    """photo photograph photography picture image shot snapshot headshot closeup up view panorama
    portrait painting drawing illustration engraving lithograph etching sketch depiction diagram
    map location scan screenshot still micrograph postcard version crop example specimen
    front back rear side top outside inside exterior interior facade detail part section stretch
    corner centre center area skyline landscape building architecture keep tower nave entrance gate
    ruins remains platform campus street
    city town village hamlet municipality commune district county island state member species"""
)
_MAY_BE_DROPPED_STEMS = {stem(word) for word in _MAY_BE_DROPPED}
_TOWARDS_ITS_OBJECT = regex.compile(r" (?:of|for|to|showing|depicting|commemorating|from) ")
_STAND_INS_REACH = 4
_OPENING_WORDS = 6
_HEDGE_REACH = 3


def dropped_words(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Find a lost hedge, and a thing that is passed off as what it stands for."""
    if not fact_behind(candidate.text, case.evidence):
        yield from _dropped_hedges(candidate.text, case.evidence)
        yield from _dropped_stand_in(candidate.text, case.evidence)
        yield from _dropped_opening(candidate.text, case.evidence)


def _dropped_hedges(caption: str, evidence: Evidence) -> Iterator[Fault]:
    if HEDGE.search(caption):
        return
    own = {stem(word[0]): word for word in content_words(caption)}
    for sentence in split_sentences(evidence.description)[:3]:
        for hedge in HEDGE.finditer(sentence):
            clause = regex.split(r"[,;()]", sentence[hedge.end() :].lstrip(") "))[0]
            unhedged = stems_of(
                evidence.description.partition(sentence)[0] + sentence[: hedge.start()]
            )
            hedged = [s for s in stems_of(clause)[:_HEDGE_REACH] if s in own and s not in unhedged]
            if hedged:
                message = f"The file page says “{hedge[0]}” of this."
                yield Fault("hedge", message, *own[hedged[0]].span())


def _dropped_opening(caption: str, evidence: Evidence) -> Iterator[Fault]:
    """Find a caption that keeps only what follows "A marker for" or "The funeral of"."""
    sentence, own = first_sentence(evidence.description), stems_of(caption)
    if not own or not _STAND_INS.isdisjoint(plain_words(caption)):
        return
    for word in content_words(sentence)[:_OPENING_WORDS]:
        before, after = stems_of(sentence[: word.end()]), sentence[word.end() :]
        if not set(own).isdisjoint(before):
            return
        if _TOWARDS_ITS_OBJECT.match(after) and _is_what_is_pictured(word[0], own, stems_of(after)):
            message = f"The file page says “{word[0]}”, which the caption omits."
            yield Fault("omission", message, *content_words(caption)[0].span())
            return


def _is_what_is_pictured(noun: str, caption: list[str], following: list[str]) -> bool:
    """A stand-in always is. Another noun is where the caption opens with that noun's object."""
    if noun.lower() in ("montage", "collage"):  # later sentences tell of its parts
        return True
    if noun.lower() in _STAND_INS:
        return not set(caption).isdisjoint(following)
    is_a_noun = is_english_word(noun.lower()) and not noun.endswith(("ed", "en"))
    return is_a_noun and stem(noun) not in _MAY_BE_DROPPED_STEMS and caption[0] in following[:2]


def _dropped_stand_in(caption: str, evidence: Evidence) -> Iterator[Fault]:
    words = content_words(caption)
    if not words or words[0][0].islower() or not _STAND_INS.isdisjoint(plain_words(caption)):
        return
    head = stem(words[0][0])
    for told in (first_sentence(evidence.description), evidence.text("file name")):
        source = content_words(told)
        place = next((i for i, word in enumerate(source) if stem(word[0]) == head), 0)
        for word in source[max(0, place - _STAND_INS_REACH) : place]:
            is_apposition = "," in told[word.end() : source[place].start()]
            if _STAND_INS.intersection(plain_words(word[0])) and not is_apposition:
                message = f"The file page speaks of a {word[0].lower()}, which the caption omits."
                yield Fault("omission", message, *words[0].span())
                return
