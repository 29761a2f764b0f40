"""Taking a suggestion, saying whose words a text is, steering, and captioning pasted text."""

from dataclasses import replace
from typing import get_args

from wiki_assist import Article, Caption, InputError, Origin, Steering
from wiki_assist.captions.rules.rule import Role, Rule
from wiki_assist.captions.steering import MAX_NAME_CHARACTERS
from wiki_assist.settings import ModelTextPolicy
from wiki_assist.ui.actions import edit
from wiki_assist.ui.offers import Subject
from wiki_assist.ui.tab import Press, Tab
from wiki_assist.ui.uploads import OwnPicture, Uploaded
from wiki_assist.wikitext.escaping import literal
from wiki_assist.wikitext.slots import FIELD_NAMES


def take(tab: Tab, press: Press) -> None:
    tab.desk.image.take(_offered(tab, press))


def cite(tab: Tab, press: Press) -> None:
    """Put the reference for a draft's reason after the caption. An unwritten one is that draft."""
    image, draft = tab.desk.image, _offered(tab, press)
    if not ((cited := tab.offers.references.get(draft.text)) and cited.wikitext):
        raise InputError("The article has no reference for that sentence.")
    if draft in tab.offers.usable and "caption" not in image.unconfirmed:
        image.take(draft)
    image.cite(cited.wikitext)


def take_alt(tab: Tab, press: Press) -> None:
    tab.desk.image.type("alt", literal(press.value))


def state_origin(tab: Tab, press: Press) -> None:
    """The value is "model", "own", or "copied:" and a page's title."""
    origin = Origin(press.value == "model", press.value.partition(":")[2])
    for name in FIELD_NAMES:
        if press["about"] == f"{name}-origin":
            tab.desk.image.state_origin(name, origin)


def state_author(tab: Tab, press: Press) -> None:
    """Answer whose words the typed text is, where it reads like a draft that may not be used."""
    image = tab.desk.image
    for name in image.needs_author:
        image.state_origin(name, Origin(model=press.value == "model"))
    if image.needs_author:
        advice = "Put it in your own words, or switch model drafts to “usable with disclosure”."
        tab.say("info", f"Your text is kept, but a model's words stay out of the edit. {advice}")
    else:
        edit.accept(tab, press)


def choose_model_text(tab: Tab, press: Press) -> None:
    for policy in get_args(ModelTextPolicy):
        if policy == press.value:
            with tab.change_preferences() as preferences:
                preferences.model_text = (tab.assistant.settings.model_text, policy)


def ask_words(tab: Tab, press: Press) -> None:
    tab.offers.asks_words, tab.orders["focus"] = True, "words"


def choose_subject(tab: Tab, press: Press) -> None:
    """Take one of the text's names or things as the editor's words on the picture."""
    if tab.shows_text_page and tab.pasted:
        tab.fill("text-words", press.value)
        _caption_with(tab, tab.pasted.article, press.value)
    else:
        with tab.desk.session.changing() as work:
            work.words[tab.desk.image.key] = press.value[:MAX_NAME_CHARACTERS]


def want_english(tab: Tab, press: Press) -> None:
    with tab.change_preferences() as preferences:
        preferences.wants_english = bool(press.value)


def choose_model(tab: Tab, press: Press) -> None:
    """The page names a model by its number, since a name may be a folder on the server."""
    names = tab.assistant.model_names
    with tab.change_preferences() as preferences:
        preferences.model = names[press.number(len(names))]
    tab.steer(replace(tab.steering, rule=None))


def steer(tab: Tab, press: Press) -> None:
    """The value is "require:" or "forbid:" and a name. Doing so twice takes it back."""
    deed, _, name = press.value.partition(":")
    chips = {chip.casefold(): chip for chip in tab.offers.drafts.names}
    steering, name = tab.steering, name or chips.get(press["name"].casefold(), press["name"])
    require = [other for other in steering.require if other != name]
    forbid = [other for other in steering.forbid if other != name]
    if name not in (steering.require if deed == "require" else steering.forbid):
        (require if deed == "require" else forbid).append(name)
    tab.steer(Steering(tuple(require), tuple(forbid), steering.rule))


def follow_rule(tab: Tab, press: Press) -> None:
    """Require the names that the editor wrote into the rule, and forbid those taken out."""
    if not (old := tab.offers.drafts.rule):
        return
    steering, new = tab.steering, _edited_rule(old, press.fields)
    added = [name for name in new.entities if name not in old.entities]
    removed = [name for name in old.entities if name not in new.entities]
    require = (*(name for name in steering.require if name not in removed), *added)
    kept = [*require, *new.entities]
    unwanted = (*steering.forbid, *removed)
    forbid = tuple(name for name in unwanted if all(map(Steering(forbid=(name,)).allows, kept)))
    tab.steer(Steering(require, forbid, new))


def stop_steering(tab: Tab, press: Press) -> None:
    tab.steer(Steering())


def text_picture(tab: Tab, press: Press) -> None:
    """Words that were used for the last picture stay with that one. Any others stay in place."""
    last = tab.pasted_picture
    tab.pasted_picture, tab.pasted = OwnPicture.receive(tab.store, press.value, press["name"]), None
    if press["about"] in ("", last and tab.store.read(Uploaded, last.digest).words):
        tab.fill("text-words", tab.store.read(Uploaded, tab.pasted_picture.digest).words)


def caption_text(tab: Tab, press: Press) -> None:
    _caption_with(tab, Article.of_text(press["text"], press["title"]), press["about"])


def _caption_with(tab: Tab, story: Article, words: str) -> None:
    if not tab.pasted_picture:
        raise InputError("Choose the picture first.")
    tab.pasted = Subject(tab.home, story, tab.pasted_picture, words=words)
    with tab.store.change(Uploaded, tab.pasted_picture.digest) as uploaded:
        uploaded.words = words
    tab.jobs.forget_failures()


def _offered(tab: Tab, press: Press) -> Caption:
    for draft in (*tab.offers.usable, *tab.offers.for_reference):
        if draft.text == press.value:
            return draft
    raise InputError("The suggestions have just changed. Choose again.")


def _edited_rule(rule: Rule, fields: dict[str, str]) -> Rule:
    """Read the rule's form. A capitalised filler is a name, and any other a generic object."""

    def edited(role: Role) -> Role:
        text = fields.get(f"role:{role.name}", "; ".join(role.entities) or role.generic)
        parts = [part.strip() for part in text.split(";") if part.strip()]
        names = tuple(part for part in parts if not part.islower())
        generic = next((part for part in parts if part.islower()), role.generic if names else "")
        return Role(role.name, generic[:MAX_NAME_CHARACTERS], names)

    verb = fields.get("verb", rule.verb).strip()[:MAX_NAME_CHARACTERS]
    return replace(rule, verb=verb, roles=tuple(map(edited, rule.roles)))
