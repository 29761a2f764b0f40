"""A token classifier as an int8 graph on ONNX Runtime."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wiki_assist.models.onnx.runtime import Graph
from wiki_assist.models.tokenizer import Tokenizer


class OnnxClassifier:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.read(folder)
        self.labels: list[str] = json.loads((folder / "labels.json").read_text("utf-8"))
        self._graph = Graph(folder / "classifier.onnx")

    def logits(self, token_ids: list[int]) -> NDArray[np.float32]:
        logits: NDArray[np.float32] = self._graph(np.array([token_ids], np.int64))[0][0]
        return logits
