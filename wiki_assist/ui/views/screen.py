"""The whole screen: the bars, the messages, and whichever page is shown."""

from wiki_assist.review.reviews import review_notice
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.views import article, dialogs, drafts, panel
from wiki_assist.ui.views.rendering import Screen

MAX_SUGGESTED_TITLE = 100


def screen_of(tab: Tab, dialog: str) -> Screen:
    """Draw everything, and start the slow work whose results it would show."""
    screen = Screen(modes={"filter": tab.filter, "page": "welcome"})
    if tab.shows_text_page:
        screen.modes["page"] = "text"
        drafts.draw_text_page(screen, tab)
    elif desk := tab.opened:
        screen.modes["page"] = "article"
        statuses = desk.review.statuses()
        article.draw_list(screen, tab, statuses)
        article.draw_article(screen, tab, statuses)
        panel.draw(screen, tab, statuses)
        screen.draw("bottom", "frame.bottom", desk, statuses)
    else:
        screen.draw("resume", "frame.resume", tab.host, tab.worklist)
    dialogs.draw(screen, tab, dialog)
    _draw_frame(screen, tab)
    return screen


def _draw_frame(screen: Screen, tab: Tab) -> None:
    wiki = tab.assistant.wiki
    is_waiting = (tab.task and tab.task.label) or tab.jobs.is_waiting
    if is_waiting and (pause := wiki.pause):
        label = tab.task and tab.task.label
        screen.busy = f"{label}: {pause.message}" if label else pause.message
    elif tab.task and tab.task.label:
        screen.busy = f"{tab.task.label}…"
    screen.modes["models"] = tab.loading.state
    screen.draw("message", "frame.message", screen.busy, tab.message)
    screen.draw("progress", "frame.progress", tab)
    shown = tab.opened.article if tab.opened and not tab.shows_text_page else None
    language_notice = review_notice(shown) if shown and not tab.has_read("language") else ""
    asks_name = wiki.needs_contact and not tab.shows_text_page and not tab.has_read("contact")
    screen.draw("banners", "frame.banners", tab, shown, asks_name, language_notice)
    typed, titles = tab.typed_title, None
    if "://" in typed or not 1 < len(typed) < MAX_SUGGESTED_TITLE:
        typed = ""
    else:
        key = ("titles", tab.host, typed)
        titles = tab.jobs.get("titles", key, lambda _: wiki.suggest_titles(typed))
    if not titles or titles.done:
        screen.draw("titles", "frame.titles", (titles and titles.value) or [], typed)
