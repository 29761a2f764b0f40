"""What a file's page says, read from the API's reply or from the rendered page."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from wiki_assist.text.html import html_to_text
from wiki_assist.wiki.address import is_wikimedia
from wiki_assist.wiki.entities import Item, LanguageText
from wiki_assist.wiki.replies import FileMetadata, PageReply, showable
from wiki_assist.wikitext.markup import Markup

METADATA_KEYS = [str(field.alias) for field in FileMetadata.model_fields.values()]
_PAGE_SELECTORS = {
    "description": "#fileinfotpl_desc + td",
    "date": "#fileinfotpl_date + td",
    "author": "#fileinfotpl_aut + td",
    "source": "#fileinfotpl_src + td",
    "licence": ".licensetpl_short",
}
_MARKS = tomllib.loads(Path(__file__).with_name("marks.toml").read_text("utf-8"))
MARK = {name: re.compile("|".join(patterns), re.IGNORECASE) for name, patterns in _MARKS.items()}
_TAG = re.compile(rf"(?i)(?:\{{\{{|\|(?:\w{{1,9}}=)?) *({MARK['licence_tag'].pattern})\s*(?=[|}}])")
_YEARS = re.compile(r"(?<!\d)((?:1\d|20)\d\d)(?!\d)(?:(['’]?s\b|er\b)|[–—/-](\d\d)(?![\d/-]))?")
_ROUGH_YEARS = 10
_LABELLED_LINK = re.compile(r'(class="external text" href="\w*:?//([^/"]+)[^<>]*>[^<>]*)')
_MAX_CHARACTERS = 50_000
_MAX_LANGUAGES = 12
_CODE = re.compile(r"[a-z]{2,3}(-\w+)*")
THUMBNAIL_WIDTH = 330
_STEPS = (20, 40, 60, 120, 250, 330, 500, 960)
_ORIGINAL_PATH = re.compile(r"(?!.*/thumb/)(.*)(/[0-9a-f]/[0-9a-f]{2}/([^/]+))")
_WIDTH_IN_URL = re.compile(rf"(?<=[/-]){THUMBNAIL_WIDTH}px-(?=[^/]*$)")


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
    """In the wiki's language, else in English, else in any. Without one, the structured caption."""
    date: str = ""
    """When it was taken or made, never when it was uploaded."""
    author: str = ""
    licence: str = ""
    title: str = ""
    categories: str = ""
    """With "|" between them."""
    deletion_reason: str = ""
    sha1: str = ""
    width: int = 0
    height: int = 0
    description_language: str = ""
    """Empty where the page does not mark it."""
    descriptions: tuple[LanguageText, ...] = ()
    structured_captions: tuple[LanguageText, ...] = ()
    depicts: tuple[Item, ...] = ()
    place: Item | None = None
    """Where it was taken or made."""
    source: str = ""
    assessments: str = ""
    """Commons' marks of merit, such as "quality|featured"."""
    is_bad: bool = False
    """On the wiki's bad image list, so that it shows as a bare link."""
    is_partial: bool = False
    """The wiki was too slow to read the page, so its empty texts say nothing."""
    tags: tuple[str, ...] = ()
    """The licence templates that its page calls. Only an article's own files have them."""

    @property
    def marks(self) -> list[str]:
        """Its tags and categories. Commons files each licence template under a category too."""
        return [*self.tags, *filter(None, self.categories.split("|"))]

    @property
    def is_non_free(self) -> bool:
        return self.non_free or any(map(MARK["non_free"].search, [self.licence, *self.marks]))

    @property
    def deletion(self) -> str:
        """The reason that it is up for deletion, or the mark that says so; else empty."""
        return self.deletion_reason or next(filter(MARK["deletion"].search, self.marks), "")

    @property
    def generated_by(self) -> str:
        """The words of its page that show it to be made by an AI; else empty."""
        page = "|".join([*self.marks, self.source, self.author, self.description, self.name])
        return found[0] if (found := MARK["generated"].search(page)) else ""

    @property
    def large_url(self) -> str:
        """A thumbnail to look at closely. Other wikis may draw one only when the API asks."""
        if not is_wikimedia(urlsplit(self.thumb_url).netloc):
            return self.thumb_url
        is_drawing = ".svg/" in self.thumb_url.lower()
        width = _STEPS[-1] if is_drawing else max(THUMBNAIL_WIDTH, _step_below(self.width))
        return _WIDTH_IN_URL.sub(f"{width}px-", self.thumb_url, count=1)

    @property
    def thumbnail_key(self) -> str:
        """Names these pixels in a cache: it changes with a new upload."""
        return f"thumbnail of {self.sha1 or self.thumb_url}"

    @property
    def facts(self) -> str:
        """The page's text beyond its description."""
        return "\n".join([self.title, self.date, self.author, *self.categories.split("|")])

    def description_in(self, language: str) -> str:
        """Give the description that the page marks as being in a language."""
        return _text_in(self.descriptions, language)

    def structured_caption_in(self, language: str) -> str:
        return _text_in(self.structured_captions, language)


def preferred_text(texts: Sequence[LanguageText], language: str) -> LanguageText:
    """Choose the text in `language`, else the English one, else the first."""
    return min(texts, key=lambda text: _rank(text.language, language), default=LanguageText("", ""))


