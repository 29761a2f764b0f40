"""A caption's names, dates and numbers, each with its type and its source."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from wiki_assist.evidence.evidence import Evidence, Support, weakest
from wiki_assist.evidence.word_index import checked_words
from wiki_assist.models.checker import Checker, TaggedName
from wiki_assist.text.words import MONTH, WORD, YEAR

_DATE = regex.compile(
    rf"\b(?:\d\d?(?:[–-]\d\d?)? )?{MONTH}(?: \d\d?\b)?(?:,? {YEAR.pattern})?\b|"
    rf"\bc?{YEAR.pattern}(?:s|[–-]\d{{2,4}})?\b"
)
_NUMBER = regex.compile(r"\b\d+(?:[.,]\d+)*\w*")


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


def trace_entities(text: str, evidence: Evidence, checker: Checker) -> tuple[Entity, ...]:
    """Find each name, date and number, with its source. A name of unclear type is a NAME."""
    words = list(checked_words(text))
    # A word that no source has is always marked, whether or not it looks like a name.
    untraced = [word for word in words if evidence.support(word[0]) == "none"]
    spans = checker.names(text, evidence.text("title"))
    for label, found in (
        ("DATE", _DATE.finditer(text)),
        ("CARDINAL", _NUMBER.finditer(text)),
        ("NAME", untraced),
    ):
        spans += [TaggedName(*own.span(), label) for own in found if _is_free(own, spans)]
    entities = []
    for span in sorted(spans, key=lambda span: span.start):
        name = text[span.start : span.end]
        known = evidence.knows_name(name)
        label = span.label if known in ("", "NAME") else known
        own = [word[0] for word in words if span.start <= word.start() < span.end]
        support = [evidence.support(word) for word in own or WORD.findall(name)]
        if label == "PERSON":
            support.append(evidence.name_support(own))
        entities.append(Entity(span.start, span.end, label, weakest(support)))
    return tuple(entities)


def _is_free(found: regex.Match[str], spans: list[TaggedName]) -> bool:
    return not any(span.start < found.end() and found.start() < span.end for span in spans)
