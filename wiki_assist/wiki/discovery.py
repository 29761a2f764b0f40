"""Where images can be found: file search, categories, linked articles and other languages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.text.words import WORD
from wiki_assist.wiki.address import WikiAddress, article_reference
from wiki_assist.wiki.cache import AnswerCache
from wiki_assist.wiki.entities import DEPICTS, ITEM_ID
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.replies import LanguageLink, Query
from wiki_assist.wiki.site import WIKITEXT, Wiki
from wiki_assist.wiki.titles import FILE_NAMESPACE
from wiki_assist.wikitext.dialect import ENGLISH, Dialect

HITS = 100
CATEGORY_SAMPLE = 200
_MAX_WORDS, _MAX_CHARACTERS = 12, 200
_PICTURES_ONLY = "filetype:bitmap|drawing -fileres:0"
_OPERATORS = ("AND", "OR", "NOT", "NEAR")
# The editions with the most pictures come first.
_LANGUAGES = ("en", "de", "fr", "es", "it", "ru", "ja", "pl", "nl", "pt", "zh", "sv", "uk")


@dataclass(frozen=True)
class Edition:
    """An article in another language."""

    code: str
    language: str
    title: str
    wikitext: str
    dialect: Dialect


@dataclass(frozen=True)
class LinkedPage:
    title: str
    lead: str
    item_id: str


class Discovery:
    """Answers are kept for a few minutes, since an article's sections ask much the same."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._lists: AnswerCache[list[str]] = AnswerCache(1000)
        self._linked: AnswerCache[LinkedPage] = AnswerCache(500)
        self._wikitexts: AnswerCache[str] = AnswerCache(16 * 2**20, len)
        self._editions: AnswerCache[list[Edition]] = AnswerCache(20)

    @property
    def is_rationed(self) -> bool:
        return self._wiki.transport.is_rationed

    def search_files(self, text: str) -> list[str]:
        """Find files by words. No character of `text` reaches the search as an operator."""
        found = WORD.findall(re.sub(r"['’]s\b", "", text))[:_MAX_WORDS]
        # Other words keep their case: in lower case, "İ" is two characters.
        words = " ".join(w.lower() if w in _OPERATORS else w for w in found)[:_MAX_CHARACTERS]
        if not words:
            return []
        if self._has_cirrus:
            return self._list(_searching(f"{_PICTURES_ONLY} {words}"))
        # MediaWiki's own search reads titles or texts. One request can hold a search of each.
        in_texts = {f"g{key}": value for key, value in _searching(words).items() if key != "list"}
        return self._list({**_searching(words, "title"), **in_texts, "generator": "search"})

    def files_depicting(self, item_id: str) -> list[str]:
        """Find the files whose structured data says that they show an item."""
        if not (ITEM_ID.fullmatch(item_id) and self._has_cirrus):
            return []
        return self._list(_searching(f"{_PICTURES_ONLY} haswbstatement:{DEPICTS}={item_id}"))

    def category_files(self, category: str) -> list[str]:
        """List a category's files, from the file repository or else from the wiki itself."""
        name = re.sub(r"(?i)^category:", "", article_reference(category, self._repository.host)[0])
        for address in dict.fromkeys([self._repository, self._wiki.address]):
            replies = self._wiki.query_at(address, **_members(name, "max"))
            if names := [page.name for reply in replies for page in reply.categorymembers]:
                return names
        raise NotFoundError(f"The category “{name}” has no files.")

    def category_sample(self, name: str) -> list[str]:
        """List the first files of one of the file repository's categories, in one request."""
        return self._list(_members(name, CATEGORY_SAMPLE))

    def subject_categories(self, file: FileInfo) -> list[str]:
        """List a file's categories without the hidden ones, which are about licences and upkeep."""
        address = self._repository if file.shared else self._wiki.address
        reply = self._query(
            address, titles=f"File:{file.name}", prop="categories", clshow="!hidden"
        )
        return [category.name for page in reply.pages for category in page.categories]

    def linked_pages(self, titles: Sequence[str]) -> dict[str, LinkedPage]:
        """Fetch the lead and the item of those pages that exist, by the titles that link them."""
        pages = self._linked.get_many(titles, self._fetch_linked)
        return {title: page for title, page in pages.items() if page.lead}

    def wikitexts(self, titles: Sequence[str]) -> dict[str, str]:
        """Fetch some articles, if a request can be spared."""
        with self._wiki.optional():
            return self._wikitexts.get_many(titles, self._wiki.wikitexts)

    def editions(self, title: str, count: int) -> list[Edition]:
        """Fetch an article in up to `count` other languages."""
        fetch = partial(self._fetch_editions, title, count)
        return self._editions.get(f"{count} {title}", fetch) if count else []

    @property
    def _repository(self) -> WikiAddress:
        return self._wiki.shared_repository or self._wiki.address

    @cached_property
    def _has_cirrus(self) -> bool:
        reply = self._query(self._repository, meta="siteinfo", siprop="extensions")
        return any(part.name == "CirrusSearch" for part in reply.extensions)

    def _list(self, wanted: dict[str, str | int]) -> list[str]:
        def fetch() -> list[str]:
            reply = self._query(self._repository, **wanted)
            pages = sorted(reply.pages, key=lambda page: page.index)
            hits = (*reply.search, *pages, *reply.categorymembers)
            return list(dict.fromkeys(hit.name for hit in hits))

        return self._lists.get(str(wanted), fetch)

    def _fetch_linked(self, titles: Sequence[str]) -> dict[str, LinkedPage]:
        reply = self._query(
            self._wiki.address,
            titles="|".join(titles),
            redirects=1,
            prop="revisions|pageprops",
            ppprop="wikibase_item",
            rvsection=0,
            **WIKITEXT,
        )
        pages = {
            page.title: LinkedPage(page.title, page.wikitext, page.item_id)
            for page in reply.pages
            if page.revisions
        }
        final = reply.final_titles(titles)
        return {title: pages.get(final[title], LinkedPage(title, "", "")) for title in titles}

    def _fetch_editions(self, title: str, count: int) -> list[Edition]:
        reply = self._query(
            self._wiki.address, titles=title, prop="langlinks", llprop="url|langname", lllimit="max"
        )
        links = [link for page in reply.pages for link in page.langlinks]
        links.sort(key=lambda link: (*_LANGUAGES, link.lang).index(link.lang))
        editions = [(link, address) for link in links if (address := self._address_of(link))]
        return [found for edition in editions[:count] for found in self._read_edition(*edition)]

    def _read_edition(self, link: LanguageLink, address: WikiAddress) -> Iterator[Edition]:
        self._wiki.transport.hosts.add(address.host)
        reply = self._query(
            address,
            titles=link.title,
            redirects=1,
            prop="revisions",
            meta="siteinfo",
            siprop="namespaces|namespacealiases",
            **WIKITEXT,
        )
        dialect = Dialect((*ENGLISH.file_namespaces, *reply.namespace_names(FILE_NAMESPACE)))
        for page in reply.pages:
            if page.revisions:
                yield Edition(
                    link.lang, link.langname or link.lang, page.title, page.wikitext, dialect
                )

    def _address_of(self, link: LanguageLink) -> WikiAddress | None:
        """A language link can name any site. Only `LANGUAGE.` plus this wiki's domain is asked."""
        own = self._wiki.address
        try:
            host = WikiAddress.parse(self._wiki.url(link.url)).host
        except InputError:
            return None
        domain = re.fullmatch(r"[a-z-]+(\.[a-z][\w-]*\.[a-z]+)", own.host)
        is_sibling = domain and re.fullmatch(rf"[a-z-]+{re.escape(domain[1])}", host)
        if host != own.host and (is_sibling or host == self._repository.host):
            return WikiAddress(own.scheme, host, own.script_path)
        return None

    def _query(self, address: WikiAddress, **parameters: str | int) -> Query:
        return next(self._wiki.query_at(address, **parameters))


def _searching(search: str, within: str = "text") -> dict[str, str | int]:
    wanted = {"list": "search", "srsearch": search, "srwhat": within, "srprop": ""}
    return {**wanted, "srnamespace": FILE_NAMESPACE, "srlimit": HITS}


def _members(category: str, limit: str | int) -> dict[str, str | int]:
    title = f"Category:{category}"
    return {"list": "categorymembers", "cmtitle": title, "cmtype": "file", "cmlimit": limit}
