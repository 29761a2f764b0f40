"""A wiki's files: their pages, thumbnails and uses, with a bounded cache."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import get_args

from wiki_assist.wiki.address import is_wikimedia
from wiki_assist.wiki.cache import AnswerCache
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.file_pages import fetch_file_pages
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.structured import StructuredData
from wiki_assist.wiki.translation import Translator
from wiki_assist.wiki.usage import FileUse, Scope, fetch_uses


class Files:
    def __init__(self, wiki: Wiki) -> None:
        self.host = wiki.address.host
        self.structured = StructuredData(wiki)
        self.translator = Translator(wiki)
        self._wiki = wiki
        self._pages: AnswerCache[FileInfo] = AnswerCache(5000)
        self._uses = {scope: AnswerCache[list[FileUse]](1000) for scope in get_args(Scope)}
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
            if reply.allimages:
                return reply.allimages[0].name
        return None

    def usage(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Fetch some of this wiki's articles that show each file, if requests can be spared."""
        uses = self._uses_in("fileusage", names)
        return {name: [use.title for use in found] for name, found in uses.items()}

    def usage_anywhere(self, names: Sequence[str]) -> dict[str, list[FileUse]]:
        """Fetch uses as `usage` does. On Wikimedia, those of its other wikis are included."""
        return self._uses_in("globalusage" if is_wikimedia(self.host) else "fileusage", names)

    def _uses_in(self, scope: Scope, names: Sequence[str]) -> dict[str, list[FileUse]]:
        with self._wiki.optional():
            return self._uses[scope].get_many(names, partial(fetch_uses, self._wiki, scope))
