"""MNEM's rivals, MLM and Full masking, and masking for models that have only a decoder."""

import re
from collections.abc import Sequence
from random import Random

from training.experiments.models.decoder_only import MASK
from training.mnem import MAX_SPANS, Mask, entity_masks
from wiki_assist.models.tokenizer import Tokenizer

WORD_PROBABILITY = 0.15


def choose_masks(
    objective: str, caption: str, entities: Sequence[tuple[int, int]], others: str, random: Random
) -> list[Mask]:
    """Choose what to mask in a caption. MLM draws its random words from `others`."""
    if objective == "mnem":
        return entity_masks(entities, random)
    words = list(re.finditer(r"\w+", caption))
    count = min(MAX_SPANS, len(words), max(1, round(WORD_PROBABILITY * len(words))))
    masks = []
    for word in sorted(random.sample(words, count), key=lambda word: word.start()):
        draw = random.random() if objective == "mlm" else 0
        stranger = random.choice(re.findall(r"\w+", f"{others} {caption}"))
        masks.append(
            Mask(*word.span(), None if draw < 0.8 else stranger if draw < 0.9 else word[0])
        )
    return masks


def masked_tokens(
    caption: str, masks: Sequence[Mask], tokenizer: Tokenizer
) -> tuple[list[int], list[int]]:
    """Give what a decoder reads, and what it must write, token for token."""
    encoded = tokenizer.split(caption)
    tokens, shown = list(encoded.ids), []
    for token, (start, end) in zip(tokens, encoded.offsets, strict=True):
        mask = next((m for m in masks if start < m.end and m.start < end), None)
        if not mask or mask.shown == caption[mask.start : mask.end]:
            shown.append(token)
        elif mask.shown:
            shown.append(tokenizer.split(f" {mask.shown}").ids[0])
        else:
            shown.append(MASK)
    return [*shown, tokenizer.end_token], [*tokens, tokenizer.end_token]
