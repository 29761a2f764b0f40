"""Opening an article, and returning to the place that the page's address names."""

from dataclasses import replace
from urllib.parse import quote

from wiki_assist import Article, Assistant, InputError, NotFoundError
from wiki_assist.editing.images import PageImage
from wiki_assist.editing.reviewing import FILTERS
from wiki_assist.editing.session import EditSession
from wiki_assist.editing.worklist import Worklists
from wiki_assist.ui.actions.search import choose_file, look_up
from wiki_assist.ui.tab import Contact, Desk, Press, Search, Tab
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wiki.contact import contact_of_user

_KEPT = "Your work on it is kept, and the start page lists it."


def reopen(assistant: Assistant, old: Article) -> Article:
    """Fetch an article again, or say what has become of it."""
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


def read_edit_box(home: Assistant, box: Press) -> Article:
    """Make an article of what the user script sent, if it came from a wiki that we work on."""
    if "text" not in box.fields:
        raise InputError("The wiki's edit page does not answer. Open it, and press its button.")
    site, origin, title = home.site, box["origin"], box["title"].replace("_", " ")
    if site.wiki.host_of(link := f"{origin}/wiki/{quote(title)}") != site.host:
        site = home.site_of(home.open(link))
    if origin != f"{site.wiki.address.scheme}://{site.host}":
        raise InputError(f"That text comes from {origin}, which is not the wiki {site.host}.")
    return replace(site.read(box.fields["text"], title), url=site.wiki.page_url(title))


async def settle(tab: Tab, article: Article, asked: str) -> EditSession:
    """Bring the stored work up to an article, and say what became of the editor's changes."""
    session, later = EditSession(article, tab.store, tab.model_text, asked), []
    if (since := session.oldest_hand_off()) is not None:
        later = await tab.slowly("Reading the history", tab.home.revisions_since, article, since)
    session.follow(later)
    news = session.news
    if news.published or news.reverted:
        Worklists(tab.store, article.host).mark(article.title, "published")
    conflict = "Your work has a conflict with the page." if session.conflicts else ""
    if told := f"{news.message} {conflict}".strip():
        tab.say("warning" if conflict or news.reverted else "done", f"{article.title}: {told}")
    return session


async def follow(tab: Tab, article: Article) -> None:
    """Go on with a new fetch of the open article, and keep the editor's place."""
    desk, old, said = tab.desk, tab.desk.article, tab.message
    desk.session = desk.review.session = await settle(tab, article, old.title)
    section = article.page.find_section(old.sections[desk.search.section].anchor)
    desk.search.section = section.index if section else 0
    has_changed = old.page.wikitext != article.page.wikitext
    if has_changed and desk.session.resolution.count and tab.message is said:
        tab.say("info", "The page has changed, and your changes carried over.")
    tab.keep_a_selection()


async def refetch(tab: Tab, label: str) -> None:
    await follow(tab, await tab.slowly(label, reopen, tab.assistant, tab.desk.article))


async def show(tab: Tab, article: Article, asked: str, place: Press | None = None) -> None:
    """Put an article on the screen, at `place` or where its work begins."""
    tab.opened = Desk(await settle(tab, article, asked))
    tab.assistant, tab.typed_title = tab.home.at(article), ""
    tab.shows_text_page = tab.keeps_address = False
    if tab.desk.session.left_behind:
        tab.say("warning", f"“{asked}” has become a redirect to this article. {_KEPT}")
    tab.fill("box")
    if article.page.dialect.is_english:
        tab.assistant.prepare(article)
    await _return_to(tab, place or Press())


async def go(tab: Tab, press: Press) -> None:
    """Show what the address names. Its fields come with the press."""
    tab.task, tab.shows_text_page, tab.keeps_address = None, press["mode"] == "text", False
    tab.filter = press["show"] if press["show"] in FILTERS else "all"
    if tab.shows_text_page:
        if press["picture"]:
            tab.pasted_picture, tab.pasted = OwnPicture.recall(tab.store, press["picture"]), None
    elif press["mode"] == "edit-box":
        article = await tab.slowly("Reading the edit box", read_edit_box, tab.home, press)
        await show(tab, article, "", press)
    elif not (asked := press["article"]):
        tab.opened, tab.assistant, tab.orders["focus"] = None, tab.home, "box"
    elif tab.opened and asked == place_of(tab).get("article"):
        await _return_to(tab, press)
    else:
        tab.keeps_address = not tab.opened
        await show(tab, await tab.slowly("Opening the article", tab.home.open, asked), asked, press)


def place_of(tab: Tab) -> dict[str, str]:
    """Give the fields of the address that `go` reads."""
    place = {}
    if tab.shows_text_page:
        place = {"mode": "text", "picture": tab.pasted_picture.digest if tab.pasted_picture else ""}
    elif desk := tab.opened:
        place = {
            "article": desk.article.title if tab.assistant is tab.home else desk.article.url,
            "section": desk.article.sections[desk.section].anchor,
            "image": desk.key if desk.selected else "",
            "show": "" if tab.filter == "all" else tab.filter,
        }
        if not desk.session.image(desk.key):
            place |= {"replace": desk.search.replacing, "words": desk.search.words, "add": "1"}
        if not desk.article.revision:
            place |= {"mode": "edit-box", "article": ""}
    return {name: value for name, value in place.items() if value}


async def _return_to(tab: Tab, place: Press) -> None:
    desk, article, key = tab.desk, tab.desk.article, place["image"]
    named = article.page.find_section(place["section"]) if place["section"] else None
    section = named.index if named else 0 if place["add"] else article.opened_at
    if not (key or place["add"]) and article.opened_image is not None:
        key = PageImage(desk.session, article.images[article.opened_image]).key
    if desk.session.image(key):
        tab.select(key)
    elif place["add"]:
        old, wanted = desk.search, (section, place["replace"], place["words"])
        if (old.section, old.replacing, old.words) != wanted:
            desk.search = Search(*wanted, is_asked=bool(place["words"]))
        desk.key = ""
        if key.startswith("upload|"):
            await look_up(tab, lambda: OwnPicture.recall(tab.store, key.partition("|")[2]))
        elif key:
            await choose_file(tab, key)
    else:
        tab.select_first(section)
        if not (desk.selected or article.has_picture or tab.wiki.needs_contact):
            desk.search = Search(section)
    tab.fill("search-words", desk.search.words)


def type_title(tab: Tab, press: Press) -> None:
    tab.typed_title = press.value.strip()


def show_text_page(tab: Tab, press: Press) -> None:
    tab.task, tab.shows_text_page = None, bool(press.value)
    tab.orders["focus"] = "text" if press.value else "box"


def identify(tab: Tab, press: Press) -> None:
    if not tab.wiki.needs_contact:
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
