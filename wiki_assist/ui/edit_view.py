"""The pending edit: accepting changes, their diff, and the hand-off to the wiki."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.errors import AssistError
from wiki_assist.ui.find_view import FindView
from wiki_assist.ui.review_view import ReviewView
from wiki_assist.ui.widgets import QUIET, Updates, clicked, on, panel, render
from wiki_assist.ui.workspace import Workspace
from wiki_assist.wikitext.diff import diff

# The browser's copy is read before each change, so two tabs on one article keep each other's work.
_WITH_STORED = "(state, stored, ...rest) => [state, wikiAssist.load(), ...rest]"
_OPENED = "(state, article) => { wikiAssist.opened(article); return [state, wikiAssist.load()]; }"
_WITH_TAB = "(state, stored) => { wikiAssist.reserveTab(); return [state, wikiAssist.load()]; }"


class EditView:
    def __init__(
        self,
        assistant: Assistant,
        review: ReviewView,
        state: gr.State,
        find: FindView | None = None,
    ) -> None:
        self._assistant = assistant
        self._review = review
        self._find = find
        self.pending = panel(elem_id="pending-edit")
        self.message = panel(elem_id="edit-message")
        self.hand_off = gr.Button("Review on the wiki", variant="primary", interactive=False)
        self.stored, self.to_store, self.form = (gr.Textbox(visible="hidden") for _ in range(3))
        self.outputs = [self.pending, self.message, self.hand_off]
        self.outputs += [self.stored, self.to_store, self.form]
        self._state = state

    def wire(
        self, openings: Any, new_revision: Callable[[Workspace], Updates], outputs: Any
    ) -> None:
        """`openings` open an article; `new_revision` redraws the other views."""
        self._new_revision = new_revision
        review, inputs = self._review, [self._state, self.stored]
        fields = [*inputs, review.caption, review.alt]
        events = [
            *(o.then(self._restore, inputs, outputs, js=_OPENED, **QUIET) for o in openings),
            on(review.accept.click, self._accept, fields, outputs, js=_WITH_STORED),
            *self._placements(inputs, outputs),
            on(self.pending.click, self._undo, inputs, outputs, js=_WITH_STORED),
            on(self.hand_off.click, self._hand_off, inputs, outputs, js=_WITH_TAB),
        ]
        for event in events:
            event.then(None, self.to_store, js="(state) => wikiAssist.save(state)")
        events[-1].then(None, self.form, js="(state) => wikiAssist.handOff(state)")

    def _placements(self, inputs: list[Any], outputs: Any) -> list[Any]:
        if not (find := self._find):
            return []
        view = find.placement

        def change(workspace: Workspace, stored: str, step: Callable[[], Updates]) -> Updates:
            try:
                _load(workspace, stored)
                return {**step(), **self._show(workspace)}
            except AssistError as error:
                return self._failed(error, view.outcome)

        def choose(workspace: Workspace, stored: str, event: gr.EventData) -> Updates:
            action, value = clicked(event)
            if action != "insert":
                return {self.to_store: ""}
            return change(workspace, stored, lambda: view.choose(workspace, value))

        def accept(workspace: Workspace, stored: str, caption: str, alt: str) -> Updates:
            return change(
                workspace, stored, lambda: view.place(workspace, caption or "", alt or "")
            )

        return [
            on(find.results.click, choose, inputs, outputs, js=_WITH_STORED),
            on(
                view.accept.click,
                accept,
                [*inputs, view.caption, view.alt],
                outputs,
                js=_WITH_STORED,
            ),
        ]

    def open(self, workspace: Workspace) -> Updates:
        """Tell the browser which article's stored changes to send back."""
        title = workspace.article.title
        return {self.stored: json.dumps({"key": self._storage_key(workspace), "title": title})}

    def _storage_key(self, workspace: Workspace) -> str:
        return f"wiki-assist|{self._assistant.wiki.address.host}|{workspace.article.title}"

    def _show(self, workspace: Workspace, message: str = "") -> Updates:
        page, work = workspace.article.page, workspace.session
        resolution = work.resolve()
        hunks = diff(page.wikitext, resolution.wikitext) if resolution.count else []
        value = work.pending.to_json() if work.pending != PendingEdit() else ""
        return {
            **self._review.overview(workspace),
            **(self._find.show(workspace) if self._find else {}),
            self.pending: render("review_view.pending", resolution, hunks, resolution.summary),
            self.message: message,
            self.hand_off: gr.update(interactive=bool(resolution.count)),
            self.to_store: json.dumps({"key": self._storage_key(workspace), "value": value}),
            self.form: "",
        }

    def _failed(self, error: AssistError, place: gr.HTML) -> Updates:
        return {place: render("page.error", error), self.to_store: "", self.form: ""}

    def _restore(self, workspace: Workspace, stored: str) -> Updates:
        if not workspace.opened:
            return {self.to_store: ""}
        try:
            _load(workspace, stored)
            return self._show(workspace)
        except AssistError as error:
            return {self.pending: "", **self._failed(error, self.message)}

    def _accept(self, workspace: Workspace, stored: str, caption: str, alt: str) -> Updates:
        try:
            _load(workspace, stored)
            before = workspace.session.pending
            workspace.session.accept(workspace.selected, caption or "", alt or "")
            same = before == workspace.session.pending
            outcome = "Nothing has changed yet." if same else "Accepted. See your edit below."
            return {**self._show(workspace), self._review.outcome: render("page.status", outcome)}
        except AssistError as error:
            return self._failed(error, self._review.outcome)

    def _undo(self, workspace: Workspace, stored: str, event: gr.EventData) -> Updates:
        try:
            _load(workspace, stored)
            workspace.session.drop(clicked(event)[1])
            updates = self._review.editor(workspace)
            if self._find:
                updates[self._find.placement.outcome] = ""
            return self._show(workspace) | updates
        except AssistError as error:
            return self._failed(error, self.message)

    def _hand_off(self, workspace: Workspace, stored: str) -> Updates:
        updates: Updates = {}
        try:
            _load(workspace, stored)
            # The wiki compares with its present text, so an older one would undo others' edits.
            article, note = self._assistant.open(workspace.article.title), ""
            changed = article.revision != workspace.article.revision
            workspace.session.follow(article)
            if changed:
                note = "The page has changed; your changes carried over. "
                updates = self._new_revision(workspace)
            updates |= self._show(workspace)
            form = self._assistant.hand_off(article, workspace.session.hand_off())
        except AssistError as error:
            return {
                self.to_store: "",
                **updates,
                self.message: render("page.error", error),
                self.form: "",
            }
        message = f"{note}The wiki's diff is open in a new tab. Nothing is saved until you publish."
        return updates | {
            self.form: json.dumps(asdict(form)),
            self.message: render("page.status", message),
        }


def _load(workspace: Workspace, stored: str) -> None:
    if stored:
        workspace.session.pending = PendingEdit.from_json(stored)
