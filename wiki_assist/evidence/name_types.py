"""Tells whether a name is a person's, a place's or an organisation's, where that is clear."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import regex

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.recognizer import Recognizer, TaggedName
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import WORD, places_of, word_set

UNKNOWN_TYPE = "NAME"
_LEAST_SHARE = 0.6
"""How much of the recogniser's vote a type needs."""
_DOUBT_OF_ORGANISATIONS = 20
_VOTE = 100
_WEIGHT_OF_PROSE = 3
_FRAME = "The picture shows "
_SENTENCE_CHARACTERS = 300
PLACE_WORDS = word_set(
    """Abbey Airport Avenue Basilica Bay Beach Bridge Building Camp Canal Canyon Castle Cathedral
    Cemetery Chapel Church County Creek Dam District Falls Farm Forest Fort Garden Gardens Glacier
    Hall Harbor Harbour Highway Hill Hotel House Island Islands Isle Lake Library Lighthouse Mandir
    Memorial Mill Monastery Monument Mosque Mount Mountain Mountains Museum Palace Park Province
    Region Reservoir River Road Square Stadium Station Street Temple Theater Theatre Tower
    Township Trail Valley"""
)
OPENS_A_PLACE = regex.compile(r"(?:Lake|Mount|River|Fort|Cape|Loch|Isla|Rio|Château) \p{Lu}")
# Storms, ships and events take the names of people and places.
NAMED_AFTER = regex.compile(
    r"(?:Hurricane|Typhoon|Cyclone|Tropical|Operation|Battle|Siege|USS|HM\w?S|SS|RMS|MV|SMS) "
)
_NAMED_AFTER_BEFORE = regex.compile(rf"(?<=\b(?i:Storm |{NAMED_AFTER.pattern}))")
_LONGER_NAME = regex.compile(r"-| \p{Lu}")


def type_of(text: str, span: TaggedName, evidence: Evidence, recognize: Recognizer) -> str:
    """Ask Wikidata, then the name's own words, then the recogniser, here and in a source."""
    name = text[span.start : span.end]
    if (known := evidence.knows_name(name)) not in ("", UNKNOWN_TYPE):
        return known
    if NAMED_AFTER.match(name) or _is_used_after_such_a_word(name, evidence):
        return UNKNOWN_TYPE
    votes = _votes(text, span.start, span.end, names_in_caption(text, recognize))
    if text == name and " " not in name:  # "Devon" alone could be anything
        votes[UNKNOWN_TYPE] += _VOTE
    if use := next(_uses(name, evidence), None):
        sentence, start = use
        in_prose = _votes(sentence, start, start + len(name), recognize(sentence))
        votes.update({label: _WEIGHT_OF_PROSE * vote for label, vote in in_prose.items()})
    label, weight = max(votes.items(), key=lambda vote: vote[1], default=(UNKNOWN_TYPE, 0))
    is_clear = weight >= _LEAST_SHARE * votes.total()
    head = name.partition(" of ")[0].split()[-1]
    is_called_a_place = OPENS_A_PLACE.match(name) or (" " in name and head in PLACE_WORDS)
    # "Graham Hill" is a person, if the recogniser has no doubt at all.
    if is_called_a_place and not (label == "PERSON" and weight > 0.95 * votes.total()):
        return "GPE"
    return label if is_clear else UNKNOWN_TYPE


def names_in_caption(text: str, recognize: Recognizer) -> list[TaggedName]:
    """Tag a caption inside a sentence. Alone, the recogniser reads it as a sports headline."""
    shift = len(_FRAME)
    names = recognize(f"{_FRAME}{text.rstrip('.')}.")
    return [replace(name, start=name.start - shift, end=name.end - shift) for name in names]


def _votes(text: str, start: int, end: int, tagged: list[TaggedName]) -> Counter[str]:
    """Share one vote among the name's words."""
    words = [word for word in WORD.finditer(text, start, end) if word[0].istitle()]
    words = words or list(WORD.finditer(text, start, end))
    votes = Counter[str]()
    for word in words:
        own = (name for name in tagged if name.start <= word.start() < name.end)
        name = next(own, TaggedName(start, end, UNKNOWN_TYPE, 0.5))
        # The recogniser calls a name that it does not know an organisation's.
        trust = name.certainty ** (_DOUBT_OF_ORGANISATIONS if name.label == "ORG" else 1)
        votes[name.label] += round(_VOTE * trust / len(words))
        votes[UNKNOWN_TYPE] += round(_VOTE * (name.certainty - trust) / len(words))
    return votes


def _uses(name: str, evidence: Evidence) -> Iterator[tuple[str, int]]:
    """Yield the sentences that have the name, and where. Prose is tagged better than a caption."""
    for passage in [*evidence.of_kind("section"), *evidence.of_kind("description")]:
        for sentence in split_sentences(passage.text) if name in passage.text else ():
            opening = sentence[:_SENTENCE_CHARACTERS]
            for start in places_of(name, opening):
                is_joined = opening[start - 1 : start] == "-"
                if not is_joined and not _LONGER_NAME.match(opening, start + len(name)):
                    yield opening, start


def _is_used_after_such_a_word(name: str, evidence: Evidence) -> bool:
    told = evidence.text("description", "file name", "title")
    return any(_NAMED_AFTER_BEFORE.match(told, start) for start in places_of(name, told))
