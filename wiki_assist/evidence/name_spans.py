"""Groups a caption's capitalised words and numbers into whole names and dates."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from wiki_assist.evidence.checked_words import COMMON_OPENERS, checked_words
from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.evidence.name_types import (
    NAMED_AFTER,
    OPENS_A_PLACE,
    PLACE_WORDS,
    names_in_caption,
)
from wiki_assist.evidence.passages import PassageKind
from wiki_assist.models.recognizer import Recognizer, TaggedName
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.sentences import ends_in_abbreviation
from wiki_assist.text.words import MONTH, WORD, YEAR, places_of, word_set

_DATE = regex.compile(
    rf"\b(?<!\p{{Lu}}\p{{Ll}}{{1,30}} (?=April|May|June|August)(?!\w{{1,9}},? \d))"
    rf"(?:\d\d?(?:[–-]\d\d?)? )?{MONTH}(?: \d\d?\b)?(?:,? {YEAR.pattern})?(?! \p{{Lu}})\b|"
    rf"\bc?{YEAR.pattern}(?:s|[–-]\d{{2,4}})?\b"
)
_PARTICLES = regex.compile(
    r" (?:(?:de|del|della|des|di|da|do|dos|du|la|le|les|van|von|der|den|am|im|al|el|bin|ibn|y|"
    r"upon|sur) )+(?:[dl]['’]|[ae]l-)?| (?:[dl]['’]|[ae]l-)|-(?:\p{Ll}+[-'’])+"
)
_PROSE: tuple[PassageKind, ...] = (*TELLING_KINDS, "title", "section")
_AFTER_A_WORD = regex.compile(r"(?<=[\p{Ll},] )")
_LONGEST_NAME = 6
_LOOSE_JOINTS = (" of ", " of the ", "'s ", "’s ", "' ", " & ")
# Words before a person's name that are no part of it.
_TITLES = word_set(
    """President Senator Governor Mayor Minister Secretary Justice Judge Professor Dr Mr Mrs Ms
    General Admiral Colonel Major Captain Lieutenant Sergeant Officer Commander Marshal Brigadier
    Gen Col Lt Capt Sgt Pvt Bishop Archbishop Cardinal Rev Congressman Representative
    Ambassador Coach"""
)


def name_spans(text: str, evidence: Evidence, recognize: Recognizer) -> list[TaggedName]:
    """List the caption's dates, numbers and names in order. Names are labelled NAME."""
    dates = [TaggedName(*date.span(), "DATE") for date in _DATE.finditer(text)]
    words = [
        word
        for word in checked_words(text)
        if not any(date.start < word.end() and word.start() < date.end for date in dates)
    ]
    known = [
        (first.start(), last.end())
        for place, first in enumerate(words)
        for last in words[place + 1 : place + _LONGEST_NAME]
        if evidence.knows_name(text[first.start() : last.end()])
    ]
    runs = [[word] for word in words[:1]]
    for word in words[1:]:
        is_inside_known = any(start < word.start() < end for start, end in known)
        if is_inside_known or _goes_on(runs[-1], word, evidence):
            runs[-1].append(word)
        else:
            runs.append([word])
    people = [name for name in names_in_caption(text, recognize) if name.label == "PERSON"]
    parts = [part for run in runs for part in _parted(run, people)]
    names = [name for part in parts for name in _named(part, evidence, recognize)]
    return sorted([*dates, *names], key=lambda span: span.start)


def _goes_on(run: list[regex.Match[str]], word: regex.Match[str], evidence: Evidence) -> bool:
    text, last = word.string, run[-1]
    joint = text[last.end() : word.start()]
    if joint in (" ", "-", "–", "'", "’") or _PARTICLES.fullmatch(joint):
        ends_in_a_number = last[0].isdecimal() and run[0][0] != "No"  # as in "No. 64 Squadron"
        return not (ends_in_a_number and word[0].istitle())
    if joint in (".", ". "):
        return ends_in_abbreviation(text[: last.end() + 1])
    if joint not in _LOOSE_JOINTS or last[0] in _TITLES:
        return False
    # "Isle of Wight" and "Smeaton's Tower" are one name each; "Roe of Arsenal" is two.
    common = last if "of" in joint else word
    is_in_a_source = text[last.start() : word.end()].lower() in evidence.text(*_PROSE).lower()
    is_a_noun = is_ordinary_word(common[0]) or common[0] in PLACE_WORDS
    return is_in_a_source and is_a_noun and not _only_opens(last, evidence)


def _parted(
    run: list[regex.Match[str]], people: list[TaggedName]
) -> Iterator[list[regex.Match[str]]]:
    """Part a person's name from a title or another common noun before it."""
    starts = {name.start for name in people if name.end == run[-1].end()}
    for place in range(1, len(run) - 1):
        before = run[place - 1][0]
        if run[place].start() in starts and (is_ordinary_word(before) or before in _TITLES):
            yield from (run[:place], run[place:])
            return
    for place, (word, following) in reversed(list(enumerate(pairwise(run), 1))):
        is_next = word.string[word.end() : following.start()] in (" ", ". ")
        if word[0] in _TITLES and is_next and not is_ordinary_word(run[-1][0]):
            yield from (run[:place], run[place:])
            return
    yield run


def _named(
    run: list[regex.Match[str]], evidence: Evidence, recognize: Recognizer
) -> Iterator[TaggedName]:
    """Leave out a first word that has a capital only because it comes first."""
    text, start = run[0].string, run[0].start()
    tagged = names_in_caption(text, recognize)
    is_tagged = any(name.start == 0 and name.end > run[0].end() for name in tagged)
    if _only_opens(run[0], evidence) and not (is_tagged or _opens_a_name(run[0], evidence)):
        if not (run := run[1:]):
            return
        start = run[0].start()
    elif (
        (opener := WORD.match(text))
        and opener.end() + 1 == start
        and opener[0].lower() in COMMON_OPENERS
    ):
        start = 0 if _opens_a_name(opener, evidence) else start
    is_number = all(word[0][0].isdigit() for word in run)
    yield TaggedName(start, run[-1].end(), "CARDINAL" if is_number else "NAME")


def _only_opens(word: regex.Match[str], evidence: Evidence) -> bool:
    if word.start() or evidence.support(word[0]) == "none":
        return False
    if _is_inside_a_sentence(word[0], evidence) or word[0] in evidence.text("title").split()[:1]:
        return evidence.is_common_word(word[0])
    return evidence.is_common_word(word[0]) or is_ordinary_word(word[0])


def _is_inside_a_sentence(phrase: str, evidence: Evidence) -> bool:
    prose = evidence.text(*_PROSE)
    return any(_AFTER_A_WORD.match(prose, start) for start in places_of(phrase, prose))


def _opens_a_name(word: regex.Match[str], evidence: Evidence) -> bool:
    """Tell whether a source has this word, with its capital, before the same next word."""
    pair = regex.match(r"\w+[ -]\p{Lu}\w*", word.string)
    if not pair or word[0] in ("A", "An", "The"):
        return False
    if (
        _is_inside_a_sentence(pair[0], evidence)
        or NAMED_AFTER.match(pair[0])
        or OPENS_A_PLACE.match(pair[0])
        or pair[0] in evidence.text("title")
    ):
        return True
    is_verb = word[0].endswith("ing")
    return pair[0] in evidence.text("file name") and not (
        is_verb or evidence.is_common_word(word[0])
    )
