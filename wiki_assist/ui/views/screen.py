"""The whole screen: the bars, the messages, the open dialog, and whichever page is shown."""

from wiki_assist.editing.store import Unreadable
from wiki_assist.editing.work import ArticleWork
from wiki_assist.reports.records import article_record
from wiki_assist.reports.writers import review_wikitext
from wiki_assist.review.licences import licence_table
from wiki_assist.review.reviews import review_notice
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.views import article, panel
from wiki_assist.ui.views.rendering import Screen
from wiki_assist.wikitext.diff import diff

ENTRIES_BEFORE, ENTRIES_AFTER = 20, 200
"""How much of a long worklist is shown around the open article."""
MAX_UNFINISHED = 200


def screen_of(tab: Tab, dialog: str) -> Screen:
    """Draw everything. Nothing is changed, stored or started."""
    screen = Screen(modes={"filter": tab.filter, "page": "welcome"})
    if tab.shows_text_page:
        screen.modes["page"] = "text"
        screen.draw("text-picture", "drafts.text_picture", tab.pasted_picture)
        screen.regions |= {"text-drafts": "", "text-steering": ""}
        if tab.pasted:
            screen.draw("text-drafts", "drafts.to_copy", tab.offers)
            screen.draw("text-steering", "drafts.steering", "text-steering", tab)
    elif desk := tab.opened:
        screen.modes["page"] = "article"
        statuses = desk.review.statuses()
        article.draw_list(screen, tab, statuses)
        article.draw_article(screen, desk, statuses)
        panel.draw(screen, tab, statuses)
        screen.draw("bottom", "frame.bottom", desk, statuses)
    else:
        _draw_start_page(screen, tab)
    _draw_dialog(screen, tab, dialog)
    _draw_frame(screen, tab)
    return screen


def _draw_start_page(screen: Screen, tab: Tab) -> None:
    store = tab.store
    keys = store.keys(ArticleWork, is_unfinished=True)[:MAX_UNFINISHED]
    unfinished = [(*key.split("|", 1), store.read(ArticleWork, key)) for key in keys]
    unreadable = [store.read(Unreadable, key) for key in store.keys(Unreadable)]
    screen.draw("resume", "frame.resume", tab, unfinished, unreadable)


def _draw_dialog(screen: Screen, tab: Tab, dialog: str) -> None:
    """Draw the dialog that is open, and no other."""
    if dialog == "worklist":
        worklist = tab.worklists.current
        first = max(0, worklist.position - ENTRIES_BEFORE)
        entries = worklist.entries[first : worklist.position + ENTRIES_AFTER]
        screen.draw("worklist", "dialogs.worklist", tab.worklists, first, entries)
    if not (desk := tab.opened):
        return
    session = desk.session
    if dialog == "edit":
        resolution = session.resolution
        hunks = diff(desk.article.page.wikitext, resolution.wikitext) if resolution.count else []
        screen.draw("edit", "dialogs.edit", session, hunks, tab.assistant.summary(resolution))
    if dialog == "set" and (job := desk.proposals):
        waiting = job.progress() or tab.loading.waiting_message("Looking for images")
        added = [new.file for new in session.pending.images]
        screen.draw("set", "search.whole_set", job, waiting, added, session.work.rejected)
    if dialog == "review":
        wikitext = review_wikitext(article_record(desk.article, desk.review.undismissed(), {}))
        screen.draw("review", "dialogs.review", desk.article, licence_table(desk.article), wikitext)


def _draw_frame(screen: Screen, tab: Tab) -> None:
    wiki, read = tab.site.wiki, tab.preferences.read_notices
    label = tab.task.label if tab.task else ""
    if (label or tab.jobs.is_waiting) and (pause := wiki.pause):
        screen.busy = f"{label}: {pause.message}" if label else pause.message
    elif label:
        screen.busy = f"{label}…"
    screen.modes["models"] = tab.loading.state
    screen.draw("message", "frame.message", screen.busy, tab.message)
    screen.draw("progress", "frame.progress", tab)
    shown = tab.opened.article if tab.opened and not tab.shows_text_page else None
    language_notice = review_notice(shown) if shown and "language" not in read else ""
    asks_name = wiki.needs_contact and not tab.shows_text_page and "contact" not in read
    count = len(tab.store.keys(Unreadable))
    unread = f"unreadable {count}" if count and f"unreadable {count}" not in read else ""
    screen.draw("banners", "frame.banners", tab, shown, asks_name, language_notice, unread)
    screen.draw("titles", "frame.titles", tab.titles, tab.typed_title)
