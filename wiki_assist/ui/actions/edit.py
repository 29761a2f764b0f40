"""Writing, accepting and undoing changes, and handing the edit to the wiki."""

from contextlib import suppress
from dataclasses import asdict
from functools import partial

from wiki_assist.editing.resolution import Resolution
from wiki_assist.editing.work import Step
from wiki_assist.errors import AssistError, InputError
from wiki_assist.ui.actions import images, opening
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wiki.handoff import diff_form
from wiki_assist.wikitext.links import titles_to_link
from wiki_assist.wikitext.references import footnotes_of
from wiki_assist.wikitext.slots import FIELD_NAMES

OFFERED_LINKS = 5
CHECKED_ON_RETURN = 3
"""How many of the worklist's handed-off articles are fetched when the editor comes back."""


def accept(tab: Tab, press: Press) -> None:
    desk = tab.desk
    if desk.image.needs_author:
        tab.orders["focus"] = "author"
        return tab.say("info", "This reads like a model's draft. Whose words are they?")
    was_considered = desk.is_considering
    desk.image.accept()
    desk.plan = None
    if not was_considered and images.step(tab, 1):
        return
    done = "The image is added." if was_considered else "That was the last image here."
    if desk.session.conflicts or desk.session.left_out():
        tab.say("info", f"{done} Some of your work is not in the edit yet.")
    elif desk.session.resolution.count:
        then = "Send it to the edit box." if desk.edit_box_origin else "Review it on the wiki."
        tab.say("done", f"{done} Your edit is ready. {then}")
    else:
        tab.say("info", "That was the last image here, and nothing has changed.")


def cite_again(tab: Tab, press: Press) -> None:
    """Put one of the section's references at the end of the caption."""
    image = tab.desk.image
    footnotes = footnotes_of(image.page, image.page.sections[image.section])
    again = footnotes[press.number(len(footnotes))].wikitext
    if not (text := image.text("caption").rstrip()):
        raise InputError("Write the caption first. The reference goes at its end.")
    if again not in text:
        image.type("caption", text + again, why="")
    tab.orders["focus"] = "caption"


def complete_link(tab: Tab, press: Press) -> None:
    """Offer titles for what follows "[[": the article's own links at once, and then the wiki's."""
    desk, typed, wiki = tab.desk, " ".join(press.value.split()), tab.site.wiki
    section = desk.article.sections[desk.section]
    own = titles_to_link(desk.article.page, section, typed)[:OFFERED_LINKS]

    def offer(on_the_wiki: dict[str, bool]) -> None:
        titles = list(dict.fromkeys([*own, *on_the_wiki]))[: OFFERED_LINKS + 2]
        ambiguous = [title for title, is_ambiguous in on_the_wiki.items() if is_ambiguous]
        offered = {"titles": titles, "own": own, "ambiguous": ambiguous}
        tab.orders["links"] = {"typed": press.value, **offered}

    def ask() -> dict[str, bool]:
        with suppress(AssistError):
            return wiki.suggest_titles(typed)
        return {}

    offer({})
    if 1 < len(typed) < 100 and not (tab.task and tab.task.label):
        tab.begin("", ask, offer)


def discard(tab: Tab, press: Press) -> None:
    for name in FIELD_NAMES:
        if name == press.value:
            tab.desk.image.discard(name)
            tab.orders["focus"] = name


def undo(tab: Tab, press: Press) -> None:
    _show_step(tab, "Undone", tab.desk.session.undo())


def redo(tab: Tab, press: Press) -> None:
    _show_step(tab, "Redone", tab.desk.session.redo())


def drop(tab: Tab, press: Press) -> None:
    tab.desk.session.drop(press.value)
    if tab.desk.key and not tab.desk.selected:
        images.select_first(tab)


def keep_mine(tab: Tab, press: Press) -> None:
    session = tab.desk.session
    typed_in = [
        image
        for image in session.images
        if any(conflict.is_typed and conflict.id == press.value for conflict in image.conflicts)
    ]
    session.keep_mine(press.value)
    for image in typed_in:
        if not (image.conflicts or image.needs_author or image.is_removed):
            image.accept()


def put_back(tab: Tab, press: Press) -> None:
    session = tab.desk.session
    if not (past := next((past for past in session.history if past.id == press.value), None)):
        raise InputError("That is back in your edit already.")
    session.put_back(past)


