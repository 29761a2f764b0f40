"""A wiki's files: their pages, thumbnails and uses, with a bounded cache."""

import hashlib
import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cachetools import TTLCache

from wiki_assist.errors import WikiError
from wiki_assist.wiki.address import WikiAddress
from wiki_assist.wiki.file_info import METADATA_FIELDS, FileInfo, from_reply, with_rendered_page
from wiki_assist.wiki.site import Wiki, bare_name, in_groups

THUMBNAIL_WIDTH = 330  # one of the widths that Wikimedia serves
CACHE_SECONDS = 600
_PAGES_PER_PARSE = 25


class Files:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self.host = wiki.address.host
        self._infos: TTLCache[str, FileInfo] = TTLCache(5000, CACHE_SECONDS)
        self._thumbnails: TTLCache[str, bytes] = TTLCache(64 * 2**20, CACHE_SECONDS, getsizeof=len)
        self._lock = threading.Lock()

    def info(self, names: Iterable[str]) -> dict[str, FileInfo]:
        """Those of `names` that exist. The article's wiki is asked: its files hide Commons'."""
        with self._lock:
            known = {name: self._infos.get(name) for name in names}
        fresh: dict[str, FileInfo] = {}
        for group in in_groups([name for name, file in known.items() if not file]):
            fresh |= self._fetch(group)
        fresh = self._with_fallbacks(fresh)
        with self._lock:
            self._infos.update(fresh)
        return {name: file for name, file in (known | fresh).items() if file}

    def thumbnail(self, file: FileInfo) -> bytes:
        with self._lock:
            data = self._thumbnails.get(file.thumb_url)
        if data is None:
            data = self._wiki.transport.download(file.thumb_url)
            with self._lock:
                self._thumbnails[file.thumb_url] = data
        return data

    def same_bytes(self, data: bytes) -> str | None:
        """The name of the file on Commons, or on this wiki, with exactly these bytes."""
        digest = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        for address in filter(None, [self._wiki.shared_repository, self._wiki.address]):
            reply = self._wiki.transport.api(address, "query", list="allimages", aisha1=digest)
            if hits := reply.get("query", {}).get("allimages"):
                return bare_name(hits[0]["title"])
        return None

    def usage(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Some of the articles that show each file."""
        return {
            bare_name(page["title"]): [use["title"] for use in page.get("fileusage", [])]
            for group in in_groups(names)
            for page in next(
                self._wiki.query(
                    titles=_titles(group), prop="fileusage", funamespace=0, fulimit="max"
                )
            ).get("pages", [])
        }

    def _fetch(self, names: Sequence[str]) -> dict[str, FileInfo]:
        # Only the first reply: what continues from here is a file's older versions.
        reply = next(
            self._wiki.query(
                titles=_titles(names),
                prop="imageinfo",
                iiprop="url|size|sha1|mediatype|canonicaltitle|extmetadata",
                iiurlwidth=THUMBNAIL_WIDTH,
                iiextmetadatalanguage="en",
                iiextmetadatafilter="|".join([*METADATA_FIELDS.values(), "NonFree"]),
            )
        )
        renamed = {bare_name(n["from"]): bare_name(n["to"]) for n in reply.get("normalized", [])}
        found = {bare_name(page["title"]): from_reply(page) for page in reply.get("pages", [])}
        return {
            name: replace(
                file, thumb_url=self._web(file.thumb_url), page_url=self._web(file.page_url)
            )
            for name in names
            if (file := found.get(renamed.get(name, name)))
        }

    def _web(self, link: str) -> str:
        url = self._wiki.url(link) if link else ""
        return url if url.startswith(("http://", "https://")) else ""

    def _with_fallbacks(self, files: dict[str, FileInfo]) -> dict[str, FileInfo]:
        """Without `extmetadata`: the structured caption, then the rendered page, else unknown."""
        for shared, address in ((True, self._wiki.shared_repository), (False, self._wiki.address)):
            bare = [n for n, f in files.items() if f.shared == shared and not f.description]
            if not address or not bare:
                continue
            with suppress(WikiError):
                for group in in_groups(bare) if shared else ():
                    labels = self._structured_captions(address, [files[n].name for n in group])
                    for name in group:
                        label = labels.get(files[name].name, "")
                        files[name] = replace(files[name], description=label)
            with suppress(WikiError):
                for group in in_groups([n for n in bare if not files[n].licence], _PAGES_PER_PARSE):
                    pages = self._rendered(address, [files[name].name for name in group])
                    for name, markup in zip(group, pages, strict=False):
                        files[name] = with_rendered_page(files[name], markup)
        return files

    def _structured_captions(self, address: WikiAddress, names: list[str]) -> dict[str, str]:
        reply = self._wiki.transport.api(
            address, "query", titles=_titles(names), prop="entityterms", wbetterms="label"
        )
        pages: list[dict[str, Any]] = reply.get("query", {}).get("pages", [])
        return {
            bare_name(page["title"]): labels[0]
            for page in pages
            if (labels := page.get("entityterms", {}).get("label"))
        }

    def _rendered(self, address: WikiAddress, names: list[str]) -> list[str]:
        """Several file pages in one call, by transclusion."""
        text = "".join(f'<div class="wiki-assist-next"></div>\n{{{{:File:{n}}}}}\n' for n in names)
        reply = self._wiki.transport.api(
            address, "parse", text=text, contentmodel="wikitext", prop="text"
        )
        markup = reply.get("parse", {}).get("text", "")
        pages = re.split(r'<div class="wiki-assist-next"[^>]*></div>', markup)[1:]
        # With a marker lost or forged, a licence could land on the wrong file.
        return pages if len(pages) == len(names) else []


def _titles(names: Sequence[str]) -> str:
    return "|".join(f"File:{name}" for name in names)
