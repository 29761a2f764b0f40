"""Moved."""

from wiki_assist.models.pytorch.device import use_onednn as use_onednn
