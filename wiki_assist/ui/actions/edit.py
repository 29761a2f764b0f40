"""Writing, accepting and undoing changes, and handing the edit to the wiki."""

from contextlib import suppress
from dataclasses import asdict

from wiki_assist import AssistError, InputError, Resolution
from wiki_assist.ui.actions import opening
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.wiki.handoff import diff_form
from wiki_assist.wiki.pacing import urgency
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
    if not was_considered and tab.step(1):
        return
    done = "The image is added." if was_considered else "That was the last image here."
    if desk.session.conflicts or desk.session.left_out():
        tab.say("info", f"{done} Some of your work is not in the edit yet.")
    elif desk.session.resolution.count:
        then = "Review it on the wiki." if desk.article.revision else "Send it to the edit box."
        tab.say("done", f"{done} Your edit is ready. {then}")
    else:
        tab.say("info", "That was the last image here, and nothing has changed.")


def cite_again(tab: Tab, press: Press) -> None:
    """Put one of the section's references at the end of the caption."""
    image = tab.desk.image
    footnotes = footnotes_of(image.page, image.page.sections[image.section])
    image.cite(footnotes[press.number(len(footnotes))].wikitext)
    tab.orders["focus"] = "caption"


async def type_link(tab: Tab, press: Press) -> None:
    """Offer titles for what follows "[[": the article's own links at once, and then the wiki's."""
    desk, typed = tab.desk, " ".join(press.value.split())
    section = desk.article.sections[desk.section]
    own = titles_to_link(desk.article.page, section, typed)[:OFFERED_LINKS]

    def offer(on_the_wiki: dict[str, bool]) -> None:
        titles = list(dict.fromkeys([*own, *on_the_wiki]))[: OFFERED_LINKS + 2]
        ambiguous = [title for title, is_ambiguous in on_the_wiki.items() if is_ambiguous]
        offered = {"titles": titles, "own": own, "ambiguous": ambiguous}
        tab.orders["links"] = {"typed": press.value, **offered}

    offer({})
    if 1 < len(typed) < 100 and not (tab.task and tab.task.label):
        with suppress(AssistError):
            offer(await tab.slowly("", tab.wiki.suggest_titles, typed))


def discard(tab: Tab, press: Press) -> None:
    for name in FIELD_NAMES:
        if name == press.value:
            tab.desk.image.discard(name)
            tab.orders["focus"] = name


def undo(tab: Tab, press: Press) -> None:
    """With a value, redo. Name the step's changes, and go to the first one's image."""
    desk, step = tab.desk, tab.desk.session.undo(is_redo=bool(press.value))
    first, *others = step.added or step.removed
    deed = first.description if step.added else f"taking back “{first.description}”"
    more = f", and {len(others)} more" if others else ""
    tab.say("info", f"{'Redone' if press.value else 'Undone'}: {deed}{more}.")
    if desk.session.image(first.file):
        tab.select(first.file)
    tab.keep_a_selection()


def drop(tab: Tab, press: Press) -> None:
    tab.desk.session.drop(press.value)
    tab.keep_a_selection()


def keep_mine(tab: Tab, press: Press) -> None:
    session = tab.desk.session
    typed = [c for c in session.conflicts if c.is_typed and c.id == press.value]
    typed_in = [image for c in typed for image in session.images if c in image.conflicts]
    session.keep_mine(press.value)
    for image in typed_in:
        if not (image.conflicts or image.needs_author or image.is_removed):
            image.accept()


def put_back(tab: Tab, press: Press) -> None:
    session = tab.desk.session
    if not (past := next((past for past in session.history if past.id == press.value), None)):
        raise InputError("That is back in your edit already.")
    session.put_back(past)


async def hand_off(tab: Tab, press: Press) -> None:
    """The wiki compares with its present text, so an older one would undo others' edits."""
    _checked_resolution(tab)
    await opening.refetch(tab, "Fetching the article's latest revision")
    desk, news = tab.desk, tab.message[1] if tab.message else ""
    if not (resolution := _checked_resolution(tab)).count:
        tab.message = tab.message or ("info", "There is nothing to review: your edit is empty.")
        return
    summary = tab.assistant.summary(resolution)
    form = diff_form(tab.wiki, desk.article, resolution.wikitext, summary, press["host"])
    desk.session.note_sent()
    tab.worklists.mark(desk.article.title, "handed off")
    tab.orders["hand_off"] = asdict(form)
    opened = "The wiki's diff is open in a new tab. Nothing is saved until you publish there."
    tab.say("info", " ".join(filter(None, [news, opened, form.notice])))


async def come_back(tab: Tab, press: Press) -> None:
    """When the editor returns to this tab, ask the wiki whether they have published."""
    if tab.task or not (tab.opened and (own := tab.desk.article).revision):
        return
    optional, entries = urgency("optional"), tab.worklists.current.entries
    if tab.desk.session.work.sent:
        with suppress(AssistError):
            article = await tab.slowly("", optional(opening.reopen), tab.assistant, own)
            if article.revision != own.revision:
                await opening.follow(tab, article)
    others = [e.title for e in entries if e.state == "handed off" and e.title != own.title]
    for title in others[-CHECKED_ON_RETURN:]:
        with suppress(AssistError):
            article = await tab.slowly("", optional(tab.assistant.open), title)
            await opening.settle(tab, article, title)


async def send_back(tab: Tab, press: Press) -> None:
    """Apply the edit to what the wiki's edit box holds now, as to a new revision."""
    _checked_resolution(tab)
    article = await tab.slowly("Reading the edit box", opening.read_edit_box, tab.home, press)
    if article.url != tab.desk.article.url or tab.desk.article.revision:
        raise InputError("The wiki's tab now edits another page. Your changes are kept.")
    await opening.follow(tab, article)
    if not (resolution := _checked_resolution(tab)).count:
        raise InputError("There is nothing to send: no change is left for this text.")
    texts = {"base": press.fields["text"], "text": resolution.wikitext}
    summary = tab.assistant.summary(resolution)
    tab.orders["edit_box"] = {"origin": press["origin"], "summary": summary, **texts}


def sent_back(tab: Tab, press: Press) -> None:
    """The value is the user script's answer."""
    if press.value != "done":
        raise InputError("The edit box did not take your changes, which are kept. Try again.")
    session = tab.desk.session
    session.commit(session.pending.without(session.resolution.edits), "sent to the edit box")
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
            tab.select(image.key)
        raise
