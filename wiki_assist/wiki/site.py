"""A wiki: its own words, its pages, and searches over their titles."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote, urljoin

from wiki_assist.errors import InputError, NotFoundError, WikiError
from wiki_assist.wiki.address import (
    PageReference,
    WikiAddress,
    article_reference,
    desktop_host,
    file_reference,
    is_wikimedia,
    linked_host,
    page_reference,
    split_url,
)
from wiki_assist.wiki.cache import AnswerCache
from wiki_assist.wiki.pacing import Pause, urgency
from wiki_assist.wiki.templates import Templates
from wiki_assist.wiki.titles import (
    CATEGORY_NAMESPACE,
    FILE_NAMESPACE,
    TALK_NAMESPACE,
    bare_name,
    in_groups,
)
from wiki_assist.wiki.transport import Transport
from wiki_assist.wikitext.dialect import ENGLISH, Dialect

MAX_CONTINUATIONS = 200
"""With 500 rows to a reply, a list may have 100,000."""
SEARCH_RESULTS = 8
WIKITEXT = {"rvprop": "content|ids", "rvslots": "main"}
"""The parameters that ask `prop=revisions` for a page's wikitext."""


@dataclass(frozen=True)
class Revision:
    title: str
    id: int
    wikitext: str
    files: tuple[str, ...]
    """The wiki's own list of the files that the page shows."""
    link: PageReference
    """What the link named, with the section that a redirect leads to."""
    redirected_from: str = ""
    protected: bool = False
    page_id: int = 0
    item_id: str = ""
    """The page's Wikidata item."""


