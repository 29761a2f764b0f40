"""The view for a picture beside pasted text, such as a news story. It needs no wiki."""

from collections.abc import Iterator

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.errors import AssistError, InputError
from wiki_assist.ui.drafts_panel import DraftsPanel
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.ui.previews import preview_url, read_upload
from wiki_assist.ui.widgets import Updates, on, panel, render
from wiki_assist.ui.workspace import Workspace
from wiki_assist.wiki.article import MAX_TEXT_CHARACTERS, Article


class TextView:
    def __init__(self, assistant: Assistant, loading: ModelLoading, state: gr.State) -> None:
        with gr.Row():
            with gr.Column(scale=2, min_width=300):
                title = gr.Textbox(label="Headline (optional)", max_lines=1, max_length=500)
                text = gr.Textbox(
                    label="Pasted text", lines=6, max_lines=12, max_length=MAX_TEXT_CHARACTERS
                )
                picture = gr.File(label="Its picture", height=120, elem_id="text-upload")
                description = gr.Textbox(label="Who or what is in it (optional)", max_lines=1)
                start = gr.Button("Caption it", variant="primary")
            with gr.Column(scale=3, min_width=300):
                self.preview = panel(elem_id="text-preview")
                self.panel = DraftsPanel(assistant, loading, "text")
        outputs = [self.preview, *self.panel.outputs]
        on(start.click, self._start, [state, title, text, picture, description], outputs)
        self.panel.wire(state, lambda workspace: workspace.pasting, self._draft, outputs)

    def _start(
        self, workspace: Workspace, title: str, text: str, path: str | None, description: str
    ) -> Iterator[Updates]:
        try:
            upload = read_upload(path, description)
            preview = render("parts.thumbnail", preview_url(upload.data))
            workspace.pasted, workspace.pasting.subject = (
                Article.of_text(text or "", title or ""),
                upload,
            )
            yield {self.preview: preview, **self.panel.clear(workspace.pasting)}
            yield from self._draft(workspace)
        except AssistError as error:
            yield {self.panel.drafts: render("page.error", error)}

    def _draft(self, workspace: Workspace) -> Iterator[Updates]:
        work = workspace.pasting
        if not (workspace.pasted and work.subject):
            raise InputError("Paste a text, choose its picture, and press “Caption it”.")
        yield from self.panel.draft(work, workspace.pasted, work.subject, usable=False)
