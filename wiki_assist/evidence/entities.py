"""A caption's names, dates and numbers, each with its type and its source."""

from collections.abc import Iterable
from dataclasses import dataclass

from wiki_assist.evidence.checked_words import checked_words
from wiki_assist.evidence.evidence import Evidence, Support, weakest
from wiki_assist.evidence.name_spans import name_spans
from wiki_assist.evidence.name_types import UNKNOWN_TYPE, type_of
from wiki_assist.models.recognizer import Recognizer


@dataclass(frozen=True)
class Entity:
    start: int
    end: int
    label: str
    support: Support


def pieces(text: str, entities: Iterable[Entity]) -> list[tuple[str, Entity | None]]:
    """Cut the text at its entities. The pieces join back to it."""
    cut: list[tuple[str, Entity | None]] = []
    position = 0
    for entity in entities:
        cut += [(text[position : entity.start], None), (text[entity.start : entity.end], entity)]
        position = entity.end
    return [piece for piece in [*cut, (text[position:], None)] if piece[0]]


def trace_entities(text: str, evidence: Evidence, recognize: Recognizer) -> tuple[Entity, ...]:
    """Find each name, date and number, with its source. A name of unclear type is a NAME."""
    words = list(checked_words(text))
    entities = []
    for span in name_spans(text, evidence, recognize):
        label = span.label
        if label == UNKNOWN_TYPE:
            label = type_of(text, span, evidence, recognize)
        own = [word[0] for word in words if span.start <= word.start() < span.end]
        found = [evidence.support(word) for word in own]
        if label == "PERSON":
            found.append(evidence.name_support(own))
        entities.append(Entity(span.start, span.end, label, weakest(found)))
    return tuple(entities)
