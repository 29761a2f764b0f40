"""The edits that were saved to a page after it was opened."""

from dataclasses import dataclass
from itertools import islice

from wiki_assist.wiki.site import Wiki

MAX_REVISIONS = 50
"""The most that a wiki gives with their text in one reply."""
MAX_REQUESTS = 2


@dataclass(frozen=True)
class PastRevision:
    id: int
    wikitext: str
    comment: str
    parent: int = 0


def revisions_since(wiki: Wiki, title: str, revision: int) -> list[PastRevision]:
    """Fetch the first 99 revisions after `revision`, oldest first. Hidden ones are left out."""
    replies = wiki.query(
        titles=title,
        prop="revisions",
        rvprop="ids|content|comment",
        rvslots="main",
        rvdir="newer",
        rvstartid=revision,
        rvlimit=MAX_REVISIONS,
    )
    return [
        PastRevision(later.revid, later.slots.main.content, later.comment, later.parentid)
        for reply in islice(replies, MAX_REQUESTS)
        for page in reply.pages
        for later in page.revisions
        if later.revid > revision and later.slots.main.content is not None
    ]
