"""Fetches the pages of up to fifty files, so that one odd or slow file spoils no other."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wiki_assist.errors import InputError, WikiError
from wiki_assist.wiki.batches import TITLES_PER_CALL, file_titles, in_groups
from wiki_assist.wiki.file_info import (
    METADATA_KEYS,
    THUMBNAIL_WIDTH,
    FileInfo,
    from_reply,
    licence_tags,
    never_the_original,
    with_rendered_page,
)
from wiki_assist.wiki.pacing import urgency
from wiki_assist.wiki.replies import PageReply
from wiki_assist.wiki.site import WIKITEXT, Wiki
from wiki_assist.wiki.templates import render_each
from wiki_assist.wiki.transport import RefusedError, SlowError

FILES_PER_SLOW_CALL = 10
MAX_SLOW_CALLS = 2
"""After this many have run out of time too, the other files are left partial."""
_PAGES_PER_PARSE = 25
_BASICS = "url|size|sha1|mediatype|canonicaltitle|badfile"
_METADATA = {
    "iiextmetadatalanguage": "en",
    "iiextmetadatamultilang": 1,
    "iiextmetadatafilter": "|".join(METADATA_KEYS),
}


def fetch_file_pages(wiki: Wiki, names: Sequence[str]) -> dict[str, FileInfo]:
    """Fetch those of the files that exist. The article's wiki is asked: its own hide Commons'."""
    try:
        files = _read(wiki, names, f"{_BASICS}|extmetadata", iiurlwidth=THUMBNAIL_WIDTH)
    except SlowError:
        files = _piecemeal(wiki, names, FILES_PER_SLOW_CALL)
    except RefusedError as error:
        if error.code != "urlparamnormal":  # what one file of 0×0 pixels does to a whole call
            raise
        files = _piecemeal(wiki, names, TITLES_PER_CALL)
    return _with_rendered_pages(wiki, files)


def fetch_tags(
    wiki: Wiki, files: Mapping[str, FileInfo], names: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    """Read the licence templates of some of `files`. What cannot be had now is left out."""
    tags = {}
    for is_shared, address in ((True, wiki.shared_repository), (False, wiki.address)):
        titles = [files[name].name for name in names if files[name].shared == is_shared]
        if address and titles:
            # An InputError is a page that nests its templates too deeply.
            with suppress(WikiError, InputError), urgency("optional"):
                asked = {"titles": file_titles(titles), "prop": "revisions", **WIKITEXT}
                for page in next(wiki.query(address, **asked)).pages:
                    tags[page.name] = licence_tags(page.wikitext)
    return {name: tags[files[name].name] for name in names if files[name].name in tags}


def bad_files(wiki: Wiki, names: Sequence[str], title: str) -> set[str]:
    """Find the files that one article may not show. The bad image list has exceptions."""
    return {
        name
        for group in in_groups(names)
        for name, page in _pages(wiki, group, "badfile", iibadfilecontexttitle=title).items()
        if page.badfile
    }


def _piecemeal(wiki: Wiki, names: Sequence[str], per_call: int) -> dict[str, FileInfo]:
    """Ask apart for the basics, for the thumbnails that can be drawn, and for the page's texts."""
    basics = _read(wiki, names, _BASICS)
    drawable = [name for name, file in basics.items() if file.width and file.height]
    drawn = _read(wiki, drawable, _BASICS, iiurlwidth=THUMBNAIL_WIDTH) if drawable else {}
    described: dict[str, FileInfo] = {}
    slow_calls = 0
    for group in in_groups(list(basics), per_call):
        try:
            described |= _read(wiki, group, f"{_BASICS}|extmetadata")
        except SlowError:
            slow_calls += 1
        if slow_calls == MAX_SLOW_CALLS:
            break
    return {
        name: replace(
            described.get(name, file),
            thumb_url=drawn.get(name, file).thumb_url,
            is_partial=name not in described,
        )
        for name, file in basics.items()
    }


def _read(wiki: Wiki, names: Sequence[str], parts: str, **more: Any) -> dict[str, FileInfo]:
    pages = _pages(wiki, names, parts, **more, **_METADATA)
    return {
        name: replace(
            file,
            page_url=_web_url(wiki, file.page_url),
            thumb_url=never_the_original(_web_url(wiki, file.thumb_url), file.width),
        )
        for name, page in pages.items()
        if (file := from_reply(page, wiki.dialect.language))
    }


def _pages(wiki: Wiki, names: Sequence[str], parts: str, **more: Any) -> dict[str, PageReply]:
    # Only the first reply: what continues from here is a file's older versions.
    reply = next(
        wiki.query(wiki.address, titles=file_titles(names), prop="imageinfo", iiprop=parts, **more)
    )
    final = reply.final_titles([f"File:{name}" for name in names])
    pages = {page.title: page for page in reply.pages}
    return {name: pages.get(final[f"File:{name}"], PageReply()) for name in names}


def _web_url(wiki: Wiki, link: str) -> str:
    url = wiki.url(link) if link else ""
    return url if url.startswith(("http://", "https://")) else ""


def _with_rendered_pages(wiki: Wiki, files: dict[str, FileInfo]) -> dict[str, FileInfo]:
    """Read the file pages themselves, where `extmetadata` has neither description nor licence."""
    bare = {n: f for n, f in files.items() if not (f.description or f.licence or f.is_partial)}
    for is_shared in {file.shared for file in bare.values()}:
        if not (address := wiki.shared_repository if is_shared else wiki.address):
            continue
        names = [name for name, file in bare.items() if file.shared == is_shared]
        for group in in_groups(names, _PAGES_PER_PARSE):
            pieces = [f"{{{{:File:{files[name].name}}}}}" for name in group]
            try:
                with urgency("optional"):
                    pages = render_each(wiki.transport, address, pieces)
            except WikiError:
                files |= {name: replace(files[name], is_partial=True) for name in group}
                continue
            for name, markup in zip(group, pages, strict=True):
                files[name] = with_rendered_page(files[name], markup)
    return files