def hand_off(tab: Tab, press: Press) -> None:
    """The wiki compares with its present text, so an older one would undo others' edits."""
    desk, assistant = tab.desk, tab.assistant
    _checked_resolution(tab)

    def open_diff(fetched: opening.Fetched) -> None:
        opening.follow(tab, fetched)
        news = tab.message[1] if tab.message else ""
        if not (resolution := _checked_resolution(tab)).count:
            tab.message = tab.message or ("info", "There is nothing to review: your edit is empty.")
            return
        summary = assistant.summary(resolution)
        form = diff_form(
            assistant.site.wiki, desk.article, resolution.wikitext, summary, press["host"]
        )
        desk.session.note_sent()
        tab.worklists.mark(desk.article.title, "handed off")
        tab.orders["hand_off"] = asdict(form)
        opened = "The wiki's diff is open in a new tab. Nothing is saved until you publish there."
        tab.say("info", " ".join(filter(None, [news, opened, form.notice])))

    work = partial(opening.fetch, assistant, tab.store, desk.article)
    tab.begin("Fetching the article's latest revision", work, open_diff)


def come_back(tab: Tab, press: Press) -> None:
    """When the editor returns to this tab, ask the wiki whether they have published."""
    if tab.task or not (desk := tab.opened) or desk.edit_box_origin:
        return
    assistant, own = tab.assistant, desk.article.title
    entries = tab.worklists.current.entries
    others = [e.title for e in entries if e.state == "handed off" and e.title != own]
    titles = ([own] if desk.session.work.sent else []) + others[-CHECKED_ON_RETURN:]

    def fetch_all() -> list[opening.Fetched]:
        fetched = []
        for title in titles:
            with suppress(AssistError), assistant.site.wiki.optional():
                wanted = desk.article if title == own else title
                fetched.append(opening.fetch(assistant, tab.store, wanted))
        return fetched

    def settle(fetched: list[opening.Fetched]) -> None:
        for one in fetched:
            if one.asked != own:
                news = opening.new_session(tab, one).follow(one.article, one.later)
                opening.tell(tab, one.article.title, news)
            elif one.article.revision != desk.article.revision:
                opening.follow(tab, one)

    if titles:
        tab.begin("", fetch_all, settle)


def send_to_edit_box(tab: Tab, press: Press) -> None:
    """Apply the edit to what the box holds now, as to a new revision."""
    desk = tab.desk
    _checked_resolution(tab)

    def deliver(fetched: opening.Fetched) -> None:
        is_same_wiki = fetched.edit_box_origin == desk.edit_box_origin
        if not is_same_wiki or fetched.article.title != desk.article.title:
            raise InputError("The wiki's tab now edits another page. Your changes are kept.")
        opening.follow(tab, fetched)
        if not (resolution := _checked_resolution(tab)).count:
            raise InputError("There is nothing to send: no change is left for this text.")
        tab.orders["edit_box"] = {
            "origin": desk.edit_box_origin,
            "base": press.fields["text"],
            "text": resolution.wikitext,
            "summary": tab.assistant.summary(resolution),
        }

    tab.begin("Reading the edit box", lambda: opening.read_edit_box(tab.home, press), deliver)


def sent_to_edit_box(tab: Tab, press: Press) -> None:
    """The value is the user script's answer."""
    if press.value != "done":
        raise InputError("The edit box did not take your changes, which are kept. Try again.")
    session = tab.desk.session
    session.commit(session.pending.without(session.resolution.done), "sent to the edit box")
    tab.say("done", "Your changes are in the wiki's edit box. You can close this tab.")


def _checked_resolution(tab: Tab) -> Resolution:
    """Give the edit to hand off. If something stands in the way, show that."""
    desk = tab.desk
    if desk.is_considering and not desk.shows_upload:
        raise InputError(f"{desk.key} is not in your edit yet. Add it, or choose another.")
    try:
        return desk.session.hand_off()
    except InputError:
        if desk.session.conflicts:
            tab.orders["dialog"] = "edit"
        elif image := desk.session.left_out():
            images.select(tab, image.key)
        raise


def _show_step(tab: Tab, verb: str, step: Step) -> None:
    """Name the changes of an undone or redone step, and go to the first one's image."""
    desk, (first, *others) = tab.desk, step.added or step.removed
    deed = first.description if step.added else f"taking back “{first.description}”"
    tab.say("info", f"{verb}: {deed}{f', and {len(others)} more' if others else ''}.")
    if desk.session.image(first.file):
        images.select(tab, first.file)
    elif desk.key and not desk.selected:
        images.select_first(tab)


ACTIONS = {
    "accept": accept,
    "cite-again": cite_again,
    "type-link": complete_link,
    "discard": discard,
    "undo": undo,
    "redo": redo,
    "drop": drop,
    "keep-mine": keep_mine,
    "put-back": put_back,
    "hand-off": hand_off,
    "return": come_back,
    "send-back": send_to_edit_box,
    "sent-back": sent_to_edit_box,
}
