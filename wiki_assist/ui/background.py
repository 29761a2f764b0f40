"""The one step after each action: starts the jobs that the new state needs, and notes results."""

from dataclasses import replace
from functools import partial

from wiki_assist import Caption, Origin, Proposal, Steering, Suggestions
from wiki_assist.editing.attribution import Wording
from wiki_assist.editing.images import Image
from wiki_assist.editing.resolution import resolve_changes
from wiki_assist.editing.work import Steered, note_shown
from wiki_assist.review.elsewhere import texts_elsewhere
from wiki_assist.search.suggestions import SearchRequest
from wiki_assist.ui.actions import opening, worklist
from wiki_assist.ui.jobs import Job
from wiki_assist.ui.offers import Drafts, Offers, Subject
from wiki_assist.ui.rendering import article_html, reason_sentence
from wiki_assist.ui.tab import Tab
from wiki_assist.ui.uploads import OwnPicture
from wiki_assist.wiki.pacing import urgency
from wiki_assist.wikitext.references import references_for
from wiki_assist.wikitext.slots import FieldName

RESULTS, SECTIONS_IN_A_SET = 6, 12
MAX_CHECKED, MAX_SUGGESTED_TITLE = 1000, 100  # characters


def start_jobs(tab: Tab, dialog: str) -> None:
    _suggest_titles(tab)
    worklist.read_ahead(tab, is_shown=dialog == "worklist")
    if tab.shows_text_page:
        if tab.pasted:
            tab.offers.take_in(_drafts(tab, "drafts", tab.pasted, tab.steering), "allow")
    elif desk := tab.opened:
        desk.session.model_text = tab.model_text
        _catch_up(tab)
        _render(tab)
        _fetch_added_files(tab)
        if desk.search.is_asked and not (desk.key or tab.task):
            _search(tab)
        if dialog == "set":
            _propose_set(tab)
        if (image := desk.selected) and not image.is_removed:
            _assist(tab, image)
        _compare_sources(tab)


def _suggest_titles(tab: Tab) -> None:
    typed, wiki = tab.typed_title, tab.wiki
    if "://" in typed or not 1 < len(typed) < MAX_SUGGESTED_TITLE:
        tab.typed_title, tab.titles = "", []
    elif (job := tab.jobs.get("titles", (wiki, typed), lambda _: wiki.suggest_titles(typed))).done:
        tab.titles = list(job.value or ())


def _catch_up(tab: Tab) -> None:
    """Fetch the article again, once, if another tab has seen a later revision."""
    desk, newest = tab.desk, tab.desk.session.work.revision
    if desk.session.is_behind and desk.caught_up_with != newest and not tab.task:
        desk.caught_up_with = newest
        tab.act(lambda: opening.refetch(tab, ""))


def _render(tab: Tab) -> None:
    """The wiki renders once for each layout, and the browser puts the captions in."""
    desk, wiki, article = tab.desk, tab.wiki, tab.desk.article
    layout, is_update = desk.session.resolution.layout, bool(desk.html)

    def fetch(_: object) -> str:
        if article.revision and not layout:
            return article_html(article, wiki.render(article.title, revision=article.revision))
        wikitext = resolve_changes(article.page, layout).wikitext
        with urgency("optional" if is_update else "needed"):
            return article_html(article, wiki.render(article.title, wikitext))

    desk.rendering = tab.jobs.get("render", (article.url, article.page.wikitext, layout), fetch)
    desk.html = desk.rendering.value or desk.html


def _fetch_added_files(tab: Tab) -> None:
    """After a reload, the edit has only the names of the files that it adds."""
    desk, files = tab.desk, tab.assistant.site.files
    if new := tuple(i.file for i in desk.session.pending.images if i.file not in desk.files):
        desk.files |= tab.jobs.get("files", (files, new), lambda _: files.pages(new)).value or {}


def _search(tab: Tab) -> None:
    """Search for the section, and then caption each good alternative, one after another."""
    desk, search, session, assistant = tab.desk, tab.desk.search, tab.desk.session, tab.assistant
    article, old = desk.article, session.image(search.replacing)
    taken, rejected = [new.file for new in session.pending.images], [*session.work.rejected]

    def suggest(_: object) -> Suggestions:
        like = search.like.read() if isinstance(search.like, OwnPicture) else search.like
        section, present = article.sections[search.section], desk.file_of(old) if old else None
        request = SearchRequest(article, section, search.words, like, taken, rejected, present)
        return assistant.site.search.for_section(request, RESULTS)

    search.job = job = tab.jobs.watch(search.job or tab.jobs.start(suggest))
    for file in (one.file for one in job.value.good) if old and job.value else ():
        subject = Subject(assistant, article, file, search.section)
        search.offers[file.name] = offers = Offers()
        offers.take_in(_drafts(tab, "alternatives", subject, Steering()), tab.model_text)
        first = (offers.usable or offers.for_reference)[:1]
        note_shown(tab.store, [Wording.of_draft(caption, file.name) for caption in first])


