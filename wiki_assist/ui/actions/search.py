"""Adding or replacing an image: by a search, by a file's name, or by an upload."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from wiki_assist.editing.planning import Plan
from wiki_assist.errors import InputError, WikiError
from wiki_assist.evidence.picture import Upload
from wiki_assist.search.finder import Suggestion, Suggestions
from wiki_assist.search.service import Proposal
from wiki_assist.ui.actions.images import select
from wiki_assist.ui.desk import OwnPicture, Search
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.ui.uploads import read_own_picture
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import PICTURE_EXTENSIONS, ImageSlot

SECTIONS_IN_A_SET = 12
_FILE_ENDINGS = tuple(f".{extension}" for extension in PICTURE_EXTENSIONS.split("|"))


def start(tab: Tab, search: Search) -> None:
    """Begin a search. The results of the last one go at once."""
    desk, assistant, article = tab.desk, tab.assistant, tab.desk.article
    taken, rejected = [new.file for new in desk.session.pending.images], desk.session.rejected
    section, words, like = search.section, search.words, search.like
    search.job = tab.jobs.start(
        lambda _: assistant.suggest(
            article, section, words=words, like=like, taken=taken, rejected=rejected
        )
    )
    desk.key, desk.search = "", search


def propose_set(tab: Tab, press: Press) -> None:
    """Show the set for the whole article. Search for it the first time, or if a value is given."""
    desk, assistant, session = tab.desk, tab.assistant, tab.desk.session
    taken, rejected = [new.file for new in session.pending.images], session.rejected
    # With the edit in place, so that a section which it illustrates is left out.
    article = replace(desk.article, page=session.resolution.edited.page)

    def propose(job: Job[list[Proposal]]) -> list[Proposal]:
        def report(step: str) -> None:
            job.progress = lambda: f"{step}…"

        return assistant.suggest_set(
            article, limit=SECTIONS_IN_A_SET, taken=taken, rejected=rejected, report=report
        )

    if not desk.proposals or (press.value and desk.proposals.done):
        desk.proposals = tab.jobs.start(propose)
    tab.orders["dialog"] = "set"


def choose_proposed(tab: Tab, press: Press) -> None:
    """Open the form for a section's proposed image, or else its search."""
    desk = tab.desk
    proposals = (desk.proposals and desk.proposals.value) or []
    proposal = proposals[press.number(len(proposals))]
    search = Search(desk.article.section(proposal.section.label).index)
    if suggestion := proposal.suggestion:
        desk.search = search
        _choose(tab, lambda: suggestion.file)
    else:
        start(tab, search)


def find(tab: Tab, press: Press) -> None:
    start(tab, Search(press.number(len(tab.desk.article.sections))))
    tab.orders["focus"] = "search-words"


def find_replacement(tab: Tab, press: Press) -> None:
    start(tab, Search(tab.desk.section, replacing=tab.desk.key))
    tab.orders["focus"] = "search-words"


def find_similar(tab: Tab, press: Press) -> None:
    """Search for pictures like a result, or without a value like the selected image."""
    desk = tab.desk
    if press.value:
        start(tab, replace(_search(tab), words="", like=_result(tab, press.value).file))
    else:
        like = desk.target if isinstance(desk.target, Upload) else desk.file_of(desk.target)
        start(tab, Search(desk.section, like=like))


def search_words(tab: Tab, press: Press) -> None:
    words = press["query"]
    if words.lower().endswith(_FILE_ENDINGS) or "://" in words:
        choose_named(tab, words)
    else:
        start(tab, replace(_search(tab), words=words, like=None))


def back_to_search(tab: Tab, press: Press) -> None:
    """Give up the file that was being considered."""
    desk = tab.desk
    desk.search = desk.search or Search(desk.section)
    desk.key, desk.plan, tab.orders["focus"] = "", None, "search-words"


def reject(tab: Tab, press: Press) -> None:
    """Its near-copies go with it, or a crop of it would take its place."""
    result = _result(tab, press.value)
    tab.desk.session.reject([result.file.name, *result.duplicates])


def forget_rejections(tab: Tab, press: Press) -> None:
    tab.desk.session.forget_rejections()


def choose_result(tab: Tab, press: Press) -> None:
    file = _result(tab, press.value).file
    _choose(tab, lambda: file)


def choose_named(tab: Tab, name: str) -> None:
    assistant = tab.assistant
    _choose(tab, lambda: assistant.file(name))


def upload(tab: Tab, press: Press) -> None:
    assistant, desk, section = tab.assistant, tab.desk, _search(tab).section

    def look_up() -> tuple[OwnPicture, str | None]:
        picture = replace(read_own_picture(press.value, press["name"]), section=section)
        with suppress(WikiError):
            return picture, assistant.files.same_bytes(picture.upload.data) or ""
        return picture, None

    def show(found: tuple[OwnPicture, str | None]) -> None:
        picture, name = found
        if name:
            tab.say("info", f"This picture is already on the wiki, as “{name}”.")
            return choose_named(tab, name)
        if name is None:
            tab.say("warning", "Commons could not be asked whether it already has this picture.")
        desk.own_picture = picture
        select(tab, desk.session.key_of(picture.upload))

    tab.begin("Looking for the picture on Commons", look_up, show)


def _choose(tab: Tab, fetch: Callable[[], FileInfo]) -> None:
    """Open the form for a file, planned for the search's section or for the image to replace."""
    assistant, desk, search = tab.assistant, tab.desk, _search(tab)
    article, old = desk.article, desk.session.find(search.replacing)
    place = old if isinstance(old, ImageSlot) else article.sections[search.section]

    def show(planned: tuple[FileInfo, Plan]) -> None:
        file, plan = planned
        if desk.session.find(file.name):
            tab.say("info", f"{file.name} is already in the article.")
        desk.files[file.name], desk.plan = file, desk.session.beside_the_edit(plan)
        select(tab, file.name)

    tab.begin(
        "Reading the file's page",
        lambda: (file := fetch(), assistant.plan(article, file, place)),
        show,
    )


def _search(tab: Tab) -> Search:
    if not tab.desk.search:
        raise InputError("Press “Add an image” on a section first.")
    return tab.desk.search


def _result(tab: Tab, name: str) -> Suggestion:
    """Find a file among the search's results, or in the set for the whole article."""
    search, proposals = tab.desk.search, tab.desk.proposals
    found = (search and search.job and search.job.value) or Suggestions()
    proposed = (one.suggestion for one in (proposals and proposals.value) or [])
    for suggestion in (*found.good, *found.weak, *proposed):
        if suggestion and suggestion.file.name == name:
            return suggestion
    raise InputError("The results have just changed. Choose again.")


ACTIONS = {
    "find": find,
    "replace": find_replacement,
    "similar": find_similar,
    "search": search_words,
    "back-to-search": back_to_search,
    "reject": reject,
    "forget-rejections": forget_rejections,
    "choose": choose_result,
    "upload": upload,
    "propose-set": propose_set,
    "choose-proposed": choose_proposed,
}
