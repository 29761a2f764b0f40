"""Moved."""

from wiki_assist.wiki.templates import render_each

__all__ = ["render_each"]
