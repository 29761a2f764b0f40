"""An image-text encoder as int8 graphs on ONNX Runtime."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from wiki_assist.models.interfaces import Vector
from wiki_assist.models.onnx.runtime import Graph
from wiki_assist.models.tokenizer import Tokenizer

PREPARATION_FILE = "preparation.json"


@dataclass(frozen=True)
class Preparation:
    """How the encoder wants its inputs."""

    side: int
    crops: bool
    """CLIP cuts a square from the middle, while SigLIP squeezes the whole picture into one."""
    resample: int
    mean: list[float]
    deviation: list[float]
    text_tokens: int

    def pixels(self, image: Image.Image) -> Vector:
        resize = ImageOps.fit if self.crops else Image.Image.resize
        square = resize(image, (self.side, self.side), self.resample)
        values = (np.asarray(square) / 255 - self.mean) / self.deviation
        return np.asarray(values.transpose(2, 0, 1)[None], np.float32)


class OnnxEncoder:
    """Takes one input at a time, since a single one already fills the CPU."""

    engine = "onnx"

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._folder = folder
        self._preparation = Preparation(**json.loads((folder / PREPARATION_FILE).read_bytes()))
        self._images = Graph(folder / "image.onnx")

    @staticmethod
    def is_in(folder: Path) -> bool:
        """An encoder that reads no text is not converted, and leaves its folder empty."""
        return (folder / PREPARATION_FILE).exists()

    @cached_property
    def _texts(self) -> tuple[Tokenizer, Graph]:
        tokenizer, length = Tokenizer.read(self._folder), self._preparation.text_tokens
        # SigLIP pools its last position, so it needs the full padded length it was trained on.
        tokenizer.core.enable_truncation(length)
        tokenizer.core.enable_padding(pad_id=tokenizer.padding_token, length=length)
        return tokenizer, Graph(self._folder / "text.onnx")

    def embed_images(self, images: Sequence[Image.Image]) -> Vector:
        return np.concatenate([self._images(self._preparation.pixels(i))[0] for i in images])

    def embed_texts(self, texts: Sequence[str]) -> Vector:
        tokenizer, graph = self._texts
        return np.concatenate([graph(np.array([tokenizer.encode(t)], np.int64))[0] for t in texts])
