"""Adding or replacing an image: by a search, by a file's name, or by an upload."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.editing.attribution import Wording
from wiki_assist.editing.images import AddedImage, PageImage, upload_key
from wiki_assist.editing.planning import Plan
from wiki_assist.editing.work import note_shown
from wiki_assist.errors import InputError, WikiError
from wiki_assist.search.service import Proposal, sections_wanting_images
from wiki_assist.search.suggestions import SearchRequest, Suggestion, Suggestions
from wiki_assist.ui.actions.images import select
from wiki_assist.ui.desk import Search
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.page import Section
from wiki_assist.wikitext.slots import PICTURE_EXTENSIONS, ImageSlot

RESULTS, SECTIONS_IN_A_SET = 6, 12
_FILE_ENDINGS = tuple(f".{extension}" for extension in PICTURE_EXTENSIONS.split("|"))


def start_searches(tab: Tab, shows_set: bool) -> None:
    """Start the section's search and the whole article's, where one is asked for and not begun."""
    desk, assistant, search, session = tab.desk, tab.assistant, tab.desk.search, tab.desk.session
    taken, rejected = [new.file for new in session.pending.images], list(session.work.rejected)
    article, old = desk.article, session.image(search.replacing)
    # With the edit in place, so that a section which it illustrates is left out of a set.
    whole = replace(article, page=session.resolution.edited.page)
    site, present = tab.site, desk.file_of(old) if old else None

    def suggest(job: object) -> Suggestions:
        like = search.like.read() if isinstance(search.like, OwnPicture) else search.like
        section = article.sections[search.section]
        request = SearchRequest(article, section, search.words, like, taken, rejected, present)
        return site.search.for_section(request, RESULTS)

    def propose(job: Job[list[Proposal]]) -> list[Proposal]:
        def report(step: str) -> None:
            job.progress = lambda: f"{step}…"

        return assistant.suggest_set(
            whole, limit=SECTIONS_IN_A_SET, taken=taken, rejected=rejected, report=report
        )

    if search.is_asked and not (desk.key or tab.task):
        search.job = search.job or tab.jobs.start(suggest)
        tab.jobs.is_waiting |= not search.job.done
        if old and search.job.value:
            _caption_alternatives(tab, search.job.value.good)
    if shows_set:
        desk.proposals = desk.proposals or tab.jobs.start(propose)
        tab.jobs.is_waiting |= not desk.proposals.done
        if proposals := desk.proposals.value:
            bare = {section.anchor for section in sections_wanting_images(whole)}
            proposals[:] = [replace(p, is_wanted=p.section.anchor in bare) for p in proposals]


def _caption_alternatives(tab: Tab, alternatives: Sequence[Suggestion]) -> None:
    """Caption each for the search's section, one after another."""
    assistant, article, search = tab.assistant, tab.desk.article, tab.desk.search
    model = tab.model if tab.uses_model else None

    def draft(file: FileInfo, job: object) -> Answer:
        if model:
            return assistant.caption(article, file, search.section, model=model)
        return Answer(assistant.peoples_words(article, file))

    for file in (alternative.file for alternative in alternatives):
        key = ("alternative", tab.host, article.page.wikitext, search.section, file.name, model)
        job = tab.jobs.get("alternatives", key, partial(draft, file))
        if job.done:
            caption, _ = search.captions[file.name] = _best(job.value or Answer(), tab.model_text)
            note_shown(tab.store, [Wording.of_draft(caption, file.name)] if caption else [])


def _best(answer: Answer, policy: str) -> tuple[Caption | None, bool]:
    """Choose a caption that the wiki's policy lets the editor take, or else one to read."""
    for caption in (*answer, *answer.peoples):
        if policy in ("allow", "warn") or not caption.machine_written:
            return caption, True
    return (answer[0] if answer and policy != "off" else None), False


def ask(tab: Tab, search: Search) -> None:
    """Show a new search. The results of the last one go at once."""
    tab.desk.key, tab.desk.search = "", replace(search, is_asked=True, job=None, captions={})
    tab.fill("search-words", search.words)


def propose_set(tab: Tab, press: Press) -> None:
    """Show the set for the whole article. With a value, search for it again."""
    desk = tab.desk
    if press.value and desk.proposals and desk.proposals.done:
        desk.proposals = None
    tab.orders["dialog"] = "set"


def choose_proposed(tab: Tab, press: Press) -> None:
    """Open the form for a section's proposed image, or else its search."""
    desk = tab.desk
    proposals = (desk.proposals and desk.proposals.value) or []
    proposal = proposals[press.number(len(proposals))]
    ask(tab, Search(desk.article.section(proposal.section.label).index))
    if suggestion := proposal.suggestion:
        _choose(tab, lambda: suggestion.file)


def find(tab: Tab, press: Press) -> None:
    ask(tab, Search(press.number(len(tab.desk.article.sections))))
    tab.orders["focus"] = "search-words"


def find_replacement(tab: Tab, press: Press) -> None:
    """Show alternatives to the selected image."""
    ask(tab, Search(tab.desk.section, replacing=tab.desk.key))
    tab.orders["focus"] = "search-words"


def name_replacement(tab: Tab, press: Press) -> None:
    """Wait for the editor's own choice of a replacement, and spend no requests meanwhile."""
    find_replacement(tab, press)
    tab.desk.search.is_asked = False


