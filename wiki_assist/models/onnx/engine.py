"""T5++ as int8 graphs on ONNX Runtime: the CPU's default engine."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wiki_assist.models.interfaces import Vector
from wiki_assist.models.onnx.runtime import Graph


@dataclass
class _State:
    """The graph works on a grid of prompts by beams; a sequence's slot is its place there."""

    padding: Vector
    read: list[Vector]
    written: list[Vector]
    slots: list[int]
    beams: int = 1


class OnnxEngine:
    def __init__(self, folder: Path) -> None:
        facts = json.loads((folder / "tokens.json").read_text("utf-8"))
        self.start_token: int = facts["start"]
        self.end_token: int = facts["end"]
        self._tokens = np.load(folder / "tokens.npy", mmap_mode="r")
        self._project, self._read, self._step = (
            Graph(folder / f"{name}.onnx") for name in ("projector", "prompt", "step")
        )

    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> _State:
        """Read the prompts one at a time, which wastes nothing on padding."""
        inputs = [self._embed(p, image) for p, image in zip(prompts, images, strict=True)]
        rows, longest = len(inputs), max(hidden.shape[1] for hidden in inputs)
        padding = np.full((rows, 1, 1, longest), -np.inf, np.float32)
        read: list[Vector] = []
        for row, hidden in enumerate(inputs):
            parts = self._read(hidden)
            _, heads, length, width = parts[0].shape
            read = read or [np.zeros((rows, heads, longest, width), np.float32) for _ in parts]
            padding[row, ..., :length] = 0
            for whole, part in zip(read, parts, strict=True):
                whole[row, :, :length] = part[0]
        return _State(padding, read, [whole[:, :, :0] for whole in read], list(range(rows)))

    def step(self, state: _State, parents: list[int], tokens: list[int]) -> Vector:
        old_slots = [state.slots[parent] for parent in parents]
        members: dict[int, list[int]] = {}
        for sequence, slot in enumerate(old_slots):
            members.setdefault(slot // state.beams, []).append(sequence)
        if (rows := list(members)) != list(range(len(state.padding))):
            state.padding, state.read = state.padding[rows], [part[rows] for part in state.read]
        state.beams = max(map(len, members.values()))
        grid = np.array([own + own[:1] * (state.beams - len(own)) for own in members.values()])
        state.slots = np.unique(grid, return_index=True)[1].tolist()
        hidden = np.asarray(self._tokens[np.array(tokens)[grid]])
        sources = np.array(old_slots, np.int64)[grid.ravel()]
        scores, *state.written = self._step(
            hidden, sources, state.padding, *state.read, *state.written
        )
        scores = scores.reshape(grid.size, -1)
        return scores if state.slots == list(range(grid.size)) else scores[state.slots]

    def _embed(self, prompt: list[int], image: Vector | None) -> Vector:
        text = np.asarray(self._tokens[prompt])[None]
        return text if image is None else np.concatenate([self._project(image[None])[0], text], 1)
