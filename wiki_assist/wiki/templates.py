"""What only the wiki knows about templates: their parameters, and what they show."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from wiki_assist.errors import WikiError
from wiki_assist.wiki.address import WikiAddress
from wiki_assist.wiki.batches import AnswerCache
from wiki_assist.wiki.replies import Reply, shown_words
from wiki_assist.wiki.transport import RefusedError, Transport
from wiki_assist.wikitext.dialect import TemplateData

MAX_CALLS = 200
"""The template calls of one article that are rendered."""
_FAILED = re.compile('redlink=1|class="error')
_SEPARATOR = "wiki-assist-next"
_MARKER = f'<div class="{_SEPARATOR}"></div>'
_RENDERED_MARKER = re.compile(f'<div class="{_SEPARATOR}"[^>]*></div>')


class Templates:
    def __init__(self, transport: Transport, address: WikiAddress) -> None:
        self._api = partial(transport.api, address)
        self._render_each = partial(render_each, transport, address)
        self._parameters: AnswerCache[TemplateData] = AnswerCache(500)
        self._words: AnswerCache[str] = AnswerCache(5000)
        self._expansions: AnswerCache[str] = AnswerCache(32 * 2**20, len)

    def parameters(self, names: Sequence[str]) -> dict[str, TemplateData]:
        """Fetch the TemplateData of those templates that have some, in each one's own order."""
        with suppress(WikiError):  # the built-in parameter names serve
            self._parameters.get_many(names, self._fetch_parameters)
        return {name: found for name, found in self._parameters.known(names).items() if found}

    def words(self, calls: Sequence[str]) -> dict[str, str]:
        """Fetch the plain words that each call shows, if there is a request to spare."""
        found = self._words.get_spare("templates", calls[:MAX_CALLS], self._fetch_words, MAX_CALLS)
        return {call: words for call, words in found.items() if words}

    def expansions(self, calls: Sequence[str], title: str = "") -> dict[str, str]:
        """Fetch the wikitext that each call stands for on a page, if a request is spare."""
        keys = [f"{title}|{call}" for call in calls[:MAX_CALLS]]
        found = self._expansions.get_spare("templates", keys, self._fetch_expansions, MAX_CALLS)
        return {key.partition("|")[2]: text for key, text in found.items()}

    def _fetch_expansions(self, keys: Sequence[str]) -> dict[str, str]:
        title = keys[0].partition("|")[0] or "Article"
        text = f"\n{_SEPARATOR}\n".join(key.partition("|")[2] for key in keys)
        reply = self._api("expandtemplates", title=title, text=text, prop="wikitext")
        pieces = [piece.strip() for piece in reply.expansion.split(_SEPARATOR)]
        return dict(zip(keys, pieces, strict=True)) if len(pieces) == len(keys) else {}

    def _fetch_parameters(self, names: Sequence[str]) -> dict[str, TemplateData]:
        titles = [f"Template:{name}" for name in names]
        try:
            reply = self._api("templatedata", titles="|".join(titles), redirects=1)
        except RefusedError:  # the wiki lacks the extension
            reply = Reply()
        documented = {page.title: page.params for page in reply.pages.values()}
        final = reply.final_titles(titles)
        return {name: documented.get(final[f"Template:{name}"], {}) for name in names}

    def _fetch_words(self, calls: Sequence[str]) -> dict[str, str]:
        """An unknown template, or a bad call, shows no words."""
        rendered = ("" if _FAILED.search(html) else html for html in self._render_each(calls))
        return dict(zip(calls, map(shown_words, rendered), strict=True))


def render_each(transport: Transport, address: WikiAddress, pieces: Sequence[str]) -> list[str]:
    """Give each piece's HTML, or empty texts where the pieces cannot be told apart."""
    text = "".join(f"{_MARKER}\n{piece}\n" for piece in pieces) + _MARKER
    reply = transport.api(
        address, "parse", text=text, contentmodel="wikitext", prop="text", disablelimitreport=1
    )
    rendered = _RENDERED_MARKER.split(reply.html)[1:-1]
    # With a marker lost or forged, one file could get another's licence.
    return rendered if len(rendered) == len(pieces) else [""] * len(pieces)
