"""Beam search over any engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from wiki_assist.captions.engine import Engine, LogProbabilities
from wiki_assist.vision.encoder import Embeddings

Constraint = Callable[[int, tuple[int, ...], LogProbabilities], None]
"""Given a prompt's number and the tokens so far, changes the next token's scores in place."""


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[int, ...]
    log_probability: float
    finished: bool = False
    """False for one that the length limit cut off."""

    @property
    def score(self) -> float:
        return self.log_probability / len(self.tokens)


@dataclass(frozen=True)
class _Beam:
    row: int
    parent: int
    hypothesis: Hypothesis


def beam_search(
    engine: Engine,
    prompts: Sequence[list[int]],
    images: Sequence[Embeddings | None],
    beams: int,
    max_tokens: int,
    constraints: Sequence[Constraint] = (),
) -> list[list[Hypothesis]]:
    """Every hypothesis that ended, for each prompt, by mean log-probability."""
    state = engine.encode(prompts, images)
    results: list[list[Hypothesis]] = [[] for _ in prompts]
    alive = [_Beam(row, row, Hypothesis((), 0.0)) for row in range(len(prompts))]
    for _ in range(max_tokens):
        last = [(engine.start_token, *beam.hypothesis.tokens)[-1] for beam in alive]
        scores = engine.step(state, [beam.parent for beam in alive], last)
        for beam, next_scores in zip(alive, scores, strict=True):
            for constrain in constraints:
                constrain(beam.row, beam.hypothesis.tokens, next_scores)
        survivors = []
        for row, group in groupby(range(len(alive)), key=lambda index: alive[index].row):
            going = []
            for rank, beam in enumerate(_extend(alive, list(group), scores, beams, engine)):
                if not beam.hypothesis.finished:
                    going.append(beam)
                elif rank < beams:
                    results[row].append(beam.hypothesis)
            results[row].sort(key=lambda hypothesis: -hypothesis.score)
            full = len(results[row]) >= beams
            if going and not (full and going[0].hypothesis.score <= results[row][beams - 1].score):
                survivors += going[:beams]
        if not (alive := survivors):
            break
    for beam in alive:
        results[beam.row].append(beam.hypothesis)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in results]


def _extend(
    alive: list[_Beam], members: list[int], scores: LogProbabilities, beams: int, engine: Engine
) -> list[_Beam]:
    """One row's best continuations: twice the beams, since up to half of them may end."""
    so_far = np.array([alive[index].hypothesis.log_probability for index in members], np.float32)
    totals = (scores[members] + so_far[:, None]).ravel()
    count = min(2 * beams, totals.size)
    best = np.argpartition(-totals, count - 1)[:count]
    extended = []
    for flat in sorted(best[np.isfinite(totals[best])].tolist(), key=lambda i: (-totals[i], i)):
        member, token = divmod(flat, scores.shape[1])
        beam = alive[members[member]]
        tokens = (*beam.hypothesis.tokens, token)
        hypothesis = Hypothesis(tokens, float(totals[flat]), token == engine.end_token)
        extended.append(_Beam(beam.row, members[member], hypothesis))
    return extended


def forbid_tokens(forbidden: Sequence[int]) -> Constraint:
    def constrain(row: int, tokens: tuple[int, ...], scores: LogProbabilities) -> None:
        scores[list(forbidden)] = -np.inf

    return constrain


def forbid_repeats(length: int) -> Constraint:
    """No run of `length` tokens may come twice."""

    def constrain(row: int, tokens: tuple[int, ...], scores: LogProbabilities) -> None:
        tail = tokens[len(tokens) - length + 1 :]
        for start in range(len(tokens) - length + 1):
            if tokens[start : start + length - 1] == tail:
                scores[tokens[start + length - 1]] = -np.inf

    return constrain
