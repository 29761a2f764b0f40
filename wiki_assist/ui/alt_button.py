"""The button that drafts alt text from the pixels, below an alt text field."""

from collections.abc import Callable, Iterator

import gradio as gr

from wiki_assist.assistant import Assistant, Subject
from wiki_assist.errors import AssistError
from wiki_assist.ui.widgets import Updates, on, panel, render
from wiki_assist.ui.workspace import Workspace
from wiki_assist.wikitext.escaping import literal

_CHECK = "Written by a model, from the pixels alone. Check it against the picture."


class AltButton:
    def __init__(
        self,
        assistant: Assistant,
        state: gr.State,
        field: gr.Textbox,
        subject_of: Callable[[Workspace], Subject | None],
    ) -> None:
        self._assistant, self._field, self._subject_of = assistant, field, subject_of
        self.note = panel()
        if assistant.settings.model_text != "reference-only":
            button = gr.Button("Draft alt text", size="sm")
            on(button.click, self._draft, [state, field], [field, self.note], trigger_mode="once")

    def _draft(self, workspace: Workspace, present: str) -> Iterator[Updates]:
        yield {self.note: render("page.busy", "Looking… The first time, this downloads 500 MB.")}
        try:
            subject = self._subject_of(workspace)
            text = self._assistant.alt_text(workspace.article, subject) if subject else ""
        except AssistError as error:
            yield {self.note: render("page.error", error)}
            return
        if not text or self._subject_of(workspace) != subject:
            yield {self.note: ""}
            return
        workspace.alt_drafts.append(text)
        if present:  # the editor's own words stay
            yield {self.note: render("page.status", f"“{text}” {_CHECK}")}
        else:
            yield {self._field: literal(text), self.note: render("page.status", _CHECK)}
