"""Where a wiki is, and which page a typed title or a pasted URL means."""

import re
from dataclasses import dataclass, replace
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from wiki_assist.errors import InputError

MAX_TITLE_BYTES = 255
WIKIMEDIA_HOST = re.compile(
    r"(?:[a-z0-9-]+\.)+(?:mediawiki|wiktionary"
    r"|wiki(?:pedia|media|data|books|quote|source|voyage|news|versity))\.org"
)
_PASTED_URL = re.compile(r"(?i)https?://|//[\w-]+\.|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/(?:wiki|w)/")
# A language variant, such as /zh-cn/ or /sr-el/, stands in the place of /wiki/.
_PAGE_PATH = re.compile(r"(?:/wiki|/index\.php|^/[a-z]{2,3}(?:-[a-z]+)*)/(.+)")
_REVISION_TITLE = re.compile(
    r"(?i)Special:(?:Permanent ?Link|PermaLink|Redirect/revision|(?:Mobile)?Diff(?:/\d+)?)"
    r"/(\d{1,18})(?:/(?:prev|next|cur))?"
)
_PAGE_ID_TITLE = re.compile(r"(?i)Special:Redirect/page/(\d{1,18})")
_FILE_ENTITY = re.compile(r"/(?:entity|Special:Entity(?:Page|Data))/M(\d{1,18})")


@dataclass(frozen=True)
class WikiAddress:
    scheme: str
    host: str
    script_path: str

    @classmethod
    def parse(cls, text: str) -> "WikiAddress":
        """Read a host name, or the URL of the site, of one of its articles or of its `api.php`."""
        url = split_url(text.strip())
        if url.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:\[\]-]+", url.netloc):
            raise InputError(f"{text!r} is not a wiki's address. Try en.wikipedia.org.")
        host = desktop_host(url)
        path = re.sub(r"(?:api|index)\.php.*", "", url.path)
        names_no_script = path == url.path and (not path.strip("/") or path.startswith("/wiki/"))
        if names_no_script or is_wikimedia(host):
            path = "/w/"
        return cls(url.scheme, host, path.rstrip("/") + "/")

    def script(self, name: str) -> str:
        """Give the URL of `api` or `index`."""
        return f"{self.scheme}://{self.host}{self.script_path}{name}.php"


@dataclass(frozen=True)
class PageReference:
    """A page, as a link names it: by a revision, else by its number, else by its title."""

    title: str = ""
    fragment: str = ""
    page_id: int = 0
    revision_id: int = 0
    section: int | None = None
    """The number in a link to an edit form."""
    file: str = ""
    """The title in a link to the media viewer."""
    redirected_from: str = ""


def is_wikimedia(host: str) -> bool:
    """Tell whether a host is one of the Wikimedia Foundation's, which share one rate limit."""
    return bool(WIKIMEDIA_HOST.fullmatch(host))


def split_url(text: str) -> SplitResult:
    """Split a URL that may lack its scheme. That is https, except on this machine."""
    is_local = re.match(r"(?:localhost|127\.0\.0\.1)\b", text)
    try:
        url = urlsplit(text if "//" in text[:8] else f"//{text}", "http" if is_local else "https")
        url.port  # noqa: B018  (a bad port raises only when it is read)
    except ValueError as error:
        raise InputError(f"{text!r} is not a valid address ({error}).") from error
    return url


def desktop_host(url: SplitResult) -> str:
    """Give a URL's host, without the mobile site's "m." or a default port."""
    host = re.sub(r":(?:80|443)$", "", url.netloc.lower())
    return re.sub(r"\.m\.(?=\w+\.org$)", ".", host)


def linked_host(text: str) -> str:
    """Give the host of a pasted link, or nothing for a title."""
    text = text.strip()
    return desktop_host(split_url(text)) if _PASTED_URL.match(text) else ""


def page_reference(text: str, host: str) -> PageReference:
    """Read a title, a wiki link or a URL. A URL must be one of the wiki at `host`."""
    text = text.strip()
    if not linked_host(text):
        title, _, fragment = unquote(text.removeprefix("[[").removesuffix("]]")).partition("#")
        return _at(_titled(title), fragment)
    url = split_url(text)
    if desktop_host(url) != host:
        raise InputError(
            f"That link is to {url.netloc}, but this app works on {host}. "
            "Start it with --wiki to use another wiki."
        )
    if revision_id := _number_in(url, "diff") or _number_in(url, "oldid"):
        page = PageReference(revision_id=revision_id)
    elif page_id := _number_in(url, "curid"):
        page = PageReference(page_id=page_id)
    else:
        page = _titled(_title_in(url))
    section = _number_in(url, "section") or _number_in(url, "vesection")
    return _at(replace(page, section=section or None), unquote(url.fragment))


def file_reference(text: str) -> PageReference:
    """Read a file's name, or the URL of its page, of a media viewer or of the picture itself."""
    text = text.strip()
    if not _PASTED_URL.match(text):
        return _titled(unquote(text.removeprefix("[[").removesuffix("]]").partition("|")[0]))
    url = split_url(text)
    if viewed := _at(PageReference(), unquote(url.fragment)).file:
        return _titled(viewed)
    if stored := re.search(r"/[0-9a-f]/[0-9a-f]{2}/([^/]+)", url.path):
        return _titled(unquote(stored[1]))
    if entity := _FILE_ENTITY.search(url.path):
        return PageReference(page_id=int(entity[1]))
    page = page_reference(text, desktop_host(url))
    return replace(page, title=re.sub(r"^Special:(?:FilePath|Redirect/file)/", "", page.title))


def _titled(title: str) -> PageReference:
    title = " ".join(title.replace("_", " ").split())
    if not title:
        raise InputError("Type a title or paste a link first.")
    if illegal := re.search(r"[<>\[\]{}|\x00-\x1f\x7f\ud800-\udfff]", title):
        raise InputError(f"A title cannot hold the character {illegal[0]!r}.")
    if len(title.encode()) > MAX_TITLE_BYTES + len("File:"):
        raise InputError(f"A title has {MAX_TITLE_BYTES} bytes at most.")
    if permanent_link := _REVISION_TITLE.fullmatch(title):
        return PageReference(revision_id=int(permanent_link[1]))
    if by_number := _PAGE_ID_TITLE.fullmatch(title):
        return PageReference(page_id=int(by_number[1]))
    return PageReference(title)


def _at(page: PageReference, fragment: str) -> PageReference:
    """Add the place in the page that a link's fragment names."""
    if fragment.startswith("/media/"):
        return replace(page, file=fragment.removeprefix("/media/").replace("_", " "))
    if mobile_editor := re.fullmatch(r"/editor/(\d{1,6})", fragment):
        return replace(page, section=int(mobile_editor[1]))
    # Other routes, and "#:~:text=…", are the browser's own.
    return replace(page, fragment="" if fragment[:1] == "/" else fragment.partition(":~:")[0])


def _number_in(url: SplitResult, parameter: str) -> int:
    value = parse_qs(url.query).get(parameter, [""])[0]
    return int(value) if re.fullmatch(r"[0-9]{1,18}", value) else 0


def _title_in(url: SplitResult) -> str:
    if titles := parse_qs(url.query).get("title"):
        return titles[0]
    if page := _PAGE_PATH.search(url.path):
        return unquote(page[1])
    raise InputError("That link names no wiki page. Paste a page's own address, or type its title.")
