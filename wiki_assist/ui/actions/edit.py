"""Accepting and undoing changes, the hand-off, and learning that the edit was published."""

from contextlib import suppress
from dataclasses import asdict
from functools import partial

from wiki_assist.editing.pending import AnyChange, Resolution
from wiki_assist.errors import AssistError, InputError
from wiki_assist.ui.actions import images, opening
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wikitext.slots import FIELD_NAMES

CHECKED_ON_RETURN = 3
"""How many of the worklist's handed-off articles are fetched when the editor comes back."""


def accept(tab: Tab, press: Press) -> None:
    desk = tab.desk
    was_considered = desk.is_considered(desk.target)
    desk.session.accept(desk.target)
    desk.plan = None
    if not was_considered and images.step(tab, 1):
        return
    if desk.session.resolution.count:
        done = "The image is added." if was_considered else "That was the last image here."
        then = "Send it to the edit box." if desk.edit_box_origin else "Review it on the wiki."
        tab.say("done", f"{done} Your edit is ready. {then}")
    else:
        tab.say("info", "That was the last image here, and nothing has changed.")


def discard(tab: Tab, press: Press) -> None:
    if press.value in FIELD_NAMES:
        tab.desk.session.type(tab.desk.target, **{press.value: None})
        tab.orders["focus"] = press.value


def undo(tab: Tab, press: Press) -> None:
    session = tab.desk.session
    before = session.pending
    session.undo()
    _show_step(tab, "Undone", [c for c in before.all if c not in session.pending.all])


def redo(tab: Tab, press: Press) -> None:
    session = tab.desk.session
    before = session.pending
    session.redo()
    _show_step(tab, "Redone", [c for c in session.pending.all if c not in before.all])


def drop(tab: Tab, press: Press) -> None:
    tab.desk.session.drop(press.value)
    _show_step(tab, "", [])


def keep_mine(tab: Tab, press: Press) -> None:
    tab.desk.session.keep_mine(press.value)


def hand_off(tab: Tab, press: Press) -> None:
    """The wiki compares with its present text, so an older one would undo others' edits."""
    desk, assistant = tab.desk, tab.assistant
    checked_resolution(tab)

    def open_diff(fetched: opening.Fetched) -> None:
        opening.follow(tab, fetched)
        news = tab.message[1] if tab.message else ""
        if not checked_resolution(tab).count and news:
            return
        resolution = desk.session.resolution
        form = assistant.hand_off(desk.article, resolution, app_host=press["host"])
        desk.session.note_handed_off(assistant.summary(resolution))
        tab.worklist.mark(desk.article.title, "handed off")
        tab.keep_worklist(tab.worklist)
        tab.orders["hand_off"] = asdict(form)
        opened = "The wiki's diff is open in a new tab. Nothing is saved until you publish there."
        tab.say("info", " ".join(filter(None, [news, opened, form.notice])))

    work = partial(opening.fetch, assistant, dict(tab.storage), desk.article)
    tab.begin("Fetching the article's latest revision", work, open_diff)


def checked_resolution(tab: Tab) -> Resolution:
    """Give the edit to hand off. If the session refuses, show what stands in the way."""
    desk = tab.desk
    try:
        return desk.session.hand_off(desk.selected)
    except InputError:
        if desk.session.resolution.conflicts:
            tab.orders["dialog"] = "edit"
        elif target := desk.session.left_out(desk.selected):
            images.select(tab, desk.session.key_of(target))
        raise


def come_back(tab: Tab, press: Press) -> None:
    """When the editor returns to this tab, ask the wiki whether they have published."""
    if tab.task or not (desk := tab.opened) or desk.edit_box_origin:
        return
    assistant, storage, own = tab.assistant, dict(tab.storage), desk.article.title
    titles = [own] if desk.session.store.notes.handed_off else []
    others = [e.title for e in tab.worklist.entries if e.state == "handed off" and e.title != own]
    titles += others[-CHECKED_ON_RETURN:]

    def fetch_all() -> list[opening.Fetched]:
        fetched = []
        with suppress(AssistError), assistant.wiki.optional():
            for title in titles:
                fetched.append(
                    opening.fetch(assistant, storage, desk.article if title == own else title)
                )
        return fetched

    def settle(fetched: list[opening.Fetched]) -> None:
        for one in fetched:
            if one.asked != own:
                outcome = opening.new_session(tab, one).follow(one.article, one.later)
                opening.note_outcome(tab, one.article.title, outcome)
            elif one.article.revision != desk.article.revision:
                opening.follow(tab, one)

    if titles:
        tab.begin("", fetch_all, settle)


def _show_step(tab: Tab, verb: str, changes: list[AnyChange]) -> None:
    """Name the changes of an undone or redone step, and go to the first one's image."""
    desk = tab.desk
    if changes:
        more = f", and {len(changes) - 1} more" if len(changes) > 1 else ""
        tab.say("info", f"{verb}: {changes[0].description}{more}.")
    if changes and desk.session.find(changes[0].file):
        images.select(tab, changes[0].file)
    elif desk.key and not desk.selected:
        images.select_first(tab)


ACTIONS = {
    "accept": accept,
    "discard": discard,
    "undo": undo,
    "redo": redo,
    "drop": drop,
    "keep-mine": keep_mine,
    "hand-off": hand_off,
    "return": come_back,
}
