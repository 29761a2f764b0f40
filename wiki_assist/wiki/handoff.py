"""The form that opens the wiki's own diff in the editor's browser. Posting it saves nothing."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import urlencode

from wiki_assist.wiki.address import is_wikimedia, split_url
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.site import Wiki

_NO_AUTOMATIC_SUMMARY = hashlib.md5(b"", usedforsecurity=False).hexdigest()
_WITHOUT_COOKIES = (
    "The wiki may show you as logged out on its diff page, though you are not. "
    "Press “Show changes” there once, and check “Watch this page”, before you publish."
)
_LABELS_SINCE = (1, 46)
_WITHOUT_LABELS = (
    "If this page has labels on your watchlist, choose them again there: the app cannot keep them."
)


@dataclass(frozen=True)
class HandOff:
    action: str
    fields: list[tuple[str, str]]
    notice: str = ""
    """What the editor should know before the form is posted."""


def diff_form(wiki: Wiki, article: Article, text: str, summary: str, app_host: str = "") -> HandOff:
    """Build the form. `app_host` is the host or URL of the page that will post it."""
    address = wiki.address
    # Wikimedia's cookies go with a POST from another site; by default, MediaWiki's do not. Then
    # `submit` would begin a new session in the place of the editor's, which `edit` does not.
    is_cross_site = split_url(app_host or address.host).hostname != split_url(address.host).hostname
    lacks_cookies = is_cross_site and not is_wikimedia(address.host)
    query = urlencode({"title": article.title, "action": "edit" if lacks_cookies else "submit"})
    fields = [
        ("wpTextbox1", text),
        ("wpSummary", summary),
        ("wpDiff", "1"),
        # Lets Publish see edits made in between. `wpEdittime` would let it overwrite some.
        ("editRevId", str(article.revision)),
        # An unticked box takes the article off the watchlist, and we cannot know if it is on it.
        ("wpWatchthis", "1"),
        # Without it the wiki takes our summary for its own, and prompts as for a blank one.
        ("wpAutoSummary", _NO_AUTOMATIC_SUMMARY),
        ("wpUltimateParam", "1"),  # last: its absence tells the wiki that the form was cut off
    ]
    version = tuple(map(int, re.findall(r"\d+", wiki.info.generator)[:2]))
    notices = [_WITHOUT_COOKIES] * lacks_cookies + [_WITHOUT_LABELS] * (version >= _LABELS_SINCE)
    return HandOff(f"{address.script('index')}?{query}", fields, " ".join(notices))
