"""Moved."""

from wiki_assist.models.backend import ARCHITECTURES as ARCHITECTURES
from wiki_assist.models.backend import Architecture as Architecture
