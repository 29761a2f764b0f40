"""Reads the catalogue records that archives and museums paste as a description."""

import regex

from wiki_assist.text.words import WORD, names_it

_TELLING = "(?:Original )?(?:Title|Description)|Beschrijving|Beschreibung"
_PLACE = "Locality|(?:Viewpoint l|L)ocation|Locatie"
_MEASURE = "Scale|Size|Resolutie"
_OTHER = (
    "Collectie / Archief|Reportage / Serie|Trefwoorden|Persoonsnaam|Fotograaf|Instellingsnaam|"
    "Auteursrechthebbende|Materiaalsoort|Bestanddeelnummer|Datum|Urheber|Quelle|File name|"
    "Created/Published|Dates?(?: issued)?|Medium|Dimensions|Extent|Format|Genre|Notes|Subjects|"
    "Places|Classification|Credit Line|Collection(?: Guide)?|Physical description|Rights(?: Info)?|"
    "Call Number|Forms part of|Viewpoint elevation|Camera|Lens|Focal Length|Exposure"
)
_LABEL = regex.compile(
    rf"(?<!\b(?i:the|an?|of) )\b(?:({_TELLING})|({_PLACE})|({_MEASURE})|{_OTHER}) ?:(?: |$)"
)
# A library's record opens with the maker, and states the object after the title.
_MAKER = regex.compile(r"^[^.]{1,80}\.?,+ (?:publisher|photographer|artist|engraver)\. ")
_OBJECT = regex.compile(
    r"\b\d{1,2} (?:photographic )?(?:negative|photograph|print|transparency) ?:"
)
_LONGEST_HEADING = 8
_MOST_FIELDS = 40


def without_record_fields(text: str) -> str:
    """Keep what a record says of the picture: its title, its description and its place."""
    text = _OBJECT.split(_MAKER.sub("", text), maxsplit=1)[0]
    head, *parts = _LABEL.split(text)
    fields = [parts[place : place + 4] for place in range(0, len(parts), 4)]
    if len(fields) < 2 and not any(is_place or is_measure for _, is_place, is_measure, _ in fields):
        return text  # one word before a colon makes no record
    kept = head.strip()
    for is_telling, is_place, is_measure, value in fields[:_MOST_FIELDS]:
        if is_place and not names_it(kept, value.partition(",")[0]):
            kept = f"{kept.rstrip(',.')}, {value.strip()}" if kept else value.strip()
        elif is_telling:
            kept = f"{kept}\n{value}".strip()
        elif is_measure and (prose := value.partition(". ")[2].strip()):
            kept = prose if _only_heads(kept, prose) else f"{kept}\n{prose}"
    return kept


def _only_heads(heading: str, prose: str) -> bool:
    """A ship's name over "Plan showing…" would pass as a caption, and hide that it is a plan."""
    words = WORD.findall(heading)
    return len(words) <= _LONGEST_HEADING and any(names_it(prose, word) for word in words)
