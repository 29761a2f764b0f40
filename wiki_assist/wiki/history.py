"""The edits that were saved to a page after it was opened."""

from dataclasses import dataclass

from wiki_assist.wiki.site import Wiki

MAX_REVISIONS = 20


@dataclass(frozen=True)
class PastRevision:
    id: int
    wikitext: str
    comment: str


def revisions_since(wiki: Wiki, title: str, revision: int) -> list[PastRevision]:
    """Fetch the first few revisions after `revision`, oldest first. Hidden ones are left out."""
    replies = wiki.query(
        titles=title,
        prop="revisions",
        rvprop="ids|content|comment",
        rvslots="main",
        rvdir="newer",
        rvstartid=revision,
        rvlimit=MAX_REVISIONS + 1,
    )
    return [
        PastRevision(later.revid, later.slots.main.content, later.comment)
        for page in next(replies).pages
        for later in page.revisions
        if later.revid > revision and later.slots.main.content is not None
    ]
