"""Runs int8 graphs on the CPU: any graph, the checker, and an image-text encoder."""

import json
import os
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import tokenizers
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
        options.enable_cpu_mem_arena = False  # it would keep the largest batch's memory for good
        options.enable_mem_pattern = False  # it keeps a plan for each new input shape
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._names = [entry.name for entry in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        with _CORES:
            return list(self._session.run(None, dict(zip(self._names, inputs, strict=True))))


def _threads() -> int:
    """Count the physical cores that this process may use, unless OMP_NUM_THREADS says otherwise."""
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


class OnnxEncoder:
    """Takes one input at a time, since a single one already fills the CPU."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        preparation = json.loads((folder / PREPARATION_FILE).read_bytes())
        self._side, self._crops, self._resample = preparation
        self._images = Graph(folder / "image.onnx")

    @cached_property
    def _texts(self) -> tuple[tokenizers.Tokenizer, Graph]:
        tokenizer = tokenizers.Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        return tokenizer, Graph(self._folder / "text.onnx")

    def embed_images(self, images: Sequence[Image.Image]) -> Vector:
        # CLIP cuts a square from the middle, while SigLIP squeezes the whole picture into one.
        resize = ImageOps.fit if self._crops else Image.Image.resize
        squares = (resize(image, (self._side, self._side), self._resample) for image in images)
        return np.concatenate([self._images(np.asarray(square))[0] for square in squares])

    def embed_texts(self, texts: Sequence[str]) -> Vector:
        tokenizer, graph = self._texts
        return np.concatenate([graph(np.array([tokenizer.encode(t).ids]))[0] for t in texts])
