"""Checks that words from the file page keep the relations that they have there."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.article_facts import fact_behind
from wiki_assist.evidence.article_subject import subject_of
from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.text.words import FUNCTION_WORDS, MONTH, YEAR, names_it, places_of, stem, stems_of

_NAME = r"\p{Lu}[\p{L}.'’-]*+(?: \p{Lu}[\p{L}.'’-]*+){0,5}"
_NAME_AND_WORD = regex.compile(rf"(?<![\p{{L}}-])({_NAME}) (\p{{Ll}}{{3,}})\b")
_WORK_AND_VERB = regex.compile(
    rf"\b(\p{{L}}{{3,20}}) of {_NAME},? (used|made|published|printed|issued|erected|sculpted)\b"
)
_IN_A_PLACE = regex.compile(rf"\b(?:in|at|[Vv]iew of) (?:the )?({_NAME})")
_ELSEWHERE = regex.compile(
    r"(?i)\b(near(?: to)?|from|out of|outside(?: of)?|towards?|against|off|bei|près de|cerca de|"
    r"(?:north|south|east|west) of|(?:bound|heading|leaving|departing)(?: for| to)?) (?:the )?$"
)
_DAY_AND_MONTH = rf"(?:\d\d? )?(?:{MONTH},? )?(?:\d\d?, )?"
_DATED = regex.compile(rf"(?:\b(in|on)|,) {_DAY_AND_MONTH}({YEAR.pattern})(?![-–s]| \p{{L}})")
_DATE_OF_SOMETHING_ELSE = regex.compile(
    r"(?i)\b(born|died|built|founded|opened|closed|completed|erected|established|demolished|listed|"
    r"published|since|until|before|after|circa|around|about|um|vers|ca?(?=\.)|[bd](?=\.))"
    rf"\.? ?(?:in |on )?{_DAY_AND_MONTH}$"
)
_SPAN_MARK = r"(?: ?[-–—] ?| (?:to|until|and) )"
_ENDS_A_SPAN = regex.compile(rf"\b\d{{4}}{_SPAN_MARK}[\w ]{{0,14}}$")
_OPENS_A_SPAN = regex.compile(rf"{_SPAN_MARK}\d{{4}}")
_PERSON_IN_A_YEAR = regex.compile(rf"({_NAME})(?: in|,) ({YEAR.pattern})")
_LIFE = regex.compile(
    rf"[^()]{{3,80}}\([^()]{{0,120}}{MONTH}[^()]{{0,12}} ?[-–—] ?[^()\d]{{0,12}}"
    rf"(?:\d\d?,? )?(?:{MONTH} )?({YEAR.pattern})\) was "
)
_BEFORE_CHRIST = regex.compile(r" ?(?:B\.?C|v\. ?Chr|a\. ?C|av\. )")
_NAME_GOES_ON = regex.compile(r" \p{Lu}")
_FIRST_YEAR_OF_PHOTOGRAPHY = "1840"


def changed_relations(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Find a verb that has a new subject, a place that was only near, and a borrowed date."""
    if not fact_behind(candidate.text, case.evidence):
        for check in (
            _borrowed_verbs,
            _verbs_of_the_picture,
            _moved_places,
            _borrowed_dates,
            _dates_after_death,
        ):
            yield from check(candidate.text, case.evidence)


def _borrowed_verbs(caption: str, evidence: Evidence) -> Iterator[Fault]:
    told = evidence.text("editor's words", "description")
    subjects = [
        (pair[1], stem(pair[2]))
        for pair in _NAME_AND_WORD.finditer(told)
        if not regex.search(r"\b(?:in|at|on|of|from|near) (?:the )?$", told[: pair.start()][-12:])
    ]
    for pair in _NAME_AND_WORD.finditer(caption):
        if pair[2] in FUNCTION_WORDS or not regex.search(r"(?:s|ing|ed)$", pair[2]):
            continue
        owners = [name for name, word in subjects if word == stem(pair[2]) and stems_of(name)]
        so_far = set(stems_of(caption[: pair.end(1)]))
        if owners and all(so_far.isdisjoint(stems_of(owner)) for owner in owners):
            message = f"The file page says “{pair[2]}” of {owners[0]}."
            yield Fault("relation", message, *pair.span())


def _verbs_of_the_picture(caption: str, evidence: Evidence) -> Iterator[Fault]:
    """In "a bust of Roe made in Rome", it is not Roe who was made there."""
    for said in _WORK_AND_VERB.finditer(evidence.description[:600]):
        own = regex.match(rf"{_NAME},? ({said[2]})\b", caption)
        if own and not names_it(caption, said[1]):
            yield Fault(
                "relation", f"The file page says “{said[2]}” of the {said[1]}.", *own.span(1)
            )


def _moved_places(caption: str, evidence: Evidence) -> Iterator[Fault]:
    told = evidence.description
    for place in _IN_A_PLACE.finditer(caption):
        before = _before_each(told, place[1].rstrip("."))
        relations = [_ELSEWHERE.search(text) for text in before]
        if relations and (relation := relations[0]) and all(relations):
            message = f"The file page says “{relation[1]} {place[1]}”."
            yield Fault("relation", message, *place.span())


def _borrowed_dates(caption: str, evidence: Evidence) -> Iterator[Fault]:
    for date in _DATED.finditer(caption):
        year, span = date[2], date.span(2)
        if year in evidence.text("date taken") or year not in evidence.text(*TELLING_KINDS):
            continue
        # The description knows better than the file's name what a year belongs to.
        told = evidence.description if year in evidence.description else evidence.text("file name")
        if not any(
            _dates_the_picture(told, found, caption) for found in regex.finditer(year, told)
        ):
            yield Fault("relation", f"On the file page {year} dates something else.", *span)
        elif date[1] and year < _FIRST_YEAR_OF_PHOTOGRAPHY and not names_it(told, date[0]):
            yield Fault("relation", f"{year} may be when the picture was made.", *span)


def _dates_after_death(caption: str, evidence: Evidence) -> Iterator[Fault]:
    """A picture of "Roe in 2012", who died in 1918, shows a statue or a grave."""
    dated, name = _PERSON_IN_A_YEAR.match(caption), subject_of(evidence.text("title"))
    life = _LIFE.match(evidence.text("section") if evidence.is_lead else evidence.text("article"))
    if dated and life and names_it(name, dated[1]) and dated[2] > life[1]:
        message = f"The article says that {name} died in {life[1]}."
        yield Fault("relation", message, *dated.span(2))


def _dates_the_picture(told: str, year: regex.Match[str], caption: str) -> bool:
    before, after = told[: year.start()][-40:], told[year.end() :][:12]
    if _ENDS_A_SPAN.search(before) or _OPENS_A_SPAN.match(after):
        return False
    if _BEFORE_CHRIST.match(after):
        return False
    other = _DATE_OF_SOMETHING_ELSE.search(before)
    return not other or names_it(caption, other[1])


def _before_each(text: str, name: str) -> list[str]:
    """List what precedes each use of a name, other than as the start of a longer one."""
    places = places_of(name.lower(), text.lower())
    starts = (s for s in places if not _NAME_GOES_ON.match(text, s + len(name)))
    return [text[max(0, start - 30) : start] for start in starts]
