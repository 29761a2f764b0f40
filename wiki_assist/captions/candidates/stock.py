"""Wikipedia's stock captions for a lead image whose file page names the article's subject."""

from collections.abc import Iterator
from itertools import dropwhile

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.names import subject_of
from wiki_assist.text.language import has_english_grammar
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import WORD_LISTS, YEAR, plain_words, words_of

FROM_STOCK = "a stock phrase filled from the file page"
STOCK_KINDS = ("title", "dated", "landmark")
MAX_OTHER_WORDS = 2
FIRST_YEAR_OF_PHOTOGRAPHY = "1840"
_NOT_WHEN_TAKEN = regex.compile(
    r"(?i)\d{4} ?[-–—] ?\d{4}|\b(?:born|died|built|founded|opened|circa|ca?|[bd])\b\.?\D{0,12}\d{4}"
)
_ENGLISH = {
    tuple(name.split()): kind for kind, names in WORD_LISTS["landmarks"].items() for name in names
}
# Articles, and words for "view of".
_LEAD_IN = frozenset(
    plain_words("l la le el il die das der het de a o du vue facade ansicht vista fachada")
)
_IS_A_PLACE = regex.compile(
    r"\bis an? (?:(?!in |of |near )[\w-]+ ){0,3}"
    r"(?:commune|comune|village|town|municipality|hamlet|settlement|locality)\b(?! (?:church|hall))"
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


def landmark_of(evidence: Evidence) -> str:
    """Give in English the building that a village's foreign file page names, if it is sure."""
    sentence = first_sentence(evidence.description)
    if not _IS_A_PLACE.search(evidence.text("section")) or has_english_grammar(sentence):
        return ""
    texts = (sentence, evidence.text("file name"))
    kinds = {_landmark_in(text, evidence.text("title")) for text in texts} - {""}
    return kinds.pop() if len(kinds) == 1 else ""


def _landmark_in(text: str, place: str) -> str:
    """Give the kind of building that `text` opens with, before or after the place's name.

    "Rue de l'église" and "Vue depuis l'église" show no church.
    """
    skipped = _LEAD_IN.union(plain_words(place))
    words = plain_words(text)
    rest = tuple(dropwhile(lambda word: word in skipped or word.isdigit(), words))
    return next((kind for name, kind in _ENGLISH.items() if rest[: len(name)] == name), "")
