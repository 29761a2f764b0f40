"""Moved."""

from wiki_assist.search.suggestions import Suggestion, Suggestions

__all__ = ["Suggestion", "Suggestions"]