def find_similar(tab: Tab, press: Press) -> None:
    """Search for pictures like a result or the selected image. A replacement stays one."""
    desk = tab.desk
    if press.value:
        return ask(tab, replace(desk.search, like=_result(tab, press.value).file))
    image = desk.image
    if desk.is_considering:
        replacing = desk.search.replacing
    else:
        replacing = image.key if isinstance(image, AddedImage) and image.new.replaces else ""
    like = desk.own_picture if desk.shows_upload else desk.file_of(image)
    ask(tab, Search(image.section, replacing, like=like))


def search_words(tab: Tab, press: Press) -> None:
    words = press["query"]
    if words.lower().endswith(_FILE_ENDINGS) or "://" in words:
        choose_named(tab, words)
    else:
        ask(tab, replace(tab.desk.search, words=words, like=None))


def back_to_search(tab: Tab, press: Press) -> None:
    """Give up the file that was being considered."""
    tab.desk.key, tab.desk.plan, tab.orders["focus"] = "", None, "search-words"


def reject(tab: Tab, press: Press) -> None:
    """Its near-copies go with it, or a crop of it would take its place."""
    result = _result(tab, press.value)
    with tab.desk.session.changing() as work:
        work.rejected = list(dict.fromkeys([*work.rejected, result.file.name, *result.duplicates]))


def forget_rejections(tab: Tab, press: Press) -> None:
    with tab.desk.session.changing() as work:
        work.rejected = []
    # Results that were found meanwhile lack those files.
    tab.desk.search.job = tab.desk.proposals = None


def choose_result(tab: Tab, press: Press) -> None:
    """Open the form for a result. An alternative brings its caption along."""
    file = _result(tab, press.value).file
    caption, is_usable = tab.desk.search.captions.get(file.name, (None, False))
    _choose(tab, lambda: file, caption if is_usable else None)


def choose_named(tab: Tab, name: str) -> None:
    assistant = tab.assistant
    _choose(tab, lambda: assistant.file(name))


def upload(tab: Tab, press: Press) -> None:
    look_up(tab, lambda: OwnPicture.receive(tab.store, press.value, press["name"]))


def look_up(tab: Tab, read: Callable[[], OwnPicture]) -> None:
    """Open the form for an upload, or for its file on Commons if that has the same bytes."""
    assistant, desk = tab.assistant, tab.desk

    def find_on_commons() -> tuple[OwnPicture, str | None]:
        picture = read()
        with suppress(WikiError):
            return picture, assistant.site.files.same_bytes(picture.read().data) or ""
        return picture, None

    def show(found: tuple[OwnPicture, str | None]) -> None:
        picture, name = found
        if name:
            tab.say("info", f"This picture is already on the wiki, as “{name}”.")
            return choose_named(tab, name)
        if name is None:
            tab.say("warning", "Commons could not be asked whether it already has this picture.")
        desk.own_picture = picture
        select(tab, upload_key(picture.digest))

    tab.begin("Looking for the picture on Commons", find_on_commons, show)


def _choose(tab: Tab, fetch: Callable[[], FileInfo], caption: Caption | None = None) -> None:
    """Open the form for a file, planned for the search's section or for the image to replace."""
    assistant, desk = tab.assistant, tab.desk
    article, place = desk.article, _place_to_fill(tab)

    def plan() -> tuple[FileInfo, Plan | None]:
        file = fetch()
        return file, None if article.page.uses_of(file.name) else assistant.plan(
            article, file, place
        )

    def show(planned: tuple[FileInfo, Plan | None]) -> None:
        file, plan = planned
        placed = desk.session.resolution.placed
        if not plan or desk.session.image(file.name):
            tab.say("info", f"{file.name} is already in the article.")
        elif plan.image.infobox and any(new.infobox for new in placed):
            note = "Your edit fills the infobox, so this is a thumbnail below it."
            plan = Plan(replace(plan.image, infobox=None), note)
        desk.files[file.name], desk.plan = file, plan
        tab.fill("search-words", desk.search.words)
        select(tab, file.name)
        if isinstance(image := desk.image, AddedImage):
            image.inherit(upload_key(file.sha1))
            if caption and "caption" in image.fields and "caption" not in image.unconfirmed:
                image.take(caption)

    tab.begin("Reading the file's page", plan, show)


def _place_to_fill(tab: Tab) -> Section | ImageSlot:
    desk, search = tab.desk, tab.desk.search
    if not search.replacing:
        return desk.article.sections[search.section]
    old = desk.session.image(search.replacing)
    if isinstance(old, PageImage):
        return old.slot
    if isinstance(old, AddedImage) and (slot := old.new.old_image(desk.article.page)):
        return slot
    raise InputError("The image that you were replacing is no longer in the article.")


def _result(tab: Tab, name: str) -> Suggestion:
    """Find a file among the search's results, or in the set for the whole article."""
    search, proposals = tab.desk.search, tab.desk.proposals
    found = (search.job and search.job.value) or Suggestions()
    proposed = (one.suggestion for one in (proposals and proposals.value) or [])
    for suggestion in (*found.good, *found.weak, *proposed):
        if suggestion and suggestion.file.name == name:
            return suggestion
    raise InputError("The results have just changed. Choose again.")


ACTIONS = {
    "find": find,
    "alternatives": find_replacement,
    "replace": name_replacement,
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
