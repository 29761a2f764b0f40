"""Opening an article, and returning to the place that the page's address names."""

from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import quote

from wiki_assist.assistant import Assistant
from wiki_assist.editing.session import EditSession
from wiki_assist.editing.session_history import PUBLISHED, first_hand_off
from wiki_assist.editing.session_review import FILTERS
from wiki_assist.editing.session_store import Storage
from wiki_assist.errors import InputError
from wiki_assist.ui.actions import images, search
from wiki_assist.ui.desk import Desk, Search
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.history import PastRevision


@dataclass(frozen=True)
class Fetched:
    article: Article
    asked: str
    later: list[PastRevision]
    """The revisions since the editor's first hand-off."""
    edit_box_origin: str = ""


def fetch(assistant: Assistant, storage: Storage, wanted: str | Article) -> Fetched:
    """Open or reopen an article, with as much of its history as may hold the editor's own edit."""
    if isinstance(wanted, str):
        article, asked = assistant.open(wanted), wanted
    else:
        article, asked = assistant.reopen(wanted), wanted.title
    since = first_hand_off(storage, assistant.at(article).wiki.address.host, article, asked)
    later = [] if since is None else assistant.revisions_since(article, since)
    return Fetched(article, asked, later)


def read_edit_box(home: Assistant, box: Press) -> Fetched:
    """Make an article of what the user script sent, if it came from a wiki that we work on."""
    if "text" not in box.fields:
        raise InputError(
            "The wiki's edit page is closed or does not answer. Press its button again."
        )
    origin, title = box["origin"], box["title"].replace("_", " ")
    assistant = home
    if home.wiki.host_of(link := f"{origin}/wiki/{quote(title)}") != home.wiki.address.host:
        assistant = home.at(home.open(link))
    address = assistant.wiki.address
    if origin != f"{address.scheme}://{address.host}":
        raise InputError(f"That text comes from {origin}, which is not the wiki {address.host}.")
    article = assistant.read(box.fields["text"], title, ask_wiki=True)
    return Fetched(replace(article, url=assistant.wiki.page_url(title)), "", [], origin)


def new_session(tab: Tab, fetched: Fetched) -> EditSession:
    # Changes to unsaved text are stored apart from those to the saved article.
    host = f"{tab.host} edit box" if fetched.edit_box_origin else tab.host
    return EditSession(fetched.article, tab.storage, host, tab.assistant.settings.model_text)


def note_outcome(tab: Tab, title: str, outcome: str) -> None:
    """Say what became of a published edit, and tick it in the worklist."""
    if outcome:
        tab.say("done" if outcome == PUBLISHED else "warning", f"{title}: {outcome}")
        tab.worklist.mark(title, "published")
        tab.keep_worklist(tab.worklist)


def follow(tab: Tab, fetched: Fetched) -> None:
    """Go on with a new fetch of the open article, and keep the editor's place."""
    desk, old, article = tab.desk, tab.desk.article, fetched.article
    outcome = desk.session.follow(article, fetched.later, fetched.asked)
    desk.follow_sections(old)
    resolution = desk.session.resolution
    if resolution.conflicts:
        tab.say("warning", "The page has changed where you changed it. Settle the conflict.")
    elif old.page.wikitext != article.page.wikitext and resolution.count:
        tab.say("info", "The page has changed, and your changes carried over.")
    note_outcome(tab, article.title, outcome)
    if not (desk.selected or desk.search):
        images.select_first(tab)


def show(tab: Tab, fetched: Fetched, place: Press | None = None) -> None:
    """Put a fetched article on the screen, at `place` or where its work begins."""
    article, assistant = fetched.article, tab.home.at(fetched.article)
    was = tab.opened and (tab.assistant, tab.opened.article.title, tab.opened.edit_box_origin)
    tab.assistant, tab.shows_text_page, tab.typed_title = assistant, False, ""
    if was != (assistant, article.title, fetched.edit_box_origin):
        tab.opened = Desk(new_session(tab, fetched), fetched.edit_box_origin)
        tab.steering, tab.checked, tab.drafts = {}, None, None
    tab.desk.key, tab.desk.search = "", Search(article.opened_at)
    follow(tab, fetched)
    tab.orders["clears_box"] = True
    _return_to(tab, place or Press())
    if article.page.dialect.is_english:
        assistant.prepare(article)


