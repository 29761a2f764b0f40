"""Fits the image scorer: the paper's two layers, and the weights of words and pixels."""

import argparse
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from training.sources import read_captioned
from wiki_assist.command import run_command
from wiki_assist.models.backend import Backend
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.query import Query
from wiki_assist.search.scoring import SHIPPED_SCORER, Scorer, blandness, pixel_features, unit
from wiki_assist.search.word_matches import WordMatcher
from wiki_assist.settings import Settings
from wiki_assist.vision.decode import read_image_bytes
from wiki_assist.vision.embedder import Embedder

FOLDS = 3
LAYER_STEPS, LAYER_RATE = 30, 1e-4
FALSE_OFFERS = 0.35
"""The share of sections that may get a "good" match among images of other articles alone."""


@dataclass(frozen=True)
class Pairs:
    """Sections and images, each section with its own image."""

    views: Vector
    images: Vector
    words: Vector
    """Sections by images by features."""
    right: Tensor
    same_page: Tensor
    folds: Tensor


def read_pairs(path: Path, embedder: Embedder) -> Pairs:
    rows = [row for row in read_captioned(path) if row.image]
    files = {row.context.image_name: Path(row.image or "") for row in rows}
    places = {name: place for place, name in enumerate(files)}
    queries = [
        Query(r.context.page_title, r.context.section_title, r.context.section) for r in rows
    ]
    right = torch.tensor([places[row.context.image_name] for row in rows])
    pages = torch.tensor([zlib.crc32(query.title.encode()) for query in queries])
    same_page = torch.zeros(len(rows), len(files)).index_add(
        1, right, (pages[:, None] == pages).float()
    )
    matchers = map(WordMatcher, tqdm(queries, "words"))
    return Pairs(
        np.stack([embedder.embed_texts(query.views) for query in tqdm(queries, "sections")]),
        np.stack(
            [embedder.embed_bytes(read_image_bytes(f)) for f in tqdm(files.values(), "images")]
        ),
        np.stack([np.array([m.features(name, "")[0] for name in files], "f") for m in matchers]),
        right,
        same_page > 0,
        pages % FOLDS,
    )


def _cosines(views: Tensor, images: Tensor) -> Tensor:
    """Sections by images by views."""
    scaled = torch.nn.functional.normalize
    return torch.einsum("svd,id->siv", scaled(views, dim=-1), scaled(images, dim=-1))


def _whitening(vectors: Tensor) -> Tensor:
    variances, axes = torch.linalg.eigh(vectors.T.cov())
    gains = (variances / variances.mean() + 1) ** -0.25
    matrix: Tensor = axes * gains @ axes.T
    return matrix


def fit_layers(views: Tensor, images: Tensor) -> tuple[Tensor, Tensor]:
    """A contrastive loss. Pairs are few, so each layer starts as a whitening."""
    layers = [_whitening(side).requires_grad_() for side in (images, views.flatten(0, 1))]
    optimizer, targets = torch.optim.Adam(layers, LAYER_RATE), torch.arange(len(images))
    for _ in range(LAYER_STEPS):
        logits = 20 * _cosines(views @ layers[1], images @ layers[0]).mean(-1)
        loss = sum(torch.nn.functional.cross_entropy(side, targets) for side in (logits, logits.T))
        optimizer.zero_grad()
        torch.autograd.backward(torch.as_tensor(loss))
        optimizer.step()
    return layers[0].detach(), layers[1].detach()


def fit_weights(features: Tensor, right: Tensor) -> Tensor:
    """A softmax over all the images, for each section."""
    scale = features.flatten(0, 1).std(0).clamp(min=1e-6)
    weights = torch.zeros(len(scale), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        value = torch.nn.functional.cross_entropy(features @ (weights / scale), right)
        (value := value + 0.003 * weights.square().sum()).backward()
        return value

    optimizer.step(loss)
    return weights.detach() / scale


def fit(pairs: Pairs, encoder: str, with_layers: bool) -> tuple[Scorer, float]:
    """Also gives the share of sections whose image comes first."""
    image_mean, view_means = pairs.images.mean(0), pairs.views.mean(0)
    views, images = torch.tensor(pairs.views - view_means), torch.tensor(pairs.images - image_mean)
    by_view, sections = _cosines(views, images), unit(views.numpy()).mean(1)
    bland = blandness(by_view.mean(-1).masked_fill(pairs.same_page, -1).T.numpy())
    # The weights must not learn to trust layers that have seen these very pairs.
    for fold in range(FOLDS if with_layers else 0):
        held = pairs.folds == fold
        image_layer, text_layer = fit_layers(views[~held], images[pairs.right[~held]])
        by_view[held] = _cosines(views[held] @ text_layer, images @ image_layer)
    pixels = pixel_features(by_view.numpy(), bland)
    parts = [torch.tensor(part) for part in (pixels, pairs.words, pairs.words * pixels[..., :1])]
    features = torch.cat(parts, -1)
    weights = fit_weights(features, pairs.right)
    scores = features @ weights
    strangers = scores.masked_fill(pairs.same_page, -torch.inf).max(1).values
    pixel_weights, word_weights, joint_weights = weights.split([part.shape[-1] for part in parts])
    scorer = Scorer(
        encoder=encoder,
        good_from=round(float(strangers.quantile(1 - FALSE_OFFERS)), 3),
        cosine_spread=round(float(pixels[..., 0].std(1).mean()), 4),
        pixel_weights=pixel_weights.numpy(),
        word_weights=word_weights.numpy(),
        joint_weights=joint_weights.numpy(),
        image_mean=image_mean,
        view_means=view_means,
        sections=sections,
    )
    if with_layers:
        image_layer, text_layer = fit_layers(views, images[pairs.right])
        scorer = replace(scorer, image_layer=image_layer.numpy(), text_layer=text_layer.numpy())
    return scorer, float((scores.argmax(1) == pairs.right).float().mean())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit_search", description=__doc__)
    parser.add_argument("rows", type=Path, help="rows with pixels")
    parser.add_argument("--out", type=Path, default=SHIPPED_SCORER)
    parser.add_argument("--encoder", default=Settings.encoder)
    parser.add_argument("--no-layers", action="store_true")
    arguments = parser.parse_args()
    pairs = read_pairs(arguments.rows, Embedder(arguments.encoder, Backend()))
    scorer, first = fit(pairs, arguments.encoder, not arguments.no_layers)
    scorer.write(arguments.out)
    print(f"The right image is first for {first:.1%} of these rows, among {len(pairs.images)}.")


if __name__ == "__main__":
    run_command(main)
