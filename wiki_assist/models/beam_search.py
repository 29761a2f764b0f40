"""Beam search over any engine, with phrases that it must write or may not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest

import numpy as np

from wiki_assist.models.interfaces import Engine, Scores, Vector

HOPELESS_GAP = 4.0
"""In log-probability. Without it a few unlikely beams run on to the length limit."""
Tokens = tuple[int, ...]
Constraint = Callable[[int, Tokens], Iterable[int]]
"""Given a prompt's number and the tokens so far, lists the tokens that may not come next."""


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
    is_favoured: bool = False
    """Whether its last token is its parent's likeliest, or goes on with a required phrase."""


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
    state, required = engine.encode(prompts, images), required or [None] * len(prompts)
    results: list[list[Hypothesis]] = [[] for _ in prompts]
    alive = [_Beam(row, row, Hypothesis((), 0.0)) for row in range(len(prompts))]
    for _ in range(max_tokens):
        last = [(engine.start_token, *beam.hypothesis.tokens)[-1] for beam in alive]
        scores = engine.step(state, [beam.parent for beam in alive], last)
        # Twice the beams, since up to half of them may end.
        grown = _continuations(alive, scores, 2 * beams, constraints, required, engine.end_token)
        survivors = []
        for row, group in groupby(grown, key=lambda beam: beam.row):
            going, extended = [], sorted(group, key=lambda beam: -beam.hypothesis.log_probability)
            if phrases := required[row]:
                extended = _allocated(phrases, extended, 2 * beams)
            else:
                extended = [
                    b for b in extended[: 2 * beams] if b.hypothesis.log_probability >= floor
                ]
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


def _continuations(
    alive: list[_Beam],
    scores: Scores,
    count: int,
    constraints: Sequence[Constraint],
    required: Sequence[Phrases | None],
    end_token: int,
) -> Iterator[_Beam]:
    """Yield each beam with its `count` likeliest tokens, and with those that its phrases want."""
    barred, wanted = [], []
    for beam in alive:
        phrases, tokens = required[beam.row], beam.hypothesis.tokens
        wanted.append(phrases.next_tokens(tokens) if phrases else [])
        barred.append({token for bars in constraints for token in bars(beam.row, tokens)})
        barred[-1].update([end_token] if wanted[-1] else [])
    shortlists = _shortlists(scores, count + max(map(len, barred)), wanted)
    for index, (beam, shortlist) in enumerate(zip(alive, shortlists, strict=True)):
        allowed = [
            t for t, score in shortlist.items() if t not in barred[index] and score > -np.inf
        ]
        for place, token in enumerate(sorted(allowed, key=lambda t: (-shortlist[t], t))):
            if place < count or token in wanted[index]:
                total = beam.hypothesis.log_probability + shortlist[token]
                longer = Hypothesis((*beam.hypothesis.tokens, token), total, token == end_token)
                yield _Beam(beam.row, index, longer, not place or token in wanted[index])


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


def _allocated(phrases: Phrases, likeliest_first: list[_Beam], count: int) -> list[_Beam]:
    """Order beams so that only those equally far with the phrases compete with each other.

    This is dynamic beam allocation (Post and Vilar 2018): some beams write a name now, while
    others wait for a place where it reads better.
    """
    banks: dict[int, list[_Beam]] = {}
    for place, beam in enumerate(likeliest_first):
        if place < count or beam.is_favoured:
            banks.setdefault(phrases.progress(beam.hypothesis.tokens), []).append(beam)
    # Those that have them all and those that have not begun get their turn first.
    order = sorted(banks, key=lambda done: (done != max(banks), done != min(banks), -done))
    return list(filter(None, chain(*zip_longest(*(banks[done] for done in order)))))


def forbid_tokens(forbidden: Sequence[int]) -> Constraint:
    return lambda row, tokens: forbidden


def forbid_repeats(length: int) -> Constraint:
    """Keep any run of `length` tokens from coming twice."""

    def repeating(row: int, tokens: Tokens) -> list[int]:
        runs = (tokens[start : start + length] for start in range(len(tokens) - length + 1))
        return [run[-1] for run in runs if _ends_with(tokens, run[:-1])]

    return repeating


def forbid_phrases(forbidden: Sequence[Phrases | None]) -> Constraint:
    """Keep each prompt's hypotheses from finishing one of its phrases."""
    return lambda row, tokens: own.finishing_tokens(tokens) if (own := forbidden[row]) else []
