"""A caption's names, dates and numbers, each with its type and its source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wiki_assist.evidence.checked_words import checked_words
from wiki_assist.evidence.evidence import Evidence, Support, weakest
from wiki_assist.models.recognizer import Recognizer, TaggedName
from wiki_assist.text.words import YEAR

_PROSE_CHARACTERS = 600  # twice this fits the recogniser's 512 tokens


@dataclass(frozen=True)
class Entity:
    start: int
    end: int
    label: str
    support: Support


def without_overlaps(spans: Iterable[TaggedName]) -> list[TaggedName]:
    """In order; where two overlap, the longer stays."""
    kept: list[TaggedName] = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        if all(span.end <= other.start or other.end <= span.start for other in kept):
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)


def pieces(text: str, entities: Iterable[Entity]) -> list[tuple[str, Entity | None]]:
    """The text cut at its entities; the pieces join back to it."""
    cut: list[tuple[str, Entity | None]] = []
    position = 0
    for entity in entities:
        cut += [(text[position : entity.start], None), (text[entity.start : entity.end], entity)]
        position = entity.end
    return [piece for piece in [*cut, (text[position:], None)] if piece[0]]


def trace_entities(text: str, evidence: Evidence, recognize: Recognizer) -> tuple[Entity, ...]:
    """Every checked word ends up in an entity; the recogniser only groups and labels them."""
    words = [word.span() for word in checked_words(text)]
    tagged = []
    for span in recognize(text):
        if inside := [(a, b) for a, b in words if a < span.end and b > span.start]:
            tagged.append(TaggedName(inside[0][0], inside[-1][1], span.label))
    spans = without_overlaps(tagged)
    rest = [(a, b) for a, b in words if not any(s.start <= a < s.end for s in spans)]
    entities = []
    texts = (evidence.description, evidence.text("section"))
    prose = "\n".join(text[:_PROSE_CHARACTERS] for text in texts)
    known = _labels_in(prose, recognize)
    spans = without_overlaps([*spans, *_untagged_runs(text, rest)])
    for span in _join_possessives(text, spans, prose):
        label = known.get(text[span.start : span.end], span.label)
        own = [text[a:b] for a, b in words if span.start <= a < span.end]
        if span.start == 0 and len(own) == 1 and evidence.is_common_word(own[0]):
            continue
        found = [evidence.support(word) for word in own]
        if "PERSON" in (label, span.label):
            found.append(evidence.name_support(own))
        entities.append(Entity(span.start, span.end, label, weakest(found)))
    return tuple(entities)


def _labels_in(prose: str, recognize: Recognizer) -> dict[str, str]:
    """Whole sentences are labelled better than fragments, and alike for every draft."""
    return {
        re.sub(r"^[Tt]he |['’]s$", "", prose[span.start : span.end]): span.label
        for span in reversed(recognize(prose))
    }


def _join_possessives(text: str, spans: list[TaggedName], prose: str) -> list[TaggedName]:
    """ "Smeaton's Tower" is one name, where a source writes it so."""
    joined: list[TaggedName] = []
    for span in spans:
        between = text[joined[-1].end : span.start] if joined else ""
        if between in ("'s ", "’s ") and text[joined[-1].start : span.end] in prose:
            span = TaggedName(joined.pop().start, span.end, "NAME")
        joined.append(span)
    return joined


def _untagged_runs(text: str, words: list[tuple[int, int]]) -> list[TaggedName]:
    runs: list[TaggedName] = []
    for start, end in words:
        word = text[start:end]
        is_year = YEAR.fullmatch(word.removesuffix("s"))
        label = "DATE" if is_year else "CARDINAL" if word[0].isdigit() else "NAME"
        if runs and runs[-1].label == label and text[runs[-1].end : start] in (" ", "-", "–"):
            start = runs.pop().start
        runs.append(TaggedName(start, end, label))
    return runs
