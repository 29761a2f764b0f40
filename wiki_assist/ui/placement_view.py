"""The image that the editor has just chosen: where it goes, its caption and its alt text."""

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.captions.caption import first_usable
from wiki_assist.editing.planning import Plan
from wiki_assist.errors import AssistError, InputError
from wiki_assist.ui.widgets import Updates, clicked, on, panel, render
from wiki_assist.ui.workspace import Workspace, item_at
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.edits import MAX_FIELD_CHARACTERS, dropped_markup
from wiki_assist.wikitext.escaping import literal
from wiki_assist.wikitext.plain_text import plain_text


class PlacementView:
    def __init__(self, assistant: Assistant, state: gr.State) -> None:
        self._assistant = assistant
        self.pictures = panel(elem_id="placement")
        with gr.Row(visible=False) as self.form:
            with gr.Column(min_width=300):
                self.drafts = panel(elem_id="placement-drafts")
            with gr.Column(min_width=300):
                self.caption = gr.Textbox(
                    label="Caption of the new image", lines=2, max_length=MAX_FIELD_CHARACTERS
                )
                self.checks = panel(elem_id="placement-checks")
                self.alt = gr.Textbox(
                    label="Alt text of the new image", max_length=MAX_FIELD_CHARACTERS
                )
                self.accept = gr.Button("Put it in my edit", variant="primary")
        self.outcome = panel(elem_id="placement-outcome")
        self.outputs = [
            self.pictures,
            self.form,
            self.drafts,
            self.caption,
            self.checks,
            self.alt,
            self.outcome,
        ]
        on(self.drafts.click, self._use, state, self.outputs)
        on(
            self.caption.change,
            self._check,
            [state, self.caption],
            self.checks,
            trigger_mode="always_last",
        )

    def close(self, workspace: Workspace) -> Updates:
        workspace.finding.chosen = None
        return {self.pictures: "", self.form: gr.update(visible=False), self.outcome: ""}

    def choose(self, workspace: Workspace, value: str) -> Updates:
        """An insertion joins the edit at once. A replacement waits for its caption and alt text."""
        article, work = workspace.article, workspace.finding
        file = item_at(value, work.search, work.suggestions).file
        plan = self._assistant.plan(article, file, work.replacing or article.sections[work.section])
        if not isinstance(captions := work.captions.get(file.name), list):
            captions = work.captions[file.name] = self._assistant.caption(
                article, file, work.section
            )
        best = (
            first_usable(captions, self._policy)
            if plan.takes_caption and not work.replacing
            else None
        )
        work.chosen = (file, plan)
        workspace.session.note_shown(file.name, captions)
        text, old = literal(best.text) if best else "", work.replacing
        # A comment such as "do not add an image" must be read before anything is added.
        waits = old or plan.comment
        return {
            self.pictures: render(
                "find_view.placement", file, plan, old, old and article.file_of(old)
            ),
            self.form: gr.update(visible=True),
            self.drafts: render(
                "page.drafts", captions, self._policy, work.search, plan.takes_caption
            ),
            self.caption: gr.update(value=text, interactive=plan.takes_caption),
            self.alt: gr.update(value="", interactive=plan.takes_alt),
            self.outcome: "",
            **({} if waits else self.place(workspace, text, "")),
        }

    def place(self, workspace: Workspace, caption: str, alt: str) -> Updates:
        workspace.session.place(_chosen(workspace)[1].image, caption, alt)
        return {self.outcome: render("page.status", "✓ It is in your edit, below.")}

    @property
    def _policy(self) -> str:
        return self._assistant.settings.model_text

    def _use(self, workspace: Workspace, event: gr.EventData) -> Updates:
        try:
            work, (file, _) = workspace.finding, _chosen(workspace)
            caption = item_at(clicked(event)[1], work.search, work.captions_of(file))
        except AssistError as error:
            return {self.outcome: render("page.error", error)}
        return {self.caption: literal(caption.text), self.outcome: ""}

    def _check(self, workspace: Workspace, wikitext: str) -> str:
        try:
            article, (file, plan) = workspace.article, _chosen(workspace)
            text = plain_text(wikitext or "", article.page.dialect)
            entities = self._assistant.trace(text, article, file, workspace.finding.section)
            old = plan.image.replaces
            return render(
                "page.checks",
                text,
                entities,
                dropped_markup(old.caption, wikitext or "") if old else (),
            )
        except AssistError as error:
            return render("page.error", error)


def _chosen(workspace: Workspace) -> tuple[FileInfo, Plan]:
    if not workspace.finding.chosen:
        raise InputError("Choose one of the images first.")
    return workspace.finding.chosen
