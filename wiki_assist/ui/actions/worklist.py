"""The box at the top, making a worklist, going through it, and reading ahead in it."""

from functools import partial

from wiki_assist import Article, Assistant, InputError, NotFoundError
from wiki_assist.editing.titles import parse_titles
from wiki_assist.editing.worklist import MAX_READ_AHEAD, Entry, Worklist
from wiki_assist.ui.actions.opening import show
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wiki.address import page_reference
from wiki_assist.wiki.pacing import urgency

SEARCHED_ARTICLES = 500
SCAN_AHEAD, SCAN_AHEAD_WHILE_SHOWN = 3, 25
"""How many articles with work to do are looked for beyond the open one."""
_MAKING = "Making the worklist"


async def open_typed(tab: Tab, press: Press) -> None:
    """Open an article, or make a worklist of a category."""
    asked, wiki, tab.typed_title = press.value or press["asked"], tab.wiki, ""
    title = page_reference(asked, tab.host).title if wiki.host_of(asked) == tab.host else ""
    if ":" in title and (await tab.slowly("Opening", lambda: wiki.dialect)).is_category_link(title):
        return await list_category(tab, Press(fields={"category": title}))
    await show(tab, await tab.slowly("Opening", tab.assistant.open, asked), asked)


async def list_category(tab: Tab, press: Press) -> None:
    titles = await tab.slowly(_MAKING, tab.wiki.category_articles, press["category"])
    await _start(tab, Worklist.of(press["category"], titles))


async def list_search(tab: Tab, press: Press) -> None:
    words, tab.typed_title = press.value or press["words"], ""
    if not words:
        raise InputError("Type the words to search for first.")
    titles = await tab.slowly(_MAKING, tab.wiki.search_articles, words, SEARCHED_ARTICLES)
    await _start(tab, Worklist.of(f"the search “{words}”", titles))


async def list_titles(tab: Tab, press: Press) -> None:
    titles = await tab.slowly(_MAKING, parse_titles, press["titles"])
    worklist = Worklist.of("the pasted list", titles)
    worklist.name = titles[0][:60] + (f" and {len(titles) - 1:,} more" if titles[1:] else "")
    await _start(tab, worklist)


def use_list(tab: Tab, press: Press) -> None:
    """Go over to another list, or with no value put the present one aside."""
    tab.worklists.use(press.value)


def rename_list(tab: Tab, press: Press) -> None:
    tab.worklists.rename(press["name"][:100])


async def open_entry(tab: Tab, press: Press) -> None:
    await _visit(tab, press.number(len(tab.worklists.current.entries)), may_pass=False)


async def next_article(tab: Tab, press: Press) -> None:
    if tab.opened and (entry := tab.worklists.current.entry(tab.desk.article.title)):
        if tab.desk.session.work.is_unfinished and entry.state != "handed off":
            tab.say("warning", f"Your work on {entry.title} is kept, but not published.")
        if entry.state == "to do":
            tab.worklists.mark(entry.title, "skipped")
    await _go_on(tab)


def read_ahead(tab: Tab, is_shown: bool) -> None:
    """Note the readings that have ended, and start the next, so the list can say what is due."""
    lists, count = tab.worklists, SCAN_AHEAD_WHILE_SHOWN if is_shown else SCAN_AHEAD
    if tab.task or tab.wiki.needs_contact:
        return
    while due := lists.current.unread(tab.filter == "alt", count, tab.loading.done):
        entry = lists.current.entries[due[0]]
        key = (tab.host, entry.title, entry.state)
        if not (read := tab.jobs.get("scan", key, partial(_read, tab.assistant, entry)).value):
            return
        with lists.change(lists.current.name) as worklist:
            worklist.note(due[0], read)


async def _start(tab: Tab, worklist: Worklist) -> None:
    tab.worklists.add(worklist)
    tab.fill("box")
    tab.typed_title, tab.filter = "", "to do" if tab.filter == "all" else tab.filter
    await _go_on(tab)


async def _go_on(tab: Tab) -> None:
    for _ in range(MAX_READ_AHEAD):
        if not (upcoming := tab.worklists.current.upcoming(tab.filter == "alt")):
            tab.orders["dialog"] = "worklist"
            return tab.say("done", "No later article of the worklist needs work.")
        if await _visit(tab, upcoming[0], may_pass=True):
            return
    tab.say("info", f"{MAX_READ_AHEAD} in a row had nothing to do. “Next article” reads on.")


async def _visit(tab: Tab, place: int, may_pass: bool) -> bool:
    """Open an entry. Give False if it was passed over, as having nothing to do."""
    lists = tab.worklists
    name, title = lists.current.name, lists.current.entries[place].title
    article, scan = await tab.slowly(f"Opening {title}", _scan, tab.assistant, title)
    if lists.current.name != name:  # another tab has changed lists
        return True
    with lists.change(name) as worklist:
        worklist.note(place, scan)
        worklist.position = place
    if may_pass and not worklist.entries[place].is_worth_a_visit(tab.filter == "alt"):
        return False
    if not article:
        raise InputError(scan.needs)
    await show(tab, article, title)
    return True


def _scan(assistant: Assistant, title: str) -> tuple[Article | None, Entry]:
    try:
        return (article := assistant.open(title)), Entry.of(article)
    except (InputError, NotFoundError) as error:
        return None, Entry(title=title, state="failed", needs=str(error))


@urgency("optional")
def _read(assistant: Assistant, entry: Entry, job: object) -> Entry | None:
    """Scan an entry, or name a good image for a scanned one. A search cut short proves nothing."""
    if entry.state == "unscanned":
        return _scan(assistant, entry.title)[1]
    proposals = assistant.suggest_set(assistant.open(entry.title), limit=1)
    name = next((one.suggestion.file.name for one in proposals if one.suggestion), "")
    is_cut_short = not name and any(proposal.notices for proposal in proposals)
    return None if is_cut_short else entry.model_copy(update={"candidate": name})
