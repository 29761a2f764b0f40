"""Random changes to training rows, so that the model meets what it will meet when it serves."""

from dataclasses import replace
from random import Random

from training.recipe import Chances
from training.sources import CaptionedRow
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.word_index import COMMON_OPENERS
from wiki_assist.text.names import find_names


def alter(row: CaptionedRow, chances: Chances, random: Random) -> CaptionedRow:
    """Drop inputs at random, since any of them can be missing when the model serves."""
    context = row.context
    for field, chance in (
        ("description", chances.drop_description),
        ("image_name", chances.drop_file_name),
        ("section", chances.drop_section),
    ):
        if random.random() < chance:
            context = replace(context, **{field: ""})
    image = None if random.random() < chances.drop_image else row.image
    return replace(row, context=context, image=image)


def happens(chance: float, random: Random) -> bool:
    """Draws nothing at zero, so that a recipe without this chance keeps its batches."""
    return bool(chance) and random.random() < chance


def names_in(text: str) -> list[str]:
    found = (name[0] for name in find_names(text) if len(name[0]) > 1)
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
