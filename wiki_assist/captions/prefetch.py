"""Moved."""

from wiki_assist.captions.queue import Item as Item
from wiki_assist.captions.queue import Preparer as Preparer
from wiki_assist.captions.queue import in_order as in_order
