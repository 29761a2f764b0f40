"""Chooses one picture for each of several sections, so that none is used twice."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol, TypeVar


class _Scored(Protocol):
    @property
    def score(self) -> float: ...


Choice = TypeVar("Choice", bound=_Scored)


def one_each(
    choices: Sequence[Sequence[Choice]], names_of: Callable[[Choice], Collection[str]]
) -> list[Choice | None]:
    """Give each section one of its choices, or None. The best matches are settled first.

    Two choices are the same picture if `names_of` gives them a name in common.
    """
    pairs = [(place, choice) for place, listed in enumerate(choices) for choice in listed]
    chosen: list[Choice | None] = [None] * len(choices)
    used: set[str] = set()
    for place, choice in sorted(pairs, key=lambda pair: -pair[1].score):
        if chosen[place] is None and used.isdisjoint(names_of(choice)):
            chosen[place] = choice
            used.update(names_of(choice))
    return chosen
