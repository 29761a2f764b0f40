"""The caption models as int8 graphs on ONNX Runtime: the CPU's default engine."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wiki_assist.models.interfaces import Vector
from wiki_assist.models.onnx.runtime import load_graphs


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
        self._lead_in: list[int] = facts["lead_in"]
        self.start_token = self._lead_in[-1]
        self.end_token: int = facts["end"]
        self._tokens = np.load(folder / "tokens.npy", mmap_mode="r")
        self._graphs = load_graphs(folder)

    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> _State:
        """Read the prompts one at a time, which wastes nothing on padding."""
        outputs = [self._read(p, image) for p, image in zip(prompts, images, strict=True)]
        rows, longest = len(outputs), max(parts[0].shape[2] for parts in outputs)
        padding = np.full((rows, 1, 1, longest), -np.inf, np.float32)
        read: list[Vector] = []
        for row, parts in enumerate(outputs):
            _, heads, length, width = parts[0].shape
            read = read or [np.zeros((rows, heads, longest, width), np.float32) for _ in parts]
            padding[row, ..., :length] = 0
            for whole, part in zip(read, parts, strict=True):
                whole[row, :, :length] = part[0]
        state = _State(padding, read, [whole[:, :, :0] for whole in read], list(range(rows)))
        for token in self._lead_in[:-1]:
            self.step(state, list(range(rows)), [token] * rows)
        return state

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
        hidden = np.asarray(self._tokens[np.array(tokens)[grid]], np.float32)
        sources = np.array(old_slots, np.int64)[grid.ravel()]
        scores, *state.written = self._graphs["step"](
            hidden, sources, state.padding, *state.read, *state.written
        )
        scores = scores.reshape(grid.size, -1)
        return scores if state.slots == list(range(grid.size)) else scores[state.slots]

    def _read(self, prompt: list[int], features: Vector | None) -> list[Vector]:
        """T5 reads the picture as further tokens. The rule-driven model always takes features."""
        text = np.asarray(self._tokens[prompt], np.float32)[None]
        if features is None:
            return self._graphs["prompt"](text)
        if projector := self._graphs.get("projector"):
            return self._graphs["prompt"](np.concatenate([projector(features[None])[0], text], 1))
        return self._graphs["prompt"](text, features[None])
