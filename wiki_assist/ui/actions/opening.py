"""Opening an article, and returning to the place that the page's address names."""

from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import quote

from wiki_assist.assistant import Assistant
from wiki_assist.editing.following import News
from wiki_assist.editing.images import PageImage, upload_key
from wiki_assist.editing.reviewing import FILTERS
from wiki_assist.editing.session import EditSession
from wiki_assist.editing.store import Store
from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.ui.actions import images, search
from wiki_assist.ui.desk import Desk, Search
from wiki_assist.ui.tab import Contact, Offers, Press, Tab
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.contact import contact_of_user
from wiki_assist.wiki.replies import PastRevision

_KEPT = "Your work on it is kept, and the start page lists it."


@dataclass(frozen=True)
class Fetched:
    article: Article
    asked: str
    later: list[PastRevision]
    """The revisions since the editor's oldest hand-off."""
    edit_box_origin: str = ""


def fetch(assistant: Assistant, store: Store, wanted: str | Article) -> Fetched:
    """Open or reopen an article, with as much of its history as may hold the editor's own edit."""
    if isinstance(wanted, str):
        article, asked = assistant.open(wanted), wanted
    else:
        article, asked = _reopened(assistant, wanted), wanted.title
    since = EditSession(article, store, asked=asked).oldest_hand_off()
    later = [] if since is None else assistant.revisions_since(article, since)
    return Fetched(article, asked, later)


def _reopened(assistant: Assistant, old: Article) -> Article:
    try:
        article = assistant.reopen(old)
    except NotFoundError:
        try:
            article = assistant.site_of(old).open(old.title)  # it may have been created again
        except NotFoundError as error:
            raise NotFoundError(f"“{old.title}” has been deleted. {_KEPT}") from error
    if article.page_id != old.page_id and article.title != old.title:
        raise InputError(f"“{old.title}” has become a redirect to “{article.title}”. {_KEPT}")
    return article


def read_edit_box(home: Assistant, box: Press) -> Fetched:
    """Make an article of what the user script sent, if it came from a wiki that we work on."""
    if "text" not in box.fields:
        raise InputError(
            "The wiki's edit page is closed or does not answer. Press its button again."
        )
    origin, title = box["origin"], box["title"].replace("_", " ")
    site = home.site
    if site.wiki.host_of(link := f"{origin}/wiki/{quote(title)}") != site.host:
        site = home.site_of(home.open(link))
    if origin != f"{site.wiki.address.scheme}://{site.host}":
        raise InputError(f"That text comes from {origin}, which is not the wiki {site.host}.")
    article = site.read(box.fields["text"], title)
    return Fetched(replace(article, url=site.wiki.page_url(title)), "", [], origin)


def new_session(tab: Tab, fetched: Fetched) -> EditSession:
    return EditSession(fetched.article, tab.store, tab.model_text, fetched.asked)


def tell(tab: Tab, title: str, news: News) -> None:
    """Say what became of the editor's changes, and tick a published article in the worklists."""
    if news.message:
        tab.say("warning" if news.reverted else "done", f"{title}: {news.message}")
    if news.published or news.reverted:
        tab.worklists.mark(title, "published")


def follow(tab: Tab, fetched: Fetched) -> None:
    """Go on with a new fetch of the open article, and keep the editor's place."""
    desk, old, article = tab.desk, tab.desk.article, fetched.article
    news = desk.session.follow(article, fetched.later)
    section = article.page.find_section(old.sections[desk.search.section].anchor)
    desk.search.section = section.index if section else 0
    if old.page.wikitext != article.page.wikitext:
        tab.offers = Offers()
        if desk.session.resolution.count:
            tab.say("info", "The page has changed, and your changes carried over.")
    tell(tab, article.title, news)
    if desk.session.conflicts:
        tab.say("warning", f"{news.message} Your work has a conflict with the page.".strip())
    if desk.key and not desk.selected:
        images.select_first(tab)


def catch_up(tab: Tab) -> None:
    """Fetch the article again, once, if another tab has seen a later revision."""
    desk, newest = tab.desk, tab.desk.session.work.revision
    if desk.session.is_behind and desk.caught_up_with != newest and not tab.task:
        desk.caught_up_with = newest
        tab.begin("", partial(fetch, tab.assistant, tab.store, desk.article), partial(follow, tab))


