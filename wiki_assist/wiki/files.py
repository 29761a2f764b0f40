"""A wiki's files: their pages, thumbnails, uses, structured data and translations."""

import hashlib
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from html import escape

from pydantic import BaseModel, ValidationError

from wiki_assist.errors import WikiError
from wiki_assist.wiki.address import WikiAddress, is_wikimedia
from wiki_assist.wiki.batches import AnswerCache, file_titles
from wiki_assist.wiki.entities import DEPICTS, ITEM_ID, Item, WikibaseEntity, to_item
from wiki_assist.wiki.file_info import FileInfo, exact_year, preferred_text
from wiki_assist.wiki.file_pages import fetch_file_pages, fetch_tags
from wiki_assist.wiki.pacing import urgency
from wiki_assist.wiki.replies import shown_words
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.transport import RefusedError

USES_PER_CALL = 500
MAX_DEPICTED = 6
"""Of one file. The prominent ones come first."""
MAX_NAMED = 100
"""The items whose names one look-up asks for."""
CLAIMS_PER_CALL = 8
"""A country's claims take over a megabyte, so they are asked for only where they are used."""
_INCEPTION, _PLACE = "P571", "P1071"
TRANSLATION_SERVICE = "https://cxserver.wikimedia.org"
MAX_TRANSLATED = 600  # characters
_USAGES = {"fu": "fileusage", "gu": "globalusage"}
_Uses = dict[str, list["FileUse"]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileUse:
    title: str
    host: str


class Files:
    def __init__(self, wiki: Wiki) -> None:
        self.host = wiki.address.host
        self.structured = StructuredData(wiki)
        self.translator = Translator(wiki)
        self.wiki = wiki
        self._pages: AnswerCache[FileInfo] = AnswerCache(5000)
        self._tags: AnswerCache[tuple[str, ...]] = AnswerCache(5000)
        self._uses = {prefix: AnswerCache[list[FileUse]](1000) for prefix in _USAGES}
        self._thumbnails: AnswerCache[bytes] = AnswerCache(64 * 2**20, len)

    def info(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """Fetch the pages of those files that exist, with their structured data."""
        return self.structured.added_to(self.pages(names))

    def pages(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """Fetch the pages of those files that exist, without their structured data."""
        return self._pages.get_many(names, partial(fetch_file_pages, self.wiki))

    def tagged(self, files: dict[str, FileInfo]) -> dict[str, FileInfo]:
        """Add the licence templates that the files' pages call, if requests can be spared."""
        tags = self._tags.get_many(files, partial(fetch_tags, self.wiki, files))
        return {name: replace(file, tags=tags.get(name, ())) for name, file in files.items()}

    def thumbnail(self, file: FileInfo) -> bytes:
        """Download a file's thumbnail."""
        download = partial(self.wiki.transport.download, file.thumb_url)
        return self._thumbnails.get(file.thumb_url, download)

    def same_bytes(self, data: bytes) -> str | None:
        """Find the name of the file on Commons, or on this wiki, with exactly these bytes."""
        digest = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        for address in filter(None, [self.wiki.shared_repository, self.wiki.address]):
            reply = next(self.wiki.query(address, list="allimages", aisha1=digest))
            if reply.allimages:
                return reply.allimages[0].name
        return None

    def usage(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Fetch some of this wiki's articles that show each file, if requests can be spared."""
        uses = self._uses["fu"].get_many(names, partial(self._fetch_uses, "fu", 4))
        return {name: [use.title for use in uses.get(name, [])] for name in names}

    def usage_anywhere(self, names: Sequence[str]) -> _Uses:
        """Fetch uses on all of Wikimedia's wikis too, for the files that two requests reach."""
        prefix = "gu" if is_wikimedia(self.host) else "fu"
        return self._uses[prefix].get_many(names, partial(self._fetch_uses, prefix, 2))

    @urgency("optional")
    def _fetch_uses(self, prefix: str, calls: int, names: Sequence[str]) -> _Uses:
        """A much-used file can fill a reply, so the others are asked for again."""
        wiki, scope = self.wiki, _USAGES[prefix]
        wanted = {f"{prefix}namespace": 0, f"{prefix}limit": USES_PER_CALL}
        uses: _Uses = {}
        for _ in range(calls):
            titles = file_titles([name for name in names if name not in uses])
            reply = wiki.transport.api(wiki.address, "query", titles=titles, prop=scope, **wanted)
            for page in reply.query.pages:
                for use in page.fileusage + page.globalusage:
                    found = FileUse(use.title.replace("_", " "), use.wiki or self.host)
                    uses.setdefault(page.name, []).append(found)
            if not reply.position or uses.keys() >= set(names):
                return {name: uses.get(name, []) for name in names}
        return uses


class StructuredData:
    """It is optional: what cannot be had is left out."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._files: AnswerCache[FileInfo] = AnswerCache(5000)
        """What the statements alone say. The items in them have only their ids."""
        self._named: AnswerCache[Item] = AnswerCache(5000)
        self._whole: AnswerCache[Item] = AnswerCache(5000)

    def items(self, ids: Iterable[str], is_whole: bool = True) -> dict[str, Item]:
        """Fetch Wikidata's items: a few with their kinds, images and categories, or many names."""
        wanted = list(dict.fromkeys(filter(ITEM_ID.fullmatch, ids)))[:MAX_NAMED]
        fetch = partial(self._fetch_items, "labels|aliases" + "|claims" * is_whole)
        if is_whole:
            return self._whole.get_spare("Wikidata's items", wanted, fetch, CLAIMS_PER_CALL)
        return self._named.get_spare("Wikidata's items", wanted, fetch)

    def known_item(self, item_id: str) -> Item | None:
        """Give an item that was fetched lately, and ask for none."""
        item = (self._named.known([item_id]) | self._whole.known([item_id])).get(item_id)
        return item if item and item.label else None

    def added_to(self, files: Mapping[str, FileInfo], subject: str = "") -> dict[str, FileInfo]:
        """Give files their structured data. The article's item, `subject`, is fetched too."""
        shared = [file.name for file in files.values() if file.shared]
        known = self._files.get_spare("Commons' structured data", shared, self._fetch_files)
        depicted = [item.id for about in known.values() for item in about.depicts]
        places = [about.place.id for about in known.values() if about.place]
        items = self.items([*depicted, *places], is_whole=False)
        # Only a name needs its kind, and a place has one already.
        names = [key for key in depicted if key in items and items[key].label[:1].isupper()]
        wanted = dict.fromkeys([subject, *(key for key in names if key not in places)])
        items |= {key: replace(items[key], kind="place") for key in places if key in items}
        items |= self.items([key for key in wanted if key][:CLAIMS_PER_CALL])
        items = {key: item for key, item in items.items() if item.label}
        return {
            name: self._completed(file, known[file.name], items) if file.name in known else file
            for name, file in files.items()
        }

    def _completed(self, file: FileInfo, about: FileInfo, items: Mapping[str, Item]) -> FileInfo:
        if not file.description:
            caption = preferred_text(about.structured_captions, self._wiki.dialect.language)
            file = replace(file, description=caption.text, description_language=caption.language)
        # Of a range of dates, the file page's metadata gives only the first.
        year = exact_year(file.date)
        is_rough = year and year in about.date and not exact_year(about.date)
        return replace(
            file,
            structured_captions=about.structured_captions,
            depicts=tuple(items[item.id] for item in about.depicts if item.id in items),
            place=about.place and items.get(about.place.id),
            date=about.date if is_rough else file.date or about.date,
        )

    def _fetch_files(self, names: Sequence[str]) -> dict[str, FileInfo]:
        wanted = {"sites": "commonswiki", "props": "info|labels|claims"}
        entities = self._entities(self._wiki.shared_repository, titles=file_titles(names), **wanted)
        found = {entity.title.partition(":")[2]: entity for entity in entities.values()}
        return {name: _stated(name, found.get(name, WikibaseEntity())) for name in names}

    def _fetch_items(self, parts: str, ids: Sequence[str]) -> dict[str, Item]:
        if not (repository := self._wiki.item_repository):
            return {}
        languages = list(dict.fromkeys([self._wiki.dialect.language, "mul", "en"]))
        wanted = {"ids": "|".join(ids), "props": parts, "languages": "|".join(languages)}
        found = self._entities(repository, languagefallback="1", **wanted)
        url = f"{repository.script('index')}?title="
        return {i: to_item(i, found.get(i, WikibaseEntity()), languages, url + i) for i in ids}

    def _entities(self, site: WikiAddress | None, **wanted: str) -> dict[str, WikibaseEntity]:
        with suppress(RefusedError):  # the site has no Wikibase
            if site:
                return self._wiki.transport.api(site, "wbgetentities", **wanted).entities
        return {}


def _stated(name: str, entity: WikibaseEntity) -> FileInfo:
    captions = tuple(entity.labels.values())
    depicts = tuple(map(Item, dict.fromkeys(entity.item_ids(DEPICTS))))[:MAX_DEPICTED]
    place, date = next(map(Item, entity.item_ids(_PLACE)), None), entity.date(_INCEPTION)
    return FileInfo(name, structured_captions=captions, depicts=depicts, place=place, date=date)


class Translator:
    """Asks Wikimedia's own service."""

    def __init__(self, wiki: Wiki) -> None:
        self.service = TRANSLATION_SERVICE if is_wikimedia(wiki.address.host) else ""
        """Empty on another wiki, whose texts are not sent to Wikimedia."""
        self._wiki = wiki
        self._translations: AnswerCache[str] = AnswerCache(1000)

    def into_english(self, text: str, language: str) -> str:
        """Translate the start of a text. Where the service cannot, give nothing."""
        if not (self.service and re.fullmatch(r"[a-z]{2,3}(?:-[a-z]+)?", language)):
            return ""
        text = text[:MAX_TRANSLATED]
        try:
            return self._translations.get(f"{language} {text}", partial(self._ask, text, language))
        except WikiError as error:
            log.info("A description could not be translated: %s", error)
            return ""

    def _ask(self, text: str, language: str) -> str:
        url = f"{self.service}/v2/mt/{language}/en/MinT"
        reply = self._wiki.transport.post(url, {"html": f"<p>{escape(text)}</p>"})
        try:
            return shown_words(_Translation.model_validate_json(reply).contents)
        except ValidationError:  # as for a language that the service lacks
            return ""


class _Translation(BaseModel):
    contents: str
