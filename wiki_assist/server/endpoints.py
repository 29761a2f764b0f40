"""What programs may ask, by the JSON API or `gradio_client`. The answers keep no state."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.context import LocalContext
from gradio.events import api
from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from wiki_assist.assistant import Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import AssistError
from wiki_assist.evidence.picture import Upload
from wiki_assist.formats import first_problem
from wiki_assist.reports.batch import review_record
from wiki_assist.reports.records import (
    Captions,
    Record,
    SuggestedImages,
    check_record,
    suggestion_record,
)
from wiki_assist.rows import caption_of, to_row
from wiki_assist.vision.decode import read_image_bytes

Json = dict[str, Any]
Names = list[str] | None
AsLogin = Callable[[str | None], AbstractContextManager[None]]
"""Within its block, requests to the wiki name the contact that this login has given."""


class Asked(BaseModel, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True):
    def answer(self, assistant: Assistant) -> Record:
        raise NotImplementedError


class Steered(Asked):
    model: str | None = None
    """One of the server's models. By default, its first."""
    require: Names = None
    """Names that every caption must have."""
    forbid: Names = None
    """Names that no caption may have."""

    @property
    def steering(self) -> Steering:
        return Steering(tuple(self.require or ()), tuple(self.forbid or ()))


class AboutArticle(Asked):
    article: str = Field(examples=["Ludlow Castle"])
    """An article's title or link."""


class CaptionAsked(Steered, AboutArticle):
    """Write captions for a file of the wiki, in an article."""

    file: str = Field(examples=["Ludlow Castle.jpg"])
    """A file's name or link."""
    section: str | None = None
    """A heading. By default, the section where the article has the file."""

    def answer(self, assistant: Assistant) -> Record:
        opened = assistant.open(self.article)
        info = assistant.site_of(opened).file(self.file)
        # The article may have the file under a former name, which redirects.
        uses = (i for i in opened.images if (page := opened.file_of(i)) and page.name == info.name)
        image, section = next(uses, info), self.section or None
        found = assistant.caption(opened, image, section, steering=self.steering, model=self.model)
        return Captions().with_drafts(found).with_notices(opened.notices)


class CaptionTextAsked(Steered):
    """Write captions for a picture beside any text. No wiki is contacted."""

    text: str = Field(examples=["The mill on the Teme reopened in 2019."])
    """The text that the picture stands beside."""
    picture: Base64Bytes | None = None
    """The picture's bytes, in Base64."""
    title: str | None = None
    """The text's headline."""
    description: str | None = None
    """Who or what is in the picture."""

    def answer(self, assistant: Assistant, file_name: str = "") -> Record:
        data, title = self.picture, self.title or ""
        upload = None if data is None else Upload(data, file_name, self.description or "")
        found = assistant.caption_text(
            self.text, upload, title=title, steering=self.steering, model=self.model
        )
        return Captions().with_drafts(found)


class CheckAsked(Asked):
    """Judge a caption against a file page and a section. No wiki is contacted."""

    caption: str = Field(examples=["The mill on the Teme"], min_length=1)
    """The caption to judge."""
    description: str | None = Field(None, examples=["A mill on the River Teme, 2019"])
    """The file page's description."""
    image_name: str | None = None
    page_title: str | None = None
    section_title: str | None = None
    """The heading. None means the lead."""
    section: str | None = None
    """The section's text."""
    picture: Base64Bytes | None = None
    """The picture's bytes, in Base64."""

    def answer(self, assistant: Assistant) -> Record:
        row = to_row(self.model_dump(), Path())
        request = assistant.captions.row_request(row.context, self.picture, row.steering)
        return check_record(assistant.captions.judge(caption_of(row), request))


class ReviewAsked(AboutArticle):
    """List an article's images with their findings."""

    with_captions: bool = False
    """Whether to draft captions for every image too."""

    def answer(self, assistant: Assistant) -> Record:
        opened = assistant.open(self.article)
        return review_record(assistant, opened, self.with_captions).with_notices(opened.notices)


class SuggestAsked(AboutArticle):
    """Find images that a section could use."""

    section: str | None = None
    """A heading. By default, the lead."""
    query: str | None = None
    """Search words, in place of the section's own."""

    def answer(self, assistant: Assistant) -> Record:
        opened = assistant.open(self.article)
        found = assistant.suggest(opened, self.section or None, words=self.query or "")
        images = [suggestion_record(suggestion) for suggestion in found.good]
        # The notices tell a search that failed from one that found nothing.
        return SuggestedImages(images=images).with_notices(opened.notices + found.notices)


def add_gradio_endpoints(assistant: Assistant, as_login: AsLogin) -> None:
    """Call it inside a `gr.Blocks`. Gradio describes each endpoint by its signature."""

    def answer(kind: type[Asked], arguments: Json, picture: Any = None) -> Json:
        given = {name: arguments[name] for name in kind.model_fields.keys() & arguments.keys()}
        given |= {n: [given[n]] for n in ("require", "forbid") if isinstance(given.get(n), str)}
        given.pop("picture", None)
        try:
            asked = kind.model_validate(given)
            with as_login(getattr(LocalContext.request.get(None), "username", None)):
                if isinstance(asked, CaptionTextAsked) and isinstance(picture, dict):
                    asked.picture = read_image_bytes(path := Path(picture["path"]))
                    return asked.answer(assistant, path.name).as_json()
                return asked.answer(assistant).as_json()
        except (AssistError, ValidationError) as error:
            cause = first_problem(error) if isinstance(error, ValidationError) else str(error)
            raise gr.Error(cause, print_exception=False) from error

    def caption(
        article: str,
        file: str,
        section: str = "",
        model: str = "",
        require: Names = None,
        forbid: Names = None,
    ) -> Json:
        """Captions for a file of the wiki, in its own section unless another is named."""
        return answer(CaptionAsked, locals())

    def caption_text(
        text: str,
        picture: gr.FileData | None = None,
        title: str = "",
        description: str = "",
        model: str = "",
        require: Names = None,
        forbid: Names = None,
    ) -> Json:
        """Captions for an uploaded picture beside any text."""
        return answer(CaptionTextAsked, locals(), picture)

    def review(article: str, with_captions: bool = False) -> Json:
        """An article's images and their findings."""
        return answer(ReviewAsked, locals())

    def suggest(article: str, section: str = "", query: str = "") -> Json:
        """Images that the section could use."""
        return answer(SuggestAsked, locals())

    for endpoint in (caption, caption_text, review, suggest):
        api(endpoint, api_name=endpoint.__name__, concurrency_limit=None)
