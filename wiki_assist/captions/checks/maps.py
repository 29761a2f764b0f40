"""Checks that only a map is called one, and that it marks what it is said to mark."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.text.words import content_words, names_it

_AS_A_MAP = regex.compile(
    r"(?i)\b(?:locations?|maps?)\b(?: (?:of|showing)\b(.*?)(?= (?:with)?in |,|$))?"
)
_SAYS_MAP = regex.compile(r"(?i)\b(?:\w*(?:maps?|karte|kaart)|carte|mapa|mappa|locator|карта)\b")
_SAYS_LOCATION = regex.compile(r"(?i)\b(?:location|position|lage|localisation|highlight\w*)\b")
_BLANK_MAP = regex.compile(r"(?i)\b(?:location|relief|blank) map\b")


def false_map(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """The file page's word for a map counts. Without it the image encoder is asked."""
    claim = _AS_A_MAP.search(candidate.text)
    if not claim or (candidate.credit and not candidate.change):
        return
    told = " ".join(passage.text for passage in case.evidence.about_the_picture)
    if not _is_map(told, case):
        if not names_it(told, claim[0]):
            yield Fault("not-a-map", "Nothing shows that the picture is a map.", *claim.span())
        return
    is_blank = _BLANK_MAP.search(told) and claim[0].lower().startswith("location of")
    is_unmarked = not all(case.evidence.shows(word[0]) for word in content_words(claim[1] or ""))
    if is_blank or is_unmarked:
        yield Fault(
            "not-a-map", "The file page does not say that the map marks this.", *claim.span()
        )


def _is_map(told: str, case: Case) -> bool:
    if _SAYS_MAP.search(told):
        return True
    seen = case.looks_like_a_map()
    return bool(_SAYS_LOCATION.search(told)) if seen is None else seen