def show(tab: Tab, fetched: Fetched, place: Press | None = None) -> None:
    """Put a fetched article on the screen, at `place` or where its work begins."""
    article, assistant = fetched.article, tab.home.at(fetched.article)
    tab.assistant, tab.typed_title = assistant, ""
    tab.shows_text_page = tab.keeps_address = False
    tab.opened = Desk(new_session(tab, fetched), fetched.edit_box_origin)
    follow(tab, fetched)
    if tab.desk.session.left_behind:
        tab.say("warning", f"“{fetched.asked}” has become a redirect to this article. {_KEPT}")
    tab.fill("box")
    _return_to(tab, place or Press())
    if article.page.dialect.is_english:
        assistant.prepare(article)


def go(tab: Tab, place: Press) -> None:
    """Show what the address names."""
    tab.task, tab.shows_text_page, tab.keeps_address = None, place["mode"] == "text", False
    tab.filter = place["show"] if place["show"] in FILTERS else "all"
    if tab.shows_text_page:
        if place["picture"]:
            tab.pasted_picture = OwnPicture.recall(tab.store, place["picture"])
    elif place["mode"] == "edit-box":
        work = partial(read_edit_box, tab.home, place)
        tab.begin("Reading the edit box", work, lambda fetched: show(tab, fetched, place))
    elif not place["article"]:
        tab.opened, tab.assistant, tab.orders["focus"] = None, tab.home, "box"
    elif tab.opened and place["article"] == place_of(tab).get("article"):
        _return_to(tab, place)
    else:
        tab.keeps_address = not tab.opened
        work = partial(fetch, tab.home, tab.store, place["article"])
        tab.begin("Opening the article", work, lambda fetched: show(tab, fetched, place))


def place_of(tab: Tab) -> dict[str, str]:
    """Give the fields of the address that `go` reads."""
    if tab.shows_text_page:
        place = {"mode": "text", "picture": tab.pasted_picture.digest if tab.pasted_picture else ""}
    elif desk := tab.opened:
        is_adding = desk.is_considering or not desk.selected
        place = {
            "article": desk.article.title if tab.assistant is tab.home else desk.article.url,
            "section": desk.article.sections[desk.section].anchor,
            "image": desk.key if desk.selected else "",
            "replace": desk.search.replacing if is_adding else "",
            "words": desk.search.words if is_adding else "",
            "show": "" if tab.filter == "all" else tab.filter,
            "add": "1" if is_adding else "",
        }
        if desk.edit_box_origin:
            place |= {"mode": "edit-box", "article": ""}
    else:
        place = {}
    return {name: value for name, value in place.items() if value}


def _return_to(tab: Tab, place: Press) -> None:
    desk, article, key = tab.desk, tab.desk.article, place["image"]
    named = article.page.find_section(place["section"]) if place["section"] else None
    section = named.index if named else 0 if place["add"] else article.opened_at
    if not (key or place["add"]) and article.opened_image is not None:
        key = PageImage(desk.session, article.images[article.opened_image]).key
    if desk.session.image(key):
        images.select(tab, key)
    elif place["add"]:
        old, wanted = desk.search, (section, place["replace"], place["words"])
        if (old.section, old.replacing, old.words) != wanted:
            desk.search = Search(*wanted, is_asked=bool(place["words"]))
        desk.key = ""
        if key.startswith(upload_key("")):
            search.look_up(tab, partial(OwnPicture.recall, tab.store, key.partition("|")[2]))
        elif key:
            search.choose_named(tab, key)
    else:
        images.select_first(tab, section)
        if not (desk.selected or article.has_picture or tab.site.wiki.needs_contact):
            desk.search = Search(section)
    tab.fill("search-words", desk.search.words)


def type_title(tab: Tab, press: Press) -> None:
    tab.typed_title = press.value.strip()


def show_text_page(tab: Tab, press: Press) -> None:
    tab.task, tab.shows_text_page = None, bool(press.value)
    tab.orders["focus"] = "text" if press.value else "box"


def identify(tab: Tab, press: Press) -> None:
    if not tab.site.wiki.needs_contact:
        raise InputError("Your requests to the wiki already name a contact.")
    if tab.visitor:
        with tab.store.change(Contact) as stored:
            tab.visitor.contact = stored.contact = contact_of_user(press["user"])
    else:
        tab.home.identify(press["user"], remember=True)
    tab.jobs.forget_failures()
    tab.say("done", f"Your requests to the wiki now name {press['user']} as their contact.")


def note_read(tab: Tab, press: Press) -> None:
    with tab.change_preferences() as preferences:
        preferences.read_notices = sorted({*preferences.read_notices, press.value[:40]})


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
