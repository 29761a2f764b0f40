"""The API's replies as typed models, with text that is safe to show."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, OnErrorOmit

from wiki_assist.wiki.entities import Table, WikibaseEntity

# Control characters, overrides of the writing direction, and halves of surrogate pairs.
_UNSHOWABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# An edit is built on the wikitext, and `continue` goes back as it came.
_KEPT_EXACT = ("content", "continue")


def showable(text: str) -> str:
    """Remove the characters that would hide or reorder the text around them."""
    return _UNSHOWABLE.sub("", text)


def checked_reply(reply: object) -> "Reply":
    """Clean a reply's text. Raises `ValueError` if a part that we read has another shape."""
    return Reply.model_validate(_cleaned(reply))


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: v if k in _KEPT_EXACT else _cleaned(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return showable(value) if isinstance(value, str) else value


class _Shape(BaseModel, strict=True):
    """A field without a default must be there. Fields that are not listed are dropped."""


class Titled(_Shape):
    title: str

    @property
    def name(self) -> str:
        """The title without its namespace."""
        return self.title.partition(":")[2]


class _Slot(_Shape):
    content: str | None = None
    """None where it is hidden."""
    contentmodel: str = ""


class _Slots(_Shape):
    main: _Slot


class _Revision(_Shape):
    revid: int
    slots: _Slots
    parentid: int = 0
    comment: str = ""


class _ImageInfo(_Shape):
    canonicaltitle: str = ""
    descriptionurl: str = ""
    thumburl: str = ""
    filemissing: object = False
    mediatype: str = "BITMAP"
    sha1: str = ""
    width: int = 0
    height: int = 0
    extmetadata: Table[dict[str, Any]] = {}


class _Protection(_Shape):
    type: str


class LanguageLink(Titled):
    lang: str
    url: str = ""
    langname: str = ""


class _Use(Titled):
    wiki: str = ""


class PageReply(Titled):
    title: str = ""
    ns: int = 0
    missing: object = False
    special: object = False
    invalid: object = False
    invalidreason: str = ""
    imagerepository: str = "local"
    badfile: object = False
    pageid: int = 0
    index: int = 0
    """Its place among a search's hits."""
    revisions: list[_Revision] = []
    imageinfo: list[_ImageInfo] = []
    images: list[Titled] = []
    fileusage: list[_Use] = []
    globalusage: list[_Use] = []
    categories: list[Titled] = []
    langlinks: list[LanguageLink] = []
    protection: list[_Protection] = []
    pageprops: Table[str] = {}

    @property
    def wikitext(self) -> str:
        return (self.revisions and self.revisions[0].slots.main.content) or ""

    @property
    def item_id(self) -> str:
        return self.pageprops.get("wikibase_item", "")


class _Renaming(_Shape):
    source: str = Field(alias="from")
    to: str
    tofragment: str = ""


class General(_Shape):
    articlepath: str
    case: str
    lang: str = ""
    generator: str = "MediaWiki"


class _Namespace(_Shape):
    name: str
    canonical: str = ""


class _NamespaceAlias(_Shape):
    id: int
    alias: str


class _MagicWord(_Shape):
    name: str
    aliases: list[str]


class _Extension(_Shape):
    name: str = ""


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


class _Renamings(_Shape):
    normalized: list[_Renaming] = []
    redirects: list[_Renaming] = []

    def final_titles(self, titles: Sequence[str]) -> dict[str, str]:
        """Map each title that was asked for to the one that the reply has it under."""
        final = {title: title for title in titles}
        for step in (self.normalized, self.redirects):
            renamed = {renaming.source: renaming.to for renaming in step}
            final = {asked: renamed.get(title, title) for asked, title in final.items()}
        return final


class Query(_Renamings):
    pages: list[PageReply] = []
    search: list[Titled] = []
    prefixsearch: list[Titled] = []
    categorymembers: list[Titled] = []
    allimages: list[Titled] = []
    general: General | None = None
    namespaces: dict[str, _Namespace] = {}
    namespacealiases: list[_NamespaceAlias] = []
    magicwords: list[_MagicWord] = []
    extensions: list[_Extension] = []
    repos: list[_FileRepository] = []
    wikibase: _Wikibase | None = None

    def namespace_names(self, number: int) -> tuple[str, ...]:
        """List all that the wiki calls a namespace, with its own word first."""
        own = self.namespaces.get(str(number), _Namespace(name=""))
        aliases = [alias.alias for alias in self.namespacealiases if alias.id == number]
        return tuple(dict.fromkeys(filter(None, [own.name, own.canonical, *aliases])))


class _Parse(_Shape):
    text: str = ""


class _Expansion(_Shape):
    wikitext: str = ""


class _Parameter(_Shape, extra="allow"):
    aliases: list[str | int] = []


class _TemplateData(Titled):
    params: Table[_Parameter] = {}


class _Refusal(_Shape):
    code: str = ""
    info: str = ""


class Reply(_Renamings):
    error: _Refusal | None = None
    position: dict[str, str | int] = Field(default={}, alias="continue")
    query: Query = Query()
    parse: _Parse = _Parse()
    expandtemplates: _Expansion = _Expansion()
    entities: Table[OnErrorOmit[WikibaseEntity]] = {}
    pages: Table[_TemplateData] = {}
