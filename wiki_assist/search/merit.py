"""What speaks for a file whatever the section: its size, its assessment and its use elsewhere."""

from collections.abc import Sequence

from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.usage import FileUse

LARGE_SIDE = 1000
POINTS_FOR_EACH = 0.3
"""Enough to order close matches. It never makes a weak match good."""
_ASSESSMENTS = {
    "featured": "a featured picture",
    "quality": "a quality image",
    "valued": "a valued image",
}


def merits(file: FileInfo, uses: Sequence[FileUse] = ()) -> list[str]:
    """List the file's merits, each as words that can follow "It is"."""
    found = [words for mark, words in _ASSESSMENTS.items() if mark in file.assessments.split("|")]
    if max(file.width, file.height) >= LARGE_SIDE:
        found.append("large")
    if uses:
        found.append("used in other articles")
    return found
