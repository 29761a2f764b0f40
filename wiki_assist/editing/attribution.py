"""Whose words an accepted text began with, and the edit summary that says so."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_SUMMARY_CHARACTERS = 500


@dataclass(frozen=True)
class Origin:
    """Both are empty for the editor's own words."""

    model: bool = False
    copied_from: str = ""
    """The title of a wiki page."""


def with_credits(summary: str, origins: Sequence[Origin]) -> str:
    """Discloses model drafts, and credits copied text, as the licence asks."""
    if drafted := sum(origin.model for origin in origins):
        summary += f"; {drafted} drafted by a language model"
    pages = dict.fromkeys(origin.copied_from for origin in origins if origin.copied_from)
    for number, title in enumerate(pages):
        credit = f"{', ' if number else '; text copied from '}[[:{title}]]"
        if len(summary + credit) > MAX_SUMMARY_CHARACTERS - len(" and the other files' pages"):
            return f"{summary} and the other files' pages"
        summary += credit
    return summary
