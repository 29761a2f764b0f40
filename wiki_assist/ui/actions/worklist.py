"""The box at the top, making a worklist, and going through it."""

from collections.abc import Callable

from wiki_assist.editing.titles import parse_titles
from wiki_assist.editing.worklist import Entry, Worklist
from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.ui.actions import opening
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wiki.address import page_reference

SEARCHED_ARTICLES = 500


def open_typed(tab: Tab, press: Press) -> None:
    """Open an article, or make a worklist of a category."""
    asked, assistant, storage = press.value or press["asked"], tab.assistant, dict(tab.storage)
    tab.typed_title = ""

    def fetch() -> opening.Fetched | Worklist:
        wiki = assistant.wiki
        is_here = wiki.host_of(asked) == wiki.address.host
        title = page_reference(asked, wiki.address.host).title if is_here else ""
        if title and wiki.dialect.is_category_link(title):
            return Worklist.of(title, wiki.category_articles(title))
        return opening.fetch(assistant, storage, asked)

    def show(found: opening.Fetched | Worklist) -> None:
        if isinstance(found, Worklist):
            _start(tab, found)
        else:
            opening.show(tab, found)

    tab.begin("Opening", fetch, show)


def list_category(tab: Tab, press: Press) -> None:
    wiki, name = tab.assistant.wiki, press["category"]
    _make(tab, name, lambda: wiki.category_articles(name))


def list_search(tab: Tab, press: Press) -> None:
    wiki, words = tab.assistant.wiki, press.value or press["words"]
    if not words:
        raise InputError("Type the words to search for first.")
    _make(tab, f"the search “{words}”", lambda: wiki.search_articles(words, SEARCHED_ARTICLES))


def list_titles(tab: Tab, press: Press) -> None:
    _make(tab, "the pasted list", lambda: parse_titles(press["titles"]))


def close_list(tab: Tab, press: Press) -> None:
    tab.keep_worklist(Worklist())


def open_entry(tab: Tab, press: Press) -> None:
    _visit(tab, tab.worklist.entries[press.number(len(tab.worklist.entries))], passes_clean=False)


def next_article(tab: Tab, press: Press) -> None:
    if tab.opened and (entry := tab.worklist.entry(tab.desk.article.title)):
        if entry.state == "to do":
            entry.state = "skipped"
            tab.keep_worklist(tab.worklist)
        if tab.desk.session.resolution.count and entry.state != "handed off":
            tab.say("warning", f"Your changes to {entry.title} are kept, but not published.")
    _go_on(tab)


def _make(tab: Tab, name: str, titles: Callable[[], list[str]]) -> None:
    tab.typed_title = ""
    tab.begin(
        "Making the worklist", lambda: Worklist.of(name, titles()), lambda made: _start(tab, made)
    )


def _start(tab: Tab, worklist: Worklist) -> None:
    tab.keep_worklist(worklist)
    tab.orders["clears_box"] = True
    if tab.filter == "all":
        tab.filter = "to do"
    _go_on(tab)


def _go_on(tab: Tab) -> None:
    if upcoming := tab.worklist.upcoming(tab.filter == "alt"):
        _visit(tab, upcoming[0], passes_clean=True)
    else:
        tab.say("done", "No later article of the worklist needs work.")
        tab.orders["dialog"] = "worklist"


def _visit(tab: Tab, entry: Entry, passes_clean: bool) -> None:
    assistant, storage, title = tab.assistant, dict(tab.storage), entry.title

    def fetch() -> opening.Fetched | str:
        try:
            return opening.fetch(assistant, storage, title)
        except (InputError, NotFoundError) as error:
            return str(error)

    def show(fetched: opening.Fetched | str) -> None:
        worklist = tab.worklist
        if not (entry := worklist.entry(title)):
            return
        if isinstance(fetched, str):
            entry.state, entry.needs = "failed", fetched
        else:
            entry.title = fetched.article.title
            entry.note_findings([review.findings for review in assistant.review(fetched.article)])
        worklist.position = next(n for n, other in enumerate(worklist.entries) if other is entry)
        tab.keep_worklist(worklist)
        if passes_clean and not entry.is_worth_a_visit(tab.filter == "alt"):
            _go_on(tab)
        elif isinstance(fetched, str):
            raise InputError(fetched)
        else:
            opening.show(tab, fetched)

    tab.begin(f"Opening {title}", fetch, show)


ACTIONS = {
    "open": open_typed,
    "list-category": list_category,
    "list-search": list_search,
    "list-titles": list_titles,
    "close-list": close_list,
    "open-entry": open_entry,
    "next-article": next_article,
}
