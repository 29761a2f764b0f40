"""Fetches structured data, in batches. It is optional: what cannot be had is left out."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from wiki_assist.errors import WikiError
from wiki_assist.wiki.address import WikiAddress
from wiki_assist.wiki.cache import AnswerCache
from wiki_assist.wiki.entities import (
    DEPICTS,
    INCEPTION,
    ITEM_ID,
    PLACE_OF_CREATION,
    Item,
    WikibaseEntity,
    to_item,
)
from wiki_assist.wiki.file_info import FileInfo, LanguageText, exact_year, preferred_text
from wiki_assist.wiki.pacing import PausedError
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.titles import TITLES_PER_CALL, bare_name, file_titles
from wiki_assist.wiki.transport import RefusedError

MAX_DEPICTED = 6
"""Of one file. The prominent ones come first."""
MAX_NAMED = 100
"""The items whose names one look-up asks for."""
CLAIMS_PER_CALL = 8
"""A country's claims take over a megabyte, so they are asked for only where they are used."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _FileStatements:
    captions: tuple[LanguageText, ...] = ()
    depicted_ids: tuple[str, ...] = ()
    place_id: str = ""
    date: str = ""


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
        with self._optional("Commons' structured data"):
            if shared and (repository := self._wiki.shared_repository):
                self._statements.get_many(shared, partial(self._fetch_statements, repository))
        known = self._statements.known(shared)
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
        with self._optional("Wikidata's items"):
            if wanted and (repository := self._wiki.item_repository):
                cache.get_many(wanted, partial(self._fetch_items, repository, parts), per_call)
        return cache.known(wanted)

    @contextmanager
    def _optional(self, what: str) -> Iterator[None]:
        try:
            with suppress(PausedError), self._wiki.optional():
                yield
        except WikiError as error:
            log.warning("Going on without some of %s: %s", what, error)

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

    def _fetch_statements(
        self, repository: WikiAddress, names: Sequence[str]
    ) -> dict[str, _FileStatements]:
        entities = self._entities(
            repository, sites="commonswiki", titles=file_titles(names), props="info|labels|claims"
        )
        found = {bare_name(entity.title): _statements_of(entity) for entity in entities.values()}
        return {name: found.get(name, _FileStatements()) for name in names}

    def _fetch_items(
        self, repository: WikiAddress, parts: str, ids: Sequence[str]
    ) -> dict[str, Item]:
        languages = list(dict.fromkeys([self._wiki.dialect.language, "mul", "en"]))
        entities = self._entities(
            repository,
            ids="|".join(ids),
            props=parts,
            languages="|".join(languages),
            languagefallback=1,
        )
        page = f"{repository.script('index')}?title="
        return {
            item_id: to_item(
                item_id, entities.get(item_id, WikibaseEntity()), languages, page + item_id
            )
            for item_id in ids
        }

    def _entities(self, repository: WikiAddress, **wanted: str | int) -> dict[str, WikibaseEntity]:
        try:
            return self._wiki.transport.api(repository, "wbgetentities", **wanted).entities
        except RefusedError:  # the site has no Wikibase
            return {}


def _statements_of(entity: WikibaseEntity) -> _FileStatements:
    return _FileStatements(
        captions=tuple(LanguageText(term.language, term.value) for term in entity.labels.values()),
        depicted_ids=tuple(dict.fromkeys(entity.item_ids(DEPICTS)))[:MAX_DEPICTED],
        place_id=next(iter(entity.item_ids(PLACE_OF_CREATION)), ""),
        date=entity.date(INCEPTION),
    )
