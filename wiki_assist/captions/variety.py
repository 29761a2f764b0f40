"""Chooses captions that differ in what they say."""

from collections.abc import Sequence

from wiki_assist.captions.candidates.candidate import (
    FROM_DESCRIPTION,
    FROM_EDITOR,
    FROM_FILE_NAME,
    Candidate,
)
from wiki_assist.text.words import YEAR, stems_of, words_of

MAX_CAPTIONS = 3
_SAME = 0.8
"""Two captions say the same if they have this share of all their words in common."""
_MOST_SHARED = 0.6
"""A caption says more than another if no greater share of its words is in the other."""
_LONGEST_SHORT_FORM = 0.6


def varied(best: Candidate, sound: Sequence[Candidate]) -> list[Candidate]:
    """Follow the best caption with those that say more, and then with a short one.

    `sound` is ranked. People's own words get a place whenever any are among them.
    """
    if not best.credit:
        best = next((c for c in sound if _is_the_same_in_peoples_words(c, best)), best)
    chosen = [best]
    # The rest of a file's name is mostly clutter, and a part of a sentence may miss its subject.
    fuller = [c for c in sound if c.credit != FROM_FILE_NAME and _has_the_subject(c, best)]
    for pool in (
        [c for c in fuller if not c.is_from_article],
        [c for c in sound if c.is_from_article],
    ):
        fitting = (c for c in pool if _says_more(c, chosen))
        if more := next(fitting, None):
            chosen.append(more)
    if peoples := _peoples_words(sound, chosen):
        chosen = [*chosen[: MAX_CAPTIONS - 1], peoples]
    if 1 < len(chosen) < MAX_CAPTIONS:
        chosen += [c for c in fuller if _is_short_form(c, best) and c not in chosen][:1]
    return chosen


def _says_more(candidate: Candidate, chosen: list[Candidate]) -> bool:
    own = set(stems_of(candidate.text))
    shared = (len(own.intersection(stems_of(other.text))) for other in chosen)
    return len(own) > 1 and max(shared) <= _MOST_SHARED * len(own)


def _is_the_same_in_peoples_words(candidate: Candidate, best: Candidate) -> bool:
    """People's words need no note in the edit summary, and a model's small changes can be false."""
    own, other = set(words_of(candidate.text)), set(words_of(best.text))
    is_alike = len(own & other) >= _SAME * len(own | other)
    has_the_dates = set(YEAR.findall(best.text)) <= own
    return candidate.credit in (FROM_DESCRIPTION, FROM_EDITOR) and is_alike and has_the_dates


def _has_the_subject(candidate: Candidate, best: Candidate) -> bool:
    return not set(stems_of(best.text)[:2]).isdisjoint(stems_of(candidate.text))


def _is_short_form(candidate: Candidate, best: Candidate) -> bool:
    own, full = stems_of(candidate.text), stems_of(best.text)
    return 1 < len(own) <= _LONGEST_SHORT_FORM * len(full) and own == full[: len(own)]


def _peoples_words(sound: Sequence[Candidate], chosen: list[Candidate]) -> Candidate | None:
    """An editor who may not use model text needs them."""
    if any(c.credit and not c.is_from_article for c in chosen):
        return None
    written = [c for c in sound if c.credit and not c.is_from_article]
    described = [c for c in written if c.credit in (FROM_DESCRIPTION, FROM_EDITOR)]
    whole = [c for c in described if not c.change]
    return next(iter(whole or described or written), None)
