"""A wiki: its own words, its pages, and searches over their titles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from urllib.parse import quote, urlencode, urljoin

from wiki_assist.errors import InputError, NotFoundError, WikiError
from wiki_assist.wiki import address as addresses
from wiki_assist.wiki.address import PageReference, WikiAddress, is_wikimedia
from wiki_assist.wiki.batches import AnswerCache
from wiki_assist.wiki.pacing import Pause
from wiki_assist.wiki.replies import PageReply, PastRevision, Query
from wiki_assist.wiki.templates import Templates
from wiki_assist.wiki.transport import Transport
from wiki_assist.wikitext.dialect import ENGLISH, Dialect

MAX_CONTINUATIONS = 200
"""With 500 rows to a reply, a list may have 100,000."""
TALK_NAMESPACE, FILE_NAMESPACE, CATEGORY_NAMESPACE = 1, 6, 14
MAX_REVISIONS = 50
"""The most that a wiki gives with their text in one reply."""
WIKITEXT = {"rvprop": "content|ids", "rvslots": "main"}
"""The parameters that ask `prop=revisions` for a page's wikitext."""
_POSITIONS = ("continue", "offset", "start", "from")


class Wiki:
    """`transport` is another wiki's, for two wikis whose requests count together."""

    def __init__(self, address: str, contact: str = "", transport: Transport | None = None) -> None:
        self.address = WikiAddress.parse(address)
        self.transport = transport or Transport(self.address, contact)
        self.templates = Templates(self.transport, self.address)
        self._replies: AnswerCache[Query] = AnswerCache(300)
        self._wikitexts: AnswerCache[str] = AnswerCache(16 * 2**20, len)

    @property
    def needs_contact(self) -> bool:
        """Whether this is a Wikimedia wiki, and the requests identify nobody."""
        return self.transport.is_rationed

    @property
    def pause(self) -> Pause | None:
        """The wait that a request is in now. Reading it costs nothing."""
        return self.transport.pacer.pause

    def host_of(self, title_or_url: str) -> str:
        """Give the wiki that should open a link: another of Wikimedia's, or else this one."""
        host = addresses.linked_host(title_or_url)
        return host if is_wikimedia(host) and is_wikimedia(self.address.host) else self.address.host

    def ask(self, address: WikiAddress, **parameters: str | int) -> Query:
        """Give the first part of a query's reply, which may be a few minutes old."""
        key = str((address, parameters))
        return self._replies.get(key, lambda: next(self.query(address, **parameters)))

    def query(self, address: WikiAddress, **parameters: str | int) -> Iterator[Query]:
        """Yield each part of a continued reply, from this wiki or a site that it draws on."""
        positions: list[dict[str, str | int]] = [{}]
        while len(positions) <= MAX_CONTINUATIONS:
            reply = self.transport.api(address, "query", **parameters | positions[-1])
            yield reply.query
            # `action` is not the wiki's to choose: no request may change anything.
            position = {k: v for k, v in reply.position.items() if k.endswith(_POSITIONS)}
            if not position:
                return
            if position in positions:
                break
            positions.append(position)
        raise WikiError(f"{address.host} sent a list that does not end.")

    @cached_property
    def info(self) -> Query:
        """What the wiki says of itself. Requests may go to the repositories that it names."""
        wanted = "general|namespaces|namespacealiases|magicwords"
        info = next(self.query(self.address, meta="siteinfo|filerepoinfo|wikibase", siprop=wanted))
        if not info.article_path:
            raise WikiError(f"{self.address.script('api')} did not describe a wiki.")
        links = [info.items_url]
        for files in info.repos:
            links += [files.url, files.thumb_url, files.script_url, files.description_url]
        for link in filter(None, links):
            self.transport.hosts.add(addresses.desktop_host(addresses.split_url(self.url(link))))
        return info

    @cached_property
    def dialect(self) -> Dialect:
        """The wiki's language, and its words for files and image options."""
        options = dict(ENGLISH.options)
        for word in self.info.magicwords:
            name = word.name.removeprefix("img_")
            if name in options and name != word.name and word.aliases:
                options[name] = tuple(word.aliases)
        return Dialect(
            self.info.namespace_names(FILE_NAMESPACE) or ENGLISH.file_namespaces,
            self.info.namespace_names(CATEGORY_NAMESPACE) or ENGLISH.category_namespaces,
            options,
            capital_first=self.info.case == "first-letter",
            language=self.info.language or ENGLISH.language,
        )

    @property
    def shared_repository(self) -> WikiAddress | None:
        """Commons, or whatever wiki lends this one its files."""
        for repository in self.info.repos:
            if not repository.local and repository.script_url:
                return WikiAddress.parse(self.url(f"{repository.script_url}/api.php"))
        return None

    @property
    def item_repository(self) -> WikiAddress | None:
        """Wikidata, or whatever wiki holds this one's items."""
        base, path = self.info.items_url, self.info.items_path
        return WikiAddress.parse(self.url(f"{base}{path}/api.php")) if base else None

    def url(self, link: str) -> str:
        """Make a link from the wiki absolute."""
        try:
            return urljoin(self.address.script("api"), link)
        except ValueError as error:
            raise WikiError(f"{self.address.host} sent a link that is none ({error}).") from error

    def page_url(self, title: str) -> str:
        path = self.info.article_path
        return self.url(path.replace("$1", quote(title.replace(" ", "_"), safe=":/(),")))

    def revision(self, title_or_url: str) -> tuple[PageReply, PageReference]:
        """Fetch a page as it is now, from no cache, and say where its link and redirects lead."""
        link = addresses.page_reference(title_or_url, self.address.host)
        selector = {"titles": self._subject(link.title)}
        if link.page_id or link.revision_id:
            selector = {"pageids": str(link.page_id or self.page_by_number(link).pageid)}
        wanted = {"prop": "revisions|images|info|pageprops", "inprop": "protection", **WIKITEXT}
        wanted |= {"ppprop": "wikibase_item", "imlimit": "max", **selector}
        replies = list(self.query(self.address, redirects=1, converttitles=1, **wanted))
        parts = [page for reply in replies for page in reply.pages]
        page = self._readable_page(parts, link.title or title_or_url)
        page.images = [file for part in parts for file in part.images]
        if redirects := replies[0].redirects:
            fragment = link.fragment or redirects[-1].tofragment
            link = replace(link, fragment=fragment, redirected_from=redirects[0].source)
        return page, link

    def page_by_number(self, link: PageReference, address: WikiAddress | None = None) -> PageReply:
        """Find the page that a link names by its own number, or by one of its revisions'."""
        address = address or self.address
        selector = {"revids": link.revision_id} if link.revision_id else {"pageids": link.page_id}
        if not (pages := next(self.query(address, **selector)).pages):
            raise NotFoundError(f"There is no revision {link.revision_id} on {address.host}.")
        return pages[0]

    def revisions_since(self, title: str, revision: int) -> list[PastRevision]:
        """Fetch the first 99 revisions after `revision`, oldest first, less the hidden ones."""
        wanted = {"prop": "revisions", **WIKITEXT, "rvprop": "ids|content|comment", "titles": title}
        replies = self.query(
            self.address, rvdir="newer", rvstartid=revision, rvlimit=MAX_REVISIONS, **wanted
        )
        pages = (page for reply in islice(replies, 2) for page in reply.pages)
        return [r for page in pages for r in page.revisions if r.id > revision and r.content_model]

    def render(self, title: str, wikitext: str | None = None, revision: int | None = None) -> str:
        """Fetch the HTML of unsaved wikitext, else of a revision, else of the page as it is now.

        It is the wiki's own, and must be cleaned before it is shown.
        """
        if wikitext is None:  # not by the API, whose one turn a slow page would hold
            query = {"title": title, "action": "render"} | ({"oldid": revision} if revision else {})
            page = self.transport.download(f"{self.address.script('index')}?{urlencode(query)}")
            return page.decode(errors="replace")
        subject = {"title": title, "text": wikitext, "contentmodel": "wikitext", "pst": "1"}
        subject |= dict.fromkeys(["disableeditsection", "disablelimitreport", "disabletoc"], "1")
        return self.transport.api(self.address, "parse", prop="text", **subject).html

    def wikitexts(self, titles: Sequence[str]) -> dict[str, str]:
        """Fetch the wikitext of those pages that exist. It may be a few minutes old."""

        def fetch(group: Sequence[str]) -> dict[str, str]:
            replies = self.query(self.address, titles="|".join(group), prop="revisions", **WIKITEXT)
            return {p.title: p.wikitext for reply in replies for p in reply.pages if p.revisions}

        return self._wikitexts.get_many(titles, fetch)

    def suggest_titles(self, start: str) -> dict[str, bool]:
        """Complete a title as it is typed. True marks a disambiguation page."""
        if self.needs_contact:  # an unidentified editor has no requests for this
            return {}
        lists = {"list": "prefixsearch", "pssearch": start, "pslimit": "6", "redirects": "1"}
        pages = {"generator": "prefixsearch", "gpssearch": start, "gpslimit": "6"}
        reply = self.ask(self.address, prop="pageprops", ppprop="disambiguation", **lists | pages)
        marked = {page.title for page in reply.pages if page.disambiguation is not None}
        final = reply.final_titles([hit.title for hit in reply.prefixsearch])
        return {title: target in marked for title, target in final.items()}

    def search_articles(self, words: str, count: int = 8) -> list[str]:
        """Find the titles of articles by their text."""
        wanted = {"list": "search", "srsearch": words[:300], "srwhat": "text", "srprop": ""}
        replies = self.query(self.address, srlimit=count, **wanted)
        return [hit.title for hit in next(replies).search]

    def category_articles(self, category: str) -> list[str]:
        """List the articles in a category, or whose talk pages are, without its subcategories."""
        name = addresses.page_reference(category, self.address.host).title
        title = name if self.dialect.is_category_link(name) else f"Category:{name}"
        wanted = {"cmtitle": title, "cmnamespace": f"0|{TALK_NAMESPACE}", "cmlimit": "max"}
        replies = self.query(self.address, list="categorymembers", **wanted)
        members = (page.title for reply in replies for page in reply.categorymembers)
        if titles := list(dict.fromkeys(map(self._subject, members))):
            return titles
        raise NotFoundError(f"“{title}” has no articles on {self.address.host}.")

    def _subject(self, title: str) -> str:
        """Give a talk page's article. Requests for pictures are made on talk pages."""
        prefix, colon, article = title.partition(":")
        is_talk = colon and prefix.capitalize() in self.info.namespace_names(TALK_NAMESPACE)
        return article if is_talk else title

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
            absent = f"There is no page “{page.title}” on {self.address.host}."
            raise NotFoundError(f"{absent} Check its spelling and capitals.")
        if page.revisions[0].content_model != "wikitext":
            raise InputError(f"“{page.title}” is not a wikitext page.")
        return page
