"""The checker as an int8 graph on ONNX Runtime."""

from pathlib import Path

import numpy as np

from wiki_assist.models.interfaces import Vector
from wiki_assist.models.onnx.runtime import Graph
from wiki_assist.models.tokenizer import Tokenizer


class OnnxClassifier:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.read(folder)
        self._graph = Graph(folder / "checker.onnx")

    def logits(self, token_ids: list[int]) -> tuple[Vector, Vector]:
        whole, tokens = self._graph(np.array([token_ids], np.int64))
        return whole[0], tokens[0]
