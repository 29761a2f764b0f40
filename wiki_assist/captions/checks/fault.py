"""What a check is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.checker import Checker


@dataclass(frozen=True)
class Fault:
    """What is wrong with a caption, and at which of its characters."""

    code: str
    message: str
    start: int
    end: int


@dataclass(frozen=True)
class Case:
    """All that the captions for one picture are judged against."""

    evidence: Evidence
    checker: Checker
    kinds: Callable[[], dict[str, float]] = dict
    """Asks the image encoder for the chance of each kind of picture. Empty without pixels."""
