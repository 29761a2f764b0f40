"""What programs may ask, by the JSON API or `gradio_client`. The answers keep no state."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import gradio as gr
from gradio.context import LocalContext
from gradio.events import api
from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from wiki_assist import Assistant, AssistError, Steering, Upload
from wiki_assist.formats import first_problem
from wiki_assist.reports import records
from wiki_assist.reports.batch import review_record
from wiki_assist.rows import caption_of, to_row
from wiki_assist.vision.decode import read_image_bytes

AsLogin = Callable[[str | None], AbstractContextManager[None]]
"""Within its block, requests to the wiki name the contact that this login has given."""
Title = Annotated[str, Field(description="An article's title or link.", examples=["Ludlow Castle"])]
Model = Annotated[str | None, Field(description="A model of the server's. By default, its first.")]
Required = Annotated[
    list[str] | str | None, Field(description="Names that each caption must have.")
]
Forbidden = Annotated[list[str] | str | None, Field(description="Names that no caption may have.")]
Picture = Annotated[Base64Bytes | None, Field(description="The picture's bytes, in Base64.")]


class Asked(BaseModel, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True):
    """`gradio_client` may give the fields by their place, so their order is fixed."""

    def answer(self, assistant: Assistant) -> records.Record:
        raise NotImplementedError


class CaptionAsked(Asked):
    """Write captions for a file of the wiki, in an article."""

    article: Title
    file: str = Field(examples=["Ludlow Castle.jpg"])
    """A file's name or link."""
    section: str | None = None
    """A heading. By default, the section where the article has the file."""
    model: Model = None
    require: Required = None
    forbid: Forbidden = None

    def answer(self, assistant: Assistant) -> records.Captions:
        opened = assistant.open(self.article)
        info = assistant.at(opened).file(self.file)
        # The article may have the file under a former name, which redirects.
        uses = (i for i in opened.images if (page := opened.file_of(i)) and page.name == info.name)
        image, section = next(uses, info), self.section or None
        found = assistant.caption(opened, image, section, **_options(self))
        return records.Captions().with_drafts(found).with_notices(opened.notices)


class CaptionTextAsked(Asked):
    """Write captions for a picture beside any text. No wiki is contacted."""

    text: str = Field(examples=["The mill on the Teme reopened in 2019."])
    """The text that the picture stands beside."""
    picture: Picture = None
    title: str | None = None
    """The text's headline."""
    description: str | None = None
    """Who or what is in the picture."""
    model: Model = None
    require: Required = None
    forbid: Forbidden = None

    def answer(self, assistant: Assistant, file_name: str = "") -> records.Captions:
        data = self.picture
        upload = None if data is None else Upload(data, file_name, self.description or "")
        found = assistant.caption_text(self.text, upload, title=self.title or "", **_options(self))
        return records.Captions().with_drafts(found)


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
    picture: Picture = None

    def answer(self, assistant: Assistant) -> records.Checked:
        row = to_row(self.model_dump(), Path())
        request = assistant.captions.row_request(row.context, self.picture, row.steering)
        return records.Checked.model_validate(assistant.captions.judge(caption_of(row), request))


class ReviewAsked(Asked):
    """List an article's images with their findings."""

    article: Title
    with_captions: bool = False
    """Whether to draft captions for every image too."""

    def answer(self, assistant: Assistant) -> records.Review:
        opened = assistant.open(self.article)
        return review_record(assistant, opened, self.with_captions).with_notices(opened.notices)


class SuggestAsked(Asked):
    """Find images that a section could use."""

    article: Title
    section: str | None = None
    """A heading. By default, the lead."""
    query: str | None = None
    """Search words, in place of the section's own."""

    def answer(self, assistant: Assistant) -> records.SuggestedImages:
        opened = assistant.open(self.article)
        found = assistant.suggest(opened, self.section or None, words=self.query or "")
        images = [records.suggestion_record(suggestion) for suggestion in found.good]
        # The notices tell a search that failed from one that found nothing.
        return records.SuggestedImages(images=images).with_notices(opened.notices + found.notices)


GRADIO_ROUTES: dict[str, type[Asked]] = {
    "caption": CaptionAsked,
    "caption_text": CaptionTextAsked,
    "review": ReviewAsked,
    "suggest": SuggestAsked,
}
ROUTES = GRADIO_ROUTES | {"check": CheckAsked}


def _options(asked: CaptionAsked | CaptionTextAsked) -> dict[str, Any]:
    require, forbid = (
        [n] if isinstance(n, str) else n or [] for n in (asked.require, asked.forbid)
    )
    return {"steering": Steering(tuple(require), tuple(forbid)), "model": asked.model}


def add_gradio_endpoint(name: str, assistant: Assistant, as_login: AsLogin) -> None:
    """Call it inside a `gr.Blocks`. Here a `picture` is an uploaded file."""
    kind = GRADIO_ROUTES[name]

    def endpoint(*values: Any) -> dict[str, Any]:
        given = dict(zip(kind.model_fields, values, strict=True))
        picture = given.pop("picture", None)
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

    # Gradio describes an endpoint by its function's signature.
    parameters = []
    for key, field in kind.model_fields.items():
        default = Parameter.empty if field.is_required() else field.default
        parameters.append(Parameter(key, Parameter.POSITIONAL_OR_KEYWORD, default=default))
        endpoint.__annotations__[key] = gr.FileData | None if key == "picture" else field.annotation
    vars(endpoint)["__signature__"] = Signature(parameters, return_annotation=dict[str, Any])
    api(endpoint, api_name=name, api_description=kind.__doc__, concurrency_limit=None)
