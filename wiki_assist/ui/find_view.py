"""The view that finds images for a section, each with its reason and a caption."""

from collections.abc import Iterator
from contextlib import closing

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.errors import AssistError
from wiki_assist.evidence.picture import Upload
from wiki_assist.search.service import MAX_QUERY_CHARACTERS
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.ui.placement_view import PlacementView
from wiki_assist.ui.previews import read_upload
from wiki_assist.ui.widgets import Updates, clicked, on, panel, render, section_choices
from wiki_assist.ui.workspace import ImageSearching, Workspace, item_at
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

FIND_TAB = "find"


class FindView:
    def __init__(self, assistant: Assistant, loading: ModelLoading, state: gr.State) -> None:
        self._assistant = assistant
        self._loading = loading
        with gr.Row(equal_height=True):
            self.section = gr.Dropdown(
                label="Illustrate", interactive=True, filterable=False, scale=2
            )
            self.words = gr.Textbox(
                label="Search words (optional)",
                max_lines=1,
                max_length=MAX_QUERY_CHARACTERS,
                scale=3,
            )
            start = gr.Button("Find images", variant="primary", scale=1, min_width=120)
        with gr.Accordion("Or start from a picture", open=False):
            self.own = panel(elem_id="find-own")
            upload = gr.File(label="Upload one", height=120, elem_id="like-upload")
        self.status = panel(elem_id="find-status")
        self.placement = PlacementView(assistant, state)
        self.results = panel(elem_id="find-results")
        self.outputs = [self.section, self.words, self.own, self.status, self.results]
        self.outputs += self.placement.outputs
        searches = [start.click, self.words.submit]
        on(searches, self._by_words, [state, self.section, self.words], self.outputs)
        on(upload.upload, self._by_upload, [state, self.section, upload], self.outputs)
        on(
            [self.own.click, self.results.click, self.status.click],
            self._click,
            [state, self.section],
            self.outputs,
        )

    def open(self, workspace: Workspace) -> Updates:
        article = workspace.article
        workspace.finding.search += 1
        workspace.finding = ImageSearching(article.opened_at, search=workspace.finding.search)
        return {
            self.section: gr.update(choices=section_choices(article), value=article.opened_at),
            self.own: render("find_view.own_images", article),
            self.status: render("page.hint", "Choose a section and press “Find images”."),
            self.results: "",
            **self.placement.close(workspace),
        }

    def start(
        self, workspace: Workspace, section: int, old: ImageSlot | None = None
    ) -> Iterator[Updates]:
        """From another view: illustrate a section, or replace `old`."""
        workspace.finding.replacing = old
        yield {self.section: section, self.words: ""}
        yield from self._search(workspace, section)

    def _by_words(self, workspace: Workspace, section: int, words: str) -> Iterator[Updates]:
        yield from self._search(workspace, section, words or "")

    def _by_upload(self, workspace: Workspace, section: int, path: str | None) -> Iterator[Updates]:
        try:
            yield from self._search(workspace, section, like=read_upload(path))
        except AssistError as error:
            yield {self.status: render("page.error", error)}

    def _click(self, workspace: Workspace, section: int, event: gr.EventData) -> Iterator[Updates]:
        action, value = clicked(event)
        try:
            article, work = workspace.article, workspace.finding
            if action == "like-own":
                like = item_at(value, article.revision, article.images)
                yield from self._search(workspace, section, like=like)
            elif action == "like":
                like_file = item_at(value, work.search, work.suggestions).file
                yield from self._search(workspace, section, like=like_file)
            elif action == "keep":
                yield from self.start(workspace, section)
            else:
                yield gr.skip()
        except AssistError as error:
            yield {self.status: render("page.error", error)}

    def _search(
        self,
        workspace: Workspace,
        section: int,
        words: str = "",
        like: ImageSlot | FileInfo | Upload | None = None,
    ) -> Iterator[Updates]:
        work = workspace.finding
        search = work.search = work.search + 1
        busy = render("page.busy", self._loading.waiting_message("Looking for images"))
        yield {self.status: busy, self.results: "", **self.placement.close(workspace)}
        try:
            article, taken = (
                workspace.article,
                [new.file for new in workspace.session.pending.images],
            )
            found = self._assistant.suggest(article, section, words=words, like=like, taken=taken)
            if work.search != search:
                return
            if work.replacing and work.replacing.section != section:
                work.replacing = None
            work.section, work.found, work.captions = section, found, {}
            old = work.replacing and (
                article.file_of(work.replacing) or FileInfo(work.replacing.file)
            )
            status = render("find_view.status", found, article.sections[section], old)
            yield {self.status: status, **self.show(workspace)}
            files = [suggestion.file for suggestion in found.good]
            with closing(self._assistant.caption_each(article, files, section)) as results:
                for file, captions in zip(files, results, strict=True):
                    if work.search != search:
                        return
                    work.captions[file.name] = captions
                    yield self.show(workspace)
        except AssistError as error:
            if work.search == search:
                yield {self.status: render("page.error", error)}

    def show(self, workspace: Workspace) -> Updates:
        work, policy = workspace.finding, self._assistant.settings.model_text
        if not work.found:
            return {}
        placed = {new.file for new in workspace.session.pending.images}
        return {self.results: render("find_view.results", work, placed, policy)}
