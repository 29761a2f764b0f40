"""Has the wiki render many pieces of wikitext in one call."""

import re
from collections.abc import Sequence

from wiki_assist.wiki.address import WikiAddress
from wiki_assist.wiki.transport import Transport

_MARKER = '<div class="wiki-assist-next"></div>'
_RENDERED_MARKER = re.compile(r'<div class="wiki-assist-next"[^>]*></div>')


def render_each(transport: Transport, address: WikiAddress, pieces: Sequence[str]) -> list[str]:
    """Give each piece's HTML, or empty texts where the pieces cannot be told apart."""
    text = "".join(f"{_MARKER}\n{piece}\n" for piece in pieces) + _MARKER
    reply = transport.api(
        address, "parse", text=text, contentmodel="wikitext", prop="text", disablelimitreport=1
    )
    rendered = _RENDERED_MARKER.split(reply.parse.text)[1:-1]
    # With a marker lost or forged, one file could get another's licence.
    return rendered if len(rendered) == len(pieces) else [""] * len(pieces)