def open_title(tab: Tab, assistant: Assistant, asked: str, place: Press | None = None) -> None:
    work = partial(fetch, assistant, dict(tab.storage), asked)
    tab.begin("Opening the article", work, lambda fetched: show(tab, fetched, place))


def go(tab: Tab, place: Press) -> None:
    """Show what the address names."""
    tab.task, tab.shows_text_page = None, place["mode"] == "text"
    tab.filter = place["show"] if place["show"] in FILTERS else "all"
    if tab.shows_text_page:
        return
    if place["mode"] == "edit-box":
        work = partial(read_edit_box, tab.home, place)
        tab.begin("Reading the edit box", work, lambda fetched: show(tab, fetched, place))
    elif not place["article"]:
        tab.opened, tab.assistant, tab.orders["focus"] = None, tab.home, "box"
    elif tab.opened and place["article"] == place_of(tab).get("article"):
        _return_to(tab, place)
    else:
        open_title(tab, tab.home, place["article"], place)


def place_of(tab: Tab) -> dict[str, str]:
    """Give the fields of the address that `go` reads."""
    if tab.shows_text_page:
        return {"mode": "text"}
    if not (desk := tab.opened):
        return {}
    is_new = desk.plan and desk.selected and desk.is_considered(desk.selected)
    place = {
        "article": desk.article.title if tab.assistant is tab.home else desk.article.url,
        "section": desk.article.sections[desk.section].anchor,
        "image": desk.key if desk.selected and not desk.is_upload(desk.selected) else "",
        "replace": desk.search.replacing if desk.search and (is_new or not desk.key) else "",
        "show": "" if tab.filter == "all" else tab.filter,
    }
    if desk.edit_box_origin:
        place |= {"mode": "edit-box", "article": ""}
    place["add"] = "1" if is_new or not place["image"] else ""
    return {name: value for name, value in place.items() if value}


def _return_to(tab: Tab, place: Press) -> None:
    desk = tab.desk
    named = desk.article.page.find_section(place["section"]) if place["section"] else None
    section = named.index if named else 0 if place["add"] else desk.article.opened_at
    if desk.session.find(place["image"]):
        images.select(tab, place["image"])
    elif place["add"]:
        if not desk.search or (desk.search.section, desk.search.replacing) != (
            section,
            place["replace"],
        ):
            desk.search = Search(section, place["replace"])
        desk.key = ""
        if place["image"]:
            search.choose_named(tab, place["image"])
    else:
        images.select_first(tab, section)
        if not (desk.selected or desk.article.images or tab.assistant.wiki.needs_contact):
            search.start(tab, Search(section))


def type_title(tab: Tab, press: Press) -> None:
    tab.typed_title = press.value.strip()


def show_text_page(tab: Tab, press: Press) -> None:
    tab.task, tab.shows_text_page = None, bool(press.value)
    tab.orders["focus"] = "text" if press.value else "box"


def identify(tab: Tab, press: Press) -> None:
    if not tab.assistant.wiki.needs_contact:
        raise InputError("The server already has a contact, which only its settings can change.")
    tab.assistant.identify(press["user"], remember=tab.is_local)
    tab.jobs.forget_failures()
    tab.say("done", f"Requests to the wiki now name {press['user']} as their contact.")


def note_read(tab: Tab, press: Press) -> None:
    tab.note_read(press.value[:40])


def retry(tab: Tab, press: Press) -> None:
    tab.jobs.forget_failures()


def close_message(tab: Tab, press: Press) -> None:
    tab.message = None


ACTIONS = {
    "go": go,
    "type-title": type_title,
    "text-page": show_text_page,
    "identify": identify,
    "read": note_read,
    "retry": retry,
    "close-message": close_message,
}
