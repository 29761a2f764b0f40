"""Opens an article or a file from what an editor typed."""

from collections.abc import Iterator
from dataclasses import replace

from wiki_assist.errors import ImageError, NotFoundError
from wiki_assist.wiki.address import file_reference
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.file_pages import bad_files
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.site import Revision, Wiki
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.sections import Section


def open_article(wiki: Wiki, files: Files, title_or_url: str) -> Article:
    """Fetch a page as it is now, with its file pages and what the editor should be told."""
    revision = wiki.revision(title_or_url)
    page, file_pages = _read(wiki, files, revision.wikitext, revision.title, revision.item_id)
    section = page.find_section(revision.fragment) if revision.fragment else None
    return Article(
        title=revision.title,
        page=page,
        revision=revision.id,
        url=wiki.page_url(revision.title),
        files=file_pages,
        listed_files=revision.files,
        opened_at=section.index if section else 0,
        notices=tuple(_notices(revision, section)),
        host=wiki.address.host,
        page_id=revision.page_id,
        item=files.structured.known_item(revision.item_id),
    )


def read_article(wiki: Wiki, files: Files, wikitext: str, title: str) -> Article:
    """Make an article of wikitext, with the wiki's aliases and file pages."""
    page, file_pages = _read(wiki, files, wikitext, title)
    return Article(title, page, files=file_pages, host=wiki.address.host)


def find_file(wiki: Wiki, files: Files, name_or_url: str) -> FileInfo:
    """Fetch the page of a picture that is named or linked."""
    name = wiki.dialect.file_name(file_reference(name_or_url)) or ""
    if not name or not (file := files.info([name]).get(name)):
        raise NotFoundError(
            f"There is no file “{name or name_or_url}” on the wiki or on Commons. "
            "Check its name, capitals and extension."
        )
    if not file.is_picture:
        raise ImageError(f"“{file.name}” is not an image. Choose a picture.")
    return file


def _read(
    wiki: Wiki, files: Files, wikitext: str, title: str, item_id: str = ""
) -> tuple[Page, dict[str, FileInfo]]:
    """Parse a page and fetch its files. What is needed is asked for before what is optional."""
    page = Page(wikitext, wiki.dialect)
    if documented := wiki.templates.parameters(page.image_templates):
        template_data = {name.lower(): parameters for name, parameters in documented.items()}
        page = Page(wikitext, replace(page.dialect, template_data=template_data))
    file_pages = files.pages(image.file for image in page.images)
    file_pages = files.structured.added_to(_as_allowed_in(wiki, title, file_pages), [item_id])
    if expansions := wiki.templates.words(page.unread_templates):
        page = Page(wikitext, replace(page.dialect, expansions=expansions))
    return page, file_pages


def _as_allowed_in(wiki: Wiki, title: str, files: dict[str, FileInfo]) -> dict[str, FileInfo]:
    """Clear the mark of each file that the bad image list allows in this one article."""
    listed = [name for name, file in files.items() if file.is_bad]
    banned = bad_files(wiki, listed, title) if title else listed
    return files | {name: replace(files[name], is_bad=name in banned) for name in listed}


def _notices(revision: Revision, section: Section | None) -> Iterator[str]:
    if revision.linked_id and revision.linked_id != revision.id:
        yield "That link names an old revision. The article is shown as it is now."
    if revision.redirected_from:
        place = f", at “{section.label}”" if section else ""
        yield f"“{revision.redirected_from}” redirects to “{revision.title}”{place}."
    if revision.fragment and not section:
        yield f"There is no section “{revision.fragment}”, so the lead is shown."
    if revision.protected:
        yield "This page is protected: your account may not be able to save it."
