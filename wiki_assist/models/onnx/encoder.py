"""An image-text encoder as int8 graphs on ONNX Runtime."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from wiki_assist.models.hub import pretrained
from wiki_assist.models.onnx.runtime import Graph
from wiki_assist.models.pytorch.encoder import Embeddings


class OnnxEncoder:
    """One input at a time: a single one already fills the CPU."""

    def __init__(self, name: str, folder: Path) -> None:
        from transformers import AutoImageProcessor

        self.name = name
        self._folder = folder
        self._processor = pretrained(AutoImageProcessor.from_pretrained, name)
        self._images = Graph(folder / "image.onnx")

    @cached_property
    def _texts(self) -> tuple[Any, Graph]:
        from transformers import AutoTokenizer

        tokenizer = pretrained(AutoTokenizer.from_pretrained, self.name)
        return tokenizer, Graph(self._folder / "text.onnx")

    def embed_images(self, images: Sequence[Image.Image]) -> Embeddings:
        pixels = (self._processor([image], return_tensors="np")["pixel_values"] for image in images)
        return np.concatenate([self._images(values)[0] for values in pixels])

    def embed_texts(self, texts: Sequence[str]) -> Embeddings:
        tokenizer, graph = self._texts
        tokens = tokenizer(list(texts), padding="max_length", truncation=True, return_tensors="np")
        return np.concatenate([graph(row[None])[0] for row in tokens["input_ids"].astype(np.int64)])
