"""Suggestions and checks, which take a model or the wiki and so arrive after the panel."""

from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.attribution import Origin, Wording
from wiki_assist.editing.session import Target
from wiki_assist.evidence.picture import Upload
from wiki_assist.review.elsewhere import alt_texts_elsewhere, captions_elsewhere
from wiki_assist.ui.drafting import Drafting, Drafts, suggestions_of
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.tab import PASTED_TEXT, Tab
from wiki_assist.ui.views.rendering import Screen
from wiki_assist.wikitext.slots import ImageSlot

MAX_CHECKED_CHARACTERS = 1000


def draw_suggestions(screen: Screen, tab: Tab, target: Target) -> None:
    desk, session, tab.suggestions = tab.desk, tab.desk.session, []
    if tab.filter == "alt" or "caption" not in session.fields_of(target):
        screen.modes["words"] = ""
        screen.regions |= {"drafts": "", "steering": ""}
        return
    uses_model = desk.article.page.dialect.is_english or tab.wants_english
    if uses_model:
        job = _drafts(tab, target, "drafts")
        captions = job.value.captions if job.value else Answer()
        elsewhere, is_done, error = _other_captions(tab, target), job.done, job.error
        _draw_steering(screen, tab, "steering", job)
        if job.done and (following := desk.review.neighbour(desk.key, tab.filter)):
            _drafts(tab, following.target, "next drafts")
    else:
        theirs = _peoples_words(tab, target)
        captions, elsewhere, is_done, error = (
            Answer(theirs.value or []),
            [],
            theirs.done,
            theirs.error,
        )
        screen.regions["steering"] = ""
    present = (target.caption or "") if isinstance(target, ImageSlot) else ""
    tab.suggestions = suggestions_of(captions, elsewhere, present) if is_done else []
    session.note_shown(desk.file_of(target).name, tab.suggestions)
    gap = _gap(tab, target, captions) if uses_model else ""
    if gap or session.words(target):
        desk.asks_words_for = desk.key
    asks_words = uses_model and desk.asks_words_for == desk.key
    screen.modes["words"] = "wanted" if asks_words else ""
    screen.draw("gap", "drafts.gap", gap)
    waiting = (
        job.progress() or tab.loading.waiting_message("Drafting") if uses_model else "Looking…"
    )
    screen.draw(
        "drafts",
        "drafts.suggestions",
        tab,
        waiting="" if is_done else waiting,
        error=error,
        uses_model=uses_model,
        offers_words=uses_model and not asks_words,
        agrees=any(caption.text == present for caption in captions),
    )


def draw_text_page(screen: Screen, tab: Tab) -> None:
    picture, pasted, assistant = tab.pasted_picture, tab.pasted, tab.home
    screen.draw("text-picture", "drafts.text_picture", picture)
    if not (picture and pasted):
        screen.regions |= {"text-drafts": "", "text-steering": ""}
        return
    steering = tab.steering.get(PASTED_TEXT, Steering())
    work = Drafting(assistant, pasted.article, picture.upload, 0, pasted.words, steering, tab.model)
    asked = (pasted.article.title, pasted.article.page.wikitext, picture.upload, pasted.words)
    job = tab.jobs.get("drafts", ("text", *asked, steering, tab.model), work)
    captions = job.value.captions if job.value else Answer()
    gap = assistant.evidence(pasted.article, picture.upload, words=pasted.words).gap
    screen.draw(
        "text-drafts",
        "drafts.to_copy",
        suggestions_of(captions, [], ""),
        waiting="" if job.done else job.progress() or tab.loading.waiting_message("Drafting"),
        error=job.error,
        gap=captions.notice or gap,
    )
    _draw_steering(screen, tab, "text-steering", job)


def checked_caption(tab: Tab, target: Target) -> Caption | None:
    """Give the entities and faults of the editor's caption. Until they come, the last stand."""
    desk, session, assistant = tab.desk, tab.desk.session, tab.assistant
    text, article = session.plain(session.text(target, "caption")), desk.article
    is_old = isinstance(target, ImageSlot) and text == (target.caption or "")
    if is_old or not article.page.dialect.is_english or not 0 < len(text) <= MAX_CHECKED_CHARACTERS:
        return None
    if taken := next((draft for draft in tab.suggestions if draft.text == text), None):
        tab.checked = (desk.key, taken)
    else:
        asked = (text, article, desk.image_of(target), desk.section, session.words(target))
        key = ("check", text, *_identity(tab, target))
        if caption := tab.jobs.get("check", key, lambda _: assistant.check(*asked)).value:
            tab.checked = (desk.key, caption)
    return tab.checked[1] if tab.checked and tab.checked[0] == desk.key else None


