"""Titles as the API takes and returns them."""

from collections.abc import Iterator, Sequence

TITLES_PER_CALL = 50
TALK_NAMESPACE = 1
FILE_NAMESPACE = 6
CATEGORY_NAMESPACE = 14


def bare_name(title: str) -> str:
    """Take the namespace off a title."""
    return title.partition(":")[2]


def file_titles(names: Sequence[str]) -> str:
    """Write file names as the value of `titles`."""
    return "|".join(f"File:{name}" for name in names)


def in_groups(items: Sequence[str], size: int = TITLES_PER_CALL) -> Iterator[Sequence[str]]:
    """Split titles or ids into groups that fit one call."""
    return (items[start : start + size] for start in range(0, len(items), size))
