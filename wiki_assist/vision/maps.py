"""Asks the image encoder whether a picture is a map."""

from wiki_assist.models.interfaces import Vector
from wiki_assist.vision.embedder import Embedder

_MAPS = ("a map", "a locator map with one area highlighted", "a relief map", "an old map")
_OTHERS = (
    "a photograph of a building",
    "a photograph of a landscape",
    "a photograph of a person",
    "an aerial photograph",
    "a photograph of an object",
    "a photograph of an animal or a plant",
    "a painting",
    "a diagram",
    "a chart",
    "a logo or a flag",
    "a page of text",
)


def is_map(image: Vector, embedder: Embedder) -> bool:
    """Tell whether the picture is nearer to words for a map than to words for anything else."""
    likeness = embedder.embed_texts([*_MAPS, *_OTHERS]) @ image
    return int(likeness.argmax()) < len(_MAPS)
