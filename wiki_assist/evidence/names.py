"""The people, organisations and places in a text, ranked for a picture."""

import re
import textwrap
from dataclasses import dataclass
from typing import Literal

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.checker import Checker
from wiki_assist.models.interfaces import Vector
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import plain_words
from wiki_assist.vision.embedder import Embedder

MAX_COMPARED = 100
"""Each name costs a pass of the encoder. Of more, the text chooses which are compared."""
_SLICE_CHARACTERS = 400  # the checker learned names from single sentences
EntityType = Literal["PER", "ORG", "LOC"]
_TYPES: dict[str, EntityType] = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC"}


@dataclass(frozen=True)
class NamedEntity:
    name: str
    type: EntityType


def entities_in(text: str, checker: Checker) -> tuple[NamedEntity, ...]:
    """List each name once, in the text's order. A text of any length is read in slices."""
    slices = [""]
    for sentence in split_sentences(text):
        for part in textwrap.wrap(sentence, _SLICE_CHARACTERS):
            if len(slices[-1]) + len(part) > _SLICE_CHARACTERS:
                slices.append("")
            slices[-1] += f"{part} " if part.endswith((".", "!", "?")) else f"{part}. "
    found: dict[str, NamedEntity] = {}
    for piece in slices:
        for span in checker.names(piece):
            name = re.sub(r"^[Tt]he |['’]s?$", "", piece[span.start : span.end].strip())
            if (
                span.label in _TYPES
                and re.fullmatch(r"[^\W\d][\w .'’&-]{1,60}", name)
                and name[0].isupper()
            ):
                found.setdefault(name, NamedEntity(name, _TYPES[span.label]))
    return tuple(found.values())


def ranked_by_text(evidence: Evidence, checker: Checker) -> list[NamedEntity]:
    """List the names that the file page has, then the title's, then the section's most frequent."""
    section, description = evidence.text("section"), evidence.description
    found = {e.name: e for text in (section, description) for e in entities_in(text, checker)}
    people = [f" {entity.name}" for entity in found.values() if entity.type == "PER"]
    # "Smeaton" beside "John Smeaton" is one person.
    whole = [e for e in found.values() if not any(p[1:].endswith(f" {e.name}") for p in people)]
    file_words = set(plain_words(f"{description} {evidence.text('file name')}"))
    title_words = set(plain_words(evidence.text("title", "heading")))

    def weight(entity: NamedEntity) -> float:
        words = set(plain_words(entity.name))
        shares = [len(words & known) / max(1, len(words)) for known in (file_words, title_words)]
        return 4 * shares[0] + 2 * shares[1] + min(section.count(entity.name), 5) / 5

    return sorted(whole, key=lambda entity: -weight(entity))


def ranked_by_image(
    entities: list[NamedEntity], image: Vector, embedder: Embedder
) -> list[NamedEntity]:
    """Order names by their likeness to the picture (equation 3 of the rule-driven model)."""
    if len(compared := entities[:MAX_COMPARED]) < 2:
        return entities
    scores = embedder.embed_texts([entity.name for entity in compared]) @ image
    return [compared[index] for index in (-scores).argsort(kind="stable")] + entities[MAX_COMPARED:]
