"""Checks a caption against the kind of picture that the image encoder sees."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.text.words import MONTH, content_words, names_it

SURE = 0.8
"""The chance from which the encoder's word counts against a caption."""
_NO_PORTRAITS = ("statue", "grave", "building", "map", "plan", "sign", "document", "logo")
_AS_A_MAP = regex.compile(r"(?i)^(?:an? |the )?(location|map)\b")
_DATE_WORD = regex.compile(rf"\d+s?|{MONTH}|c|ca|circa")


def person_in_no_portrait(text: str, case: Case) -> Iterator[Fault]:
    """Flag a caption that has only a person, a place and a date, on a statue, grave or the like."""
    names = case.checker.names(text, case.evidence.text("title"))
    if not names or names[0].label != "PERSON" or len(text[: names[0].start].split()) > 1:
        return
    if text[names[0].end :].startswith(("'", "’")):
        return
    # A scene may be called after its people, but one name alone is mostly the painter's.
    is_alone = [name.label for name in names].count("PERSON") == 1
    wrong = (*_NO_PORTRAITS, "painted scene") if is_alone else _NO_PORTRAITS
    kinds = case.kinds()
    if sum(kinds.get(kind, 0) for kind in wrong) < SURE:
        return
    words = content_words(text)
    others = [w[0] for w in words if not any(n.start <= w.start() < n.end for n in names)]
    if all(map(_DATE_WORD.fullmatch, others)):
        kind = max(wrong, key=kinds.__getitem__)
        message = f"The picture looks like a {kind}, and the caption names only a person."
        yield Fault("wrong-kind", message, names[0].start, names[0].end)


def false_map(text: str, case: Case) -> Iterator[Fault]:
    """Flag "Map of" on what is no map, and "Location of" on what is no locator map."""
    if not (claim := _AS_A_MAP.match(text)) or names_it(case.evidence.description, claim[1]):
        return
    fitting = ("map", "plan") if claim[1].lower() == "map" else ("map",)
    if (kinds := case.kinds()) and sum(kinds[kind] for kind in fitting) <= 1 - SURE:
        yield Fault("not-a-map", "The picture does not look like such a map.", *claim.span(1))
