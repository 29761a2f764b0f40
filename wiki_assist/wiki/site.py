"""A wiki: its own words, its pages, and searches over their titles."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import cast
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
from wiki_assist.wiki.replies import General, PageReply, Query
from wiki_assist.wiki.templates import Templates
from wiki_assist.wiki.titles import (
    CATEGORY_NAMESPACE,
    FILE_NAMESPACE,
    TALK_NAMESPACE,
    in_groups,
)
from wiki_assist.wiki.transport import Transport
from wiki_assist.wikitext.dialect import ENGLISH, Dialect

MAX_CONTINUATIONS = 200
"""With 500 rows to a reply, a list may have 100,000."""
SEARCH_RESULTS = 8
MAX_REVISIONS = 50
"""The most that a wiki gives with their text in one reply."""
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


@dataclass(frozen=True)
class PastRevision:
    id: int
    wikitext: str
    comment: str
    parent: int = 0


class Wiki:
    """`transport` is another wiki's, for two wikis whose requests count together."""

    def __init__(self, address: str, contact: str = "", transport: Transport | None = None) -> None:
        self.address = WikiAddress.parse(address)
        self.transport = transport or Transport(self.address, contact)
        self.templates = Templates(self.transport, self.address)
        self._suggestions: AnswerCache[list[str]] = AnswerCache(1000)
        self._link_titles: AnswerCache[dict[str, bool]] = AnswerCache(1000)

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

    def query(self, **parameters: str | int) -> Iterator[Query]:
        """Yield each part of a continued query's reply."""
        return self.query_at(self.address, **parameters)

    def query_at(self, address: WikiAddress, **parameters: str | int) -> Iterator[Query]:
        """Query another site that this wiki draws on, such as Commons."""
        positions: list[dict[str, str | int]] = [{}]
        while len(positions) <= MAX_CONTINUATIONS:
            reply = self.transport.api(address, "query", **parameters | positions[-1])
            yield reply.query
            # `action` is not the wiki's to choose: no request may change anything.
            position = {k: v for k, v in reply.position.items() if _is_position(k)}
            if not position:
                return
            if position in positions:
                break
            positions.append(position)
        raise WikiError(f"{address.host} sent a list that does not end.")

    @cached_property
    def _info(self) -> Query:
        wanted = "general|namespaces|namespacealiases|magicwords"
        info = next(self.query(meta="siteinfo|filerepoinfo|wikibase", siprop=wanted))
        if not info.general:
            raise WikiError(f"{self.address.script('api')} did not describe a wiki.")
        links = [info.wikibase.repo.url.base] if info.wikibase else []
        for files in info.repos:
            links += [files.url, files.thumb_url, files.script_url, files.description_url]
        for link in filter(None, links):
            self.transport.hosts.add(desktop_host(split_url(self.url(link))))
        return info

    @property
    def _general(self) -> General:
        return cast(General, self._info.general)

    @cached_property
    def dialect(self) -> Dialect:
        """The wiki's language, and its words for files and image options."""
        options = dict(ENGLISH.options)
        for word in self._info.magicwords:
            name = word.name.removeprefix("img_")
            if name in options and name != word.name and word.aliases:
                options[name] = tuple(word.aliases)
        return Dialect(
            self._info.namespace_names(FILE_NAMESPACE) or ENGLISH.file_namespaces,
            self._info.namespace_names(CATEGORY_NAMESPACE) or ENGLISH.category_namespaces,
            options,
            capital_first=self._general.case == "first-letter",
            language=self._general.lang or ENGLISH.language,
        )

    @property
    def shared_repository(self) -> WikiAddress | None:
        """Commons, or whatever wiki lends this one its files."""
        for repository in self._info.repos:
            if not repository.local and repository.script_url:
                return WikiAddress.parse(self.url(f"{repository.script_url}/api.php"))
        return None

    @property
    def item_repository(self) -> WikiAddress | None:
        """Wikidata, or whatever wiki holds this one's items."""
        if not self._info.wikibase:
            return None
        url = self._info.wikibase.repo.url
        return WikiAddress.parse(self.url(f"{url.base}{url.scriptpath}/api.php"))

    @property
    def generator(self) -> str:
        """The software and its version."""
        return self._general.generator

    def url(self, link: str) -> str:
        """Make a link from the wiki absolute."""
        try:
            return urljoin(self.address.script("api"), link)
        except ValueError as error:
            raise WikiError(f"{self.address.host} sent a link that is none ({error}).") from error

    def page_url(self, title: str) -> str:
        path = self._general.articlepath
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
        parts = [page for reply in replies for page in reply.pages]
        page = self._readable_page(parts, reference.title or title_or_url)
        redirects = replies[0].redirects
        led_to = redirects[-1].tofragment if redirects else ""
        return Revision(
            title=page.title,
            id=page.revisions[0].revid,
            wikitext=page.wikitext,
            files=tuple(file.name for part in parts for file in part.images),
            link=replace(reference, fragment=reference.fragment or led_to),
            redirected_from=redirects[0].source if redirects else "",
            protected=any(rule.type == "edit" for rule in page.protection),
            page_id=page.pageid,
            item_id=page.item_id,
        )

    def revisions_since(self, title: str, revision: int) -> list[PastRevision]:
        """Fetch the first 99 revisions after `revision`, oldest first, less the hidden ones."""
        replies = self.query(
            titles=title,
            prop="revisions",
            rvprop="ids|content|comment",
            rvslots="main",
            rvdir="newer",
            rvstartid=revision,
            rvlimit=MAX_REVISIONS,
        )
        return [
            PastRevision(later.revid, later.slots.main.content, later.comment, later.parentid)
            for reply in islice(replies, 2)
            for page in reply.pages
            for later in page.revisions
            if later.revid > revision and later.slots.main.content is not None
        ]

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
        return reply.parse.text

    def wikitexts(self, titles: Sequence[str]) -> dict[str, str]:
        """Fetch the wikitext of those pages that exist."""
        return {
            page.title: page.wikitext
            for group in in_groups(titles)
            for reply in self.query(titles="|".join(group), prop="revisions", **WIKITEXT)
            for page in reply.pages
            if page.revisions
        }

    def suggest_titles(self, start: str) -> list[str]:
        """Complete a title as it is typed. An unidentified editor has no requests for this."""

        def fetch() -> list[str]:
            reply = next(self.query(list="prefixsearch", pssearch=start, pslimit=6))
            return [hit.title for hit in reply.prefixsearch]

        return [] if self.needs_contact else self._suggestions.get(start, fetch)

    def titles_to_link(self, start: str) -> dict[str, bool]:
        """Complete a title as `suggest_titles` does. True marks a disambiguation page."""

        def fetch() -> dict[str, bool]:
            lists = {"list": "prefixsearch", "pssearch": start, "pslimit": "6", "redirects": "1"}
            pages = {"generator": "prefixsearch", "gpssearch": start, "gpslimit": "6"}
            reply = next(self.query(prop="pageprops", ppprop="disambiguation", **lists | pages))
            marked = {page.title for page in reply.pages if page.pageprops}
            final = reply.final_titles([hit.title for hit in reply.prefixsearch])
            return {title: target in marked for title, target in final.items()}

        return {} if self.needs_contact else self._link_titles.get(start, fetch)

    def search_articles(self, words: str, count: int = SEARCH_RESULTS) -> list[str]:
        """Find the titles of articles by their text."""
        replies = self.query(
            list="search", srsearch=words[:300], srwhat="text", srlimit=count, srprop=""
        )
        return [hit.title for hit in next(replies).search]

    def category_articles(self, category: str) -> list[str]:
        """List the articles in a category, or whose talk pages are, without its subcategories."""
        name, _ = article_reference(category, self.address.host)
        title = name if self.dialect.is_category_link(name) else f"Category:{name}"
        replies = self.query(
            list="categorymembers", cmtitle=title, cmnamespace=f"0|{TALK_NAMESPACE}", cmlimit="max"
        )
        members = (page.title for reply in replies for page in reply.categorymembers)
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
        pages = next(self.query_at(site, **selector)).pages
        if not pages or pages[0].ns != FILE_NAMESPACE:
            raise NotFoundError(f"That link leads to no file on {host}.")
        return f"File:{pages[0].name}"

    def _subject(self, title: str) -> str:
        """Give a talk page's article. Requests for pictures are made on talk pages."""
        prefix, colon, article = title.partition(":")
        is_talk = colon and prefix.capitalize() in self._info.namespace_names(TALK_NAMESPACE)
        return article if is_talk else title

    def _selector(self, reference: PageReference) -> dict[str, str | int]:
        """Give the parameter that selects a page. A revision stands for the page that has it."""
        if reference.revision_id:
            pages = next(self.query(revids=reference.revision_id)).pages
            if not pages:
                raise NotFoundError(
                    f"There is no revision {reference.revision_id} on {self.address.host}."
                )
            return {"pageids": pages[0].pageid}
        return {"pageids": reference.page_id} if reference.page_id else {"titles": reference.title}

    def _readable_page(self, parts: list[PageReply], asked: str) -> PageReply:
        """Find the part of a continued reply that holds the page's wikitext."""
        page = max(parts, key=lambda part: len(part.revisions), default=PageReply())
        if not page.title:
            raise NotFoundError(f"“{asked}” is not a page of {self.address.host}.")
        if page.invalid:
            raise InputError(f"“{asked}” is not a valid title. {page.invalidreason}")
        if page.special and not page.missing:
            raise NotFoundError(f"“{page.title}” is a special page, not an article.")
        if not page.revisions:
            raise NotFoundError(
                f"There is no page “{page.title}” on {self.address.host}. "
                "Check its spelling and capitals."
            )
        slot = page.revisions[0].slots.main
        if slot.contentmodel != "wikitext" or slot.content is None:
            raise InputError(f"“{page.title}” is not a wikitext page.")
        return page


def _is_position(parameter: str) -> bool:
    return parameter.endswith(("continue", "offset", "start", "from"))
