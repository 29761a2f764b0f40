"""The page: the article box above its views."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.editing.session import EditSession
from wiki_assist.errors import AssistError
from wiki_assist.ui.caption_view import CaptionView
from wiki_assist.ui.edit_view import EditView
from wiki_assist.ui.find_view import FIND_TAB, FindView
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.ui.review_view import ReviewView
from wiki_assist.ui.text_view import TextView
from wiki_assist.ui.widgets import Updates, clicked, on, panel, render
from wiki_assist.ui.workspace import Workspace, item_at

_DAY_SECONDS = 24 * 3600
_REVIEW_TAB = "review"
_FIRST_HINT = "Type an article's title or paste its link, then press Enter."


class App:
    def __init__(self, assistant: Assistant, blocks: gr.Blocks) -> None:
        self._assistant = assistant
        self.loading = ModelLoading(assistant)
        self.blocks = blocks
        self._state = gr.State(Workspace(), time_to_live=_DAY_SECONDS)
        self._lay_out()
        self._wire()

    def _lay_out(self) -> None:
        self._header = panel(self._status()[0], "header")
        with gr.Tab("A wiki article"):
            self._lay_out_article()
        with gr.Tab("Pasted text"):
            TextView(self._assistant, self.loading, self._state)

    def _lay_out_article(self) -> None:
        with gr.Row(equal_height=True):
            self._title = gr.Textbox(
                label="Article",
                placeholder="Article title or link",
                container=False,
                max_lines=1,
                autofocus=True,
                scale=6,
                html_attributes=gr.InputHTMLAttributes(autocomplete="off", spellcheck=False),
            )
            self._open_button = gr.Button("Open", variant="primary", scale=1, min_width=80)
        self._suggestions = panel(elem_id="suggestions")
        self._message = panel(render("page.hint", _FIRST_HINT), "message")
        self._heading = panel(elem_id="article-heading")
        # The style sheet hides it: showing a column in Gradio also shows all that is hidden in it.
        with gr.Column(elem_id="views"):
            shared = (self._assistant, self.loading, self._state)
            with gr.Tabs() as self._tabs:
                with gr.Tab("Caption an image"):
                    self._caption = CaptionView(*shared)
                with gr.Tab("Find an image", id=FIND_TAB, render_children=True):
                    self._find = FindView(*shared)
                with gr.Tab("Review the article", id=_REVIEW_TAB, render_children=True):
                    self._review = ReviewView(*shared)
            self._edit = EditView(self._assistant, self._review, self._state, self._find)

    def _wire(self) -> None:
        timer = gr.Timer(1)
        on([timer.tick, self.blocks.load], self._status, None, [self._header, timer])
        typed = [self._state, self._title]
        on(self._title.change, self._suggest, typed, self._suggestions, trigger_mode="always_last")
        outputs = [
            *(self._title, self._suggestions, self._message, self._heading),
            *(*self._caption.outputs, *self._review.outputs, *self._edit.outputs),
            *self._find.outputs,
        ]
        openings = [
            on([self._title.submit, self._open_button.click], self._open, typed, outputs),
            on(self._suggestions.click, self._open_suggestion, self._state, outputs),
            on(self.blocks.load, self._open_from_url, self._state, outputs),
        ]
        self._edit.wire(openings, self._new_revision, outputs)
        on(self._review.images.click, self._go_finding, self._state, [self._tabs, *outputs])

    def _go_finding(self, workspace: Workspace, event: gr.EventData) -> Iterator[Updates]:
        action, value = clicked(event)
        if action not in ("replace", "find"):
            yield gr.skip()
            return
        try:
            article, old = workspace.article, None
            if action == "replace":
                section = (old := item_at(value, article.revision, article.images)).section
            else:
                section = item_at(value, article.revision, article.sections).index
        except AssistError as error:
            yield {self._review.progress: render("page.error", error)}
            return
        # Gradio switches only when `selected` changes, and does not note an editor's own switch.
        yield {self._tabs: gr.update(selected=_REVIEW_TAB)}
        yield {self._tabs: gr.update(selected=FIND_TAB)}
        yield from self._find.start(workspace, section, old)

    def _status(self) -> tuple[str, Any]:
        header = render("page.header", self._assistant.wiki.address.host, self.loading)
        return header, gr.Timer(active=not self.loading.done)

    def _suggest(self, workspace: Workspace, text: str) -> str:
        text = (text or "").strip()
        try:
            wanted = 1 < len(text) < 100 and "://" not in text
            titles = self._assistant.wiki.suggest_titles(text) if wanted else []
        except AssistError:
            titles = []  # opening the article will say what is wrong
        return render("page.suggestions", [] if text == workspace.typed_title else titles)

    def _open_suggestion(self, workspace: Workspace, event: gr.EventData) -> Iterator[Updates]:
        title = workspace.typed_title = clicked(event)[1]
        yield {self._title: title}
        yield from self._open(workspace, title)

    def _open_from_url(self, workspace: Workspace, request: gr.Request) -> Iterator[Updates]:
        title = dict(request.query_params).get("article", "")
        yield {self._title: title} if title else gr.skip()
        yield from self._open(workspace, title) if title else []

    def _open(self, workspace: Workspace, text: str) -> Iterator[Updates]:
        asked = workspace.typed_title = (text or "").strip()
        yield {self._suggestions: "", self._message: render("page.busy", "Opening the article…")}
        try:
            article = self._assistant.open(asked)
        except AssistError as error:
            yield {self._message: render("page.error", error)}
            return
        if workspace.typed_title != asked:
            yield gr.skip()
            return
        same_article = bool(workspace.opened and workspace.opened.article.title == article.title)
        if workspace.opened and same_article:
            workspace.opened.follow(article)
        else:
            workspace.opened = EditSession(article, self._assistant.settings.model_text)
        self._assistant.prepare(article)
        yield {
            **self._new_revision(workspace, same_article),
            self._suggestions: "",
            self._message: "",
            **self._edit.open(workspace),
        }

    def _new_revision(self, workspace: Workspace, same_article: bool = True) -> Updates:
        return {
            self._heading: render("page.heading", workspace.article),
            **self._caption.open(workspace),
            **self._find.open(workspace),
            **self._review.open(workspace, same_article),
        }


def appearance() -> dict[str, Any]:
    """Give the theme, style sheet and script as arguments of `Blocks.launch`."""
    assets = files("wiki_assist") / "templates"
    # System fonts: Gradio's default ones come from Google's servers.
    fonts = {"font": ["system-ui", "sans-serif"], "font_mono": ["ui-monospace", "monospace"]}
    return {
        "theme": gr.themes.Default(primary_hue="blue", **fonts),
        "css": "".join((assets / name).read_text("utf-8") for name in ("parts.css", "app.css")),
        "head": f"<script>{(assets / 'app.js').read_text('utf-8')}</script>",
    }
