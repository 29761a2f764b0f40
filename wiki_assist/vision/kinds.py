"""Asks the image encoder what kind of picture it sees."""

import numpy as np

from wiki_assist.models.interfaces import Vector
from wiki_assist.vision.embedder import Embedder

KINDS = {
    "person": ("a photograph of a man", "a photograph of a woman", "a photograph of people",
               "an old black and white portrait photograph", "an athlete playing",
               "a musician on stage"),
    "statue": ("a statue", "a sculpted bust", "a carved relief", "a bronze monument of a person"),
    "grave": ("a gravestone in a cemetery", "a tomb"),
    "painting": ("a painted portrait", "an engraved portrait", "a drawing of a person",
                 "an old painting of a man", "an old painting of a woman"),
    "painted scene": ("a painting of a scene with many figures", "a painting of a battle",
                      "a landscape painting", "an old engraving of a scene", "a fresco",
                      "a mythological painting", "an abstract painting"),
    "building": ("a photograph of a building", "a photograph of ruins", "a street in a town",
                 "the inside of a building", "a city seen from above"),
    "map": ("a map", "a locator map with one area highlighted", "a relief map"),
    "plan": ("an old map", "an old plan of a town", "a floor plan"),
    "sign": ("a sign", "a commemorative plaque"),
    "document": ("a page of text", "a manuscript", "the title page of a book", "a newspaper"),
    "logo": ("a logo", "a flag", "a coat of arms", "an emblem or seal"),
    "other": ("a photograph of a landscape", "a photograph of an animal", "a photograph of a plant",
              "a photograph of a vehicle", "a photograph of a ship or an aircraft",
              "a photograph of an object", "a photograph of food", "a coin", "a diagram", "a chart",
              "a satellite image"),
}  # fmt: skip
"""Each kind, with the phrases that the picture is compared with."""
_SHARPNESS = 110
"""Turns likenesses into chances. It is about the scale that SigLIP and CLIP were trained with."""


def picture_kinds(image: Vector, embedder: Embedder) -> dict[str, float]:
    """Give the chance of each of `KINDS`."""
    phrases = [phrase for own in KINDS.values() for phrase in own]
    likeness = dict(zip(phrases, embedder.embed_texts(phrases) @ image, strict=True))
    scores = np.array([max(map(likeness.__getitem__, own)) for own in KINDS.values()])
    odds = np.exp(_SHARPNESS * (scores - scores.max()))
    return dict(zip(KINDS, (odds / odds.sum()).tolist(), strict=True))
