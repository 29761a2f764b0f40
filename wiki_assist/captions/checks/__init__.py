"""Finds the faults of a proposed caption. A new check joins `CHECKS`."""

from collections.abc import Callable, Iterable, Sequence

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.claims import unsupported_claim
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.captions.checks.foreign import foreign_words, guessed_places, unread_subject
from wiki_assist.captions.checks.form import file_name_clutter, malformed
from wiki_assist.captions.checks.maps import false_map
from wiki_assist.captions.checks.names import untraced_names
from wiki_assist.captions.checks.omissions import dropped_words
from wiki_assist.captions.checks.relations import changed_relations
from wiki_assist.captions.checks.splices import spliced_words

Check = Callable[[Candidate, Case], Iterable[Fault]]
CHECKS: tuple[Check, ...] = (
    untraced_names,
    false_map,
    unsupported_claim,
    changed_relations,
    spliced_words,
    dropped_words,
    unread_subject,
    guessed_places,
    foreign_words,
    file_name_clutter,
    malformed,
)
CHECKS_OF_TYPED_TEXT: tuple[Check, ...] = (untraced_names, malformed)
"""An editor sees the picture, and may say of it what the file page does not."""


def faults_of(
    candidate: Candidate, case: Case, checks: Sequence[Check] = CHECKS
) -> tuple[Fault, ...]:
    """Run the checks. Where two find the same words at fault, the earlier one speaks."""
    faults: dict[tuple[int, int], Fault] = {}
    for check in checks:
        for fault in check(candidate, case):
            faults.setdefault((fault.start, fault.end), fault)
    return tuple(faults.values())
