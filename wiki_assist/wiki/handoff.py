"""The form that opens the wiki's own diff in the editor's browser. Posting it saves nothing."""

from dataclasses import dataclass
from urllib.parse import urlencode

from wiki_assist.wiki.address import WikiAddress


@dataclass(frozen=True)
class HandOff:
    action: str
    fields: list[tuple[str, str]]


def diff_form(address: WikiAddress, title: str, revision: int, text: str, summary: str) -> HandOff:
    return HandOff(
        f"{address.script('index')}?{urlencode({'title': title, 'action': 'submit'})}",
        [
            ("wpTextbox1", text),
            ("wpSummary", summary),
            ("wpDiff", "1"),
            # Lets Publish see edits made in between. `wpEdittime` would let it overwrite some.
            ("editRevId", str(revision)),
            ("wpUltimateParam", "1"),  # last: its absence tells the wiki that the form was cut off
        ],
    )
