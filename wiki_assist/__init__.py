"""A Wikipedia editor's assistant for images and their captions."""

from importlib import import_module
from typing import TYPE_CHECKING

from wiki_assist import released_paths
from wiki_assist.errors import AssistError
from wiki_assist.version import __version__

if TYPE_CHECKING:
    from wiki_assist.assistant import Assistant
    from wiki_assist.captions.caption import Caption
    from wiki_assist.captions.steering import Steering
    from wiki_assist.wiki.article import Article, Upload

__all__ = ["Article", "AssistError", "Assistant", "Caption", "Steering", "Upload", "__version__"]

released_paths.install()

# Imported on first use, so that `--help` answers at once.
_MODULES = {
    "Article": "wiki.article",
    "Upload": "wiki.article",
    "Assistant": "assistant",
    "Caption": "captions.caption",
    "Steering": "captions.steering",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'wiki_assist' has no attribute {name!r}")
    return getattr(import_module(f"wiki_assist.{_MODULES[name]}"), name)
