"""The view of all of an article's images: findings, drafts, and the fields of the chosen one."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import Caption
from wiki_assist.editing.pending import Change
from wiki_assist.editing.planning import sections_without_images
from wiki_assist.errors import AssistError
from wiki_assist.evidence.entities import Entity
from wiki_assist.review.reviews import ImageReview
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.ui.widgets import Updates, clicked, on, panel, render
from wiki_assist.ui.workspace import Reviewing, Workspace, item_at
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.edits import MAX_FIELD_CHARACTERS, dropped_markup
from wiki_assist.wikitext.links import link_targets, linked
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import FIELD_NAMES, ImageSlot

_NAME_LABELS = frozenset(["PERSON", "ORG", "GPE", "LOC", "FAC", "EVENT", "WORK_OF_ART", "NAME"])


@dataclass(frozen=True)
class _Card:
    review: ImageReview
    changes: list[Change]
    best: Caption | None
    error: AssistError | None


class ReviewView:
    def __init__(self, assistant: Assistant, loading: ModelLoading, state: gr.State) -> None:
        self._assistant = assistant
        self._loading = loading
        with gr.Row():
            with gr.Column(min_width=300):
                with gr.Row():
                    self.start = gr.Button("Draft captions", variant="primary")
                    self.stop = gr.Button("Stop", variant="stop", visible=False)
                self.progress = panel(elem_id="review-progress")
                self.images = panel(elem_id="review-list")
            with gr.Column(min_width=300):
                self._lay_out_editor()
        self.outputs = [
            *(self.start, self.stop, self.progress, self.images, self.subject, self.drafts),
            *(self.fields, self.caption, self.alt, self.checks, self.outcome),
        ]
        on(self.start.click, self._draft_all, state, self.outputs, trigger_mode="once")
        on(self.stop.click, self._stop, state, self.outputs)
        on(self.images.click, self._select, state, self.outputs)
        on(self.drafts.click, self._click_in_drafts, state, self.outputs)
        typing = (self._type, [state, self.caption], self.checks)
        on(self.caption.change, *typing, trigger_mode="always_last")

    def _lay_out_editor(self) -> None:
        self.subject = panel(elem_id="review-subject")
        self.drafts = panel(elem_id="review-drafts")
        with gr.Column(visible=False) as self.fields:
            self.caption = gr.Textbox(
                label="Caption wikitext", lines=2, max_length=MAX_FIELD_CHARACTERS
            )
            self.checks = panel(elem_id="review-checks")
            self.alt = gr.Textbox(
                label="Alt text",
                info="What the picture looks like, for readers who cannot see it.",
                max_length=MAX_FIELD_CHARACTERS,
            )
            self.accept = gr.Button("Accept", variant="primary")
            self.outcome = panel(elem_id="review-outcome")

    def open(self, workspace: Workspace, same_article: bool = False) -> Updates:
        """With `same_article`, a new revision keeps the drafts and the accepted changes."""
        old = workspace.reviewing
        old.batch += 1
        work = workspace.reviewing = Reviewing(self._assistant.review(workspace.article))
        if same_article:
            work.drafts = old.drafts
        return {
            **self.overview(workspace),
            **self._idle(workspace, ""),
            self.subject: render("page.hint", "Press “Edit” on an image to change its caption."),
            self.drafts: "",
            self.fields: gr.update(visible=False),
        }

    def overview(self, workspace: Workspace) -> Updates:
        work, page = workspace.reviewing, workspace.article.page
        cards = []
        for review in work.reviews:
            drafts = workspace.drafts_of(review.image)
            changes = [
                workspace.session.pending.change_to(page, review.image, name)
                for name in FIELD_NAMES
            ]
            found = drafts if isinstance(drafts, list) else []
            best = next((c for c in found if c.text != review.image.caption), None)
            error = drafts if isinstance(drafts, AssistError) else None
            cards.append(_Card(review, list(filter(None, changes)), best, error))
        filled = {new.section for new in workspace.session.pending.images}
        bare = [pair for pair in sections_without_images(page) if pair[0].anchor not in filled]
        return {
            self.images: render("review_view.images", workspace.article, cards, work.selected, bare)
        }

    def _waiting(self, workspace: Workspace) -> list[ImageSlot]:
        images = (review.image for review in workspace.reviewing.reviews if review.needs_caption)
        return [image for image in images if not isinstance(workspace.drafts_of(image), list)]

    def _idle(self, workspace: Workspace, message: str) -> Updates:
        count = len(self._waiting(workspace))
        label = f"Draft captions for {count} image{'s' * (count != 1)} with findings"
        return {
            self.start: gr.update(value=label, visible=bool(count)),
            self.stop: gr.update(visible=False),
            self.progress: message,
        }

    def _draft_all(self, workspace: Workspace) -> Iterator[Updates]:
        work = workspace.reviewing
        batch = work.batch = work.batch + 1
        notice = render("review_view.notice", self._assistant.settings.model_text)
        try:
            article, images = workspace.article, self._waiting(workspace)
            yield {
                self.start: gr.update(visible=False),
                self.stop: gr.update(visible=True),
                self.progress: render("page.busy", self._loading.waiting_message("Drafting")),
            }
            for done, (image, drafts) in enumerate(self._assistant.draft(article, images), 1):
                if work.batch != batch:
                    yield gr.skip()
                    return
                workspace.keep_drafts(image, drafts)
                progress = render("page.busy", f"Drafted {done} of {len(images)}…") + notice
                editor = self._drafts(workspace) if work.selected == image else {}
                yield {self.progress: progress, **self.overview(workspace), **editor}
            message = render("page.status", "Drafts are ready. Press “Edit” to see them all.")
            yield self._idle(workspace, message + notice)
        except AssistError as error:
            yield self._idle(workspace, render("page.error", error))

    def _stop(self, workspace: Workspace) -> Updates:
        workspace.reviewing.batch += 1
        notice = render("review_view.notice", self._assistant.settings.model_text)
        return self._idle(
            workspace, render("page.status", "Stopped. Finished drafts stay.") + notice
        )

    def _select(self, workspace: Workspace, event: gr.EventData) -> Updates:
        if clicked(event)[0] != "edit":
            return dict(gr.skip())
        try:
            article = workspace.article
            image = item_at(clicked(event)[1], article.revision, article.images)
        except AssistError as error:
            return {self.subject: render("page.error", error)}
        workspace.reviewing.selected = image
        return {**self.overview(workspace), **self.editor(workspace), self.outcome: ""}

    def editor(self, workspace: Workspace) -> Updates:
        """The chosen image's fields: what was accepted for them, else the page's own wikitext."""
        article, work = workspace.article, workspace.reviewing
        if not (image := work.selected):
            return {}
        text, alt_text = (workspace.session.accepted(image, name) for name in FIELD_NAMES)
        file = article.file_of(image) or FileInfo(image.file)
        return {
            self.subject: render("page.subject", file, image.caption),
            **self._drafts(workspace),
            self.fields: gr.update(visible=True),
            self.caption: gr.update(value=text, interactive=bool(image.caption_field)),
            self.alt: gr.update(value=alt_text, interactive=bool(image.alt_field)),
            self.checks: self._type(workspace, text),
        }

    def _drafts(self, workspace: Workspace) -> Updates:
        image = workspace.selected
        drafts, ask = workspace.drafts_of(image), render("review_view.ask_for_drafts")
        if isinstance(drafts, list):
            policy = self._assistant.settings.model_text
            little = self._assistant.evidence(workspace.article, image).says_little
            return {self.drafts: render("page.drafts", drafts, policy, image.index, True, little)}
        return {self.drafts: render("page.error", drafts) + ask if drafts else ask}

    def _click_in_drafts(self, workspace: Workspace, event: gr.EventData) -> Iterator[Updates]:
        action, value = clicked(event)
        try:
            if action == "use":
                yield self._use(workspace, value)
                return
            article, image = workspace.article, workspace.selected
            yield {self.drafts: render("page.busy", self._loading.waiting_message("Drafting"))}
            _, drafts = next(self._assistant.draft(article, [image]))
            if workspace.article is article:
                workspace.keep_drafts(image, drafts)
                yield {**self._drafts(workspace), **self.overview(workspace)}
        except AssistError as error:
            yield {self.drafts: render("page.error", error) + render("review_view.ask_for_drafts")}

    def _use(self, workspace: Workspace, value: str) -> Updates:
        image = workspace.selected
        drafts = workspace.drafts_of(image)
        caption = item_at(value, image.index, drafts if isinstance(drafts, list) else [])
        names = [(e.start, e.end) for e in caption.entities if e.label in _NAME_LABELS]
        text = linked(caption.text, names, link_targets(workspace.article.page))
        return {self.caption: text, self.checks: self._type(workspace, text), self.outcome: ""}

    def _type(self, workspace: Workspace, wikitext: str) -> str:
        try:
            article, image = workspace.article, workspace.selected
            present = article.page.source(image.caption_field)
            text = plain_text(wikitext, article.page.dialect)
            entities: tuple[Entity, ...] = ()
            if text and wikitext != present and self._loading.done:
                entities = self._assistant.trace(text, article, image)
        except AssistError as error:
            return render("page.error", error)
        return render(
            "page.checks", text, entities, dropped_markup(present, wikitext), _notes(image)
        )


def _notes(image: ImageSlot) -> list[str]:
    caption, alt = image.caption_field, image.alt_field
    if not caption:
        return ["Where this image stands, there is no field for a caption."]
    notes = [
        "Several images share this caption." if caption.shared else "",
        caption.note and f"Caption: {caption.note}",
        alt.note and f"Alt text: {alt.note}" if alt else "",
    ]
    return list(filter(None, notes))