def year_span(date: str) -> tuple[int, int] | None:
    """Give the first and last year that a date allows, if it names any."""
    years = []
    for found in _YEARS.finditer(date):
        year, plural, short_end = found.groups()
        years.append(int(year))
        if plural:
            years.append(int(year) + (99 if year.endswith("00") else 9))
        elif short_end and (found[0][4] != "-" or int(short_end) > 12):  # 1905-11 is a month
            years.append(max(int(year), int(year[:2] + short_end)))
    if not years:
        return None
    slack = _ROUGH_YEARS if MARK["roughly"].search(date) else 0
    first = 0 if MARK["until"].search(date) else min(years) - slack
    return first, 9999 if MARK["since"].search(date) else max(years) + slack


def exact_year(date: str) -> str:
    """Give a date's year, unless the date is rough or runs over several."""
    span = year_span(date)
    return str(span[0]) if span and span[0] == span[1] else ""


def from_reply(page: PageReply, language: str = "en") -> FileInfo | None:
    """Read a page of an `imageinfo` reply. A file that does not exist gives None."""
    # A shared file is `missing` too, but has `imageinfo`.
    if not page.imageinfo or (info := page.imageinfo[0]).filemissing:
        return None
    descriptions = _plain_texts(info.extmetadata.description, language)
    description = preferred_text(descriptions, language)
    # A link's label may be only "website", so its host is kept.
    source = {k: _LABELLED_LINK.sub(r"\1 (\2)", v) for k, v in info.extmetadata.source.items()}
    texts: dict[str, Any] = {
        name: preferred_text(_plain_texts(markups, "en"), "en").text
        for name, markups in (dict(info.extmetadata) | {"source": source}).items()
        if name != "description"
    }
    return FileInfo(
        name=(info.canonicaltitle or page.title).partition(":")[2],
        page_url=info.descriptionurl,
        thumb_url=info.thumburl,
        shared=page.imagerepository != "local",
        is_picture=info.mediatype in ("BITMAP", "DRAWING", "OFFICE", "3D"),
        non_free=texts.pop("non_free").lower() in ("true", "1", "yes"),
        description=description.text,
        description_language=description.language,
        descriptions=descriptions,
        date=_date_taken(texts.pop("date")),
        sha1=info.sha1,
        width=info.width,
        height=info.height,
        is_bad=bool(page.badfile),
        **texts,
    )


def with_rendered_page(file: FileInfo, markup: str) -> FileInfo:
    """Fill what is empty from the marks that Commons' templates leave in their HTML."""
    soup = BeautifulSoup(markup, "html.parser")
    found: dict[str, Any] = {
        name: _plain(element.decode_contents())
        for name, selector in _PAGE_SELECTORS.items()
        if not getattr(file, name) and (element := soup.select_one(selector))
    }
    found["date"] = _date_taken(found.get("date", file.date))
    marks = (mark.get_text().strip() for mark in soup.select(".licensetpl_nonfree"))
    return replace(file, non_free=file.non_free or "true" in marks, **found)


def licence_tags(wikitext: str) -> tuple[str, ...]:
    """List a file page's licence templates, also those that another takes as an argument."""
    found = _TAG.findall(Markup(wikitext[:_MAX_CHARACTERS]).masked)
    return tuple(dict.fromkeys(tag.replace("_", " ").strip() for tag in found))


def _plain_texts(markups: dict[str, str], language: str) -> tuple[LanguageText, ...]:
    """Read a field in its few best languages."""
    codes = sorted(markups, key=lambda code: _rank(code, language))[:_MAX_LANGUAGES]
    texts = ((code, text) for code in codes if (text := _plain(markups[code])))
    return tuple(LanguageText(code if _CODE.fullmatch(code) else "", text) for code, text in texts)


def _plain(markup: str) -> str:
    return showable(html_to_text(markup[:_MAX_CHARACTERS]))


def _date_taken(date: str) -> str:
    """Drop each part such as "25 March 2008 (original upload date)"."""
    parts = (part.strip() for part in re.split(r"[;\n]", date))
    return "; ".join(part for part in parts if part and not MARK["about_the_upload"].search(part))


def _rank(code: str, language: str) -> tuple[bool, ...]:
    return code != language, _base(code) != _base(language), _base(code) != "en"


def _text_in(texts: Sequence[LanguageText], language: str) -> str:
    best = preferred_text(texts, language)
    return best.text if _base(best.language) == _base(language) else ""


def _base(language: str) -> str:
    return language.partition("-")[0]


def never_the_original(thumb_url: str, file_width: int) -> str:
    """Replace the original, which the API gives for a narrow file, with the next step down."""
    url = urlsplit(thumb_url)
    original = _ORIGINAL_PATH.fullmatch(url.path)
    if not original or not is_wikimedia(url.netloc):
        return thumb_url
    if not (width := _step_below(min(file_width, THUMBNAIL_WIDTH + 1))):
        return ""
    root, place, name = original.groups()
    return url._replace(path=f"{root}/thumb{place}/{width}px-{name}", query="").geturl()


def _step_below(width: int) -> int:
    return max((step for step in _STEPS if step < width), default=0)
