"""Masked Named Entity Modeling for an encoder-decoder."""

import re
from collections.abc import Iterable, Sequence
from random import Random

from wiki_assist.review.recognizer import Span

MASKED_LABELS = frozenset({"PERSON", "ORG", "GPE"})
MASK_PROBABILITY = 0.8
MAX_SPANS = 60  # the sentinels above these are the spelling's placeholders


def maskable_spans(caption: str, entities: Iterable[Span]) -> list[tuple[int, int]]:
    """People, organisations and places, widened to whole words, in order and apart."""
    words = [word.span() for word in re.finditer(r"\w+", caption)]
    spans: list[tuple[int, int]] = []
    for entity in sorted(entities, key=lambda entity: entity.start):
        touched = [(a, b) for a, b in words if a < entity.end and b > entity.start]
        if entity.label in MASKED_LABELS and touched:
            start, end = min(entity.start, touched[0][0]), max(entity.end, touched[-1][1])
            if spans and start < spans[-1][1]:
                start, earlier_end = spans.pop()
                end = max(end, earlier_end)
            spans.append((start, end))
    return spans[:MAX_SPANS]


def mask_entities(
    caption: str, spans: Sequence[tuple[int, int]], random: Random
) -> tuple[str, str]:
    """The caption with a sentinel for each masked entity, and the entities as T5's target."""
    masked, target, position = "", "", 0
    chosen = [span for span in spans if random.random() < MASK_PROBABILITY]
    for number, (start, end) in enumerate(chosen):
        masked += f"{caption[position:start]}<extra_id_{number}>"
        target += f"<extra_id_{number}> {caption[start:end]} "
        position = end
    return masked + caption[position:], f"{target}<extra_id_{len(chosen)}>"
