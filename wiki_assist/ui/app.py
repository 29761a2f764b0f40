"""The Gradio page: one HTML component, whose script talks to the tabs."""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import gradio as gr
from fastapi import HTTPException
from pydantic import ValidationError

from wiki_assist.assistant import Assistant
from wiki_assist.formats import first_problem
from wiki_assist.ui.jobs import ModelLoading
from wiki_assist.ui.rendering import render
from wiki_assist.ui.tabs import Message, Tabs


class App:
    """Make it inside a `gr.Blocks`. `owner_of` says whose work a request may see."""

    def __init__(self, assistant: Assistant, owner_of: Callable[[Any], str]) -> None:
        self.loading = ModelLoading(assistant)
        self.tabs = tabs = Tabs(assistant, self.loading)

        def answer(message: object, request: gr.Request) -> dict[str, Any]:
            try:
                checked = Message.model_validate(message)
            except ValidationError as error:
                raise HTTPException(422, first_problem(error)) from error
            return tabs.answer(checked, owner_of(request))

        def wait(tab: object, request: gr.Request) -> None:
            tabs.wait(str(tab), owner_of(request))

        # The value never changes: Gradio runs it through a template, which no wiki's text may meet.
        gr.HTML(
            render("shell.page"),
            js_on_load="startWikiAssist(server, upload);",
            server_functions=[answer, wait],
            apply_default_css=False,
        )


def appearance() -> dict[str, Any]:
    """Give the theme, style sheet and script as arguments of `Blocks.launch`."""
    # System fonts: Gradio's default ones come from Google's servers.
    theme = gr.themes.Default(
        primary_hue="blue",
        font=["system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    )
    # The article stands in a shadow tree, which takes its own style sheet.
    article_style = (files("wiki_assist.ui") / "article.css").read_text("utf-8")
    script = f"const ARTICLE_STYLE = {json.dumps(article_style)};\n{_joined('scripts')}"
    return {
        "theme": theme,
        "head": f"<style>{_joined('styles')}</style><script>{{{script}}}</script>",
    }


def _joined(folder: str) -> str:
    parts = sorted((files("wiki_assist.ui") / folder).iterdir(), key=lambda part: part.name)
    return "\n".join(part.read_text("utf-8") for part in parts)
