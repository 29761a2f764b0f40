"""Checks an API reply once, so that its readers can trust its shape and show its text."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field

# Control characters, overrides of the writing direction, and halves of surrogate pairs.
_UNSHOWABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# An edit is built on the wikitext, and `continue` goes back as it came.
_KEPT_EXACT = ("content", "continue")

Value = TypeVar("Value")
Table = Annotated[dict[str, Value], BeforeValidator(lambda value: {} if value == [] else value)]
"""A JSON object. PHP writes an empty one as a list."""


def showable(text: str) -> str:
    """Remove the characters that would hide or reorder the text around them."""
    return _UNSHOWABLE.sub("", text)


def checked_reply(reply: object) -> dict[str, Any]:
    """Clean a reply's text. Raises `ValueError` if a part that we read has another shape."""
    _Reply.model_validate(reply)
    cleaned: dict[str, Any] = _cleaned(reply)
    return cleaned


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: v if k in _KEPT_EXACT else _cleaned(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return showable(value) if isinstance(value, str) else value


class _Shape(BaseModel, strict=True):
    """A field without a default must be there. Fields that are not listed are never read."""


class _Titled(_Shape):
    title: str


class _Slot(_Shape):
    content: str = ""


class _Slots(_Shape):
    main: _Slot


class _Revision(_Shape):
    revid: int
    slots: _Slots
    comment: str = ""


class _ImageInfo(_Shape):
    canonicaltitle: str = ""
    descriptionurl: str = ""
    thumburl: str = ""
    sha1: str = ""
    width: int = 0
    height: int = 0
    extmetadata: Table[dict[str, Any]] = {}


class _Protection(_Shape):
    type: str


class _LanguageLink(_Titled):
    lang: str
    url: str = ""
    langname: str = ""


class _GlobalUse(_Titled):
    wiki: str = ""


class _Page(_Shape):
    title: str = ""
    pageid: int = 0
    revisions: list[_Revision] = []
    imageinfo: list[_ImageInfo] = []
    images: list[_Titled] = []
    fileusage: list[_Titled] = []
    globalusage: list[_GlobalUse] = []
    categories: list[_Titled] = []
    langlinks: list[_LanguageLink] = []
    protection: list[_Protection] = []
    pageprops: Table[str] = {}


class _Renaming(_Shape):
    source: str = Field(alias="from")
    to: str
    tofragment: str = ""


class _General(_Shape):
    articlepath: str
    case: str
    lang: str = ""


class _Namespace(_Shape):
    name: str
    canonical: str = ""


class _NamespaceAlias(_Shape):
    id: int
    alias: str


class _MagicWord(_Shape):
    name: str
    aliases: list[str]


class _FileRepository(_Shape):
    local: bool = False
    url: str = ""
    thumb_url: str = Field(default="", alias="thumbUrl")
    script_url: str = Field(default="", alias="scriptDirUrl")
    description_url: str = Field(default="", alias="descBaseUrl")


class _ItemRepositoryUrl(_Shape):
    base: str
    scriptpath: str


class _ItemRepository(_Shape):
    url: _ItemRepositoryUrl


class _Wikibase(_Shape):
    repo: _ItemRepository


class _Query(_Shape):
    pages: list[_Page] = []
    normalized: list[_Renaming] = []
    redirects: list[_Renaming] = []
    search: list[_Titled] = []
    prefixsearch: list[_Titled] = []
    categorymembers: list[_Titled] = []
    allimages: list[_Titled] = []
    general: _General | None = None
    namespaces: dict[str, _Namespace] = {}
    namespacealiases: list[_NamespaceAlias] = []
    magicwords: list[_MagicWord] = []
    extensions: list[dict[str, Any]] = []
    repos: list[_FileRepository] = []
    wikibase: _Wikibase | None = None


class _Parse(_Shape):
    text: str = ""


class _Expansion(_Shape):
    wikitext: str = ""


class _Parameter(_Shape):
    aliases: list[str | int] = []


class _TemplateData(_Titled):
    params: Table[_Parameter] = {}


class _Refusal(_Shape):
    code: str = ""


class _Reply(_Shape):
    error: _Refusal | None = None
    position: dict[str, str | int] = Field(default={}, alias="continue")
    query: _Query = _Query()
    parse: _Parse = _Parse()
    expandtemplates: _Expansion = _Expansion()
    entities: Table[Any] = {}
    # The three parts of a TemplateData reply.
    pages: Table[_TemplateData] = {}
    normalized: list[_Renaming] = []
    redirects: list[_Renaming] = []
