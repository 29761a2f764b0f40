"""The people, organisations and places in a text, and what an article calls its subject."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import regex

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.checker import Checker
from wiki_assist.models.interfaces import Vector
from wiki_assist.text.rarity import rarity
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import FUNCTION_WORDS, plain_words
from wiki_assist.vision.embedder import Embedder

MAX_COMPARED = 100
"""Each name costs a pass of the encoder. Of more, the text chooses which are compared."""
MAX_OFFERED = 10
"""How many names, and how many things, are compared with a picture that has no words."""
_OPENING_CHARACTERS = 3000
_SMALL_WORD = "|".join(sorted(FUNCTION_WORDS | {"has", "had", "have", "said", "will", "can"}))
_THING = regex.compile(
    rf"\b(?:[Tt]he|[Aa]n?|its|his|her|their|of) ((?:(?!(?:{_SMALL_WORD}) )\p{{Ll}}{{3,}} )?"
    rf"\p{{Ll}}{{3,}}(?<!ed|ly|\b(?:{_SMALL_WORD})))(?=[,.;]| (?:{_SMALL_WORD}|\p{{Ll}}+ed)\b)"
)
_SLICE_CHARACTERS = 400  # the checker learned names from single sentences
EntityType = Literal["PER", "ORG", "LOC"]
_TYPES: dict[str, EntityType] = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC"}
_DISAMBIGUATION = regex.compile(r" \([^()]*\)")
_PERSONAL_NAME = regex.compile(r"\p{Lu}[\p{L}.-]*(?: \p{Lu}[\p{L}.-]*)? (\p{Lu}[\p{L}'-]+)")
_PRONOUN = regex.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|born)\b")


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


def likely_subjects(
    evidence: Evidence, image: Vector, checker: Checker, embedder: Embedder
) -> list[str]:
    """List the text's names and things that the picture may show, likeliest first.

    The encoder is asked only whether there is a person. The text alone says which one is likelier.
    """
    text = evidence.text("section")[:_OPENING_CHARACTERS]
    names = ranked_by_text(evidence.with_text("section", text), checker)[:MAX_OFFERED]
    counts = Counter(_THING.findall(text))
    things = sorted(counts, key=lambda thing: -counts[thing] * rarity(thing.split()[-1]))
    looks = {name.name: "a person" if name.type == "PER" else name.name for name in names}
    if not evidence.is_story and (title := subject_of(evidence.text("title"))):
        is_person = any(own.label == "PERSON" for own in checker.names(title))
        looks = {title: "a person" if is_person else title} | looks
    looks |= {thing: thing for thing in things[:MAX_OFFERED]}
    if not looks:
        return []
    scores = embedder.embed_texts([f"a photo of {look}" for look in looks.values()]) @ image
    return [list(looks)[index] for index in (-scores).argsort(kind="stable")]


def subject_of(page_title: str) -> str:
    """Give the title without its bracketed qualifier."""
    return _DISAMBIGUATION.sub("", page_title)


def surname_of(evidence: Evidence) -> str:
    """Give the surname that a biography calls its subject by; for other subjects, nothing."""
    section = evidence.text("section")
    name = _PERSONAL_NAME.fullmatch(subject_of(evidence.text("title")))
    if name and _PRONOUN.search(section):
        alone = rf"(?<!\p{{Lu}}\p{{L}}* |[Tt]he )\b{regex.escape(name[1])}\b"
        if regex.search(alone, section) or regex.search(r"\(born\b", section):
            return name[1]
    return ""
