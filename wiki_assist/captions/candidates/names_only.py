"""A caption of names alone, for a description that cannot be read."""

from collections.abc import Iterator

from wiki_assist.captions.candidates.candidate import FROM_DESCRIPTION, Candidate
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.unread import unread_names
from wiki_assist.models.recognizer import Recognizer
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import YEAR

_MOST_NAMES = 3


def names_only(evidence: Evidence, recognize: Recognizer) -> Iterator[Candidate]:
    """Yield the people, else the first place, with the description's year and without it."""
    names = unread_names(evidence, recognize)
    people = [name.text for name in names if name.label == "PERSON" and not name.owns]
    places = [name.text for name in names if name.label == "GPE"]
    text = ", ".join(list(dict.fromkeys(people))[:_MOST_NAMES] or places[:1])
    if not text:
        return
    years = set(YEAR.findall(first_sentence(evidence.description)))
    if len(years) == 1:
        yield Candidate(f"{text}, {years.pop()}", credit=FROM_DESCRIPTION, change="names")
    yield Candidate(text, credit=FROM_DESCRIPTION, change="names")
