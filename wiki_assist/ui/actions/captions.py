"""Taking a suggestion, saying whose words a text is, steering, and captioning pasted text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from wiki_assist.captions.steering import Steering
from wiki_assist.editing.attribution import Origin
from wiki_assist.errors import InputError
from wiki_assist.evidence.picture import Upload
from wiki_assist.ui.steering import edited_rule, toggled, with_rule
from wiki_assist.ui.tab import PASTED_TEXT, PastedText, Press, Tab
from wiki_assist.ui.uploads import read_own_picture
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.escaping import literal
from wiki_assist.wikitext.slots import FIELD_NAMES


def take(tab: Tab, press: Press) -> None:
    draft = next((draft for draft in tab.suggestions if draft.text == press.value), None)
    if not draft:
        raise InputError("The suggestions have just changed. Choose again.")
    tab.desk.session.take(tab.desk.target, draft)


def take_alt_text(tab: Tab, press: Press) -> None:
    tab.desk.session.type(tab.desk.target, alt=literal(press.value))


def correct_origin(tab: Tab, press: Press) -> None:
    """The value is "model", "own", or "copied:" and a page's title."""
    target = tab.desk.target
    origin = Origin(press.value == "model", press.value.partition(":")[2])
    for name in FIELD_NAMES:
        if press["about"] == f"{name}-origin" and not isinstance(target, Upload):
            tab.desk.session.correct_origin(target, name, origin)


def ask_for_words(tab: Tab, press: Press) -> None:
    tab.desk.asks_words_for, tab.orders["focus"] = tab.desk.key, "words"


def want_english(tab: Tab, press: Press) -> None:
    tab.wants_english = bool(press.value)


def choose_model(tab: Tab, press: Press) -> None:
    """The page names a model by its number, since a name may be a folder on the server."""
    names = tab.assistant.model_names
    tab.model = names[press.number(len(names))]
    tab.steering = {key: replace(one, rule=None) for key, one in tab.steering.items()}


def toggle_name(action: str, tab: Tab, press: Press) -> None:
    steering = tab.steering.get(tab.steered_key, Steering())
    tab.steering[tab.steered_key] = toggled(steering, action, press.value or press["name"])


def follow_rule(tab: Tab, press: Press) -> None:
    if rule := tab.drafts and tab.drafts[1].rule:
        steering = tab.steering.get(tab.steered_key, Steering())
        tab.steering[tab.steered_key] = with_rule(steering, rule, edited_rule(rule, press.fields))


def stop_steering(tab: Tab, press: Press) -> None:
    tab.steering.pop(tab.steered_key, None)


def choose_text_picture(tab: Tab, press: Press) -> None:
    tab.pasted_picture = read_own_picture(press.value, press["name"])
    # What was said and asked about the last picture says nothing about this one.
    tab.pasted, tab.drafts, tab.orders["clears_text_words"] = None, None, True
    tab.steering.pop(PASTED_TEXT, None)


def caption_text(tab: Tab, press: Press) -> None:
    if not tab.pasted_picture:
        raise InputError("Choose the picture first.")
    tab.pasted = PastedText(Article.of_text(press["text"], press["title"]), press["about"])
    tab.jobs.forget_failures()


ACTIONS: dict[str, Callable[[Tab, Press], None]] = {
    "take": take,
    "take-alt": take_alt_text,
    "origin": correct_origin,
    "ask-words": ask_for_words,
    "english": want_english,
    "model": choose_model,
    "require": partial(toggle_name, "require"),
    "forbid": partial(toggle_name, "forbid"),
    "follow-rule": follow_rule,
    "stop-steering": stop_steering,
    "text-picture": choose_text_picture,
    "caption-text": caption_text,
}
