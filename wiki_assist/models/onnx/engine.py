"""The caption models as int8 graphs on ONNX Runtime: the CPU's default engine."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wiki_assist.models.interfaces import Vector
from wiki_assist.models.onnx.runtime import Graph


@dataclass
class _State:
    """The beams of a prompt share one store of keys and values, which only ever grows."""

    read: list[Vector]
    """The prompts' padding, and then their keys and values for each layer."""
    written: list[Vector]
    rows: NDArray[np.intp]
    """Each sequence's prompt."""
    behind: NDArray[np.int64]
    """For each sequence, how far back each written token lies in it; -1 for another's token."""


class OnnxEngine:
    def __init__(self, folder: Path) -> None:
        facts = json.loads((folder / "tokens.json").read_text("utf-8"))
        *self._lead_in, self.start_token = facts["lead_in"]
        self.end_token: int = facts["end"]
        self._no_features = np.zeros(facts["features"], np.float32)
        self._tokens = np.load(folder / "tokens.npy", mmap_mode="r")
        paths = [folder / "prompt.onnx", folder / "step.onnx"]
        with ThreadPoolExecutor() as pool:
            self._prompt, self._step = pool.map(Graph, paths)

    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> _State:
        """Read the prompts one at a time, which wastes nothing on padding."""
        outputs = [
            self._prompt(self._embedded(prompt), self._no_features if image is None else image)
            for prompt, image in zip(prompts, images, strict=True)
        ]
        heads, longest, width = max(parts[0].shape for parts in outputs)
        read = np.zeros((len(outputs[0]), len(prompts), heads, longest, width), np.float32)
        padding = np.zeros((len(prompts), 1, 1, longest), np.float32)
        for row, parts in enumerate(outputs):
            length = parts[0].shape[1]
            read[:, row, :, :length], padding[row, ..., length:] = parts, -np.inf
        rows, behind = np.arange(len(prompts)), np.zeros((len(prompts), 0), np.int64)
        state = _State([padding, *read], list(read[..., :0, :]), rows, behind)
        for token in self._lead_in:
            self.step(state, rows.tolist(), [token] * len(rows))
        return state

    def step(self, state: _State, parents: list[int], tokens: list[int]) -> Vector:
        going, rows = np.unique(state.rows[parents], return_inverse=True)
        if len(going) < len(state.read[0]):
            state.read = [part[going] for part in state.read]
            state.written = [part[going] for part in state.written]
        # Attention works on a grid, with a row for each prompt and a column for each of its beams.
        columns = np.tril(rows[:, None] == rows, -1).sum(1)
        beams, earlier = columns.max() + 1, state.behind[parents]
        grid = np.zeros((len(going), beams), np.int64)
        grid[rows, columns] = range(len(tokens))
        newest = np.where(columns[:, None] == np.arange(beams), 0, -1)
        state.rows, state.behind = rows, np.hstack([earlier + (earlier >= 0), newest])
        layout = (state.behind, grid, rows * beams + columns)
        scores, *state.written = self._step(
            self._embedded(tokens), *layout, *state.read, *state.written
        )
        return scores

    def _embedded(self, tokens: list[int]) -> Vector:
        return np.asarray(self._tokens[tokens], np.float32)
