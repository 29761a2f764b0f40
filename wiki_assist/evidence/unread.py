"""What can be taken from a description that is not in English: its names and its year."""

from dataclasses import dataclass

import regex

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.recognizer import Recognizer
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.words import WORD, places_of

READ_CHARACTERS = 600
_SURE = 0.9
_BELONGS_TO = regex.compile(
    r"(?i)(\p{L}{3,30}) (?:de|du|des|del|della|di|da|do|von|van|av|af|für|voor|pour|à) $"
)
_KIND_OF_PICTURE = regex.compile(
    r"(?i)(?:auto|selbst|zelf)?(?:portr|retrat|ritratt|foto|photo|ansicht|vista|bild|imag|immagin)"
)


@dataclass(frozen=True)
class UnreadName:
    text: str
    label: str
    owns: str
    """The unread word for a thing of theirs: "Haus" in "Haus von Goethe". It may be the picture."""


def unread_before(word: str, evidence: Evidence) -> str:
    """Give what the description says before `word`, unless that is an article or "Photo of"."""
    sentence = first_sentence(evidence.text("description"))
    before = sentence[: next(places_of(word, sentence), 0)]
    telling = [w for w in WORD.findall(before) if len(w) > 3 and not _KIND_OF_PICTURE.match(w)]
    return before.strip() if telling else ""


def unread_names(evidence: Evidence, recognize: Recognizer) -> list[UnreadName]:
    """List the people and places that a foreign description's first sentence surely names."""
    if not evidence.is_foreign:
        return []
    text = evidence.text("description")[:READ_CHARACTERS]
    names = []
    for name in recognize(text):
        is_sure = name.label in ("PERSON", "GPE") and name.certainty >= _SURE
        if is_sure and text[name.start].isupper() and name.end <= len(first_sentence(text)):
            thing = _BELONGS_TO.search(text[: name.start])
            owns = thing[1] if thing and not _KIND_OF_PICTURE.match(thing[1]) else ""
            names.append(UnreadName(text[name.start : name.end], name.label, owns))
    return names