def _propose_set(tab: Tab) -> None:
    desk, session, assistant = tab.desk, tab.desk.session, tab.assistant
    taken, rejected = [new.file for new in session.pending.images], [*session.work.rejected]
    whole = desk.review.edited  # so that a section which the edit illustrates is left out

    def propose(job: Job[list[Proposal]]) -> list[Proposal]:
        report = partial(job.share, [])
        return assistant.suggest_set(
            whole, limit=SECTIONS_IN_A_SET, taken=taken, rejected=rejected, report=report
        )

    desk.proposals = tab.jobs.watch(desk.proposals or tab.jobs.start(propose))


def _assist(tab: Tab, image: Image) -> None:
    desk, offers, subject = tab.desk, tab.offers, _subject(tab, image)
    present = (image.slot and image.slot.caption) or ""
    offers.alt_texts = _elsewhere(tab, image, "alt") if tab.filter == "alt" else {}
    alt_texts = offers.alt_texts.items()
    note_shown(tab.store, [Wording(t, Origin(copied_from=by), image.file) for t, by in alt_texts])
    if tab.filter != "alt" and "caption" in image.fields:
        job = _drafts(tab, "drafts", subject, tab.steering)
        offers.take_in(job, tab.model_text, _other_captions(tab, image), present)
        offers.asks_words |= bool(offers.notice or image.words)
        image.note_shown([*offers.usable, *offers.for_reference, *offers.rejected])
        for caption in (*offers.usable, *offers.for_reference):
            if caption.text not in offers.references and (sentence := reason_sentence(caption)):
                offers.references[caption.text] = references_for(desk.article.page, sentence)
        if job.done and tab.uses_model and (ahead := desk.review.neighbour(desk.key, tab.filter)):
            steering = tab.store.read(Steered, f"{desk.session.key}|{ahead.key}").steering
            _drafts(tab, "drafts ahead", _subject(tab, ahead), steering)
    text = image.plain("caption")
    if text in ("", present) or len(text) > MAX_CHECKED or not image.page.dialect.is_english:
        offers.checked = None
    else:
        taken = next((draft for draft in offers.usable if draft.text == text), None)
        offers.checked = taken or _checked(tab, "check", subject, text) or offers.checked


def _compare_sources(tab: Tab) -> None:
    """Have the models read one image after another, while the editor waits for nothing else."""
    review, compare = tab.desk.review, tab.assistant.source_findings
    while tab.loading.state == "ready" and not tab.jobs.is_waiting:
        if not (due := review.next_to_compare(tab.desk.key)):
            return
        texts, article, image = due
        work = partial(lambda article, image, _: compare(article, image), article, image)
        if (findings := tab.jobs.get("sources", (article.url, texts), work).value) is None:
            return
        review.compared[texts] = findings


def _subject(tab: Tab, image: Image) -> Subject:
    desk = tab.desk
    return Subject(tab.assistant, desk.article, desk.source_of(image), image.section, image.words)


def _drafts(tab: Tab, lane: str, subject: Subject, steering: Steering) -> Job[Drafts]:
    if not tab.uses_model:
        return tab.jobs.get(lane, subject.key, subject.peoples_words)
    work = partial(subject.draft, steering, tab.model)
    return tab.jobs.get(lane, (subject.key, steering, tab.model), work)


def _checked(tab: Tab, lane: str, subject: Subject, text: str) -> Caption | None:
    return tab.jobs.get(lane, (subject.key, text), partial(subject.check, text)).value


def _other_captions(tab: Tab, image: Image) -> list[Caption]:
    """Give the file's captions in other articles, with their names marked once that is done."""
    if tab.wiki.needs_contact or not tab.uses_model:
        return []
    captions = []
    for text, title in _elsewhere(tab, image, "caption").items():
        if tab.steering.allows(text) and tab.steering.is_met_by(text):
            caption = Caption(text, "article", 0.0, credit=title)
            marked = _checked(tab, "trace", _subject(tab, image), text) or caption
            captions.append(replace(caption, entities=marked.entities, evidence=marked.evidence))
    return captions


def _elsewhere(tab: Tab, image: Image, name: FieldName) -> dict[str, str]:
    """Give the same file's texts in other articles, each with that article's title."""
    site, article = tab.assistant.site, tab.desk.article

    @urgency("optional")
    def fetch(_: object) -> dict[str, dict[str, str]]:
        return texts_elsewhere(site.wiki, site.files, article, article.images, name)

    found = image.slot and tab.jobs.get("elsewhere", (name, article.url), fetch).value
    return (found or {}).get(image.file, {})
