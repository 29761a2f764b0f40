"""Scores images for a query, by their pixels and by their words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from wiki_assist.models.interfaces import Vector
from wiki_assist.search.entry import Entry

FORMAT_VERSION = 1
SHIPPED_SCORER = Path(__file__).with_name("weights")
_NEIGHBOURS = 20
_FACTS, _ARRAYS = "scorer.json", "scorer.safetensors"


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled


def cosines(views: Vector, images: Vector) -> Vector:
    """Compute each image's cosine with each view of the query."""
    return unit(images) @ unit(views).swapaxes(-1, -2)


def blandness(similarities: Vector) -> Vector:
    """Measure how much each image resembles any text, from its similarities to many sections."""
    nearest: Vector = np.sort(similarities, -1)[..., -_NEIGHBOURS:].mean(-1)
    return nearest


def pixel_features(by_view: Vector, bland: Vector) -> Vector:
    """Stack the pixels' features. The first, the mean cosine, also scales the words' weights."""
    mean = by_view.mean(-1)
    more = [mean, by_view.max(-1), mean * abs(mean), np.broadcast_to(bland, mean.shape)]
    return np.concatenate([np.stack(more, -1), by_view], -1)


@dataclass(frozen=True)
class Scorer:
    encoder: str
    good_from: float
    """A lower score is a weak match."""
    cosine_spread: float
    pixel_weights: Vector
    word_weights: Vector
    joint_weights: Vector
    """Words count for more or less as the pixels agree."""
    image_mean: Vector
    view_means: Vector
    sections: Vector
    """Embeddings of training sections, for `blandness`."""
    image_layer: Vector | None = None
    text_layer: Vector | None = None
    """With `image_layer`, an optional learned projection of both sides."""

    def pixels(self, encoder: str, views: Vector, entries: Sequence[Entry]) -> Vector:
        vectors = np.stack([entry.vector for entry in entries])
        if encoder != self.encoder:
            # Nothing was learned about this encoder: its cosines are only brought to our scale.
            raw = cosines(views, vectors)
            scaled = (raw - raw.mean(0)) / raw.std(0).clip(1e-6) * self.cosine_spread
            return pixel_features(scaled, np.array([2.5 * self.cosine_spread], "f"))
        views, images = views - self.view_means, vectors - self.image_mean
        bland = blandness(unit(images) @ self.sections.T)
        if self.image_layer is not None and self.text_layer is not None:
            views, images = views @ self.text_layer, images @ self.image_layer
        return pixel_features(cosines(views, images), bland)

    def word_score(self, words: list[list[float]], cosine: float = 0.0) -> float:
        """Score the name's words and the description's, and take the better."""
        return float((np.array(words) @ (self.word_weights + cosine * self.joint_weights)).max())

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {k: v for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        facts = {k: v for k, v in vars(self).items() if isinstance(v, str | float)}
        save_file({name: array.astype("f2") for name, array in arrays.items()}, folder / _ARRAYS)
        text = json.dumps({"format_version": FORMAT_VERSION, **facts}, indent=2)
        (folder / _FACTS).write_text(text + "\n", "utf-8")


@cache
def read_scorer(folder: Path = SHIPPED_SCORER) -> Scorer:
    facts = json.loads((folder / _FACTS).read_text("utf-8"))
    del facts["format_version"]
    facts |= {name: array.astype("f") for name, array in load_file(folder / _ARRAYS).items()}
    return Scorer(**facts)
