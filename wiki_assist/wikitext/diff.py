"""The difference between two versions of a page, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

CONTEXT_CHARACTERS = 90
SHORTEST_MATCH = 16
Mark = Literal["same", "removed", "added"]


@dataclass(frozen=True)
class Hunk:
    line: int
    pieces: list[tuple[Mark, str]]


def diff(old: str, new: str) -> list[Hunk]:
    before, after = old.split("\n"), new.split("\n")
    return [
        _hunk(a + 1, "\n".join(before[a:b]), "\n".join(after[c:d]))
        for change, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes()
        if change != "equal"
    ]


def _hunk(line: int, old: str, new: str) -> Hunk:
    before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
    from_the_end = zip(reversed(before), reversed(after), strict=False)
    tail = len(list(takewhile(lambda pair: pair[0] == pair[1], from_the_end)))
    matcher = SequenceMatcher(str.isspace, before[: len(before) - tail], after[: len(after) - tail])
    # A stray shared word or bracket would cut one changed caption into confetti.
    blocks = [
        (a, b, size)
        for a, b, size in matcher.get_matching_blocks()
        if size and (a == b == 0 or len("".join(before[a : a + size])) >= SHORTEST_MATCH)
    ]
    pieces: list[tuple[Mark, str]] = []
    old_at = new_at = 0
    for a, b, size in [*blocks, (len(before) - tail, len(after) - tail, tail)]:
        pieces += [("removed", "".join(before[old_at:a])), ("added", "".join(after[new_at:b]))]
        pieces.append(("same", _shortened("".join(before[a : a + size]))))
        old_at, new_at = a + size, b + size
    return Hunk(line, [piece for piece in pieces if piece[1]])


def _shortened(text: str) -> str:
    if len(text) <= 2 * CONTEXT_CHARACTERS + 3:
        return text
    return f"{text[:CONTEXT_CHARACTERS]} … {text[-CONTEXT_CHARACTERS:]}"
