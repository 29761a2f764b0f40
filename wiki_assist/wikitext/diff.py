"""The difference between two versions of a page, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

CONTEXT_CHARACTERS = 90


@dataclass(frozen=True)
class Hunk:
    line: int
    pieces: list[tuple[Literal["same", "removed", "added"], str]]


def diff(old: str, new: str) -> list[Hunk]:
    before, after = old.split("\n"), new.split("\n")
    return [
        _hunk(a + 1, "\n".join(before[a:b]), "\n".join(after[c:d]))
        for change, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes()
        if change != "equal"
    ]


def _hunk(line: int, old: str, new: str) -> Hunk:
    before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
    hunk = Hunk(line, [])
    matcher = SequenceMatcher(str.isspace, before, after)
    for change, a, b, c, d in matcher.get_opcodes():
        removed, added = "".join(before[a:b]), "".join(after[c:d])
        if change == "equal":
            hunk.pieces.append(("same", _shortened(removed)))
            continue
        if removed:
            hunk.pieces.append(("removed", removed))
        if added:
            hunk.pieces.append(("added", added))
    return hunk


def _shortened(text: str) -> str:
    if len(text) <= 2 * CONTEXT_CHARACTERS + 3:
        return text
    return f"{text[:CONTEXT_CHARACTERS]} … {text[-CONTEXT_CHARACTERS:]}"
