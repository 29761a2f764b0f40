"""Machine translation of a file's description, by Wikimedia's own service."""

import logging
import re
from functools import partial
from html import escape

from pydantic import BaseModel, ValidationError

from wiki_assist.errors import WikiError
from wiki_assist.text.html import html_to_text
from wiki_assist.wiki.address import is_wikimedia
from wiki_assist.wiki.batches import AnswerCache
from wiki_assist.wiki.replies import showable
from wiki_assist.wiki.site import Wiki

SERVICE = "https://cxserver.wikimedia.org"
MAX_CHARACTERS = 600

log = logging.getLogger(__name__)


class Translator:
    def __init__(self, wiki: Wiki) -> None:
        self.service = SERVICE if is_wikimedia(wiki.address.host) else ""
        """Empty on another wiki, whose texts are not sent to Wikimedia."""
        self._wiki = wiki
        self._translations: AnswerCache[str] = AnswerCache(1000)

    def into_english(self, text: str, language: str) -> str:
        """Translate the start of a text. Where the service cannot, give nothing."""
        if not (self.service and re.fullmatch(r"[a-z]{2,3}(?:-[a-z]+)?", language)):
            return ""
        text = text[:MAX_CHARACTERS]
        try:
            return self._translations.get(f"{language} {text}", partial(self._ask, text, language))
        except WikiError as error:
            log.info("A description could not be translated: %s", error)
            return ""

    def _ask(self, text: str, language: str) -> str:
        url = f"{self.service}/v2/mt/{language}/en/MinT"
        reply = self._wiki.transport.post(url, {"html": f"<p>{escape(text)}</p>"})
        try:
            translated = _Reply.model_validate_json(reply).contents
        except ValidationError:  # as for a language that the service lacks
            return ""
        return " ".join(showable(html_to_text(translated)).split())


class _Reply(BaseModel):
    contents: str
