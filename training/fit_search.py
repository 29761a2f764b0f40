"""Fits the scorer of pixels: the paper's two layers, and the pixels' weight beside the judge's."""

import argparse
import json
import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor
from tqdm import tqdm

from training.rivals import TRAIN_FILES, Use, read_uses
from wiki_assist.command import run_command
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.models.backend import Backend
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.judge import FileWords, Judge, topic_words
from wiki_assist.search.ranking import (
    FORMAT_VERSION,
    SHIPPED_SCORER,
    Scorer,
    blandness,
    pixel_features,
    unit,
)
from wiki_assist.settings import DEFAULT_ENCODER
from wiki_assist.vision.embedder import Embedder

FOLDS = 3
LAYER_STEPS, LAYER_RATE = 30, 1e-4
CLASHES = 0.03
"""The share of sections whose own picture may be held not to fit."""
_name_words = cache(file_name_words)


@dataclass(frozen=True)
class Pairs:
    """Sections and images, each section with its own image."""

    views: Vector
    images: Vector
    words: Vector
    """The judge's score for each section and each image's name."""
    right: Tensor
    same_page: Tensor
    folds: Tensor


def pictured_uses(data: Path) -> list[Use]:
    """List the training rows with pixels, and other articles' rows that use the same files."""
    uses = [use for use in read_uses(data, ["illustrated-train", "wit-train"]) if use.image]
    images, known = {use.file: use.image for use in uses}, {(u.query.title, u.file) for u in uses}
    others = (use for use in read_uses(data, TRAIN_FILES) if use.file in images)
    return uses + [
        replace(u, image=images[u.file]) for u in others if (u.query.title, u.file) not in known
    ]


def word_scores(use: Use, names: dict[str, set[str]]) -> Vector:
    """Judge each name, given with its stems. Those that share no word get their sample's mean."""
    wanted = topic_words(f"{use.query.topic} {use.query.body}")
    judged = [name for name, stems in names.items() if stems & wanted]
    strangers = [name for name, stems in names.items() if not stems & wanted][::100]
    files = [FileWords(_name_words(name)) for name in (*judged, *strangers)]
    scores = Judge(use.query).scores(files)
    by_name, rest = dict(zip(judged, scores, strict=False)), np.mean(scores[len(judged) :])
    return np.array([by_name.get(name, rest) for name in names], "f")


def read_pairs(uses: list[Use], embedder: Embedder) -> Pairs:
    files = {use.file: use.image for use in uses if use.image}
    names = {name: topic_words(file_name_words(name)) for name in files}
    places = {name: place for place, name in enumerate(files)}
    right = torch.tensor([places[use.file] for use in uses])
    pages = torch.tensor([zlib.crc32(use.query.title.encode()) for use in uses])
    same_page = torch.zeros(len(uses), len(files)).index_add(
        1, right, (pages[:, None] == pages).float()
    )
    return Pairs(
        np.stack([embedder.embed_texts(use.query.views) for use in tqdm(uses, "sections")]),
        np.stack([embedder.embed_bytes(f.read_bytes()) for f in tqdm(files.values(), "images")]),
        np.stack([word_scores(use, names) for use in tqdm(uses, "words")]),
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
    features = torch.tensor(np.concatenate([pairs.words[..., None], pixels], -1))
    weights = fit_weights(features, pairs.right)
    pixel_weights = (weights[1:] / weights[0]).numpy()
    own = pixels[np.arange(len(pixels)), pairs.right] @ pixel_weights
    scorer = Scorer(
        encoder=encoder,
        fits_from=round(float(np.quantile(own, CLASHES)), 3),
        cosine_spread=round(float(pixels[..., 0].std(1).mean()), 4),
        pixel_weights=pixel_weights,
        image_mean=image_mean,
        view_means=view_means,
        sections=sections,
    )
    if with_layers:
        image_layer, text_layer = fit_layers(views, images[pairs.right])
        scorer = replace(scorer, image_layer=image_layer.numpy(), text_layer=text_layer.numpy())
    return scorer, float(((features @ weights).argmax(1) == pairs.right).float().mean())


def write_scorer(scorer: Scorer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {k: v.astype("f2") for k, v in vars(scorer).items() if isinstance(v, np.ndarray)}
    facts = {k: v for k, v in vars(scorer).items() if isinstance(v, str | float)}
    save_file(arrays, folder / "scorer.safetensors")
    text = json.dumps({"format_version": FORMAT_VERSION, **facts}, indent=2)
    (folder / "scorer.json").write_text(text + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit_search", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the row files")
    parser.add_argument("--out", type=Path, default=SHIPPED_SCORER)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--no-layers", action="store_true")
    arguments = parser.parse_args()
    pairs = read_pairs(pictured_uses(arguments.data), Embedder(arguments.encoder, Backend()))
    scorer, first = fit(pairs, arguments.encoder, not arguments.no_layers)
    write_scorer(scorer, arguments.out)
    print(f"The right image is first for {first:.1%} of these rows, among {len(pairs.images)}.")


if __name__ == "__main__":
    run_command(main)
