"""The box at the top, making a worklist, going through it, and reading ahead in it."""

from collections.abc import Callable
from functools import partial

from wiki_assist.assistant import Assistant
from wiki_assist.editing.titles import parse_titles
from wiki_assist.editing.worklist import MAX_READ_AHEAD, SCAN_AHEAD, Scan, Worklist
from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.ui.actions import opening
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wiki.address import page_reference

SEARCHED_ARTICLES = 500
SCAN_AHEAD_WHILE_SHOWN = 25


def open_typed(tab: Tab, press: Press) -> None:
    """Open an article, or make a worklist of a category."""
    asked, assistant = press.value or press["asked"], tab.assistant
    tab.typed_title = ""

    def fetch() -> opening.Fetched | Worklist:
        wiki = assistant.site.wiki
        is_here = wiki.host_of(asked) == wiki.address.host
        title = page_reference(asked, wiki.address.host).title if is_here else ""
        if title and wiki.dialect.is_category_link(title):
            return Worklist.of(title, wiki.category_articles(title))
        return opening.fetch(assistant, tab.store, asked)

    def show(found: opening.Fetched | Worklist) -> None:
        if isinstance(found, Worklist):
            _start(tab, found)
        else:
            opening.show(tab, found)

    tab.begin("Opening", fetch, show)


def list_category(tab: Tab, press: Press) -> None:
    wiki, name = tab.site.wiki, press["category"]
    _make(tab, lambda: Worklist.of(name, wiki.category_articles(name)))


def list_search(tab: Tab, press: Press) -> None:
    wiki, words = tab.site.wiki, press.value or press["words"]
    if not words:
        raise InputError("Type the words to search for first.")
    name = f"the search “{words}”"
    _make(tab, lambda: Worklist.of(name, wiki.search_articles(words, SEARCHED_ARTICLES)))


def list_titles(tab: Tab, press: Press) -> None:
    def pasted() -> Worklist:
        worklist = Worklist.of("the pasted list", parse_titles(press["titles"]))
        first, *others = worklist.entries
        worklist.name = first.title[:60] + (f" and {len(others):,} more" if others else "")
        return worklist

    _make(tab, pasted)


def use_list(tab: Tab, press: Press) -> None:
    """Go over to another list, or with no value put the present one aside."""
    tab.worklists.use(press.value)


def rename_list(tab: Tab, press: Press) -> None:
    tab.worklists.rename(press["name"][:100])


def open_entry(tab: Tab, press: Press) -> None:
    _visit(tab, press.number(len(tab.worklists.current.entries)), passes=None)


def next_article(tab: Tab, press: Press) -> None:
    lists = tab.worklists
    if tab.opened and (entry := lists.current.entry(tab.desk.article.title)):
        if tab.desk.session.work.is_unfinished and entry.state != "handed off":
            tab.say("warning", f"Your work on {entry.title} is kept, but not published.")
        if entry.state == "to do":
            lists.mark(entry.title, "skipped")
    _go_on(tab, MAX_READ_AHEAD)


def read_ahead(tab: Tab, is_shown: bool) -> None:
    """Note the scans that have ended, and start the next, so that the list can say what is due."""
    lists, assistant = tab.worklists, tab.assistant
    worklist = lists.current
    if tab.task or assistant.site.wiki.needs_contact:
        return
    count = SCAN_AHEAD_WHILE_SHOWN if is_shown else SCAN_AHEAD
    for place in range(worklist.position + 1, worklist.position + 1 + MAX_READ_AHEAD):
        if place not in worklist.upcoming(tab.filter == "alt", count):
            continue
        entry = worklist.entries[place]
        if entry.state == "unscanned":
            key = ("scan", tab.host, entry.title)
            if not (
                scan := tab.jobs.get("scan", key, partial(_scan, assistant, entry.title)).value
            ):
                return
            with lists.change(worklist.name) as worklist:
                _note(worklist, place, scan)
    for place in worklist.upcoming(False, count) if tab.loading.done else ():
        entry = worklist.entries[place]
        if entry.lacks_an_image and entry.candidate is None:
            key = ("candidate", tab.host, entry.title)
            found = tab.jobs.get("scan", key, partial(_candidate, assistant, entry.title)).value
            if found is None:
                return
            with lists.change(worklist.name) as worklist:
                worklist.entries[place].candidate = found


def _make(tab: Tab, make: Callable[[], Worklist]) -> None:
    tab.typed_title = ""
    tab.begin("Making the worklist", make, partial(_start, tab))


def _start(tab: Tab, worklist: Worklist) -> None:
    tab.worklists.add(worklist)
    tab.fill("box")
    if tab.filter == "all":
        tab.filter = "to do"
    _go_on(tab, MAX_READ_AHEAD)


def _go_on(tab: Tab, passes: int) -> None:
    if not (upcoming := tab.worklists.current.upcoming(tab.filter == "alt", 1)):
        tab.say("done", "No later article of the worklist needs work.")
        tab.orders["dialog"] = "worklist"
    elif passes:
        _visit(tab, upcoming[0], passes - 1)
    else:
        tab.say("info", f"{MAX_READ_AHEAD} in a row had nothing to do. “Next article” reads on.")


def _visit(tab: Tab, place: int, passes: int | None) -> None:
    """Open an entry. With `passes`, go past it if it is clean, and past so many more."""
    assistant, lists = tab.assistant, tab.worklists
    name, title = lists.current.name, lists.current.entries[place].title

    def fetch() -> opening.Fetched | str:
        try:
            return opening.fetch(assistant, tab.store, title)
        except (InputError, NotFoundError) as error:
            return str(error)

    def show(fetched: opening.Fetched | str) -> None:
        if lists.current.name != name:  # another tab has changed lists
            return
        with lists.change(name) as worklist:
            scan = fetched if isinstance(fetched, str) else Scan.of(fetched.article)
            _note(worklist, place, scan)
            worklist.position = place
        if passes is not None and not worklist.entries[place].is_worth_a_visit(tab.filter == "alt"):
            _go_on(tab, passes)
        elif isinstance(fetched, str):
            raise InputError(fetched)
        else:
            opening.show(tab, fetched)

    tab.begin(f"Opening {title}", fetch, show)


def _note(worklist: Worklist, place: int, scan: Scan | str) -> None:
    if isinstance(scan, str):
        worklist.entries[place].state, worklist.entries[place].needs = "failed", scan
    else:
        worklist.note_article(place, scan)


def _scan(assistant: Assistant, title: str, job: object) -> Scan | str:
    """Scan an article, or say why the title is none."""
    try:
        with assistant.site.wiki.optional():
            return Scan.of(assistant.open(title))
    except (InputError, NotFoundError) as error:
        return str(error)


def _candidate(assistant: Assistant, title: str, job: object) -> str | None:
    """Name a good image for the lead. A search that was cut short proves nothing."""
    with assistant.site.wiki.optional():
        proposals = assistant.suggest_set(assistant.open(title), limit=1)
    for proposal in proposals:
        if proposal.suggestion:
            return proposal.suggestion.file.name
    return None if any(proposal.notices for proposal in proposals) else ""


ACTIONS = {
    "open": open_typed,
    "list-category": list_category,
    "list-search": list_search,
    "list-titles": list_titles,
    "use-list": use_list,
    "rename-list": rename_list,
    "open-entry": open_entry,
    "next-article": next_article,
}