class Wiki:
    """`transport` is another wiki's, for two wikis whose requests count together."""

    def __init__(self, address: str, contact: str = "", transport: Transport | None = None) -> None:
        self.address = WikiAddress.parse(address)
        self.transport = transport or Transport(self.address, contact)
        self.templates = Templates(self.transport, self.address)
        self._suggestions: AnswerCache[list[str]] = AnswerCache(1000)

    @property
    def needs_contact(self) -> bool:
        """Whether this is a Wikimedia wiki, and the requests identify nobody."""
        return self.transport.is_rationed

    @property
    def pause(self) -> Pause | None:
        """The wait that a request is in now. Reading it costs nothing."""
        return self.transport.pacer.pause

    def optional(self) -> AbstractContextManager[None]:
        """Within this block, an unidentified request fails rather than use up the last few."""
        return urgency("optional")

    def patient(self) -> AbstractContextManager[None]:
        """Within this block, requests wait out a pause of up to an hour, and none is optional."""
        return urgency("patient")

    def host_of(self, title_or_url: str) -> str:
        """Give the wiki that should open a link: another of Wikimedia's, or else this one."""
        host = linked_host(title_or_url)
        return host if is_wikimedia(host) and is_wikimedia(self.address.host) else self.address.host

    def query(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        """Yield each part of a continued query's reply."""
        return self.query_at(self.address, **parameters)

    def query_at(self, address: WikiAddress, **parameters: str | int) -> Iterator[dict[str, Any]]:
        """Query another site that this wiki draws on, such as Commons."""
        positions: list[dict[str, Any]] = [{}]
        while len(positions) <= MAX_CONTINUATIONS:
            reply = self.transport.api(address, "query", **parameters | positions[-1])
            yield reply.get("query", {})
            # `action` is not the wiki's to choose: no request may change anything.
            position = {k: v for k, v in reply.get("continue", {}).items() if _is_position(k)}
            if not position:
                return
            if position in positions:
                break
            positions.append(position)
        raise WikiError(f"{address.host} sent a list that does not end.")

    @cached_property
    def _info(self) -> dict[str, Any]:
        wanted = "general|namespaces|namespacealiases|magicwords"
        info = next(self.query(meta="siteinfo|filerepoinfo|wikibase", siprop=wanted))
        if not info.get("general"):
            raise WikiError(f"{self.address.script('api')} did not describe a wiki.")
        keys = ("url", "thumbUrl", "scriptDirUrl", "descBaseUrl")
        links = [repository.get(key) for repository in info.get("repos", []) for key in keys]
        if info.get("wikibase"):
            links.append(info["wikibase"]["repo"]["url"]["base"])
        for link in filter(None, links):
            self.transport.hosts.add(desktop_host(split_url(self.url(link))))
        return info

    @cached_property
    def dialect(self) -> Dialect:
        """The wiki's language, and its words for files and image options."""
        options = dict(ENGLISH.options)
        for word in self._info.get("magicwords", []):
            name = word["name"].removeprefix("img_")
            if name in options and name != word["name"] and word["aliases"]:
                options[name] = tuple(word["aliases"])
        return Dialect(
            namespace_names(self._info, FILE_NAMESPACE) or ENGLISH.file_namespaces,
            namespace_names(self._info, CATEGORY_NAMESPACE) or ENGLISH.category_namespaces,
            options,
            capital_first=self._info["general"]["case"] == "first-letter",
            language=self._info["general"].get("lang") or ENGLISH.language,
        )

    @property
    def shared_repository(self) -> WikiAddress | None:
        """Commons, or whatever wiki lends this one its files."""
        for repository in self._info.get("repos", []):
            if not repository.get("local") and repository.get("scriptDirUrl"):
                return WikiAddress.parse(self.url(repository["scriptDirUrl"] + "/api.php"))
        return None

    @property
    def item_repository(self) -> WikiAddress | None:
        """Wikidata, or whatever wiki holds this one's items."""
        if not self._info.get("wikibase"):
            return None
        url = self._info["wikibase"]["repo"]["url"]
        return WikiAddress.parse(self.url(f"{url['base']}{url['scriptpath']}/api.php"))

    @property
    def generator(self) -> str:
        """The software and its version."""
        return str(self._info["general"].get("generator", "MediaWiki"))

    def url(self, link: str) -> str:
        """Make a link from the wiki absolute."""
        try:
            return urljoin(self.address.script("api"), link)
        except ValueError as error:
            raise WikiError(f"{self.address.host} sent a link that is none ({error}).") from error

    def page_url(self, title: str) -> str:
        path = self._info["general"]["articlepath"]
        return self.url(path.replace("$1", quote(title.replace(" ", "_"), safe=":/(),")))

    def revision(self, title_or_url: str) -> Revision:
        """Fetch a page as it is now, through redirects. An edit is built on it, so no cache is."""
        reference = page_reference(title_or_url, self.address.host)
        replies = list(
            self.query(
                **self._selector(replace(reference, title=self._subject(reference.title))),
                redirects=1,
                converttitles=1,
                prop="revisions|images|info|pageprops",
                inprop="protection",
                ppprop="wikibase_item",
                imlimit="max",
                **WIKITEXT,
            )
        )
        parts = [page for reply in replies for page in reply.get("pages", [])]
        page = self._readable_page(parts, reference.title or title_or_url)
        redirects = replies[0].get("redirects", [])
        led_to = redirects[-1].get("tofragment", "") if redirects else ""
        return Revision(
            title=page["title"],
            id=page["revisions"][0]["revid"],
            wikitext=wikitext_of(page),
            files=tuple(bare_name(i["title"]) for part in parts for i in part.get("images", [])),
            link=replace(reference, fragment=reference.fragment or led_to),
            redirected_from=redirects[0]["from"] if redirects else "",
            protected=any(rule["type"] == "edit" for rule in page.get("protection", [])),
            page_id=page.get("pageid", 0),
            item_id=item_id_of(page),
        )

    def render(self, title: str, wikitext: str | None = None, revision: int | None = None) -> str:
        """Fetch the HTML of unsaved wikitext, else of a revision, else of the page as it is now.

        It is the wiki's own, and must be cleaned before it is shown.
        """
        subject: dict[str, str | int] = {"oldid": revision} if revision else {"page": title}
        if wikitext is not None:
            subject = {"title": title, "text": wikitext, "contentmodel": "wikitext", "pst": 1}
        reply = self.transport.api(
            self.address,
            "parse",
            **subject,
            prop="text",
            disableeditsection=1,
            disablelimitreport=1,
            disabletoc=1,
        )
        return str(reply.get("parse", {}).get("text", ""))

    def wikitexts(self, titles: Sequence[str]) -> dict[str, str]:
        """Fetch the wikitext of those pages that exist."""
        return {
            page["title"]: wikitext_of(page)
            for group in in_groups(titles)
            for reply in self.query(titles="|".join(group), prop="revisions", **WIKITEXT)
            for page in reply.get("pages", [])
            if page.get("revisions") and "title" in page
        }

    def suggest_titles(self, start: str) -> list[str]:
        """Complete a title as it is typed. An unidentified editor has no requests for this."""

        def fetch() -> list[str]:
            reply = next(self.query(list="prefixsearch", pssearch=start, pslimit=6))
            return [hit["title"] for hit in reply.get("prefixsearch", [])]

        return [] if self.needs_contact else self._suggestions.get(start, fetch)

    def search_articles(self, words: str, count: int = SEARCH_RESULTS) -> list[str]:
        """Find the titles of articles by their text."""
        replies = self.query(
            list="search", srsearch=words[:300], srwhat="text", srlimit=count, srprop=""
        )
        return [hit["title"] for hit in next(replies).get("search", [])]

    def category_articles(self, category: str) -> list[str]:
        """List the articles in a category, or whose talk pages are, without its subcategories."""
        name, _ = article_reference(category, self.address.host)
        title = name if self.dialect.is_category_link(name) else f"Category:{name}"
        replies = self.query(
            list="categorymembers", cmtitle=title, cmnamespace=f"0|{TALK_NAMESPACE}", cmlimit="max"
        )
        members = (page["title"] for reply in replies for page in reply.get("categorymembers", []))
        if titles := list(dict.fromkeys(map(self._subject, members))):
            return titles
        raise NotFoundError(f"“{title}” has no articles on {self.address.host}.")

    def file_title(self, name_or_url: str) -> str:
        """Give the title of a file that is named or linked, also by its page's number."""
        reference = file_reference(name_or_url)
        if reference.title:
            return reference.title
        host = linked_host(name_or_url) or self.address.host
        sites = (site for site in (self.address, self.shared_repository) if site)
        if not (site := next((site for site in sites if site.host == host), None)):
            raise InputError(f"That link is to {host}, which lends this wiki no files.")
        selector = {
            "revids" if reference.revision_id else "pageids": reference.revision_id
            or reference.page_id
        }
        pages = next(self.query_at(site, **selector)).get("pages", [])
        if not pages or pages[0].get("ns") != FILE_NAMESPACE:
            raise NotFoundError(f"That link leads to no file on {host}.")
        return f"File:{bare_name(pages[0].get('title', ''))}"

    def _subject(self, title: str) -> str:
        """Give a talk page's article. Requests for pictures are made on talk pages."""
        prefix, colon, article = title.partition(":")
        is_talk = colon and prefix.capitalize() in namespace_names(self._info, TALK_NAMESPACE)
        return article if is_talk else title

    def _selector(self, reference: PageReference) -> dict[str, str | int]:
        """Give the parameter that selects a page. A revision stands for the page that has it."""
        if reference.revision_id:
            pages = next(self.query(revids=reference.revision_id)).get("pages")
            if not pages:
                raise NotFoundError(
                    f"There is no revision {reference.revision_id} on {self.address.host}."
                )
            return {"pageids": pages[0].get("pageid", 0)}
        return {"pageids": reference.page_id} if reference.page_id else {"titles": reference.title}

    def _readable_page(self, parts: list[dict[str, Any]], asked: str) -> dict[str, Any]:
        """Join the parts of a continued reply about one page, which must hold wikitext."""
        page = {key: value for part in reversed(parts) for key, value in part.items()}
        if "title" not in page:
            raise NotFoundError(f"“{asked}” is not a page of {self.address.host}.")
        if page.get("invalid"):
            raise InputError(f"“{asked}” is not a valid title. {page.get('invalidreason', '')}")
        if page.get("special") and not page.get("missing"):
            raise NotFoundError(f"“{page['title']}” is a special page, not an article.")
        if not page.get("revisions"):
            raise NotFoundError(
                f"There is no page “{page['title']}” on {self.address.host}. "
                "Check its spelling and capitals."
            )
        slot = page["revisions"][0]["slots"]["main"]
        if slot.get("contentmodel") != "wikitext" or "content" not in slot:
            raise InputError(f"“{page['title']}” is not a wikitext page.")
        return page


def wikitext_of(page: dict[str, Any]) -> str:
    """Read the wikitext from a page of a reply."""
    return str(page["revisions"][0]["slots"]["main"].get("content", ""))


def item_id_of(page: dict[str, Any]) -> str:
    """Read the Wikidata item from a page of a reply."""
    return str(dict(page.get("pageprops", {})).get("wikibase_item", ""))


def namespace_names(siteinfo: dict[str, Any], number: int) -> tuple[str, ...]:
    """List all that a wiki calls a namespace, with its own word first."""
    namespace = siteinfo.get("namespaces", {}).get(str(number), {})
    aliases = [a["alias"] for a in siteinfo.get("namespacealiases", []) if a["id"] == number]
    names = [namespace.get("name"), namespace.get("canonical"), *aliases]
    return tuple(dict.fromkeys(filter(None, names)))


def _is_position(parameter: str) -> bool:
    return parameter.endswith(("continue", "offset", "start", "from"))
