"""Masked Named Entity Modeling for an encoder-decoder."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from wiki_assist.models.checker import TaggedName

MASKED_LABELS = frozenset({"PERSON", "ORG", "GPE"})
MASK_PROBABILITY = 0.8
MAX_SPANS = 60  # the sentinels above these are the spelling's placeholders


def maskable_spans(
    caption: str, entities: Iterable[TaggedName], labels: Collection[str] = MASKED_LABELS
) -> list[tuple[int, int]]:
    """List people, organisations and places, widened to whole words, in order and apart."""
    words = [word.span() for word in re.finditer(r"\w+", caption)]
    spans: list[tuple[int, int]] = []
    for entity in sorted(entities, key=lambda entity: entity.start):
        touched = [(a, b) for a, b in words if a < entity.end and b > entity.start]
        if entity.label in labels and touched:
            start, end = min(entity.start, touched[0][0]), max(entity.end, touched[-1][1])
            if spans and start < spans[-1][1]:
                start, earlier_end = spans.pop()
                end = max(end, earlier_end)
            spans.append((start, end))
    return spans[:MAX_SPANS]


@dataclass(frozen=True)
class Mask:
    start: int
    end: int
    shown: str | None = None
    """In MLM, a word that stands in the mask's place: a random one, or the right one."""


def entity_masks(spans: Sequence[tuple[int, int]], random: Random) -> list[Mask]:
    return [Mask(*span) for span in spans if random.random() < MASK_PROBABILITY]


def with_sentinels(caption: str, masks: Sequence[Mask]) -> tuple[str, str]:
    """Give the caption with a sentinel at each mask, and the masked words as the target."""
    masked, target, position = "", "", 0
    for number, mask in enumerate(masks):
        masked += f"{caption[position : mask.start]}<extra_id_{number}>{mask.shown or ''}"
        target += f"<extra_id_{number}> {caption[mask.start : mask.end]} "
        position = mask.end
    return masked + caption[position:], f"{target}<extra_id_{len(masks)}>"
