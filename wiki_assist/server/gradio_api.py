"""The endpoints for `gradio_client`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.events import api

from wiki_assist.assistant import Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import AssistError
from wiki_assist.evidence.picture import Upload
from wiki_assist.server import answers
from wiki_assist.vision.decode import read_image_bytes

Json = dict[str, Any]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except AssistError as error:
        raise gr.Error(str(error), print_exception=False) from error


def add_endpoints(assistant: Assistant) -> None:
    def caption(
        article: str,
        file: str,
        section: str = "",
        model: str = "",
        require: list[str] | None = None,
        forbid: list[str] | None = None,
    ) -> Json:
        """Captions for a file of the wiki, in its own section unless another is named."""
        with _explained():
            asked = (str(article), str(file), str(section or ""), str(model or ""))
            return answers.caption(assistant, *asked, _steering(require, forbid))

    def caption_text(
        text: str,
        picture: gr.FileData | None = None,
        title: str = "",
        description: str = "",
        model: str = "",
        require: list[str] | None = None,
        forbid: list[str] | None = None,
    ) -> Json:
        """Captions for an uploaded picture beside any text."""
        with _explained():
            path = Path(picture["path"]) if isinstance(picture, dict) else None
            upload = (
                Upload(read_image_bytes(path), path.name, str(description or "")) if path else None
            )
            asked = (str(text), upload, str(title or ""), str(model or ""))
            return answers.caption_text(assistant, *asked, _steering(require, forbid))

    def review(article: str, with_captions: bool = False) -> Json:
        """An article's images and their findings."""
        with _explained():
            return answers.review(assistant, str(article), bool(with_captions))

    def suggest(article: str, section: str = "", query: str = "") -> Json:
        """Images that the section could use."""
        with _explained():
            return answers.suggest(assistant, str(article), str(section or ""), str(query or ""))

    for endpoint in (caption, caption_text, review, suggest):
        api(endpoint, api_name=endpoint.__name__, concurrency_limit=None)


def _steering(require: list[str] | None, forbid: list[str] | None) -> Steering:
    lists = (names if isinstance(names, list) else [names or ""] for names in (require, forbid))
    return Steering(tuple(map(str, next(lists))), tuple(map(str, next(lists))))
