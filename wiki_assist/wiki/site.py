"""A wiki: its own words, its pages, and searches over their titles."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, urljoin

from cachetools import TTLCache

from wiki_assist.errors import InputError, NotFoundError, WikiError
from wiki_assist.wiki.address import WikiAddress, article_reference, desktop_host, split_url
from wiki_assist.wiki.transport import Transport
from wiki_assist.wikitext.dialect import ENGLISH, Dialect

TITLES_PER_CALL = 50
FILE_NAMESPACE, CATEGORY_NAMESPACE = 6, 14
_WIKIMEDIA_FILE_HOSTS = {f"{name}.wikimedia.org" for name in ("commons", "upload", "thumb")}
_CONTENT = {"rvprop": "content|ids", "rvslots": "main"}


@dataclass(frozen=True)
class Revision:
    title: str
    id: int
    wikitext: str
    files: tuple[str, ...]
    """The wiki's own list of the files that the page shows."""
    fragment: str = ""
    redirected_from: str = ""
    protected: bool = False


class Wiki:
    def __init__(self, address: str, contact: str = "") -> None:
        self.address = WikiAddress.parse(address)
        self.transport = Transport(self.address, contact)
        self._suggestions: TTLCache[str, list[str]] = TTLCache(1000, ttl=600)
        self._lock = threading.Lock()

    def query(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        """Each part of a continued query's reply."""
        return self.query_at(self.address, **parameters)

    def query_at(self, address: WikiAddress, **parameters: str | int) -> Iterator[dict[str, Any]]:
        position: dict[str, Any] | None = {}
        while position is not None:
            reply = self.transport.api(address, "query", **parameters | position)
            yield reply.get("query", {})
            position = reply.get("continue")

    @cached_property
    def _info(self) -> dict[str, Any]:
        wanted = "general|namespaces|namespacealiases|magicwords"
        info = next(self.query(meta="siteinfo|filerepoinfo", siprop=wanted))
        if "general" not in info:
            raise WikiError(f"{self.address.script('api')} did not describe a wiki.")
        for repository in info.get("repos", []):
            for key in ("url", "thumbUrl", "scriptDirUrl", "descBaseUrl"):
                if repository.get(key):
                    self.transport.hosts.add(desktop_host(split_url(self.url(repository[key]))))
        if self.transport.hosts & _WIKIMEDIA_FILE_HOSTS:
            self.transport.hosts |= _WIKIMEDIA_FILE_HOSTS
        return info

    @cached_property
    def dialect(self) -> Dialect:
        options = dict(ENGLISH.options)
        for word in self._info["magicwords"]:
            if (name := word["name"].removeprefix("img_")) in options and name != word["name"]:
                options[name] = tuple(word["aliases"])
        return Dialect(
            self._namespace_names(FILE_NAMESPACE),
            self._namespace_names(CATEGORY_NAMESPACE),
            options,
            self._info["general"]["case"] == "first-letter",
        )

    @property
    def shared_repository(self) -> WikiAddress | None:
        """Commons, or whatever wiki lends this one its files."""
        lenders = (r for r in self._info.get("repos", []) if not r["local"] and "scriptDirUrl" in r)
        lender = next(lenders, None)
        return lender and WikiAddress.parse(self.url(lender["scriptDirUrl"] + "/api.php"))

    @property
    def generator(self) -> str:
        return str(self._info["general"].get("generator", "MediaWiki"))

    def url(self, link: str) -> str:
        return urljoin(self.address.script("api"), link)

    def page_url(self, title: str) -> str:
        path = self._info["general"]["articlepath"]
        return self.url(path.replace("$1", quote(title.replace(" ", "_"), safe=":/(),")))

    def revision(self, title_or_url: str) -> Revision:
        """The page as it is now, through redirects. Never cached: an edit is built on it."""
        title, fragment = article_reference(title_or_url, self.address.host)
        replies = list(
            self.query(
                titles=title,
                redirects=1,
                prop="revisions|images|info",
                inprop="protection",
                imlimit="max",
                **_CONTENT,
            )
        )
        pages = [page for reply in replies for page in reply.get("pages", [])]
        if not pages:
            raise NotFoundError(f"“{title}” is not a page of {self.address.host}.")
        if pages[0].get("invalid"):
            raise InputError(f"“{title}” is not a valid title. {pages[0].get('invalidreason', '')}")
        if not (revisions := [r for page in pages for r in page.get("revisions", [])]):
            raise NotFoundError(
                f"There is no page “{pages[0]['title']}” on {self.address.host}. "
                "Check its spelling and capitals."
            )
        content = revisions[0]["slots"]["main"]
        if content.get("contentmodel") != "wikitext" or "content" not in content:
            raise InputError(f"“{pages[0]['title']}” is not a wikitext page.")
        redirects = replies[0].get("redirects", [])
        return Revision(
            title=pages[0]["title"],
            id=revisions[0]["revid"],
            wikitext=content["content"],
            files=tuple(bare_name(i["title"]) for page in pages for i in page.get("images", [])),
            fragment=fragment or (redirects[-1].get("tofragment", "") if redirects else ""),
            redirected_from=redirects[0]["from"] if redirects else "",
            protected=any(rule["type"] == "edit" for rule in pages[0].get("protection", [])),
        )

    def wikitexts(self, titles: Sequence[str]) -> dict[str, str]:
        return {
            page["title"]: page["revisions"][0]["slots"]["main"].get("content", "")
            for group in in_groups(titles)
            for reply in self.query(titles="|".join(group), prop="revisions", **_CONTENT)
            for page in reply.get("pages", [])
            if page.get("revisions")
        }

    def suggest_titles(self, start: str) -> list[str]:
        with self._lock:
            titles = self._suggestions.get(start)
        if titles is None:
            reply = next(self.query(list="prefixsearch", pssearch=start, pslimit=6))
            titles = [hit["title"] for hit in reply.get("prefixsearch", [])]
            with self._lock:
                self._suggestions[start] = titles
        return titles

    def category_articles(self, category: str) -> list[str]:
        name, _ = article_reference(category, self.address.host)
        title = name if self.dialect.is_category_link(name) else f"Category:{name}"
        replies = self.query(list="categorymembers", cmtitle=title, cmnamespace=0, cmlimit="max")
        if titles := [page["title"] for r in replies for page in r.get("categorymembers", [])]:
            return titles
        raise NotFoundError(f"“{title}” has no articles on {self.address.host}.")

    def _namespace_names(self, number: int) -> tuple[str, ...]:
        namespace = self._info["namespaces"][str(number)]
        aliases = [
            entry["alias"] for entry in self._info["namespacealiases"] if entry["id"] == number
        ]
        return tuple(dict.fromkeys([namespace["name"], namespace["canonical"], *aliases]))


def bare_name(title: str) -> str:
    return title.partition(":")[2]


def in_groups(items: Sequence[str], size: int = TITLES_PER_CALL) -> Iterator[Sequence[str]]:
    return (items[start : start + size] for start in range(0, len(items), size))
