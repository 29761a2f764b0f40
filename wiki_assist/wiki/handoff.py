"""The form that opens the wiki's own diff in the editor's browser. Posting it saves nothing."""

import hashlib
from dataclasses import dataclass
from urllib.parse import urlencode

from wiki_assist.wiki.address import WikiAddress, is_wikimedia, split_url

_NO_AUTOMATIC_SUMMARY = hashlib.md5(b"", usedforsecurity=False).hexdigest()
_WITHOUT_COOKIES = (
    "The wiki may show you as logged out on its diff page, though you are not. "
    "Press “Show changes” there once, and check “Watch this page”, before you publish."
)


@dataclass(frozen=True)
class HandOff:
    action: str
    fields: list[tuple[str, str]]
    notice: str = ""
    """What the editor should know before the form is posted."""


def diff_form(
    address: WikiAddress, title: str, revision: int, text: str, summary: str, app_host: str = ""
) -> HandOff:
    """Build the form. `app_host` is the host or URL of the page that will post it."""
    # Wikimedia's cookies go with a POST from another site; by default, MediaWiki's do not. Then
    # `submit` would begin a new session in the place of the editor's, which `edit` does not.
    is_cross_site = bool(app_host) and _hostname(app_host) != _hostname(address.host)
    lacks_cookies = is_cross_site and not is_wikimedia(address.host)
    query = urlencode({"title": title, "action": "edit" if lacks_cookies else "submit"})
    fields = [
        ("wpTextbox1", text),
        ("wpSummary", summary),
        ("wpDiff", "1"),
        # Lets Publish see edits made in between. `wpEdittime` would let it overwrite some.
        ("editRevId", str(revision)),
        # An unticked box takes the article off the watchlist, and we cannot know if it is on it.
        ("wpWatchthis", "1"),
        # Without it the wiki takes our summary for its own, and prompts as for a blank one.
        ("wpAutoSummary", _NO_AUTOMATIC_SUMMARY),
        ("wpUltimateParam", "1"),  # last: its absence tells the wiki that the form was cut off
    ]
    notice = _WITHOUT_COOKIES if lacks_cookies else ""
    return HandOff(f"{address.script('index')}?{query}", fields, notice)


def _hostname(host_or_url: str) -> str | None:
    return split_url(host_or_url).hostname
