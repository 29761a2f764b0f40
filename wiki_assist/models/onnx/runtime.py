"""Runs int8 graphs on the CPU: any graph, the checker, and an image-text encoder."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from wiki_assist.models.interfaces import Vector
from wiki_assist.models.tokenizer import Tokenizer

PREPARATION_FILE = "preparation.json"
# Each graph uses every core, so two at once would only fight over them.
_CORES = threading.Lock()


class Graph:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it keeps a plan for each new input shape
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._names = [entry.name for entry in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        with _CORES:
            return list(self._session.run(None, dict(zip(self._names, inputs, strict=True))))


def load_graphs(folder: Path) -> dict[str, Graph]:
    """Load a folder's graphs side by side, each under its file's stem."""
    paths = list(folder.glob("*.onnx"))
    with ThreadPoolExecutor() as pool:
        return dict(zip((path.stem for path in paths), pool.map(Graph, paths), strict=True))


def _threads() -> int:
    """Count the physical cores that this process may use, unless OMP_NUM_THREADS says otherwise."""
    import psutil

    if (chosen := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(chosen)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, max(2, psutil.cpu_count(logical=False) or 1))


class OnnxClassifier:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.read(folder)
        self._graph = Graph(folder / "checker.onnx")

    def logits(self, token_ids: list[int]) -> tuple[Vector, Vector]:
        whole, tokens = self._graph(np.array([token_ids], np.int64))
        return whole[0], tokens[0]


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
