"""Whose words an accepted text began with."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from wiki_assist.captions.candidates.stock import FROM_STOCK
from wiki_assist.captions.caption import Caption
from wiki_assist.text.words import words_of

BORROWED_SHARE = 0.6
"""A text began with a wording if they share this much of the text, or of a long wording."""
LONG_WORDING = 5
"""In words. Anyone who writes about the picture may hit on a shorter one."""


@dataclass(frozen=True)
class Origin:
    """Both are empty for the editor's own words."""

    model: bool = False
    copied_from: str = ""
    """The title of a wiki page."""


@dataclass(frozen=True)
class Wording:
    """Plain text that the editor was shown for a file, and whose it is."""

    text: str
    origin: Origin = Origin()
    file: str = ""

    @classmethod
    def of_draft(cls, draft: Caption, file: str) -> "Wording":
        if draft.machine_written:
            return cls(draft.text, Origin(model=True), file)
        if draft.author == "article":
            return cls(draft.text, Origin(copied_from=draft.credit), file)
        nobodys = draft.credit == FROM_STOCK
        return cls(draft.text, Origin(copied_from="" if nobodys else f"File:{file}"), file)


def judge_origin(text: str, wordings: Iterable[Wording]) -> Origin:
    """Give the origin of the nearest wording that `text` borrows from; of equals, the first.

    Only the words count, not how they reached the field: by a button, a paste or the keys.
    """
    words = words_of(text)
    nearest, origin = 0.0, Origin()
    for wording in wordings:
        theirs = words_of(wording.text)
        matcher = SequenceMatcher(None, words, theirs, autojunk=False)
        # Lone words such as "the" match by chance.
        shared = sum(run.size for run in matcher.get_matching_blocks() if run.size > 1)
        mostly_theirs = shared > 0 and shared >= BORROWED_SHARE * len(words)
        holds_theirs = shared >= max(LONG_WORDING, BORROWED_SHARE * len(theirs))
        if (words == theirs or mostly_theirs or holds_theirs) and matcher.ratio() > nearest:
            nearest, origin = matcher.ratio(), wording.origin
    return origin
