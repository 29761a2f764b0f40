"""Beam search over any engine, with phrases that it must write or may not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest

import numpy as np

from wiki_assist.models.interfaces import Engine, LogProbabilities, Vector

HOPELESS_GAP = 4.0
"""In log-probability. Without it a few unlikely beams run on to the length limit."""
Constraint = Callable[[int, tuple[int, ...], LogProbabilities], None]
"""Given a prompt's number and the tokens so far, changes the next token's scores in place."""
Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Phrases:
    spellings: tuple[tuple[Tokens, ...], ...]
    """For each phrase, its tokens inside a text and, where they differ, at the start of one."""

    def progress(self, tokens: Tokens) -> int:
        """Count the phrases' tokens that are written, with those of one phrase under way."""
        missing = self._missing(tokens)
        whole = sum(len(forms[0]) for forms in self.spellings if forms not in missing)
        begun = (min(_begun(tokens, f), len(forms[0]) - 1) for forms in missing for f in forms)
        return whole + max(begun, default=0)

    def next_tokens(self, tokens: Tokens) -> list[int]:
        """List what takes each missing phrase a step further. It is empty once all are there."""
        wanted = []
        for forms in self._missing(tokens):
            # The first word of a text is spelt without its leading space.
            fresh = forms[0] if tokens else forms[-1]
            for form in forms:
                done = _begun(tokens, form)
                if done or form is fresh:
                    wanted.append(form[done])
        return wanted

    def finishing_tokens(self, tokens: Tokens) -> list[int]:
        return [f[-1] for forms in self.spellings for f in forms if _ends_with(tokens, f[:-1])]

    def _missing(self, tokens: Tokens) -> list[tuple[Tokens, ...]]:
        starts = range(len(tokens))
        return [
            forms
            for forms in self.spellings
            if not any(tokens[at : at + len(form)] == form for form in forms for at in starts)
        ]


def _begun(tokens: Tokens, form: Tokens) -> int:
    return next(size for size in reversed(range(len(form))) if _ends_with(tokens, form[:size]))


def _ends_with(tokens: Tokens, part: Tokens) -> bool:
    return not part or tokens[-len(part) :] == part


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
    images: Sequence[Vector | None],
    beams: int,
    max_tokens: int,
    constraints: Sequence[Constraint] = (),
    required: Sequence[Phrases | None] = (),
    floor: float = -np.inf,
) -> list[list[Hypothesis]]:
    """Find each prompt's likeliest outputs, ordered by mean log-probability.

    A hypothesis cannot end before it holds its prompt's `required` phrases. Without such
    phrases, one whose log-probability falls below `floor` is given up.
    """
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
            going, members = [], list(group)
            if required and (phrases := required[row]):
                extended = _extend_towards(phrases, alive, members, scores, beams, engine)
            else:
                extended = _extend(alive, members, scores, beams, engine)
                extended = [beam for beam in extended if beam.hypothesis.log_probability >= floor]
            for rank, beam in enumerate(extended):
                if not beam.hypothesis.finished:
                    going.append(beam)
                elif rank < beams:
                    results[row].append(beam.hypothesis)
            results[row].sort(key=lambda hypothesis: -hypothesis.score)
            full = len(results[row]) >= beams
            going = _hopeful(going, results[row])
            if going and not (full and going[0].hypothesis.score <= results[row][beams - 1].score):
                survivors += going[:beams]
        if not (alive := survivors):
            break
    for beam in alive:
        results[beam.row].append(beam.hypothesis)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in results]


def _hopeful(going: list[_Beam], finished: list[Hypothesis]) -> list[_Beam]:
    """Drop the beams that are far less likely than an output already found."""
    best = max((hypothesis.log_probability for hypothesis in finished), default=-np.inf)
    return [beam for beam in going if beam.hypothesis.log_probability >= best - HOPELESS_GAP]


def _extend(
    alive: list[_Beam], members: list[int], scores: LogProbabilities, beams: int, engine: Engine
) -> list[_Beam]:
    """Find one row's best continuations: twice the beams, since up to half of them may end."""
    count = min(2 * beams, scores.shape[1])
    totals = [
        scores[index] + np.float32(alive[index].hypothesis.log_probability) for index in members
    ]
    # One beam's best set the bar for all, which spares sorting the whole vocabulary of each.
    bar = max(np.partition(totals[0], -count)[-count], np.finfo(np.float32).min)
    passing = [
        (-float(own[token]), index, token)
        for index, own in zip(members, totals, strict=True)
        for token in _best(own, float(bar), count)
    ]
    return [_grown(alive, i, token, -cost, engine) for cost, i, token in sorted(passing)[:count]]


def _best(totals: LogProbabilities, bar: float, count: int) -> list[int]:
    tokens = np.flatnonzero(totals >= bar)
    return list(tokens[np.argsort(-totals[tokens], kind="stable")[:count]].tolist())


def _grown(alive: list[_Beam], index: int, token: int, total: float, engine: Engine) -> _Beam:
    tokens = (*alive[index].hypothesis.tokens, token)
    return _Beam(alive[index].row, index, Hypothesis(tokens, total, token == engine.end_token))


def _extend_towards(
    phrases: Phrases,
    alive: list[_Beam],
    members: list[int],
    scores: LogProbabilities,
    beams: int,
    engine: Engine,
) -> list[_Beam]:
    """Extend beams so that only those equally far with the phrases compete with each other.

    This is dynamic beam allocation (Post and Vilar 2018): some beams write a name now, while
    others wait for a place where it reads better.
    """
    forced = []
    for index in members:
        own = alive[index].hypothesis
        wanted = phrases.next_tokens(own.tokens)
        if wanted:
            scores[index, engine.end_token] = -np.inf
        for token in [*wanted, int(scores[index].argmax())]:
            if np.isfinite(total := own.log_probability + float(scores[index, token])):
                forced.append(_grown(alive, index, token, total, engine))
    found = {
        b.hypothesis.tokens: b for b in [*forced, *_extend(alive, members, scores, beams, engine)]
    }
    banks: dict[int, list[_Beam]] = {}
    for beam in sorted(found.values(), key=lambda beam: -beam.hypothesis.log_probability):
        banks.setdefault(phrases.progress(beam.hypothesis.tokens), []).append(beam)
    # Those that have them all and those that have not begun get their turn first.
    order = sorted(banks, key=lambda done: (done != max(banks), done != min(banks), -done))
    return list(filter(None, chain(*zip_longest(*(banks[done] for done in order)))))


def forbid_tokens(forbidden: Sequence[int]) -> Constraint:
    def constrain(row: int, tokens: tuple[int, ...], scores: LogProbabilities) -> None:
        scores[list(forbidden)] = -np.inf

    return constrain


def forbid_repeats(length: int) -> Constraint:
    """Keep any run of `length` tokens from coming twice."""

    def constrain(row: int, tokens: tuple[int, ...], scores: LogProbabilities) -> None:
        tail = tokens[len(tokens) - length + 1 :]
        for start in range(len(tokens) - length + 1):
            if tokens[start : start + length - 1] == tail:
                scores[tokens[start + length - 1]] = -np.inf

    return constrain


def forbid_phrases(forbidden: Sequence[Phrases | None]) -> Constraint:
    """Keep each prompt's hypotheses from finishing one of its phrases."""

    def constrain(row: int, tokens: tuple[int, ...], scores: LogProbabilities) -> None:
        if phrases := forbidden[row]:
            scores[phrases.finishing_tokens(tokens)] = -np.inf

    return constrain
