"""Orders candidates by their words and pixels, folds near-copies, and says why each is there."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from wiki_assist.errors import ModelError
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.formats import check_version
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.catalog import Entry
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.judge import FileWords, Judge, Opinion
from wiki_assist.search.query import Query
from wiki_assist.vision.embedder import Embedder

FORMAT_VERSION = 2
SHIPPED_SCORER = Path(__file__).with_name("weights")
INDEX_POOL = 300
DUPLICATE_COSINE = 0.96
ALIKE_COSINE = 0.55
"""Two different churches reach it, and a church and a portrait do not."""
_CLEAR_PIXELS = 2.5  # spreads above the mean
_NEIGHBOURS = 20


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled


def blandness(similarities: Vector) -> Vector:
    """Measure how much each image resembles any text, from its similarities to many sections."""
    nearest: Vector = np.sort(similarities, -1)[..., -_NEIGHBOURS:].mean(-1)
    return nearest


def pixel_features(by_view: Vector, bland: Vector) -> Vector:
    """Stack the pixels' features. The first is the mean cosine with the query's views."""
    mean = by_view.mean(-1)
    more = [mean, by_view.max(-1), mean * abs(mean), np.broadcast_to(bland, mean.shape)]
    return np.concatenate([np.stack(more, -1), by_view], -1)


@dataclass(frozen=True)
class Scorer:
    """Scores how well a picture fits a text, on the scale of the judge's scores."""

    encoder: str
    fits_from: float
    """With a lower score, a picture is no good match, whatever its words."""
    cosine_spread: float
    pixel_weights: Vector
    image_mean: Vector
    view_means: Vector
    sections: Vector
    """Embeddings of training sections, for `blandness`."""
    image_layer: Vector | None = None
    text_layer: Vector | None = None
    """With `image_layer`, an optional learned projection of both sides."""

    def pixels(self, encoder: str, views: Vector, images: Vector) -> Vector:
        if encoder != self.encoder:
            # Nothing was learned about this encoder: its cosines are only brought to our scale.
            raw = unit(images) @ unit(views).T
            scaled = (raw - raw.mean(0)) / raw.std(0).clip(1e-6) * self.cosine_spread
            return pixel_features(scaled, np.array([2.5 * self.cosine_spread], "f"))
        views, images = views - self.view_means, images - self.image_mean
        bland = blandness(unit(images) @ self.sections.T)
        if self.image_layer is not None and self.text_layer is not None:
            views, images = views @ self.text_layer, images @ self.image_layer
        return pixel_features(unit(images) @ unit(views).T, bland)


@cache
def read_scorer(folder: Path = SHIPPED_SCORER) -> Scorer:
    facts = json.loads((folder / "scorer.json").read_text("utf-8"))
    check_version(facts.pop("format_version"), FORMAT_VERSION, folder, ModelError)
    arrays = load_file(folder / "scorer.safetensors")
    facts |= {name: array.astype("f") for name, array in arrays.items()}
    return Scorer(**facts)


@dataclass(frozen=True)
class Match:
    entry: Entry
    score: float
    good: bool
    reason: str
    duplicates: tuple[str, ...] = ()


class Ranking:
    """Scores entries against one query or, with `like`, against one picture."""

    def __init__(
        self,
        query: Query,
        embedder: Embedder,
        like: Vector | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        self.query, self.judge = query, Judge(query)
        self._like = like
        self._encoder = embedder.name
        self._scorer = scorer or read_scorer()
        self._views = embedder.embed_texts(query.views) if like is None else like[None]

    @property
    def search_vectors(self) -> Vector:
        """What to look up in an index, which holds the encoder's own embeddings."""
        if self._like is None and self._encoder == self._scorer.encoder:
            centred: Vector = (self._views - self._scorer.view_means).mean(0, keepdims=True)
            return centred
        return self._views

    def in_index(self, index: ImageIndex, count: int) -> list[Match]:
        """Give an index's best entries."""
        entries = index.candidates(self.search_vectors, self.query.search_words, INDEX_POOL)
        return self.best(entries, self.judge.opinions(list(map(_words_of, entries))), count)

    def best(self, entries: list[Entry], by_words: list[Opinion], count: int) -> list[Match]:
        """Give the best distinct pictures, the good ones first."""
        if not entries:
            return []
        images = np.stack([entry.vector for entry in entries])
        if self._like is None:
            pixels = self._scorer.pixels(self._encoder, self._views, images)
            matches = map(self._by_query, entries, by_words, pixels)
        else:
            matches = map(_by_likeness, entries, by_words, (images @ self._like).tolist())
        return fold_duplicates(sorted(matches, key=lambda m: (not m.good, -m.score)), count)

    def _by_query(self, entry: Entry, opinion: Opinion, pixels: Vector) -> Match:
        """Pixels cannot tell look-alikes apart, so they can spoil a good match but not make one."""
        scorer, reasons = self._scorer, [opinion.reason]
        points = float(pixels @ scorer.pixel_weights)
        clashes = points < scorer.fits_from and self._encoder == scorer.encoder
        if pixels[0] >= _CLEAR_PIXELS * scorer.cosine_spread:
            reasons.append("the picture fits the text")
        is_good = opinion.is_certain or (opinion.fits and not clashes)
        if opinion.fits and not is_good:
            reasons.append("but the picture does not fit the text")
        return _match(entry, opinion.score + points, is_good, reasons)


def _words_of(entry: Entry) -> FileWords:
    description = clean_description(entry.description).text
    return FileWords(file_name_words(entry.name), (description,) if description else ())


def _by_likeness(entry: Entry, opinion: Opinion, cosine: float) -> Match:
    is_alike = cosine >= ALIKE_COSINE
    is_good = cosine >= DUPLICATE_COSINE or (is_alike and opinion.fits)
    reasons = [f"the pictures are {'' if is_alike else 'little '}alike ({cosine:.0%})"]
    if is_alike and not is_good:
        reasons.append("but nothing shows that it belongs here")
    return _match(entry, cosine, is_good, reasons)


def _match(entry: Entry, score: float, is_good: bool, reasons: list[str]) -> Match:
    reason = "; ".join(filter(None, reasons)) or "its page shares no words with the text"
    reason = reason[0].upper() + reason[1:] if is_good else f"Weak: {reason}"
    return Match(entry, round(score, 3), is_good, reason)


def fold_duplicates(matches: Iterable[Match], count: int) -> list[Match]:
    """Keep the first `count` distinct pictures, each with the names of its copies."""
    kept: list[Match] = []
    for match in matches:
        name, vector = match.entry.name, match.entry.vector
        likeness = (1 if m.entry.name == name else m.entry.vector @ vector for m in kept)
        twin = next((n for n, cosine in enumerate(likeness) if cosine >= DUPLICATE_COSINE), None)
        if twin is None and len(kept) == count:
            break
        if twin is None:
            kept.append(match)
        elif name != kept[twin].entry.name:
            kept[twin] = replace(kept[twin], duplicates=(*kept[twin].duplicates, name))
    return kept
