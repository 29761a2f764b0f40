"""Adding or replacing an image: by a search, by a file's name, or by an upload."""

from collections.abc import Callable
from dataclasses import replace

from wiki_assist import FileInfo, InputError, Plan, Suggestion, Suggestions, WikiError
from wiki_assist.editing.images import AddedImage, UploadedImage
from wiki_assist.ui.tab import Press, Search, Tab
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wikitext.slots import PICTURE_EXTENSIONS

_FILE_ENDINGS = tuple(f".{extension}" for extension in PICTURE_EXTENSIONS.split("|"))


def propose_set(tab: Tab, press: Press) -> None:
    """Show the set for the whole article. With a value, search for it again."""
    desk, tab.orders["dialog"] = tab.desk, "set"
    if press.value and desk.proposals and desk.proposals.done:
        desk.proposals = None


async def choose_proposed(tab: Tab, press: Press) -> None:
    """Open the form for a section's proposed image, or else its search."""
    proposals = (tab.desk.proposals and tab.desk.proposals.value) or []
    proposal = proposals[press.number(len(proposals))]
    _ask(tab, Search(tab.desk.article.section(proposal.section.label).index))
    if proposal.suggestion:
        await choose_file(tab, proposal.suggestion.file)


def find(tab: Tab, press: Press) -> None:
    _ask(tab, Search(press.number(len(tab.desk.article.sections))))
    tab.orders["focus"] = "search-words"


def find_replacement(tab: Tab, press: Press) -> None:
    """With a value, show alternatives. Without, spend no request until the editor names one."""
    _ask(tab, Search(tab.desk.section, tab.desk.key), is_asked=bool(press.value))
    tab.orders["focus"] = "search-words"


def find_similar(tab: Tab, press: Press) -> None:
    """Search for pictures like a result or the selected image. A replacement stays one."""
    desk = tab.desk
    if press.value:
        return _ask(tab, replace(desk.search, like=_result(tab, press.value).file))
    image = desk.image
    replacing = image.key if isinstance(image, AddedImage) and image.new.replaces else ""
    replacing = desk.search.replacing if desk.is_considering else replacing
    like = desk.own_picture if desk.shows_upload else desk.file_of(image)
    _ask(tab, Search(image.section, replacing, like=like))


async def search(tab: Tab, press: Press) -> None:
    words = press["query"]
    if words.lower().endswith(_FILE_ENDINGS) or "://" in words:
        return await choose_file(tab, words)
    _ask(tab, replace(tab.desk.search, words=words, like=None))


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


async def choose(tab: Tab, press: Press) -> None:
    """Open the form for a result. An alternative brings its caption along."""
    await choose_file(tab, _result(tab, press.value).file)
    image, offers = tab.desk.image, tab.desk.search.offers.get(press.value)
    is_open = not image.slot and "caption" in image.fields and "caption" not in image.unconfirmed
    if is_open and offers and offers.usable:
        image.take(offers.usable[0])


async def upload(tab: Tab, press: Press) -> None:
    await look_up(tab, lambda: OwnPicture.receive(tab.store, press.value, press["name"]))


async def look_up(tab: Tab, read: Callable[[], OwnPicture]) -> None:
    """Open the form for an upload, or for its file on Commons if that has the same bytes."""
    label, files, name = "Looking for the picture on Commons", tab.assistant.site.files, None
    picture = await tab.slowly(label, read)
    try:
        name = await tab.slowly(label, lambda: files.same_bytes(picture.read().data))
    except WikiError:
        tab.say("warning", "Commons could not be asked whether it already has this picture.")
    if name:
        tab.say("info", f"This picture is already on the wiki, as “{name}”.")
        return await choose_file(tab, name)
    tab.desk.own_picture = picture
    tab.select(UploadedImage(tab.desk.session, picture.digest).key)


async def choose_file(tab: Tab, file: FileInfo | str) -> None:
    """Open the form for a file, planned for the search's section or for the image to replace."""
    desk, search, label = tab.desk, tab.desk.search, "Reading the file's page"
    old = desk.session.image(search.replacing)
    slot = old.new.old_image(old.page) if isinstance(old, AddedImage) else old and old.slot
    if search.replacing and not slot:
        raise InputError("The image that you were replacing is no longer in the article.")
    if isinstance(file, str):
        file = await tab.slowly(label, tab.assistant.file, file)
    if desk.article.page.uses_of(file.name) or desk.session.image(file.name):
        tab.say("info", f"{file.name} is already in the article.")
    else:
        place = slot or desk.article.sections[search.section]
        plan = await tab.slowly(label, tab.assistant.plan, desk.article, file, place)
        if plan.image.infobox and any(new.infobox for new in desk.session.resolution.placed):
            note = "Your edit fills the infobox, so this is a thumbnail below it."
            plan = Plan(replace(plan.image, infobox=None), note, findings=plan.findings)
        desk.files[file.name], desk.plan = file, plan
    tab.fill("search-words", search.words)
    tab.select(file.name)
    if isinstance(image := desk.image, AddedImage):
        image.inherit(UploadedImage(desk.session, file.sha1))


def _ask(tab: Tab, search: Search, is_asked: bool = True) -> None:
    """Show a new search. The results of the last one go at once."""
    tab.desk.key, tab.desk.search = "", replace(search, is_asked=is_asked)
    tab.fill("search-words", search.words)


def _result(tab: Tab, name: str) -> Suggestion:
    """Find a file among the search's results, or in the set for the whole article."""
    search, proposals = tab.desk.search, tab.desk.proposals
    found = (search.job and search.job.value) or Suggestions()
    proposed = (one.suggestion for one in (proposals and proposals.value) or [])
    for suggestion in (*found.good, *found.weak, *proposed):
        if suggestion and suggestion.file.name == name:
            return suggestion
    raise InputError("The results have just changed. Choose again.")
