"""A Wikipedia editor's assistant for image captions."""

from wiki_assist.article import Article, Upload
from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import Caption
from wiki_assist.errors import AssistError
from wiki_assist.version import __version__

__all__ = ["Article", "AssistError", "Assistant", "Caption", "Upload", "__version__"]
