"""Scores images for a query, by their pixels and by their words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from wiki_assist.search.entry import Entry, Vector
from wiki_assist.search.word_matches import WordMatcher

FORMAT_VERSION = 1
SHIPPED_SCORER = Path(__file__).with_name("weights")
_FACTS, _ARRAYS = "scorer.json", "scorer.safetensors"


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled


@dataclass(frozen=True)
class Scorer:
    encoder: str
    good_from: float
    """A lower score is a weak match."""
    pixel_spread: float
    word_weights: Vector
    view_weights: Vector
    image_mean: Vector
    view_means: Vector
    """Taken off first: else a few bland pictures resemble every text."""
    image_layer: Vector | None = None
    text_layer: Vector | None = None
    """The paper's two fully-connected layers."""

    def query_vector(self, views: Vector) -> Vector:
        """Its product with `image_vectors` is the pixels' score."""
        centred = views - self.view_means
        if self.text_layer is not None:
            centred = centred @ self.text_layer
        vector: Vector = self.view_weights @ unit(centred)
        return vector

    def image_vectors(self, vectors: Vector) -> Vector:
        centred = vectors - self.image_mean
        return unit(centred if self.image_layer is None else centred @ self.image_layer)

    def pixel_scores(self, encoder: str, views: Vector, entries: Sequence[Entry]) -> Vector:
        vectors = np.stack([entry.vector for entry in entries])
        if encoder == self.encoder:
            return self.image_vectors(vectors) @ self.query_vector(views)
        # Nothing was learned about this encoder, so its cosines are only brought to the same scale.
        cosines = vectors @ views.mean(0)
        scaled: Vector = (cosines - cosines.mean()) / (cosines.std() or 1) * self.pixel_spread
        return scaled

    def word_score(self, matcher: WordMatcher, name: str, description: str) -> float:
        return float((np.array(matcher.features(name, description)) @ self.word_weights).max())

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
    return Scorer(**facts, **{k: v.astype("f") for k, v in load_file(folder / _ARRAYS).items()})
