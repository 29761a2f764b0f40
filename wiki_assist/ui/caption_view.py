"""The view in which an editor picks a section and an image, and copies a captioned file link."""

import re
from collections.abc import Iterator
from dataclasses import replace

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import first_usable
from wiki_assist.errors import AssistError, InputError, WikiError
from wiki_assist.evidence.entities import Entity
from wiki_assist.evidence.picture import AnyImage, Upload
from wiki_assist.ui.drafts_panel import DraftsPanel
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.ui.previews import preview_url, read_upload
from wiki_assist.ui.widgets import Updates, clicked, on, panel, render, section_choices
from wiki_assist.ui.workspace import Captioning, Workspace, item_at
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.edits import MAX_FIELD_CHARACTERS
from wiki_assist.wikitext.escaping import file_link, literal
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import ImageSlot


class CaptionView:
    def __init__(self, assistant: Assistant, loading: ModelLoading, state: gr.State) -> None:
        self._assistant = assistant
        self._loading = loading
        with gr.Row():
            with gr.Column(scale=2, min_width=300):
                self._lay_out_choices()
            with gr.Column(scale=3, min_width=300):
                self._lay_out_captions()
        self.outputs = [
            *(self.section, self.section_text, self.gallery, self.problem, self.subject),
            *(*self.panel.outputs, self.ask, self.words),
            *(self.fields, self.caption, self.alt, self.checks, self.wikitext),
        ]
        panels = [self.gallery.click, self.subject.click]
        on(panels, self._click, state, self.outputs)
        on(self.section.input, self._choose_section, [state, self.section], self.outputs)
        named = [self.file_name.submit, self.file_button.click]
        on(named, self._choose_file, [state, self.file_name], self.outputs)
        uploaded = [self.upload.upload, self.description.submit, self.upload_button.click]
        on(uploaded, self._choose_upload, [state, self.upload, self.description], self.outputs)
        described = [self.words.submit, self.words_button.click]
        on(described, self._describe, [state, self.words], self.outputs)
        self.panel.wire(state, lambda workspace: workspace.captioning, self._draft, self.outputs)
        on(self.drafts.click, self._use, state, self.outputs)
        # `change`, not `input`, which Gradio fires for keys alone and not for a paste by mouse.
        typed, fields = [self.caption.change, self.alt.change], [state, self.caption, self.alt]
        on(typed, self._type, fields, [self.checks, self.wikitext], trigger_mode="always_last")

    def _lay_out_choices(self) -> None:
        self.section = gr.Dropdown(label="Section", interactive=True, filterable=False)
        self.section_text = panel(elem_id="section-text")
        with gr.Tab("In the article"):
            self.gallery = panel(elem_id="gallery")
        with gr.Tab("Commons"):
            self.file_name = gr.Textbox(label="File name or URL", max_lines=1)
            self.file_button = gr.Button("Caption this file")
        with gr.Tab("Upload"):
            # Not gr.Image, which would convert the picture before `vision` has seen its bytes.
            self.upload = gr.File(label="Picture", height=150, elem_id="upload")
            self.description = gr.Textbox(
                label="What it shows (optional)", info="Who or what, where and when.", max_lines=1
            )
            self.upload_button = gr.Button("Caption this upload")
        self.problem = panel(elem_id="caption-problem")

    def _lay_out_captions(self) -> None:
        self.subject = panel(elem_id="caption-subject")
        with gr.Row(visible=False, equal_height=True) as self.ask:
            self.words = gr.Textbox(label="A few words on this picture", max_lines=1, scale=4)
            self.words_button = gr.Button("Write again", min_width=100)
        self.panel = DraftsPanel(self._assistant, self._loading, "caption")
        self.drafts = self.panel.drafts
        with gr.Column(visible=False) as self.fields:
            self.caption = gr.Textbox(label="Your caption", max_length=MAX_FIELD_CHARACTERS)
            self.checks = panel(elem_id="caption-checks")
            self.alt = gr.Textbox(label="Your alt text (optional)", max_length=MAX_FIELD_CHARACTERS)
            self.wikitext = gr.Textbox(
                label="Wikitext to copy",
                elem_id="wikitext",
                lines=2,
                interactive=False,
                buttons=["copy"],
            )

    def open(self, workspace: Workspace) -> Updates:
        article = workspace.article
        old = workspace.captioning
        old.request += 1
        workspace.captioning = Captioning(
            article.opened_at, bool(article.opened_at), request=old.request, model=old.model
        )
        return {
            **self._choices(workspace),
            self.subject: render(
                "page.hint", "Choose a section, then pick, name or upload an image."
            ),
            **self.panel.clear(workspace.captioning),
            self.ask: gr.update(visible=False),
            self.fields: gr.update(visible=False),
        }

    def _choices(self, workspace: Workspace) -> Updates:
        article, work = workspace.article, workspace.captioning
        text = article.page.section_text(article.section(work.section))
        return {
            self.section: gr.update(choices=section_choices(article), value=work.section),
            self.section_text: render("caption_view.section_text", text),
            self.gallery: render("caption_view.gallery", article, work.subject),
            self.problem: "",
        }

    def _click(self, workspace: Workspace, event: gr.EventData) -> Iterator[Updates]:
        action, value = clicked(event)
        try:
            article, work = workspace.article, workspace.captioning
            if action == "section":
                work.section = item_at(value, article.revision, article.sections).index
                work.section_chosen = False
                yield from self._draft(workspace)
            else:
                image = item_at(value, article.revision, article.images)
                work.section = work.section if work.section_chosen else image.section
                yield from self._choose(workspace, image)
        except AssistError as error:
            yield self._refuse(error)

    def _choose_section(self, workspace: Workspace, index: int) -> Iterator[Updates]:
        try:
            work = workspace.captioning
            changed = index != work.section
            work.section, work.section_chosen = workspace.article.section(index).index, True
            yield from (
                self._draft(workspace) if work.subject and changed else [self._choices(workspace)]
            )
        except AssistError as error:
            yield self._refuse(error)

    def _choose_file(self, workspace: Workspace, name: str) -> Iterator[Updates]:
        yield {self.problem: render("page.busy", "Looking for the file…")}
        try:
            yield from self._choose(workspace, self._assistant.file(name or ""))
        except AssistError as error:
            yield self._refuse(error)

    def _choose_upload(
        self, workspace: Workspace, path: str | None, description: str
    ) -> Iterator[Updates]:
        try:
            upload = read_upload(path, description)
            preview = preview_url(upload.data)
            subject, notice = self._on_the_wiki(upload)
            yield from self._choose(workspace, subject, preview, notice)
        except AssistError as error:
            yield self._refuse(error)

    def _describe(self, workspace: Workspace, words: str) -> Iterator[Updates]:
        workspace.captioning.words = words or ""
        try:
            yield from self._draft(workspace)
        except AssistError as error:
            yield self._refuse(error)

    def _on_the_wiki(self, upload: Upload) -> tuple[AnyImage, str]:
        try:
            if name := self._assistant.files.same_bytes(upload.data):
                file = self._assistant.file(name)
                file = replace(file, description=upload.description or file.description)
                return file, f"This picture is already on the wiki, as “{name}”."
        except WikiError as error:
            return upload, f"Could not check whether Commons has this picture. {error}"
        return upload, ""

    def _refuse(self, error: AssistError) -> Updates:
        return {self.problem: render("page.error", error)}

    def _choose(
        self, workspace: Workspace, subject: AnyImage, preview: str = "", notice: str = ""
    ) -> Iterator[Updates]:
        work = workspace.captioning
        same_picture = subject == work.subject or (preview and preview == work.preview)
        work.subject, work.preview, work.notice = subject, preview, notice
        if not same_picture:
            work.typed, work.alt, work.words = False, "", ""
            yield {**self.panel.clear(work), self.words: ""}
            if isinstance(subject, ImageSlot):
                work.alt = workspace.article.page.source(subject.alt_field)
            yield {self.fields: gr.update(visible=True), **self._filled(workspace, "")}
        yield from self._draft(workspace)

    def _draft(self, workspace: Workspace) -> Iterator[Updates]:
        article, work = workspace.article, workspace.captioning
        if not (subject := work.subject):
            raise InputError("Pick an image first.")
        file = self._file(workspace)
        yield {
            **self._choices(workspace),
            self.subject: self._subject_card(workspace, subject),
            self.ask: gr.update(visible=self._assistant.evidence(article, file).says_little),
        }
        if work.words:
            described = subject if isinstance(subject, Upload) else file
            subject = replace(described, description=work.words)
        if (yield from self.panel.draft(work, article, subject)) and not work.typed:
            best = first_usable(work.captions, self._policy)
            yield self._filled(workspace, literal(best.text) if best else "")
        # Gradio can apply the article's "hide" after a quick first click's "show".
        yield {self.fields: gr.update(visible=bool(workspace.captioning.subject))}

    @property
    def _policy(self) -> str:
        return self._assistant.settings.model_text

    def _subject_card(self, workspace: Workspace, subject: AnyImage) -> str:
        article, work = workspace.article, workspace.captioning
        file = self._file(workspace)
        uses = [image for image in article.images if image.file == file.name]
        image = subject if isinstance(subject, ImageSlot) else next(iter(uses), None)
        own_section = image and article.sections[image.section]
        return render(
            "caption_view.subject",
            *(article, file, image and image.caption, article.sections[work.section], own_section),
            *(isinstance(subject, Upload), work.notice),
        )

    def _file(self, workspace: Workspace) -> FileInfo:
        subject = workspace.captioning.subject
        if isinstance(subject, ImageSlot):
            return workspace.article.file_of(subject) or FileInfo(subject.file)
        if isinstance(subject, Upload):
            name = re.sub(r"[#<>\[\]{}|:/\\%~]+", "-", subject.name)
            preview = workspace.captioning.preview
            return FileInfo(name, thumb_url=preview, description=subject.description)
        return subject or FileInfo("")

    def _use(self, workspace: Workspace, event: gr.EventData) -> Updates:
        work = workspace.captioning
        try:
            caption = item_at(clicked(event)[1], work.request, work.captions)
            work.typed = False
            allowed = caption.allowed_under(self._policy)
            return self._filled(workspace, literal(caption.text) if allowed else "")
        except AssistError as error:
            return self._refuse(error)

    def _type(self, workspace: Workspace, caption: str, alt: str) -> Updates:
        work = workspace.captioning
        work.typed, work.alt = bool(caption) and caption != work.offered, alt or ""
        try:
            return self._result(workspace, caption or "")
        except AssistError as error:
            return {self.checks: render("page.error", error)}

    def _filled(self, workspace: Workspace, caption: str) -> Updates:
        workspace.captioning.offered, alt = caption, workspace.captioning.alt
        return {self.caption: caption, self.alt: alt, **self._result(workspace, caption)}

    def _result(self, workspace: Workspace, caption: str) -> Updates:
        article, work = workspace.article, workspace.captioning
        dialect = article.page.dialect
        text = plain_text(caption, dialect)
        entities: tuple[Entity, ...] = ()
        if text and work.subject and self._loading.done:
            entities = self._assistant.trace(text, article, work.subject, work.section)
        return {
            self.checks: render("page.checks", text, entities),
            self.wikitext: file_link(self._file(workspace).name, caption, dialect, work.alt),
        }
