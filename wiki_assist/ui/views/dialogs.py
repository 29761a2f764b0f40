"""The dialogs: the edit and its diff, the worklist, a set of images, and the licences."""

from wiki_assist.reports.records import article_record
from wiki_assist.reports.wikitext import review_wikitext
from wiki_assist.review.licences import licence_table
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.views.rendering import Screen
from wiki_assist.wikitext.diff import diff

ENTRIES_BEFORE, ENTRIES_AFTER = 20, 200
"""How much of a long worklist is shown around the open article."""


def draw(screen: Screen, tab: Tab, dialog: str) -> None:
    """Draw the dialog that is open, and no other."""
    if dialog == "worklist":
        worklist = tab.worklist
        first = max(0, worklist.position - ENTRIES_BEFORE)
        entries = worklist.entries[first : worklist.position + ENTRIES_AFTER]
        screen.draw("worklist", "dialogs.worklist", worklist, first, entries)
    if not (desk := tab.opened):
        return
    if dialog == "edit":
        resolution = desk.session.resolution
        hunks = diff(desk.article.page.wikitext, resolution.wikitext) if resolution.count else []
        screen.draw("edit", "dialogs.edit", resolution, hunks, tab.assistant.summary(resolution))
    if dialog == "set" and (job := desk.proposals):
        tab.jobs.is_waiting |= not job.done
        waiting = job.progress() or tab.loading.waiting_message("Looking for images")
        added = [new.file for new in desk.session.pending.images]
        screen.draw("set", "search.whole_set", job, waiting, added, desk.session.rejected)
    if dialog == "review":
        article = desk.article
        record = article_record(article, desk.review.undismissed(), {})
        screen.draw(
            "review", "dialogs.review", article, licence_table(article), review_wikitext(record)
        )
