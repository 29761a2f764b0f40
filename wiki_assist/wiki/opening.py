"""Opens an article or a file from what an editor typed."""

from wiki_assist.errors import ImageError, NotFoundError
from wiki_assist.wiki.address import file_reference
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.site import Wiki
from wiki_assist.wikitext.page import Page


def open_article(wiki: Wiki, files: Files, title_or_url: str) -> Article:
    """Fetch a page as it is now, with its file pages and what the editor should be told."""
    revision = wiki.revision(title_or_url)
    page = Page(revision.wikitext, wiki.dialect)
    section = page.find_section(revision.fragment) if revision.fragment else None
    notices = []
    if revision.redirected_from:
        place = f", at “{section.label}”" if section else ""
        notices.append(f"“{revision.redirected_from}” redirects to “{revision.title}”{place}.")
    if revision.fragment and not section:
        notices.append(f"There is no section “{revision.fragment}”, so the lead is shown.")
    if revision.protected:
        notices.append("This page is protected: your account may not be able to save it.")
    return Article(
        title=revision.title,
        page=page,
        revision=revision.id,
        url=wiki.page_url(revision.title),
        files=files.info(image.file for image in page.images),
        listed_files=revision.files,
        opened_at=section.index if section else 0,
        notices=tuple(notices),
    )


def read_article(wiki: Wiki, files: Files, wikitext: str, title: str) -> Article:
    """Make an article of wikitext, with the wiki's aliases and file pages."""
    page = Page(wikitext, wiki.dialect)
    return Article(title, page, files=files.info(image.file for image in page.images))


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
