"""What a file's page says, read from the API's reply or from the rendered page."""

from dataclasses import dataclass, replace
from typing import Any

from bs4 import BeautifulSoup

from wiki_assist.text.html import html_to_text

METADATA_FIELDS = {
    "description": "ImageDescription",
    "date": "DateTimeOriginal",
    "author": "Artist",
    "licence": "LicenseShortName",
    "title": "ObjectName",
    "categories": "Categories",
    "deletion_reason": "DeletionReason",
}
_PAGE_SELECTORS = {
    "description": "#fileinfotpl_desc + td",
    "date": "#fileinfotpl_date + td",
    "author": "#fileinfotpl_aut + td",
    "licence": ".licensetpl_short",
}
_MAX_CHARACTERS = 50_000


@dataclass(frozen=True)
class FileInfo:
    """All text is plain, and empty where the page does not say."""

    name: str
    """Where a file redirect leads."""
    page_url: str = ""
    thumb_url: str = ""
    shared: bool = False
    is_picture: bool = True
    non_free: bool = False
    description: str = ""
    date: str = ""
    """When it was taken or made, never when it was uploaded."""
    author: str = ""
    licence: str = ""
    title: str = ""
    categories: str = ""
    deletion_reason: str = ""
    sha1: str = ""
    width: int = 0
    height: int = 0

    @property
    def thumbnail_key(self) -> str:
        """Names these pixels in a cache: it changes with a new upload."""
        return f"thumbnail of {self.sha1 or self.thumb_url}"

    @property
    def facts(self) -> str:
        """The page's text beyond its description."""
        return "\n".join([self.title, self.date, self.author, *self.categories.split("|")])


def from_reply(page: dict[str, Any]) -> FileInfo | None:
    """None for a file that does not exist. A shared file is `missing` too, but has `imageinfo`."""
    info = (page.get("imageinfo") or [{}])[0]
    if not info or info.get("filemissing"):
        return None
    metadata = info.get("extmetadata") or {}
    texts: dict[str, Any] = {name: _text(metadata, key) for name, key in METADATA_FIELDS.items()}
    return FileInfo(
        name=info.get("canonicaltitle", page["title"]).partition(":")[2],
        page_url=info.get("descriptionurl", ""),
        thumb_url=info.get("thumburl", ""),
        shared=page.get("imagerepository", "local") != "local",
        is_picture=info.get("mediatype", "BITMAP") in ("BITMAP", "DRAWING", "OFFICE", "3D"),
        non_free=_text(metadata, "NonFree").lower() in ("true", "1", "yes"),
        sha1=info.get("sha1", ""),
        width=info.get("width", 0),
        height=info.get("height", 0),
        **texts,
    )


def with_rendered_page(file: FileInfo, markup: str) -> FileInfo:
    """Fill what is empty from the marks that Commons' templates leave in their HTML."""
    soup = BeautifulSoup(markup, "html.parser")
    found: dict[str, Any] = {
        name: html_to_text(element.decode_contents())
        for name, selector in _PAGE_SELECTORS.items()
        if not getattr(file, name) and (element := soup.select_one(selector))
    }
    marks = (mark.get_text().strip() for mark in soup.select(".licensetpl_nonfree"))
    return replace(file, non_free=file.non_free or "true" in marks, **found)


def _text(metadata: dict[str, Any], key: str) -> str:
    value = metadata.get(key, {}).get("value", "")
    if isinstance(value, dict):  # one text for each language
        value = value.get("en") or next((v for k, v in value.items() if k != "_type"), "")
    return html_to_text(str(value)[:_MAX_CHARACTERS])
