"""Where images can be found: file search, categories, linked articles and other languages."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.wiki.address import WikiAddress, article_reference
from wiki_assist.wiki.site import WIKITEXT, Wiki
from wiki_assist.wiki.titles import FILE_NAMESPACE, bare_name
from wiki_assist.wikitext.dialect import ENGLISH, Dialect

HITS = 20
# The editions with the most pictures come first.
_LANGUAGES = ("en", "de", "fr", "es", "it", "ru", "ja", "pl", "nl", "pt", "zh", "sv", "uk")
_WIKITEXT: dict[str, str | int] = {"prop": "revisions", **WIKITEXT}


class Discovery:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

    @property
    def is_rationed(self) -> bool:
        return self._wiki.transport.is_rationed

    @property
    def _repository(self) -> WikiAddress:
        return self._wiki.shared_repository or self._wiki.address

    @cached_property
    def _has_cirrus(self) -> bool:
        reply = self._query(self._repository, meta="siteinfo", siprop="extensions")
        return any(
            extension.get("name") == "CirrusSearch" for extension in reply.get("extensions", [])
        )

    def search_files(self, text: str) -> list[str]:
        """`text` is only words: no character of it reaches the search as an operator."""
        if not (words := " ".join(re.findall(r"\w+", text.lower())[:12])[:200]):
            return []
        if self._has_cirrus:
            searches = [{"srsearch": f"filetype:bitmap|drawing -fileres:0 {words}"}]
        else:
            searches = [{"srsearch": words, "srwhat": what} for what in ("title", "text")]
        options = {"list": "search", "srnamespace": FILE_NAMESPACE, "srlimit": HITS, "srprop": ""}
        replies = (self._query(self._repository, **options, **search) for search in searches)
        return [bare_name(hit["title"]) for reply in replies for hit in reply.get("search", [])]

    def category_files(self, category: str) -> list[str]:
        """From the file repository, else from the wiki itself."""
        name = re.sub(r"(?i)^category:", "", article_reference(category, self._repository.host)[0])
        for address in dict.fromkeys([self._repository, self._wiki.address]):
            replies = self._wiki.query_at(
                address,
                list="categorymembers",
                cmtitle=f"Category:{name}",
                cmtype="file",
                cmlimit="max",
            )
            if names := [
                bare_name(p["title"]) for r in replies for p in r.get("categorymembers", [])
            ]:
                return names
        raise NotFoundError(f"The category “{name}” has no files.")

    def leads(self, titles: Sequence[str]) -> dict[str, str]:
        options = {"titles": "|".join(titles), "redirects": 1, "rvsection": 0, **_WIKITEXT}
        return _wikitexts(self._query(self._wiki.address, **options)) if titles else {}

    def translations(self, title: str, count: int) -> Iterator[tuple[str, str, Dialect]]:
        """The language, wikitext and dialect of the article in up to `count` other editions."""
        options: dict[str, Any] = {"prop": "langlinks", "llprop": "url|langname", "lllimit": "max"}
        reply = self._query(self._wiki.address, titles=title, **options) if count else {}
        links = [link for page in reply.get("pages", []) for link in page.get("langlinks", [])]
        links.sort(key=lambda link: (*_LANGUAGES, link["lang"]).index(link["lang"]))
        editions = [(link, address) for link in links if (address := self._edition(link))]
        for link, address in editions[:count]:
            self._wiki.transport.hosts.add(address.host)
            wanted = {"meta": "siteinfo", "siprop": "namespaces|namespacealiases", **_WIKITEXT}
            reply = self._query(address, titles=link["title"], redirects=1, **wanted)
            names = [
                a["alias"] for a in reply.get("namespacealiases", []) if a["id"] == FILE_NAMESPACE
            ]
            names.append(
                reply.get("namespaces", {}).get(str(FILE_NAMESPACE), {}).get("name", "File")
            )
            for wikitext in _wikitexts(reply).values():
                dialect = Dialect((*ENGLISH.file_namespaces, *names))
                yield link.get("langname") or link["lang"], wikitext, dialect

    def _edition(self, link: dict[str, str]) -> WikiAddress | None:
        """A language link can name any site. Only `LANGUAGE.` plus this wiki's domain is asked."""
        own = self._wiki.address
        try:
            host = WikiAddress.parse(self._wiki.url(link.get("url", ""))).host
        except InputError:
            return None
        domain = re.fullmatch(r"[a-z-]+(\.[a-z][\w-]*\.[a-z]+)", own.host)
        sibling = domain and re.fullmatch(rf"[a-z-]+{re.escape(domain[1])}", host)
        known = sibling or host == self._repository.host
        return (
            WikiAddress(own.scheme, host, own.script_path) if known and host != own.host else None
        )

    def template_parameters(self, template: str) -> dict[str, dict[str, Any]]:
        """Fetch a template's TemplateData, in its own order. It is empty where there is none."""
        return self._wiki.templates.parameters([template]).get(template, {})

    def _query(self, address: WikiAddress, **parameters: Any) -> dict[str, Any]:
        return next(self._wiki.query_at(address, **parameters))


def _wikitexts(reply: dict[str, Any]) -> dict[str, str]:
    return {
        page["title"]: page["revisions"][0]["slots"]["main"].get("content", "")
        for page in reply.get("pages", [])
        if page.get("revisions")
    }
