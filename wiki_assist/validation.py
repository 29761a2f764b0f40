"""Moved."""

from wiki_assist.formats import first_problem as first_problem
