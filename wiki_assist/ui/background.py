"""The one step after each action: starts the jobs that the new state needs, and notes results."""

from dataclasses import dataclass, replace
from functools import partial

from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import Answer, Caption
from wiki_assist.captions.rules.rule import Role, Rule
from wiki_assist.captions.steering import Steering
from wiki_assist.editing.attribution import Origin, Wording
from wiki_assist.editing.images import Image, PageImage
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.work import Steered, note_shown
from wiki_assist.evidence.names import ranked_by_text
from wiki_assist.evidence.passages import Passage
from wiki_assist.evidence.picture import AnyImage
from wiki_assist.review.elsewhere import texts_elsewhere
from wiki_assist.review.findings import Finding
from wiki_assist.ui.actions import opening, search, worklist
from wiki_assist.ui.desk import Source
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.tab import Offers, Tab
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.ui.views.article import article_html
from wiki_assist.ui.views.rendering import reason_sentence
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.references import references_for
from wiki_assist.wikitext.slots import FieldName, ImageSlot

MAX_SUGGESTIONS = 3
MAX_NAMES = 14
MAX_CHECKED_CHARACTERS = 1000
MAX_SUGGESTED_TITLE = 100


@dataclass(frozen=True)
class Drafts:
    answer: Answer
    names: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = ()
    subjects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Subject:
    """A picture in its place, with the editor's words on it."""

    assistant: Assistant
    article: Article
    source: Source
    section: int
    words: str

    @property
    def key(self) -> tuple[object, ...]:
        """All that its drafts depend on, but for the steering and the model."""
        article, source = self.article, self.source
        name = (source.name, source.page_url) if isinstance(source, FileInfo) else source
        return (article.host, article.title, article.page.wikitext, name, self.section, self.words)

    @property
    def image(self) -> AnyImage:
        return self.source.read() if isinstance(self.source, OwnPicture) else self.source

    def draft(self, steering: Steering, model: str, job: Job[Drafts]) -> Drafts:
        assistant = self.assistant
        job.progress = lambda: "Loading the model. Its first use downloads it…"
        captioner = assistant.captioner_named(model)
        job.progress = str
        request = assistant.request(
            self.article, self.image, self.section, steering, model, self.words
        )
        early = replace(request, on_first=lambda first: job.share(Drafts(first), "Drafting more…"))
        ticket = assistant.submit(early, model)
        job.progress = lambda: f"You are number {n} in the queue" if (n := ticket.place) > 1 else ""
        job.share(Drafts(answer := ticket.result()), "Finding the names…")
        evidence = request.evidence
        names = dict.fromkeys(
            found.name for found in ranked_by_text(evidence, captioner.reader.checker)
        )
        passages = tuple(evidence.of_kind("machine translation", "artwork title", "categories"))
        is_unnamed = isinstance(self.source, OwnPicture) and not self.words
        subjects = assistant.likely_subjects(request, model) if is_unnamed else ()
        return Drafts(answer, tuple(names)[:MAX_NAMES], passages, subjects)

    def peoples_words(self, job: Job[Drafts]) -> Drafts:
        if isinstance(self.source, OwnPicture):
            return Drafts(Answer())
        return Drafts(Answer(self.assistant.peoples_words(self.article, self.source)))

    def check(self, text: str, job: Job[Caption]) -> Caption:
        return self.assistant.check(text, self.article, self.image, self.section, self.words)


def start_jobs(tab: Tab, dialog: str) -> None:
    _suggest_titles(tab)
    worklist.read_ahead(tab, is_shown=dialog == "worklist")
    if tab.shows_text_page:
        _caption_pasted_text(tab)
    elif desk := tab.opened:
        desk.session.model_text = tab.model_text
        opening.catch_up(tab)
        _render(tab)
        _fetch_added_files(tab)
        search.start_searches(tab, shows_set=dialog == "set")
        _renew_offers(tab)
        if (image := desk.selected) and not image.is_removed:
            _assist(tab, image)
        _compare_sources(tab)


def _suggest_titles(tab: Tab) -> None:
    typed, wiki = tab.typed_title, tab.site.wiki
    if "://" in typed or not 1 < len(typed) < MAX_SUGGESTED_TITLE:
        tab.typed_title, tab.titles = "", []
        return
    job = tab.jobs.get("titles", ("titles", tab.host, typed), lambda _: wiki.suggest_titles(typed))
    if job.done:
        tab.titles = list(job.value or ())


