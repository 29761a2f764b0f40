"""The checks that need no judgement: a name that no source has, a swapped side, broken form."""

from collections.abc import Iterator
from itertools import combinations

import regex

from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.entities import trace_entities
from wiki_assist.evidence.word_index import checked_words
from wiki_assist.text.language import ENGLISH, OTHER_SCRIPT, language_of
from wiki_assist.text.names import find_names
from wiki_assist.text.style import malformations
from wiki_assist.text.words import WORD, names_it, words_of

_SIDE = regex.compile(r"(\p{Lu}[\p{L}'’-]+) \((?:on the |at )?(left|right|cent(?:re|er))\)")
_ANY_SIDE = regex.compile(r"(?i)\b(?:left|right|l\W{1,2}r)\b")
_COLOURS = "red|green|blue|yellow|orange|purple|pink|brown|black|white|gr[ae]y"
_MARK = rf"(?:left|right|cent(?:re|er)|top|bottom|middle|{_COLOURS})"
_MARKED = regex.compile(rf"([\p{{L}}'’-]+) \((?:\p{{Ll}}+ ){{0,2}}{_MARK}\)")
_BEHIND = r"(?:back(?:ground|drop)|distance)"
_IN_THE_BACKGROUND = regex.compile(
    rf"(?:^|[,.;(]| with | and )((?:(?! with | and )[^,.;(])+?),? in the {_BEHIND}\b(?= ?[.,;)]|$)|"
    rf"\b[Ii]n the {_BEHIND},? ([^,.;]+)"
)
_POINTS_BACK = regex.compile(
    r"^(?:Here|There|He|She|It|They|His|Her|Its|Their)\b|"
    r"\b(?:[Tt]h(?:is|ese|ose)|[Tt]he (?:latter|former|same|other|following)(?! \p{Lu})|"
    r"[Aa]lso|[Aa]gain|[Hh]owever|[Ii]nstead|[Tt]h(?:en|us|ere(?:fore|after))|[Aa]fterwards?|"
    r"[Aa]nother|[Nn]ext|[Ss]ubsequently|[Ll]ikewise|[Ss]imilarly)\b(?!-)"
)


def untraced_names(text: str, case: Case) -> Iterator[Fault]:
    """Flag a name or number that no source has. That the editor requires it makes no difference."""
    for entity in trace_entities(text, case.evidence, case.checker):
        if entity.support == "none":
            name = text[entity.start : entity.end]
            message = f"“{name}” is in neither {case.evidence.source} nor {case.evidence.story}."
            yield Fault("untraced", message, entity.start, entity.end)


def no_evidence(text: str, case: Case) -> Iterator[Fault]:
    """Flag any caption where nothing is known, and the bare title anywhere but in the lead."""
    evidence = case.evidence
    is_title = names_it(evidence.text("title"), text)
    is_guessed = is_title and not evidence.is_lead and not any(map(evidence.shows, words_of(text)))
    if evidence.says_little or is_guessed:
        yield Fault("no-evidence", "Nothing says what the picture shows.", 0, len(text))


def malformed(text: str, case: Case) -> Iterator[Fault]:
    for message, (start, end) in malformations(text):
        yield Fault("malformed", message, start, end)
    names = [name for name in find_names(text) if " " in name[0]]
    for first, again in combinations(names, 2):
        if first[0] == again[0] and case.evidence.description.count(first[0]) < 2:
            yield Fault("malformed", f"It names “{again[0]}” twice.", *again.span())


def not_english(text: str, case: Case) -> Iterator[Fault]:
    """Flag another language, and a word in another script that the article does not use."""
    used = words_of(case.evidence.text("title", "heading", "section"))
    for word in WORD.finditer(text):
        if OTHER_SCRIPT.search(word[0]) and word[0].casefold() not in used:
            yield Fault("foreign", f"“{word[0]}” is not English.", *word.span())
    if not OTHER_SCRIPT.search(text) and language_of(text) != ENGLISH:
        yield Fault("foreign", "It is not in English.", 0, len(text))


def points_back(text: str, case: Case) -> Iterator[Fault]:
    """Flag a word of a reason that needs the sentence before it, which a caption lacks."""
    if word := _POINTS_BACK.search(text):
        yield Fault(
            "malformed", f"“{word[0]}” points to something outside the caption.", *word.span()
        )


def dropped_marks(text: str, case: Case) -> Iterator[Fault]:
    """Flag a thing that is named without the side, colour or depth that tells it from others."""
    told, words = case.evidence.description, {own[0]: own for own in WORD.finditer(text)}
    marked = [words[name] for name in _MARKED.findall(told) if name in words]
    file_name = case.evidence.text("file name")
    # A file that is named after only one of the people was cut from their group.
    named = [name for name, _ in _SIDE.findall(told) if names_it(file_name, name)]
    is_cropped = len(named) == len(marked) == 1 and named[0] == marked[0][0]
    if marked and not is_cropped and not regex.search(rf"(?i)\b{_MARK}\b", text):
        message = f"It does not say which one is “{marked[0][0]}”, as {case.evidence.source} does."
        yield Fault("relation", message, *marked[0].span())
    if regex.search(rf"{_BEHIND}|behind|beyond", text):
        return
    in_front = words_of(_IN_THE_BACKGROUND.sub(" ", told))
    for behind in _IN_THE_BACKGROUND.finditer(told):
        names = (word[0] for word in checked_words(f"of {behind[1] or behind[2]}"))
        for name in (name for name in names if name in words and name.casefold() not in in_front):
            word = words[name]
            whole = next((n for n in find_names(text) if n.start() == word.start()), word)
            yield Fault("relation", f"“{whole[0]}” is only in the background.", *whole.span())
            return


def swapped_sides(text: str, case: Case) -> Iterator[Fault]:
    """Flag a side that the description gives another, and people who are out of its order."""
    told = case.evidence.description
    if not _ANY_SIDE.search(told):
        return
    sides = {name: side[:4] for name, side in _SIDE.findall(told)}
    for own in _SIDE.finditer(text):
        if sides.get(own[1], own[2][:4]) != own[2][:4]:
            yield Fault("relation", f"{own[1]} is on another side.", *own.span())
    if _ANY_SIDE.search(text):
        return
    names = case.checker.names(text, case.evidence.text("title"))
    surnames = {name.end for name in names if name.label == "PERSON"}
    people = [word for word in checked_words(text) if word.end() in surnames and word[0] in told]
    places = [told.index(word[0]) for word in people]
    if places != sorted(places):
        message = "The names are not in the picture's order."
        yield Fault("relation", message, people[0].start(), people[-1].end())
