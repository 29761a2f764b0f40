"""What a check is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass

from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.models.recognizer import Recognizer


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
    steering: Steering
    recognizer: Recognizer
    looks_like_a_map: Callable[[], bool | None] = lambda: None
    """Asks the image encoder. It gives None where there are no pixels."""
