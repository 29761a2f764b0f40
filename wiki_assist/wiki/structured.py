"""Fetches structured data, in batches. It is optional: what cannot be had is left out."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from wiki_assist.wiki.address import WikiAddress
from wiki_assist.wiki.batches import TITLES_PER_CALL, AnswerCache, file_titles
from wiki_assist.wiki.entities import DEPICTS, ITEM_ID, Item, WikibaseEntity, to_item
from wiki_assist.wiki.file_info import FileInfo, LanguageText, exact_year, preferred_text
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.transport import RefusedError

MAX_DEPICTED = 6
"""Of one file. The prominent ones come first."""
MAX_NAMED = 100
"""The items whose names one look-up asks for."""
CLAIMS_PER_CALL = 8
"""A country's claims take over a megabyte, so they are asked for only where they are used."""
_INCEPTION, _PLACE_OF_CREATION = "P571", "P1071"


@dataclass(frozen=True)
class _FileStatements:
    captions: tuple[LanguageText, ...]
    depicted_ids: tuple[str, ...]
    place_id: str
    date: str


class StructuredData:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._statements: AnswerCache[_FileStatements] = AnswerCache(5000)
        self._named: AnswerCache[Item] = AnswerCache(5000)
        self._whole: AnswerCache[Item] = AnswerCache(5000)

    def items(self, ids: Iterable[str]) -> dict[str, Item]:
        """Fetch a few of Wikidata's items, with their kinds, images and categories."""
        return self._items(self._whole, ids, "labels|aliases|claims", CLAIMS_PER_CALL)

    def known_item(self, item_id: str) -> Item | None:
        """Give an item that was fetched lately, and ask for none."""
        item = (self._named.known([item_id]) | self._whole.known([item_id])).get(item_id)
        return item if item and item.label else None

    def added_to(self, files: Mapping[str, FileInfo], subject: str = "") -> dict[str, FileInfo]:
        """Give files their structured data. The article's item, `subject`, is fetched too."""
        shared = [file.name for file in files.values() if file.shared]
        known = self._statements.get_spare("Commons' structured data", shared, self._fetch_files)
        depicted = [item for about in known.values() for item in about.depicted_ids]
        places = [about.place_id for about in known.values()]
        items = self._items(self._named, [*depicted, *places], "labels|aliases", TITLES_PER_CALL)
        # Only a name needs its kind, and a place has one already.
        names = [key for key in depicted if key in items and items[key].label[:1].isupper()]
        wanted = dict.fromkeys([subject, *(key for key in names if key not in places)])
        items |= {key: replace(items[key], kind="place") for key in places if key in items}
        items |= self.items([key for key in wanted if key][:CLAIMS_PER_CALL])
        return {
            name: self._completed(file, known[file.name], items) if file.name in known else file
            for name, file in files.items()
        }

    def _items(
        self, cache: AnswerCache[Item], ids: Iterable[str], parts: str, per_call: int
    ) -> dict[str, Item]:
        wanted = list(dict.fromkeys(filter(ITEM_ID.fullmatch, ids)))[:MAX_NAMED]
        fetch = partial(self._fetch_items, parts)
        return cache.get_spare("Wikidata's items", wanted, fetch, per_call)

    def _completed(
        self, file: FileInfo, about: _FileStatements, items: Mapping[str, Item]
    ) -> FileInfo:
        if not file.description:
            caption = preferred_text(about.captions, self._wiki.dialect.language)
            file = replace(file, description=caption.text, description_language=caption.language)
        # Of a range of dates, the file page's metadata gives only the first.
        year = exact_year(file.date)
        is_rough = year and year in about.date and not exact_year(about.date)
        ids = (*about.depicted_ids, about.place_id)
        named = {key: items[key] for key in ids if key in items and items[key].label}
        return replace(
            file,
            structured_captions=about.captions,
            depicts=tuple(named[item_id] for item_id in about.depicted_ids if item_id in named),
            place=named.get(about.place_id),
            date=about.date if is_rough else file.date or about.date,
        )

    def _fetch_files(self, names: Sequence[str]) -> dict[str, _FileStatements]:
        wanted = {"sites": "commonswiki", "props": "info|labels|claims"}
        entities = self._entities(self._wiki.shared_repository, titles=file_titles(names), **wanted)
        found = {entity.title.partition(":")[2]: entity for entity in entities.values()}
        return {name: _statements_of(found.get(name, WikibaseEntity())) for name in names}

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


def _statements_of(entity: WikibaseEntity) -> _FileStatements:
    return _FileStatements(
        captions=tuple(LanguageText(term.language, term.value) for term in entity.labels.values()),
        depicted_ids=tuple(dict.fromkeys(entity.item_ids(DEPICTS)))[:MAX_DEPICTED],
        place_id=next(iter(entity.item_ids(_PLACE_OF_CREATION)), ""),
        date=entity.date(_INCEPTION),
    )
