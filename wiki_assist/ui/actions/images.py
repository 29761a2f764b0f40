"""Moving among an article's images, and the changes that take one press."""

import re

from wiki_assist import InputError
from wiki_assist.editing.reviewing import FILTERS
from wiki_assist.ui.tab import Press, Tab


def select(tab: Tab, press: Press) -> None:
    if not tab.desk.session.image(press.value):
        raise InputError("That image is no longer in the article.")
    tab.select(press.value)


def skip(tab: Tab, press: Press) -> None:
    """Go to the next image, or with a value to the previous."""
    if not (tab.step(-1 if press.value else 1) or press.value):
        tab.say("info", "That was the last image here.")


def choose_filter(tab: Tab, press: Press) -> None:
    tab.filter = press.value if press.value in FILTERS else "all"
    if keys := [s.image.key for s in tab.desk.review.statuses() if s.passes(tab.filter)]:
        tab.select(tab.desk.key if tab.desk.key in keys else keys[0])


def fix(tab: Tab, press: Press) -> None:
    tab.desk.review.fix(tab.desk.key, press.value)


def fix_all(tab: Tab, press: Press) -> None:
    tab.desk.review.fix_all(press.value)
    tab.orders["dialog"] = "edit"


def dismiss(tab: Tab, press: Press) -> None:
    """Dismiss a finding, or restore one that was dismissed."""
    tab.desk.review.toggle_dismissed(tab.desk.key, press.value)


def arrange(tab: Tab, press: Press) -> None:
    """Set the size or the side, as the control's name says."""
    session, page = tab.desk.session, tab.desk.article.page
    if not (slot := tab.desk.image.slot):
        raise InputError("A new image takes the default size and side.")
    if press["about"] == "side":
        session.commit(session.pending.set_side(page, slot, press.value))
    elif re.fullmatch(r"\d+\.\d+", press.value):
        session.commit(session.pending.set_size(page, slot, float(press.value)))
    else:
        raise InputError("Choose one of the sizes.")


def move(tab: Tab, press: Press) -> None:
    sections = tab.desk.article.sections
    tab.desk.image.move(sections[press.number(len(sections))])


def remove(tab: Tab, press: Press) -> None:
    desk, section = tab.desk, tab.desk.section
    desk.image.remove()
    desk.plan = None
    tab.keep_a_selection(section)


def keep(tab: Tab, press: Press) -> None:
    """Take back the removal of the selected image."""
    tab.desk.image.take_back("taken back")
