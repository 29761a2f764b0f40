"""The endpoints for `gradio_client`. They answer in the command line's JSON and keep no state."""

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
from wiki_assist.reports.batch import review_record
from wiki_assist.reports.records import captions_record, suggestion_record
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
            opened, info = assistant.open(str(article)), assistant.file(str(file))
            image = next((image for image in opened.images if image.file == info.name), info)
            steering = _steering(require, forbid)
            return captions_record(
                assistant.caption(
                    opened, image, str(section or "") or None, steering=steering, model=model
                )
            )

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
            steering = _steering(require, forbid)
            return captions_record(
                assistant.caption_text(
                    str(text), upload, title=str(title or ""), steering=steering, model=model
                )
            )

    def review(article: str, with_captions: bool = False) -> Json:
        """An article's images and their findings."""
        with _explained():
            return review_record(assistant, assistant.open(str(article)), bool(with_captions))

    def suggest(article: str, section: str = "", query: str = "") -> Json:
        """Images that the section could use."""
        with _explained():
            opened = assistant.open(str(article))
            found = assistant.suggest(opened, str(section or "") or None, words=str(query or ""))
            return {"images": [suggestion_record(suggestion) for suggestion in found.good]}

    for endpoint in (caption, caption_text, review, suggest):
        api(endpoint, api_name=endpoint.__name__, concurrency_limit=None)


def _steering(require: list[str] | None, forbid: list[str] | None) -> Steering:
    lists = (names if isinstance(names, list) else [names or ""] for names in (require, forbid))
    return Steering(tuple(map(str, next(lists))), tuple(map(str, next(lists))))
