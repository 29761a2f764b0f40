"""Finds the faults of a proposed caption. A new check joins `CHECKS`."""

from collections.abc import Callable, Iterable, Sequence

from wiki_assist.captions.checks.exact import (
    dropped_marks,
    malformed,
    no_evidence,
    not_english,
    points_back,
    swapped_sides,
    untraced_names,
)
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.captions.checks.pixels import false_map, person_in_no_portrait

Check = Callable[[str, Case], Iterable[Fault]]
CHECKS: tuple[Check, ...] = (
    no_evidence,
    untraced_names,
    malformed,
    not_english,
    swapped_sides,
    dropped_marks,
    false_map,
    person_in_no_portrait,
)
"""These come before the checker's verdict, which is in `meaning`."""
CHECKS_OF_REASONS: tuple[Check, ...] = (*CHECKS, points_back)
CHECKS_OF_TYPED_TEXT: tuple[Check, ...] = (untraced_names, malformed)
"""An editor sees the picture, and may say of it what the file page does not."""


def faults_of(text: str, case: Case, checks: Sequence[Check] = CHECKS) -> tuple[Fault, ...]:
    """Run the checks. Where two find the same words at fault, the earlier one speaks."""
    faults: dict[tuple[int, int], Fault] = {}
    for check in checks:
        for fault in check(text, case):
            faults.setdefault((fault.start, fault.end), fault)
    return tuple(faults.values())
