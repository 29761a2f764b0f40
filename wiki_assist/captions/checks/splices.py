"""Checks that a caption does not put together words that the file page keeps apart."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.candidates.stock import FROM_STOCK
from wiki_assist.captions.checks.claims import HARMLESS
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.article_facts import fact_behind
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import content_words, stem, stems_of

_REACH = 3
"""Two words belong together if a source has them this near, not counting small words."""
_MAX_SENTENCES = 20
# Where and when may be added from any part of the file page. Other checks judge those.
_ADDS_A_SETTING = regex.compile(
    r"(?:\)?,? (?:in|at|during|near|from|by)(?: the| an?)?|\)?,| ?[(–-]) ?"
)
_ADDS_A_DAY = regex.compile(r"\)?,? on ")


def spliced_words(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Find neighbours that no source has near each other, and a name that is said twice."""
    text = candidate.text
    if candidate.credit == FROM_STOCK or fact_behind(text, case.evidence):
        return
    sentences = _sentences(case.evidence)
    words = content_words(text)
    for first, second in pairwise(words):
        pair, joint = (stem(first[0]), stem(second[0])), text[first.end() : second.start()]
        is_known = all(any(word in sentence for sentence in sentences) for word in pair)
        if not is_known or not HARMLESS.isdisjoint(pair) or _adds_a_setting(joint, second):
            continue
        is_joined = any(_joins(sentence, *pair, joint) for sentence in sentences)
        if not is_joined or (
            joint == " and " and _are_one_name(first[0], second[0], case.evidence)
        ):
            start, end = first.start(), second.end()
            yield Fault("splice", f"No source says “{text[start:end]}”.", start, end)
    yield from _repeats(words, sentences)


def _sentences(evidence: Evidence) -> list[list[str]]:
    passages = [*evidence.about_the_picture, *evidence.of_kind("title")]
    return [stems_of(s) for p in passages for s in split_sentences(p.text)[:_MAX_SENTENCES]]


def _adds_a_setting(joint: str, word: regex.Match[str]) -> bool:
    if _ADDS_A_DAY.fullmatch(joint):
        return bool(regex.match(r"(?:\w+ )?\d", word.string[word.start() :]))
    return bool(_ADDS_A_SETTING.fullmatch(joint)) and not word[0].islower()


def _joins(sentence: list[str], first: str, second: str, joint: str) -> bool:
    """A new phrase may follow a gap, as when a long description is shortened."""
    firsts, seconds = ([i for i, own in enumerate(sentence) if own == w] for w in (first, second))
    opens_a_phrase = joint.strip() not in ("", "of", "of the", "'s", "’s")
    reach = len(sentence) if opens_a_phrase else _REACH
    return any(-_REACH <= after - before <= reach for before in firsts for after in seconds)


def _are_one_name(first: str, second: str, evidence: Evidence) -> bool:
    """Tell whether the description has the two as one name, which "and" would make two people."""
    told = evidence.description
    return second.istitle() and any(f"{first}{joint}{second}" in told for joint in " -")


def _repeats(words: list[regex.Match[str]], sentences: list[list[str]]) -> Iterator[Fault]:
    seen = Counter[str]()
    for word in words:
        own = stem(word[0])
        seen[own] += 1
        if seen[own] > max([1, *(sentence.count(own) for sentence in sentences)]):
            yield Fault("splice", f"No source says “{word[0]}” twice.", *word.span())