def _render(tab: Tab) -> None:
    """The wiki renders once for each layout, and the browser puts the captions in."""
    desk, wiki, article = tab.desk, tab.site.wiki, tab.desk.article
    resolution, is_first, blank = desk.session.resolution, not desk.html, Origin()
    images = (
        replace(new, caption="", alt="", origin=blank, alt_origin=blank)
        for new in resolution.placed
    )
    layout = PendingEdit(images=tuple(images), layout=tuple(resolution.arranged))

    def fetch(_: object) -> str:
        if layout == PendingEdit() and article.revision:
            html = wiki.render(article.title, revision=article.revision)
        elif is_first:
            html = wiki.render(article.title, wikitext=layout.resolve(article.page).wikitext)
        else:
            with wiki.optional():
                html = wiki.render(article.title, wikitext=layout.resolve(article.page).wikitext)
        return article_html(article, html)

    key = ("render", tab.host, article.title, article.page.wikitext, layout)
    desk.rendering = tab.jobs.get("render", key, fetch)
    desk.html = desk.rendering.value or desk.html


def _compare_sources(tab: Tab) -> None:
    """Have the models read one image after another, while the editor waits for nothing else."""
    review = tab.desk.review

    def work(article: Article, image: ImageSlot, _: object) -> list[Finding]:
        return tab.assistant.source_findings(article, image)

    while tab.loading.state == "ready" and not tab.jobs.is_waiting:
        if not (due := review.next_to_compare(tab.desk.key)):
            return
        texts, article, image = due
        key = ("sources", article.url, texts)
        job = tab.jobs.get("sources", key, partial(work, article, image))
        if job.value is None:
            return
        review.compared[texts] = job.value


def _fetch_added_files(tab: Tab) -> None:
    """After a reload, the edit has only the names of the files that it adds."""
    desk, files = tab.desk, tab.site.files
    names = tuple(new.file for new in desk.session.pending.images if new.file not in desk.files)
    if names:
        job = tab.jobs.get("files", ("files", tab.host, names), lambda _: files.pages(names))
        desk.files.update(job.value or {})


def _assist(tab: Tab, image: Image) -> None:
    desk, offers = tab.desk, tab.offers
    subject = _subject(tab, image)
    if tab.filter == "alt":
        offers.alt_texts = _elsewhere(tab, image, "alt")
        found = offers.alt_texts.items()
        note_shown(tab.store, [Wording(t, Origin(copied_from=by), image.file) for t, by in found])
    elif "caption" in image.fields:
        if tab.uses_model:
            job, others = _drafts(tab, subject, tab.steering), _other_captions(tab, image)
            if job.done and (following := desk.review.neighbour(desk.key, tab.filter)):
                steering = tab.store.read(Steered, f"{desk.session.key}|{following.key}").steering
                _drafts(tab, _subject(tab, following), steering, "next drafts")
        else:
            key = ("people's words", *subject.key)
            job, others = tab.jobs.get("drafts", key, subject.peoples_words), []
        present = image.slot.caption if isinstance(image, PageImage) else None
        _offer(tab, job, others, present, tab.model_text)
        shown = [*offers.usable, *offers.for_reference, *offers.rejected]
        note_shown(tab.store, [Wording.of_draft(caption, image.file) for caption in shown])
        for caption in (*offers.usable, *offers.for_reference):
            if caption.text not in offers.references and (sentence := reason_sentence(caption)):
                offers.references[caption.text] = references_for(desk.article.page, sentence)
        if offers.notice or image.words:
            desk.asks_words_for = desk.key
    _check_typed_caption(tab, image, subject)


def _caption_pasted_text(tab: Tab) -> None:
    _renew_offers(tab)
    if (picture := tab.pasted_picture) and (pasted := tab.pasted):
        subject = Subject(tab.home, pasted.article, picture, 0, pasted.words)
        _offer(tab, _drafts(tab, subject, tab.steering), [], None, "allow")