def other_alt_texts(tab: Tab, target: Target) -> dict[str, str]:
    """Give the same file's alt texts in other articles, each with that article's title."""
    assistant, article, file = tab.assistant, tab.desk.article, tab.desk.file_of(target).name

    def fetch(_: object) -> dict[str, dict[str, str]]:
        with assistant.wiki.optional():
            return alt_texts_elsewhere(assistant.wiki, assistant.files, article, article.images)

    found = tab.jobs.get("elsewhere", ("alt texts", tab.host, article.title), fetch).value or {}
    texts = found.get(target.file, {}) if isinstance(target, ImageSlot) else {}
    wordings = [Wording(text, Origin(copied_from=title), file) for text, title in texts.items()]
    tab.desk.session.store.add_shown(wordings)
    return texts


def _identity(tab: Tab, target: Target) -> tuple[object, ...]:
    """List all that an image's drafts depend on, but for the steering."""
    desk = tab.desk
    section = desk.article.sections[desk.section_of(target)]
    text = desk.article.page.wikitext
    return (
        tab.host,
        desk.article.title,
        text,
        desk.session.key_of(target),
        section.index,
        desk.session.words(target),
    )


def _drafts(tab: Tab, target: Target, lane: str) -> Job[Drafts]:
    desk = tab.desk
    steering = tab.steering.get(desk.session.key_of(target), Steering())
    image, section, words = (
        desk.image_of(target),
        desk.section_of(target),
        desk.session.words(target),
    )
    work = Drafting(tab.assistant, desk.article, image, section, words, steering, tab.model)
    return tab.jobs.get(lane, ("drafts", *_identity(tab, target), steering, tab.model), work)


def _peoples_words(tab: Tab, target: Target) -> Job[list[Caption]]:
    assistant, article, image = tab.assistant, tab.desk.article, tab.desk.image_of(target)
    key = ("people's words", *_identity(tab, target))

    def fetch(_: object) -> list[Caption]:
        return [] if isinstance(image, Upload) else assistant.peoples_words(article, image)

    return tab.jobs.get("drafts", key, fetch)


def _other_captions(tab: Tab, target: Target) -> list[Caption]:
    assistant, article = tab.assistant, tab.desk.article
    if not isinstance(target, ImageSlot) or assistant.wiki.needs_contact:
        return []

    def fetch(_: object) -> dict[str, dict[str, str]]:
        with assistant.wiki.optional():
            return captions_elsewhere(assistant.wiki, assistant.files, article, article.images)

    found = tab.jobs.get("elsewhere", ("captions", tab.host, article.title), fetch).value or {}
    steering = tab.steering.get(tab.desk.key, Steering())
    return [
        Caption(text, "article", 0.0, credit=title)
        for text, title in found.get(target.file, {}).items()
        if steering.allows(text) and steering.is_met_by(text)
    ]


def _gap(tab: Tab, target: Target, captions: Answer) -> str:
    """Ask for a few words, where the file page gives none or no draft has passed."""
    if captions.notice:
        return captions.notice
    desk = tab.desk
    image, words = desk.image_of(target), desk.session.words(target)
    return tab.assistant.evidence(desk.article, image, desk.section, words).gap


def _draw_steering(screen: Screen, tab: Tab, region: str, job: Job[Drafts]) -> None:
    """While new drafts are written, the controls of the last stay in place."""
    key = tab.steered_key
    if job.value:
        tab.drafts = (key, job.value)
    drafts = tab.drafts[1] if tab.drafts and tab.drafts[0] == key else Drafts(Answer(), None, [])
    steering = tab.steering.get(key, Steering())
    names = list(dict.fromkeys([*drafts.names, *steering.require, *steering.forbid]))
    screen.draw(region, "drafts.steering", region, tab, names, steering, drafts.rule)
