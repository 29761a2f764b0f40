"""Beam search over any engine, with phrases that it must write or may not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest

import numpy as np

from wiki_assist.models.interfaces import Engine, Scores, Vector

HOPELESS_GAP = 4.0
"""In log-probability. Without it a few unlikely beams run on to the length limit."""
Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Constraints:
    """What one prompt's outputs must hold, and what they may not."""

    required: Sequence[tuple[Tokens, ...]] = ()
    """For each phrase, its tokens inside a text and, where they differ, at the start of one."""
    forbidden: Sequence[Tokens] = ()
    unrepeated: int = 0
    """If it is set, no run of so many tokens may come twice."""

    def barred(self, tokens: Tokens) -> set[int]:
        """List the tokens that may not come next."""
        size = self.unrepeated
        runs = (tokens[at : at + size] for at in range(len(tokens) - size + 1) if size)
        return {run[-1] for run in (*self.forbidden, *runs) if _ends_with(tokens, run[:-1])}

    def wanted(self, tokens: Tokens) -> list[int]:
        """List what takes each missing phrase a step further. It is empty once all are there."""
        wanted = []
        for forms in self._missing(tokens):
            # The first word of a text is spelt without its leading space.
            fresh = forms[0] if tokens else forms[-1]
            for form in forms:
                if (done := _begun(tokens, form)) or form is fresh:
                    wanted.append(form[done])
        return wanted

    def progress(self, tokens: Tokens) -> int:
        """Count the required tokens that are written, with those of one phrase under way."""
        missing = self._missing(tokens)
        whole = sum(len(forms[0]) for forms in self.required if forms not in missing)
        begun = (min(_begun(tokens, f), len(forms[0]) - 1) for forms in missing for f in forms)
        return whole + max(begun, default=0)

    def _missing(self, tokens: Tokens) -> list[tuple[Tokens, ...]]:
        starts = range(len(tokens))
        return [
            forms
            for forms in self.required
            if not any(tokens[at : at + len(form)] == form for form in forms for at in starts)
        ]


def _begun(tokens: Tokens, form: Tokens) -> int:
    return next(size for size in reversed(range(len(form))) if _ends_with(tokens, form[:size]))


def _ends_with(tokens: Tokens, part: Tokens) -> bool:
    return not part or tokens[-len(part) :] == part


@dataclass(frozen=True)
class Hypothesis:
    row: int
    """The number of its prompt."""
    parent: int
    """The number, in the step before, of the beam that it goes on from."""
    tokens: Tokens = ()
    log_probability: float = 0.0
    finished: bool = False
    is_favoured: bool = False
    """Whether its last token is its parent's likeliest, or goes on with a required phrase."""

    @property
    def score(self) -> float:
        return self.log_probability / len(self.tokens)


def beam_search(
    engine: Engine,
    prompts: Sequence[list[int]],
    images: Sequence[Vector | None],
    beams: int,
    max_tokens: int,
    constraints: Sequence[Constraints] = (),
    floor: float = -np.inf,
) -> list[list[Hypothesis]]:
    """Find each prompt's likeliest outputs, ordered by mean log-probability.

    A hypothesis cannot end before it holds its prompt's required phrases. Without such
    phrases, one whose log-probability falls below `floor` is given up.
    """
    state = engine.encode(prompts, images)
    constraints = constraints or [Constraints()] * len(prompts)
    results: list[list[Hypothesis]] = [[] for _ in prompts]
    alive = [Hypothesis(row, row) for row in range(len(prompts))]
    while alive and len(alive[0].tokens) < max_tokens:
        last = [(engine.start_token, *beam.tokens)[-1] for beam in alive]
        scores = engine.step(state, [beam.parent for beam in alive], last)
        # Twice the beams, since up to half of them may end.
        grown = _continuations(alive, scores, 2 * beams, constraints, engine.end_token)
        alive = []
        for row, group in groupby(grown, key=lambda beam: beam.row):
            ranked = sorted(group, key=lambda beam: -beam.log_probability)
            if constraints[row].required:
                ranked = _allocated(constraints[row], ranked, 2 * beams)
            else:
                ranked = [beam for beam in ranked[: 2 * beams] if beam.log_probability >= floor]
            results[row] += [beam for beam in ranked[:beams] if beam.finished]
            alive += _hopeful(ranked, results[row], beams)
    for beam in alive:
        results[beam.row].append(beam)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in results]


def _hopeful(ranked: list[Hypothesis], found: list[Hypothesis], beams: int) -> list[Hypothesis]:
    """Choose the beams that go on: none that is far less likely than an output already found."""
    least = max((own.log_probability for own in found), default=-np.inf) - HOPELESS_GAP
    going = [beam for beam in ranked if not beam.finished and beam.log_probability >= least]
    is_beaten = going and sum(own.score >= going[0].score for own in found) >= beams
    return [] if is_beaten else going[:beams]


def _continuations(
    alive: list[Hypothesis], scores: Scores, count: int, limits: Sequence[Constraints], end: int
) -> Iterator[Hypothesis]:
    """Yield each beam with its `count` likeliest tokens, and with those that its phrases want."""
    wanted = [limits[beam.row].wanted(beam.tokens) for beam in alive]
    barred = [limits[beam.row].barred(beam.tokens) for beam in alive]
    shortlists = _shortlists(scores, count + max(map(len, barred)) + 1, wanted)
    for index, (beam, own) in enumerate(zip(alive, shortlists, strict=True)):
        barred[index].update([end] if wanted[index] else [])
        allowed = [t for t, score in own.items() if t not in barred[index] and score > -np.inf]
        for place, token in enumerate(sorted(allowed, key=lambda t: (-own[t], t))):
            if place < count or token in wanted[index]:
                tokens, total = (*beam.tokens, token), beam.log_probability + own[token]
                is_favoured = not place or token in wanted[index]
                yield Hypothesis(beam.row, index, tokens, total, token == end, is_favoured)


def _shortlists(scores: Scores, count: int, wanted: list[list[int]]) -> list[dict[int, float]]:
    """Give each row's best tokens and its wanted ones. From a GPU, no other score is copied."""
    count = min(count, scores.shape[1])
    if isinstance(scores, np.ndarray):
        best = np.argpartition(scores, -count)[:, -count:].tolist()
    else:
        best = scores.topk(count).indices.tolist()
    tokens = [own + more for own, more in zip(best, wanted, strict=True)]
    rows = [row for row, own in enumerate(tokens) for _ in own]
    values = iter(scores[rows, list(chain(*tokens))].tolist())
    return [{token: next(values) for token in own} for own in tokens]


def _allocated(limits: Constraints, ranked: list[Hypothesis], count: int) -> list[Hypothesis]:
    """Order beams so that only those equally far with the phrases compete with each other.

    This is dynamic beam allocation (Post and Vilar 2018): some beams write a name now, while
    others wait for a place where it reads better.
    """
    banks: dict[int, list[Hypothesis]] = {}
    for place, beam in enumerate(ranked):
        if place < count or beam.is_favoured:
            banks.setdefault(limits.progress(beam.tokens), []).append(beam)
    # Those that have them all and those that have not begun get their turn first.
    order = sorted(banks, key=lambda done: (done != max(banks), done != min(banks), -done))
    return list(filter(None, chain(*zip_longest(*(banks[done] for done in order)))))
