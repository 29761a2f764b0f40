"""A wiki's files: their pages, thumbnails and uses, with a bounded cache."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from wiki_assist.wiki.address import is_wikimedia
from wiki_assist.wiki.batches import AnswerCache, file_titles
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.file_pages import fetch_file_pages, fetch_tags
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.structured import StructuredData
from wiki_assist.wiki.translation import Translator

USES_PER_CALL = 500
_PREFIXES = {"fileusage": "fu", "globalusage": "gu"}


@dataclass(frozen=True)
class FileUse:
    title: str
    host: str


class Files:
    def __init__(self, wiki: Wiki) -> None:
        self.host = wiki.address.host
        self.structured = StructuredData(wiki)
        self.translator = Translator(wiki)
        self.wiki = wiki
        self._pages: AnswerCache[FileInfo] = AnswerCache(5000)
        self._tags: AnswerCache[tuple[str, ...]] = AnswerCache(5000)
        self._uses = {scope: AnswerCache[list[FileUse]](1000) for scope in _PREFIXES}
        self._thumbnails: AnswerCache[bytes] = AnswerCache(64 * 2**20, len)

    def info(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """Fetch the pages of those files that exist, with their structured data."""
        return self.structured.added_to(self.pages(names))

    def pages(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """Fetch the pages of those files that exist, without their structured data."""
        return self._pages.get_many(names, partial(fetch_file_pages, self.wiki))

    def tagged(self, files: dict[str, FileInfo]) -> dict[str, FileInfo]:
        """Add the licence templates that the files' pages call, if requests can be spared."""
        tags = self._tags.get_many(files, partial(fetch_tags, self.wiki, files))
        return {name: replace(file, tags=tags.get(name, ())) for name, file in files.items()}

    def thumbnail(self, file: FileInfo) -> bytes:
        """Download a file's thumbnail."""
        download = partial(self.wiki.transport.download, file.thumb_url)
        return self._thumbnails.get(file.thumb_url, download)

    def same_bytes(self, data: bytes) -> str | None:
        """Find the name of the file on Commons, or on this wiki, with exactly these bytes."""
        digest = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        for address in filter(None, [self.wiki.shared_repository, self.wiki.address]):
            reply = next(self.wiki.query(address, list="allimages", aisha1=digest))
            if reply.allimages:
                return reply.allimages[0].name
        return None

    def usage(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Fetch some of this wiki's articles that show each file, if requests can be spared."""
        uses = self._uses_in("fileusage", names, rounds=4)
        return {name: [use.title for use in uses.get(name, [])] for name in names}

    def usage_anywhere(self, names: Sequence[str]) -> dict[str, list[FileUse]]:
        """Fetch uses as `usage` does. On Wikimedia, those of its other wikis are included.

        A file that two requests did not reach is left out.
        """
        scope = "globalusage" if is_wikimedia(self.host) else "fileusage"
        return self._uses_in(scope, names, rounds=2)

    def _uses_in(self, scope: str, names: Sequence[str], rounds: int) -> dict[str, list[FileUse]]:
        with self.wiki.optional():
            return self._uses[scope].get_many(names, partial(self._fetch_uses, scope, rounds))

    def _fetch_uses(
        self, scope: str, rounds: int, names: Sequence[str]
    ) -> dict[str, list[FileUse]]:
        """A much-used file can fill a reply, so the others are asked for again."""
        wiki, prefix = self.wiki, _PREFIXES[scope]
        wanted = {f"{prefix}namespace": 0, f"{prefix}limit": USES_PER_CALL}
        uses: dict[str, list[FileUse]] = {}
        for _ in range(rounds):
            titles = file_titles([name for name in names if name not in uses])
            reply = wiki.transport.api(wiki.address, "query", titles=titles, prop=scope, **wanted)
            for page in reply.query.pages:
                if found := page.fileusage + page.globalusage:
                    uses[page.name] = [
                        FileUse(use.title.replace("_", " "), use.wiki or self.host) for use in found
                    ]
            if not reply.position or uses.keys() >= set(names):
                return {name: uses.get(name, []) for name in names}
        return uses
