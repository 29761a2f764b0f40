"""Random changes to training rows, so that the model meets what it will meet when it serves."""

from dataclasses import replace
from random import Random

import regex

from training.recipe import Chances
from training.sources import CaptionedRow
from wiki_assist.evidence.checked_words import COMMON_OPENERS
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.text.sentences import split_sentences

_NAME = regex.compile(r"\p{Lu}[\p{L}.-]*\p{L}(?: (?:of |de |von |van )?\p{Lu}[\p{L}-]+)*")
_OPENINGS = ("", "", "", "Photo of ", "A picture of ", "This is ", "Photograph showing ")


def alter(row: CaptionedRow, chances: Chances, random: Random) -> CaptionedRow:
    """Drop inputs at random, since any of them can be missing when the model serves."""
    context = row.context
    if not context.description and happens(chances.synthetic_description, random):
        context = replace(context, description=synthetic_description(row, random))
    if not context.description and random.random() < chances.file_name_as_description:
        context = replace(context, description=file_name_words(context.image_name))
    for field, chance in (
        ("description", chances.drop_description),
        ("image_name", chances.drop_file_name),
        ("section", chances.drop_section),
    ):
        if random.random() < chance:
            context = replace(context, **{field: ""})
    return CaptionedRow(
        context, row.caption, None if random.random() < chances.drop_image else row.image
    )


def happens(chance: float, random: Random) -> bool:
    """Draws nothing at zero, so that a recipe without this chance keeps its batches."""
    return bool(chance) and random.random() < chance


def synthetic_description(row: CaptionedRow, random: Random) -> str:
    """Like an uploader's words: part of the caption, with things that a caption leaves out."""
    words = row.caption.rstrip(".").split()
    if len(words) > 5 and random.random() < 0.5:
        words = words[: random.randint(3, len(words) - 1)]
    text = random.choice(_OPENINGS) + " ".join(words).rstrip(",;:")
    names = [name for name in names_in(row.context.section) if name not in row.caption]
    text += "".join(f", {n}" for n in random.sample(names, min(len(names), random.randint(0, 2))))
    asides = [file_name_words(row.context.image_name), *split_sentences(row.context.section)[:3]]
    return f"{text}. {random.choice(asides)}" if random.random() < 0.6 else text


def names_in(text: str) -> list[str]:
    found = (regex.sub(r"^(?:The|An?) ", "", name) for name in _NAME.findall(text))
    return [
        name
        for name in dict.fromkeys(found)
        if name.lower() not in COMMON_OPENERS and len(name) < 60
    ]


def name_to_ask_for(row: CaptionedRow, random: Random) -> list[str]:
    """Best a name that only the section has: the model would not have chosen it unasked."""
    context, names = row.context, names_in(row.caption)
    obvious = f"{context.page_title} {context.description} {file_name_words(context.image_name)}"
    names = [name for name in names if name not in obvious] or names
    return [random.choice(names)] if names else []
