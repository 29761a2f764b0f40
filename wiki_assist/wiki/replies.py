"""The API's replies as typed models, with text that is safe to show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, BeforeValidator, Field, OnErrorOmit

from wiki_assist.text.html import html_to_text
from wiki_assist.wiki.entities import Table, WikibaseEntity, as_object
from wiki_assist.wikitext.dialect import TemplateParameter

# Control characters, overrides of the writing direction, and halves of surrogate pairs.
_UNSHOWABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# An edit is built on the wikitext, and `continue` goes back as it came.
_KEPT_EXACT = ("content", "continue")


def showable(text: str) -> str:
    """Remove the characters that would hide or reorder the text around them."""
    return _UNSHOWABLE.sub("", text)


def shown_words(html: str) -> str:
    return " ".join(showable(html_to_text(html)).split())


def checked_reply(reply: object) -> "Reply":
    """Clean a reply's text. Raises `ValueError` if a part that we read has another shape."""
    return Reply.model_validate(_cleaned(reply))


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: v if k in _KEPT_EXACT else _cleaned(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return showable(value) if isinstance(value, str) else value


def _at(*path: str) -> Any:
    """Read a field from where the API has it."""
    return Field(validation_alias=AliasPath(*path))


def _by_language(field: Any) -> dict[str, str]:
    value = field.get("value", "") if isinstance(field, dict) else ""
    marked = value if isinstance(value, dict) else {"": value}
    return {code: str(text) for code, text in marked.items() if code != "_type"}


Translations = Annotated[dict[str, str], BeforeValidator(_by_language)]
"""A field of `extmetadata`, by each language's code. That is empty for an unmarked text."""


class Titled(BaseModel):
    title: str

    @property
    def name(self) -> str:
        """The title without its namespace."""
        return self.title.partition(":")[2]


@dataclass(frozen=True)
class PastRevision:
    id: Annotated[int, _at("revid")]
    wikitext: Annotated[str, _at("slots", "main", "content")] = ""
    comment: str = ""
    parent: Annotated[int, _at("parentid")] = 0
    content_model: Annotated[str, _at("slots", "main", "contentmodel")] = ""
    """Empty where the text is hidden."""


class FileMetadata(BaseModel):
    """What `extmetadata` reads from a file's page. It is HTML that users wrote."""

    description: Translations = Field(default={}, alias="ImageDescription")
    date: Translations = Field(default={}, alias="DateTimeOriginal")
    non_free: Translations = Field(default={}, alias="NonFree")
    author: Translations = Field(default={}, alias="Artist")
    source: Translations = Field(default={}, alias="Credit")
    licence: Translations = Field(default={}, alias="LicenseShortName")
    title: Translations = Field(default={}, alias="ObjectName")
    categories: Translations = Field(default={}, alias="Categories")
    deletion_reason: Translations = Field(default={}, alias="DeletionReason")
    assessments: Translations = Field(default={}, alias="Assessments")


class _ImageInfo(BaseModel):
    canonicaltitle: str = ""
    descriptionurl: str = ""
    thumburl: str = ""
    filemissing: object = False
    mediatype: str = "BITMAP"
    sha1: str = ""
    width: int = 0
    height: int = 0
    extmetadata: Annotated[FileMetadata, BeforeValidator(as_object)] = FileMetadata()


class _Named(BaseModel):
    """A namespace, one of its aliases, a magic word, an extension or a protection."""

    id: int | None = None
    name: str = ""
    type: str = ""
    canonical: str = ""
    alias: str = ""
    aliases: list[str] = []


class PageLink(Titled):
    """A page that may be on another wiki: a language's edition, or a use of a file."""

    wiki: str = ""
    lang: str = ""
    url: str = ""
    langname: str = ""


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
    revisions: list[PastRevision] = []
    imageinfo: list[_ImageInfo] = []
    images: list[Titled] = []
    fileusage: list[PageLink] = []
    globalusage: list[PageLink] = []
    categories: list[Titled] = []
    langlinks: list[PageLink] = []
    protection: list[_Named] = []
    item_id: Annotated[str, _at("pageprops", "wikibase_item")] = ""
    disambiguation: Annotated[str | None, _at("pageprops", "disambiguation")] = None

    @property
    def wikitext(self) -> str:
        return self.revisions[0].wikitext if self.revisions else ""


class _Renaming(BaseModel):
    source: Annotated[str, _at("from")]
    to: str
    tofragment: str = ""


class _FileRepository(BaseModel):
    local: bool = False
    url: str = ""
    thumb_url: Annotated[str, _at("thumbUrl")] = ""
    script_url: Annotated[str, _at("scriptDirUrl")] = ""
    description_url: Annotated[str, _at("descBaseUrl")] = ""


class _Renamings(BaseModel):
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
    article_path: Annotated[str, _at("general", "articlepath")] = ""
    case: Annotated[str, _at("general", "case")] = ""
    language: Annotated[str, _at("general", "lang")] = ""
    generator: Annotated[str, _at("general", "generator")] = "MediaWiki"
    namespaces: dict[str, _Named] = {}
    namespacealiases: list[_Named] = []
    magicwords: list[_Named] = []
    extensions: list[_Named] = []
    repos: list[_FileRepository] = []
    items_url: Annotated[str, _at("wikibase", "repo", "url", "base")] = ""
    items_path: Annotated[str, _at("wikibase", "repo", "url", "scriptpath")] = ""

    def namespace_names(self, number: int) -> tuple[str, ...]:
        """List all that the wiki calls a namespace, with its own word first."""
        own = self.namespaces.get(str(number), _Named())
        aliases = [alias.alias for alias in self.namespacealiases if alias.id == number]
        return tuple(dict.fromkeys(filter(None, [own.name, own.canonical, *aliases])))


class _TemplateData(Titled):
    params: Table[TemplateParameter] = {}


class _Refusal(BaseModel):
    code: str = ""
    info: str = ""


class Reply(_Renamings):
    error: _Refusal | None = None
    position: Annotated[dict[str, str | int], _at("continue")] = {}
    query: Query = Query()
    html: Annotated[str, _at("parse", "text")] = ""
    expansion: Annotated[str, _at("expandtemplates", "wikitext")] = ""
    entities: Table[OnErrorOmit[WikibaseEntity]] = {}
    pages: Table[_TemplateData] = {}
