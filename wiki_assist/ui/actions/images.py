"""Moving among an article's images, and the changes that take one press."""

from wiki_assist.editing.images import PageImage
from wiki_assist.editing.reviewing import FILTERS
from wiki_assist.errors import InputError
from wiki_assist.ui.desk import Search
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wikitext.slots import ImageSlot


def select(tab: Tab, key: str) -> None:
    """Show an image in the panel, with the focus where its work begins."""
    desk = tab.desk
    desk.key = key
    fields = desk.image.fields
    wanted = fields[::-1] if tab.filter == "alt" else fields
    tab.orders["focus"] = wanted[0] if wanted else "panel"


def select_first(tab: Tab, section: int = 0) -> None:
    """Select the first image that needs work, of a section if one is named."""
    desk = tab.desk
    statuses = desk.review.statuses()
    if section:
        statuses = [s for s in statuses if s.image.section == section]
    wanted = "alt" if tab.filter == "alt" else "to do"
    if statuses := [status for status in statuses if status.passes(wanted)] or statuses:
        select(tab, statuses[0].image.key)
    else:
        desk.key, desk.search, tab.orders["focus"] = "", Search(section, is_asked=False), "panel"


def step(tab: Tab, direction: int) -> bool:
    """Go to the next image of the list, or with -1 to the previous, if there is one."""
    neighbour = tab.desk.review.neighbour(tab.desk.key, tab.filter, direction)
    if neighbour:
        select(tab, neighbour.key)
    return bool(neighbour)


def choose_image(tab: Tab, press: Press) -> None:
    if not tab.desk.session.image(press.value):
        raise InputError("That image is no longer in the article.")
    select(tab, press.value)


def skip(tab: Tab, press: Press) -> None:
    if not step(tab, 1):
        tab.say("info", "That was the last image here.")


def previous(tab: Tab, press: Press) -> None:
    step(tab, -1)


def choose_filter(tab: Tab, press: Press) -> None:
    tab.filter = press.value if press.value in FILTERS else "all"
    statuses = [status for status in tab.desk.review.statuses() if status.passes(tab.filter)]
    keys = [status.image.key for status in statuses]
    if keys:
        select(tab, tab.desk.key if tab.desk.key in keys else keys[0])


def fix(tab: Tab, press: Press) -> None:
    tab.desk.review.fix(tab.desk.key, press.value)


def fix_all(tab: Tab, press: Press) -> None:
    tab.desk.review.fix_all(press.value)
    tab.orders["dialog"] = "edit"


def dismiss(tab: Tab, press: Press) -> None:
    tab.desk.review.set_dismissed(tab.desk.key, press.value, True)


def restore(tab: Tab, press: Press) -> None:
    tab.desk.review.set_dismissed(tab.desk.key, press.value, False)


def set_size(tab: Tab, press: Press) -> None:
    try:
        upright = float(press.value)
    except ValueError as error:
        raise InputError("Choose one of the sizes.") from error
    session = tab.desk.session
    session.commit(session.pending.set_size(session.article.page, _own_image(tab), upright))


def set_side(tab: Tab, press: Press) -> None:
    session = tab.desk.session
    session.commit(session.pending.set_side(session.article.page, _own_image(tab), press.value))


def move(tab: Tab, press: Press) -> None:
    sections = tab.desk.article.sections
    tab.desk.image.move(sections[press.number(len(sections))])


def remove(tab: Tab, press: Press) -> None:
    desk, section = tab.desk, tab.desk.section
    desk.image.remove()
    desk.plan = None
    if not desk.selected:
        select_first(tab, section)


def keep(tab: Tab, press: Press) -> None:
    """Take back the removal of the selected image."""
    session = tab.desk.session
    session.commit(session.pending.without(tab.desk.image.changes), "taken back")


def _own_image(tab: Tab) -> ImageSlot:
    if not isinstance(image := tab.desk.image, PageImage):
        raise InputError("A new image takes the default size and side.")
    return image.slot


ACTIONS = {
    "select": choose_image,
    "skip": skip,
    "previous": previous,
    "filter": choose_filter,
    "fix": fix,
    "fix-all": fix_all,
    "dismiss": dismiss,
    "restore": restore,
    "size": set_size,
    "side": set_side,
    "move": move,
    "remove": remove,
    "keep": keep,
}
