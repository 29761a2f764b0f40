"""Wikipedia's stock captions for a lead image whose file page names the article's subject."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.candidates.landmarks import landmark_of
from wiki_assist.evidence.article_subject import subject_of
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import YEAR, plain_words, words_of

FROM_STOCK = "a stock phrase filled from the file page"
STOCK_KINDS = ("title", "dated", "landmark")
MAX_OTHER_WORDS = 2
FIRST_YEAR_OF_PHOTOGRAPHY = "1840"
_NOT_WHEN_TAKEN = regex.compile(
    r"(?i)\d{4} ?[-–—] ?\d{4}|\b(?:born|died|built|founded|opened|circa|ca?|[bd])\b\.?\D{0,12}\d{4}"
)


def stock_captions(evidence: Evidence) -> Iterator[Candidate]:
    """Yield the stock captions that fit. Each has one of `STOCK_KINDS` as its change."""
    subject = subject_of(evidence.text("title"))
    name = subject.partition(",")[0]
    if evidence.text("heading") or not (named := set(plain_words(name))):
        return
    sentence = first_sentence(evidence.description)
    page = (sentence, evidence.text("file name"))
    if not (naming := [text for text in page if named <= set(plain_words(text))]):
        return
    yield Candidate(subject, credit=FROM_STOCK, change="title")
    years = set(filter(YEAR.fullmatch, words_of(_NOT_WHEN_TAKEN.sub("", " | ".join(page)))))
    year = min(years) if len(years) == 1 and not YEAR.search(subject) else ""
    if year >= FIRST_YEAR_OF_PHOTOGRAPHY and any(_dates(text, named, year) for text in naming):
        yield Candidate(f"{name} in {year}", credit=FROM_STOCK, change="dated")
    if kind := landmark_of(evidence):
        yield Candidate(f"The {kind} in {name}", credit=FROM_STOCK, change="landmark")


def _dates(text: str, named: set[str], year: str) -> bool:
    """Among many words, a year may belong to anything."""
    others = [word for word in plain_words(text) if word.isalpha() and word not in named]
    return year in text and len(others) <= MAX_OTHER_WORDS
