"""Asks for one picture's captions and shows them, with the controls that steer them."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

import gradio as gr

from wiki_assist.assistant import Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import AssistError
from wiki_assist.evidence.picture import AnyImage
from wiki_assist.ui.loading import ModelLoading
from wiki_assist.ui.steering_panel import SteeringPanel, steered, with_agent
from wiki_assist.ui.waiting import wait_for
from wiki_assist.ui.widgets import Updates, clicked, entered, on, panel, render
from wiki_assist.ui.workspace import Captioning, Workspace
from wiki_assist.wiki.article import Article


class DraftsPanel:
    def __init__(self, assistant: Assistant, loading: ModelLoading, prefix: str) -> None:
        self._assistant = assistant
        self._loading = loading
        self.drafts = panel(elem_id=f"{prefix}-drafts")
        self.steering = SteeringPanel(assistant, prefix)
        self.outputs = [self.drafts, *self.steering.outputs]

    def wire(
        self,
        state: gr.State,
        work_of: Callable[[Workspace], Captioning],
        redraft: Callable[[Workspace], Iterator[Updates]],
        outputs: object,
    ) -> None:
        def steer(workspace: Workspace, event: gr.EventData) -> Iterator[Updates]:
            work = work_of(workspace)
            try:
                work.steering = steered(work, *clicked(event), entered(event))
                yield from redraft(workspace)
            except AssistError as error:
                yield {self.drafts: render("page.error", error)}

        def choose_model(workspace: Workspace, model: str) -> Iterator[Updates]:
            work = work_of(workspace)
            changed = model != work.model
            work.model, work.steering = model, replace(work.steering, rule=None)
            try:
                yield from redraft(workspace) if changed else [gr.skip()]
            except AssistError as error:
                yield {self.drafts: render("page.error", error)}

        on([self.steering.rule.click, self.steering.chips.click], steer, state, outputs)
        on(self.steering.model.change, choose_model, [state, self.steering.model], outputs)

    def clear(self, work: Captioning) -> Updates:
        work.steering, work.rule = Steering(), None
        return {self.drafts: "", self.steering.box: gr.update(visible=False)}

    def draft(
        self, work: Captioning, article: Article, subject: AnyImage, usable: bool = True
    ) -> Generator[Updates, None, bool]:
        """True once `work.captions` holds the answer; False if it failed or is no longer wanted."""
        assistant, number = self._assistant, work.request + 1
        work.request = number
        yield {self.drafts: render("page.busy", self._loading.waiting_message("Writing captions"))}
        try:
            request = assistant.request(article, subject, work.section, work.steering, work.model)
            rule = assistant.captioner_named(work.model).reader.rule(request)
            ticket = assistant.submit(
                replace(request, steering=replace(work.steering, rule=rule)), work.model
            )
            yield from wait_for(ticket, self.drafts, lambda: work.request == number)
            captions = ticket.result() if work.request == number else []
        except AssistError as error:
            yield (
                {self.drafts: render("page.error", error)} if work.request == number else gr.skip()
            )
            return False
        if work.request != number:
            yield gr.skip()
            return False
        work.captions, work.rule = captions, rule and with_agent(rule)
        policy = assistant.settings.model_text
        shown = render("page.drafts", captions, policy, number, usable, request.has_little_to_go_on)
        yield {self.drafts: shown, **self.steering.show(work, request)}
        return True
