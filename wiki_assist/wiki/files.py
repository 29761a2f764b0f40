"""A wiki's files: their pages, thumbnails and uses, with a bounded cache."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import partial

from wiki_assist.wiki.cache import AnswerCache
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.file_pages import fetch_file_pages
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.structured import StructuredData
from wiki_assist.wiki.titles import bare_name, file_titles

USES_PER_CALL = 500
USAGE_ROUNDS = 4


class Files:
    def __init__(self, wiki: Wiki) -> None:
        self.host = wiki.address.host
        self.structured = StructuredData(wiki)
        self._wiki = wiki
        self._pages: AnswerCache[FileInfo] = AnswerCache(5000)
        self._uses: AnswerCache[list[str]] = AnswerCache(1000)
        self._thumbnails: AnswerCache[bytes] = AnswerCache(64 * 2**20, len)

    def info(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """Fetch the pages of those files that exist, with their structured data."""
        return self.structured.added_to(self.pages(names))

    def pages(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """Fetch the pages of those files that exist, without their structured data."""
        return self._pages.get_many(names, partial(fetch_file_pages, self._wiki))

    def thumbnail(self, file: FileInfo) -> bytes:
        """Download a file's thumbnail."""
        download = partial(self._wiki.transport.download, file.thumb_url)
        return self._thumbnails.get(file.thumb_url, download)

    def same_bytes(self, data: bytes) -> str | None:
        """Find the name of the file on Commons, or on this wiki, with exactly these bytes."""
        digest = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        for address in filter(None, [self._wiki.shared_repository, self._wiki.address]):
            reply = next(self._wiki.query_at(address, list="allimages", aisha1=digest))
            if hits := reply.get("allimages"):
                return bare_name(hits[0]["title"])
        return None

    def usage(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Fetch some of the articles that show each file, if there are requests to spare."""
        with self._wiki.optional():
            return self._uses.get_many(names, self._fetch_usage)

    def _fetch_usage(self, names: Sequence[str]) -> dict[str, list[str]]:
        """One much-used file can fill a reply, so the files without a row are asked for again."""
        uses: dict[str, list[str]] = {name: [] for name in names}
        for _ in range(USAGE_ROUNDS):
            reply = self._wiki.transport.api(
                self._wiki.address,
                "query",
                titles=file_titles([name for name in names if not uses[name]]),
                prop="fileusage",
                funamespace=0,
                fulimit=USES_PER_CALL,
            )
            for page in reply.get("query", {}).get("pages", []):
                name = bare_name(page.get("title", ""))
                uses[name] = [use["title"] for use in page.get("fileusage", [])]
            if "continue" not in reply or all(uses.values()):
                break
        return uses
