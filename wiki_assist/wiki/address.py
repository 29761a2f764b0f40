"""Where a wiki is, and which page a typed title or a pasted URL means."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from wiki_assist.errors import InputError

MAX_TITLE_BYTES = 255
_PASTED_URL = re.compile(r"(?i)https?://|//[\w-]+\.|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/(?:wiki|w)/")


@dataclass(frozen=True)
class WikiAddress:
    scheme: str
    host: str
    script_path: str

    @classmethod
    def parse(cls, text: str) -> "WikiAddress":
        """A host name, the site's URL, one of its articles' or its `api.php`."""
        url = split_url(text.strip())
        if url.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:\[\]-]+", url.netloc):
            raise InputError(f"{text!r} is not a wiki's address. Try en.wikipedia.org.")
        path = re.sub(r"(?:api|index)\.php.*", "", url.path)
        if path == url.path and (not path.strip("/") or path.startswith("/wiki/")):
            path = "/w/"
        return cls(url.scheme, desktop_host(url), path.rstrip("/") + "/")

    def script(self, name: str) -> str:
        return f"{self.scheme}://{self.host}{self.script_path}{name}.php"


def split_url(text: str) -> SplitResult:
    local = re.match(r"(?:localhost|127\.0\.0\.1)\b", text)
    try:
        url = urlsplit(text if "//" in text[:8] else f"//{text}", "http" if local else "https")
        url.port  # noqa: B018  (a bad port raises only when it is read)
    except ValueError as error:
        raise InputError(f"{text!r} is not a valid address ({error}).") from error
    return url


def desktop_host(url: SplitResult) -> str:
    host = re.sub(r"\.m\.(?=\w+\.org$)", ".", url.netloc.lower())
    return re.sub(r":(?:80|443)$", "", host)


def article_reference(text: str, host: str) -> tuple[str, str]:
    """The title and the fragment. A URL must be one of the wiki at `host`."""
    text = text.strip()
    if _PASTED_URL.match(text):
        url = split_url(text)
        if desktop_host(url) != host:
            raise InputError(
                f"That link is to {url.netloc}, but this app works on {host}. "
                "Start it with --wiki to use another wiki."
            )
        title, fragment = _title_in(url), unquote(url.fragment)
    else:
        title, _, fragment = unquote(text.removeprefix("[[").removesuffix("]]")).partition("#")
    # "#/media/File:…" and "#:~:text=…" are the browser's, not sections.
    return _checked(title), "" if fragment.startswith("/") else fragment.partition(":~:")[0]


def file_reference(text: str) -> str:
    """A file's name from a name, a file page's URL, a media viewer's or the picture's own."""
    text = text.strip()
    if not _PASTED_URL.match(text):
        return _checked(unquote(text.removeprefix("[[").removesuffix("]]").partition("|")[0]))
    url = split_url(text)
    if url.fragment.startswith("/media/"):
        return _checked(unquote(url.fragment.removeprefix("/media/")))
    if stored := re.search(r"/[0-9a-f]/[0-9a-f]{2}/([^/]+)", url.path):
        return _checked(unquote(stored[1]))
    return _checked(re.sub(r"^Special:(?:FilePath|Redirect/file)/", "", _title_in(url)))


def _title_in(url: SplitResult) -> str:
    if titles := parse_qs(url.query).get("title"):
        return titles[0]
    if page := re.search(r"/(?:wiki|index\.php)/(.+)", url.path):
        return unquote(page[1])
    raise InputError("That link names no wiki page. Paste a page's own address, or type its title.")


def _checked(title: str) -> str:
    title = " ".join(title.replace("_", " ").split())
    if not title:
        raise InputError("Type a title or paste a link first.")
    if illegal := re.search(r"[<>\[\]{}|\x00-\x1f\x7f\ud800-\udfff]", title):
        raise InputError(f"A title cannot hold the character {illegal[0]!r}.")
    if len(title.encode()) > MAX_TITLE_BYTES + len("File:"):
        raise InputError(f"A title has {MAX_TITLE_BYTES} bytes at most.")
    return title
