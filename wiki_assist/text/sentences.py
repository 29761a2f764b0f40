"""Splits English prose into sentences, without loading a model."""

import re

from wiki_assist.text.words import WORD_LISTS

_ABBREVIATIONS = "|".join(WORD_LISTS["abbreviations"])
_ENDS_ABBREVIATED = re.compile(rf"(?<![\w'’°-])(?:{_ABBREVIATIONS}|[^\W\d_])\.$", re.IGNORECASE)
_BOUNDARY = re.compile(r"[.!?][\"”’')]*(?= +[\"“(]?(\w))")


def ends_in_abbreviation(text: str) -> bool:
    return bool(_ENDS_ABBREVIATED.search(text[-12:]))


def split_sentences(text: str) -> list[str]:
    sentences = []
    for line in text.splitlines():
        start = 0
        for stop in _BOUNDARY.finditer(line):
            tail = line[max(start, stop.end() - 12) : stop.end()]
            if not stop[1].islower() and not ends_in_abbreviation(tail):
                sentences.append(line[start : stop.end()])
                start = stop.end()
        sentences.append(line[start:])
    return [stripped for sentence in sentences if (stripped := sentence.strip())]


def first_sentence(text: str) -> str:
    return next(iter(split_sentences(text)), "")