def _renew_offers(tab: Tab) -> None:
    """Begin anew. For the same picture, the controls and the check stay until the next come."""
    old, new = tab.offers, Offers(tab.picture_key)
    if old.key == new.key:
        new.names, new.rule, new.checked = old.names, old.rule, old.checked
        new.references, new.passages = old.references, old.passages
    tab.offers = new


def _offer(
    tab: Tab, job: Job[Drafts], others: list[Caption], present: str | None, policy: str
) -> None:
    offers = tab.offers
    offers.error = job.error
    if not job.done:
        offers.waiting = job.progress() or tab.loading.waiting_message("Drafting")
        others = []  # they would change places as the drafts come
    if job.value:
        offers.names, offers.subjects = list(job.value.names), job.value.subjects
        offers.passages = job.value.passages
        offers.rule = job.value.answer.rule and _with_agent(job.value.answer.rule)
    answer = drafts.answer if (drafts := job.value or job.so_far) else Answer()
    allows_model = policy in ("allow", "warn")
    distinct: dict[str, Caption] = {}
    peoples = [caption for caption in (*answer, *answer.peoples) if not caption.machine_written]
    own = answer if allows_model else peoples
    # Another article's caption goes third, as it may arrive last.
    for caption in (*own[: MAX_SUGGESTIONS - 1], *others, *own[MAX_SUGGESTIONS - 1 :]):
        distinct.setdefault(caption.text, caption)
    offers.usable = [c for c in distinct.values() if c.text != present][:MAX_SUGGESTIONS]
    if policy == "reference-only":
        offers.for_reference = [c for c in answer if c.text not in (*distinct, present)]
    offers.rejected = [c for c in answer.rejected if policy != "off" or not c.machine_written]
    offers.notice = answer.notice
    offers.agrees = present in distinct


def _subject(tab: Tab, image: Image) -> Subject:
    desk = tab.desk
    return Subject(tab.assistant, desk.article, desk.source_of(image), image.section, image.words)


def _drafts(tab: Tab, subject: Subject, steering: Steering, lane: str = "drafts") -> Job[Drafts]:
    key = ("drafts", *subject.key, steering, tab.model)
    return tab.jobs.get(lane, key, partial(subject.draft, steering, tab.model))


def _check_typed_caption(tab: Tab, image: Image, subject: Subject) -> None:
    offers, text = tab.offers, image.plain("caption")
    is_old = isinstance(image, PageImage) and text == (image.slot.caption or "")
    if is_old or not image.page.dialect.is_english or not 0 < len(text) <= MAX_CHECKED_CHARACTERS:
        offers.checked = None
    elif taken := next((draft for draft in offers.usable if draft.text == text), None):
        offers.checked = taken
    else:
        job = tab.jobs.get("check", ("check", text, *subject.key), partial(subject.check, text))
        offers.checked = job.value or offers.checked


def _other_captions(tab: Tab, image: Image) -> list[Caption]:
    """Give the file's captions in other articles, with their names marked once that is done."""
    if tab.site.wiki.needs_contact:
        return []
    subject, steering, captions = _subject(tab, image), tab.steering, []
    for text, title in _elsewhere(tab, image, "caption").items():
        if steering.allows(text) and steering.is_met_by(text):
            job = tab.jobs.get("trace", ("check", text, *subject.key), partial(subject.check, text))
            marked = job.value or Caption(text, "article", 0.0)
            captions.append(
                Caption(text, "article", 0.0, marked.entities, title, evidence=marked.evidence)
            )
    return captions


def _elsewhere(tab: Tab, image: Image, name: FieldName) -> dict[str, str]:
    """Give the same file's texts in other articles, each with that article's title."""
    assistant, article = tab.assistant, tab.desk.article
    if not isinstance(image, PageImage):
        return {}

    def fetch(_: object) -> dict[str, dict[str, str]]:
        with assistant.site.wiki.optional():
            return texts_elsewhere(
                assistant.site.wiki, assistant.site.files, article, article.images, name
            )

    found = tab.jobs.get("elsewhere", (name, tab.host, article.title), fetch).value or {}
    return found.get(image.file, {})


def _with_agent(rule: Rule) -> Rule:
    """Offer an agent: a picture may have someone in it whom the encoder did not see."""
    if any(role.name in ("Agent", "Subject") for role in rule.roles):
        return rule
    return replace(rule, roles=(Role("Agent"), *rule.roles))
