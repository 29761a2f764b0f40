"""Learns from a page's history that it has moved, or that an edit has been published."""

from collections.abc import Sequence

from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.session_store import ArticleStore, HandedOff, Storage
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.history import PastRevision
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page

PUBLISHED = "Your edit is published."
REVERTED = (
    "Your edit was published, and has since been reverted or changed. It is not put back: "
    "see the page's history, and discuss it on the talk page first."
)


def first_hand_off(storage: Storage, host: str, article: Article, asked: str) -> int | None:
    """Give the revision from which the history is needed; None if it can tell nothing new."""
    stores = [ArticleStore(storage, host, article.title)]
    stores += former_stores(storage, host, article, asked)
    revisions = [handed.revision for store in stores for handed in store.notes.handed_off]
    return min((number for number in revisions if number < (article.revision or 0)), default=None)


def settle_published(store: ArticleStore, later: Sequence[PastRevision], dialect: Dialect) -> str:
    """Take what was published out of the pending edit for good, and say what became of it.

    `later` are the revisions since the first hand-off, oldest first. The answer is empty while
    nothing is published.
    """
    for revision in later:
        page = Page(revision.wikitext, dialect)
        # The editor may publish from any of the diffs that they opened.
        for handed in reversed(store.notes.handed_off):
            if revision.id > handed.revision and _is_theirs(handed, revision, page):
                edit = PendingEdit.from_json(handed.pending)
                store.pending = store.pending.without(edit.all)
                store.note(handed_off=[], corrections={})
                kept = edit.resolve(Page(later[-1].wikitext, dialect)).saved
                was_undone = any(change not in kept for change in edit.resolve(page).saved)
                return REVERTED if was_undone else PUBLISHED
    return ""


def former_stores(storage: Storage, host: str, article: Article, asked: str) -> list[ArticleStore]:
    """Find the work on this page that is stored under a title from before a move."""
    stores = [
        store
        for store in ArticleStore.all_with_notes(storage, host)
        if article.page_id and store.notes.page_id == article.page_id
    ]
    # Typed text and the first release's edits have no page id: there the redirect tells.
    if asked and not (redirect := ArticleStore(storage, host, asked)).notes.page_id:
        stores.append(redirect)
    return [store for store in stores if store.title != article.title]


def _is_theirs(handed: HandedOff, revision: PastRevision, page: Page) -> bool:
    """On the wiki's page the editor may reword the summary, or the changes, but hardly both."""
    result = PendingEdit.from_json(handed.pending).resolve(page)
    has_every_change = not result.count and not result.conflicts
    return has_every_change or (
        handed.summary in revision.comment and bool(result.saved or result.conflicts)
    )
