"""Where images can be found: file search, categories, linked articles and other languages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.text.words import WORD
from wiki_assist.wiki.address import WikiAddress, page_reference
from wiki_assist.wiki.entities import DEPICTS, ITEM_ID
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.replies import PageLink, PageReply
from wiki_assist.wiki.site import FILE_NAMESPACE, WIKITEXT, Wiki
from wiki_assist.wikitext.dialect import ENGLISH, Dialect
from wiki_assist.wikitext.page import Page

HITS = 100
CATEGORY_SAMPLE = 200
_MAX_WORDS, _MAX_CHARACTERS = 12, 200
_PICTURES_ONLY = "filetype:bitmap|drawing -fileres:0"
_OPERATORS = ("AND", "OR", "NOT", "NEAR")
# The editions with the most pictures come first.
_LANGUAGES = ("en", "de", "fr", "es", "it", "ru", "ja", "pl", "nl", "pt", "zh", "sv", "uk")


class Discovery:
    """Answers are kept for a few minutes, since an article's sections ask much the same."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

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
        name = re.sub(r"(?i)^category:", "", page_reference(category, self._repository.host).title)
        for address in dict.fromkeys([self._repository, self._wiki.address]):
            replies = self._wiki.query(address, **_members(name, "max"))
            if names := [page.name for reply in replies for page in reply.categorymembers]:
                return names
        raise NotFoundError(f"The category “{name}” has no files.")

    def category_sample(self, name: str) -> list[str]:
        """List the first files of one of the file repository's categories, in one request."""
        return self._list(_members(name, CATEGORY_SAMPLE))

    def subject_categories(self, file: FileInfo) -> list[str]:
        """List a file's categories without the hidden ones, which are about licences and upkeep."""
        address = self._repository if file.shared else self._wiki.address
        wanted = {"titles": f"File:{file.name}", "prop": "categories", "clshow": "!hidden"}
        return [c.name for page in self._wiki.ask(address, **wanted).pages for c in page.categories]

    def leads(self, titles: Sequence[str]) -> list[PageReply]:
        """Fetch the lead and the item of those pages that exist, in the order of their titles."""
        wanted = {"titles": "|".join(titles), "prop": "revisions|pageprops", **WIKITEXT}
        reply = self._wiki.ask(
            self._wiki.address, redirects=1, ppprop="wikibase_item", rvsection=0, **wanted
        )
        pages = {page.title: page for page in reply.pages if page.wikitext}
        return [pages[title] for title in reply.final_titles(titles).values() if title in pages]

    def editions(self, title: str, count: int) -> list[tuple[PageLink, Page]]:
        """Fetch an article in up to `count` other languages."""
        wanted = {"titles": title, "prop": "langlinks", "llprop": "url|langname", "lllimit": "max"}
        pages = self._wiki.ask(self._wiki.address, **wanted).pages if count else []
        links = [link for page in pages for link in page.langlinks]
        links.sort(key=lambda link: (*_LANGUAGES, link.lang).index(link.lang))
        editions = [(link, address) for link in links if (address := self._address_of(link))]
        return [(link, page) for link, at in editions[:count] for page in self._read(link, at)]

    @property
    def _repository(self) -> WikiAddress:
        return self._wiki.shared_repository or self._wiki.address

    @property
    def _has_cirrus(self) -> bool:
        reply = self._wiki.ask(self._repository, meta="siteinfo", siprop="extensions")
        return any(part.name == "CirrusSearch" for part in reply.extensions)

    def _list(self, wanted: dict[str, str | int]) -> list[str]:
        reply = self._wiki.ask(self._repository, **wanted)
        pages = sorted(reply.pages, key=lambda page: page.index)
        return list(dict.fromkeys(h.name for h in (*reply.search, *pages, *reply.categorymembers)))

    def _read(self, link: PageLink, address: WikiAddress) -> Iterator[Page]:
        self._wiki.transport.hosts.add(address.host)
        wanted = {"meta": "siteinfo", "siprop": "namespaces|namespacealiases", **WIKITEXT}
        reply = self._wiki.ask(address, titles=link.title, redirects=1, prop="revisions", **wanted)
        dialect = Dialect((*ENGLISH.file_namespaces, *reply.namespace_names(FILE_NAMESPACE)))
        return (parsed(page.wikitext, dialect) for page in reply.pages if page.revisions)

    def _address_of(self, link: PageLink) -> WikiAddress | None:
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


def parsed(wikitext: str, dialect: Dialect) -> Page:
    """Read another article. One that is past the parser's limits has nothing to offer."""
    with suppress(InputError):
        return Page(wikitext, dialect)
    return Page("")


def _searching(search: str, within: str = "text") -> dict[str, str | int]:
    wanted = {"list": "search", "srsearch": search, "srwhat": within, "srprop": ""}
    return {**wanted, "srnamespace": FILE_NAMESPACE, "srlimit": HITS}


def _members(category: str, limit: str | int) -> dict[str, str | int]:
    title = f"Category:{category}"
    return {"list": "categorymembers", "cmtitle": title, "cmtype": "file", "cmlimit": limit}
