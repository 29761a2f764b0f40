"""Replaces several spans of a text at once, and follows where its other places go."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise

from wiki_assist.errors import InputError
from wiki_assist.wikitext.markup import Span


@dataclass(frozen=True)
class Splice(Span):
    text: str = ""


def opening_a_line(text: str) -> str:
    """Give what must stand before a text that comes to open a line, lest it turn into markup."""
    return "<nowiki/>" if re.match(r"[*#:;=]|----", text) else ""


class Spliced:
    """A text after its splices. Insertions at one place keep the order that they were given in."""

    def __init__(self, text: str, splices: Iterable[Splice]) -> None:
        self._splices = sorted(splices, key=lambda splice: (splice.start, splice.end))
        if any(later.start < earlier.end for earlier, later in pairwise(self._splices)):
            raise InputError(
                "A changed caption holds another changed image. Change it inside the caption."
            )
        pieces, position = [], 0
        for splice in self._splices:
            pieces += [text[position : splice.start], splice.text]
            position = splice.end
        self.text = "".join([*pieces, text[position:]])
        growths = (len(splice.text) - (splice.end - splice.start) for splice in self._splices)
        self._shifts = list(accumulate(growths, initial=0))
        self._numbers = {id(splice): number for number, splice in enumerate(self._splices)}

    def new_position(self, position: int) -> int | None:
        """Follow a place of the old text. It is None if a splice has swallowed it."""
        passed = bisect_right(self._splices, position, key=lambda splice: splice.end)
        if passed < len(self._splices) and self._splices[passed].start < position:
            return None
        return position + self._shifts[passed]

    def start_of(self, splice: Splice) -> int:
        """Find where one of the splices stands in the new text."""
        return splice.start + self._shifts[self._numbers[id(splice)]]
