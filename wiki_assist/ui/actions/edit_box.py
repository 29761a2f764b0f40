"""The unsaved text of the wiki's own edit box, which the user script sends and takes back."""

from wiki_assist.editing.pending import PendingEdit
from wiki_assist.errors import InputError
from wiki_assist.ui.actions import edit, opening
from wiki_assist.ui.tab import Press, Tab


def send_back(tab: Tab, press: Press) -> None:
    """Apply the edit to what the box holds now, as to a new revision."""
    desk = tab.desk
    edit.checked_resolution(tab)

    def deliver(fetched: opening.Fetched) -> None:
        if (fetched.edit_box_origin, fetched.article.title) != (
            desk.edit_box_origin,
            desk.article.title,
        ):
            raise InputError("The wiki's tab now edits another page. Your changes are kept.")
        opening.follow(tab, fetched)
        resolution = edit.checked_resolution(tab)
        if not resolution.count:
            raise InputError("There is nothing to send: the edit box has every change.")
        tab.orders["edit_box"] = {
            "origin": desk.edit_box_origin,
            "base": press.fields["text"],
            "text": resolution.wikitext,
            "summary": tab.assistant.summary(resolution),
        }

    tab.begin("Reading the edit box", lambda: opening.read_edit_box(tab.home, press), deliver)


def sent_back(tab: Tab, press: Press) -> None:
    """The value is the user script's answer."""
    if press.value != "done":
        raise InputError("The edit box did not take your changes, which are kept. Try again.")
    tab.desk.session.commit(PendingEdit())
    tab.say("done", "Your changes are in the wiki's edit box. You can close this tab.")


ACTIONS = {"send-back": send_back, "sent-back": sent_back}
