"""Moved."""

from wiki_assist.models.beam_search import Phrases as Phrases
