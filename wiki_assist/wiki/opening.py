"""Opens an article or a file from what an editor typed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wiki_assist.errors import ImageError, InputError, NotFoundError
from wiki_assist.wiki.address import PageReference, file_reference, linked_host
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.file_pages import bad_files
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.replies import PageReply
from wiki_assist.wiki.site import FILE_NAMESPACE, Wiki
from wiki_assist.wikitext.infobox import has_picture, lead_infobox
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.placement import is_notice, opening_calls
from wiki_assist.wikitext.slots import ImageSlot, is_sound_or_video
from wiki_assist.wikitext.templates import INFOBOX, TemplateCall


def open_article(wiki: Wiki, files: Files, title_or_url: str) -> Article:
    """Fetch a page as it is now, with its file pages and what the editor should be told."""
    page, link = wiki.revision(title_or_url)
    listed = tuple(file.name for file in page.images)
    article = read_article(wiki, files, page.wikitext, page.title, page.item_id, listed)
    image = _linked_image(article, link.file)
    section = _linked_section(article, link)
    return replace(
        article,
        revision=page.revisions[0].id,
        url=wiki.page_url(page.title),
        listed_files=listed,
        opened_at=image.section if image else section.index if section else 0,
        opened_image=image.index if image else None,
        notices=tuple(_notices(page, link, section, image)),
        page_id=page.pageid,
    )


def read_article(
    wiki: Wiki, files: Files, wikitext: str, title: str, item: str = "", listed: Sequence[str] = ()
) -> Article:
    """Parse wikitext with the wiki's help. What is needed is asked for before what is optional."""
    page = Page(wikitext, wiki.dialect)
    if documented := wiki.templates.parameters(page.image_templates):
        template_data = {name.lower(): parameters for name, parameters in documented.items()}
        page = Page(wikitext, replace(page.dialect, template_data=template_data))
    media = filter(is_sound_or_video, [*(item.file for item in page.skipped), *listed])
    names = [*(image.file for image in page.images), *media]
    file_pages = _as_allowed_in(wiki, title, files.pages(names))
    infobox_picture = _infobox_picture(wiki, page, title)
    file_pages = files.tagged(files.structured.added_to(file_pages, item))
    expansions, notices = wiki.templates.words(page.unread_templates), _notices_among(wiki, page)
    if expansions or notices:
        page = Page(wikitext, replace(page.dialect, expansions=expansions, notices=notices))
    return Article(
        title,
        page,
        files=file_pages,
        host=wiki.address.host,
        item=files.structured.known_item(item),
        infobox_picture=infobox_picture,
    )


def find_file(wiki: Wiki, files: Files, name_or_url: str) -> FileInfo:
    """Fetch the page of a picture that is named or linked."""
    name = wiki.dialect.file_name(_file_title(wiki, name_or_url)) or ""
    if not name or not (file := files.info([name]).get(name)):
        absent = f"There is no file “{name or name_or_url}” on the wiki or on Commons."
        raise NotFoundError(f"{absent} Check its name, capitals and extension.")
    if not file.is_picture:
        raise ImageError(f"“{file.name}” is not an image. Choose a picture.")
    return file


def _file_title(wiki: Wiki, name_or_url: str) -> str:
    """Give the title of a file that is named or linked, also by its page's number."""
    if (link := file_reference(name_or_url)).title:
        return link.title
    host = linked_host(name_or_url) or wiki.address.host
    sites = {site.host: site for site in (wiki.shared_repository, wiki.address) if site}
    if host not in sites:
        raise InputError(f"That link is to {host}, which lends this wiki no files.")
    if (page := wiki.page_by_number(link, sites[host])).ns != FILE_NAMESPACE:
        raise NotFoundError(f"That link leads to no file on {host}.")
    return f"File:{page.name}"


def _infobox_picture(wiki: Wiki, page: Page, title: str) -> str:
    """Find a picture that the lead's infobox shows, though the wikitext names none."""
    box = lead_infobox(page)
    calls = [*opening_calls(page, page.sections[0]), *filter(None, [box])]
    if not calls or (has_picture(box) if box else any(not i.section for i in page.images)):
        return ""
    written = {_written(page, call): call for call in calls}
    for call, expansion in wiki.templates.expansions(list(written), title).items():
        if not (INFOBOX.match(written[call].name) or "infobox" in expansion):
            continue
        for image in Page(expansion, page.dialect).images:
            # Badges and placeholders have a `link=`, and location maps a class that says so.
            is_decor = any(o.name == "link" or "notpageimage" in o.value for o in image.options)
            if not (is_decor or page.uses_of(image.file)):
                return image.file
    return ""


def _notices_among(wiki: Wiki, page: Page) -> dict[str, bool]:
    """Learn which of the templates that open the sections are hatnotes and notices."""
    calls = (call for section in page.sections[1:] for call in opening_calls(page, section))
    examples = {call.name: _written(page, call) for call in calls}
    expansions = wiki.templates.expansions(list(examples.values()))
    answers = {name: is_notice(expansions[c]) for name, c in examples.items() if c in expansions}
    return {name: answer for name, answer in answers.items() if answer is not None}


def _written(page: Page, call: TemplateCall) -> str:
    return page.wikitext[call.node.start : call.node.end]


def _linked_image(article: Article, title: str) -> ImageSlot | None:
    """The media viewer names a file by its present name, which the wikitext may not have."""
    name = article.page.dialect.file_name(title)
    for image in article.images:
        file = article.file_of(image)
        if name in (image.file, file.name if file else image.file):
            return image
    return None


def _linked_section(article: Article, link: PageReference) -> Section | None:
    if link.section is not None:
        return article.sections[link.section] if link.section < len(article.sections) else None
    return article.page.find_section(link.fragment) if link.fragment else None


def _as_allowed_in(wiki: Wiki, title: str, files: dict[str, FileInfo]) -> dict[str, FileInfo]:
    """Clear the mark of each file that the bad image list allows in this one article."""
    listed = [name for name, file in files.items() if file.is_bad]
    banned = bad_files(wiki, listed, title) if title else listed
    return files | {name: replace(files[name], is_bad=name in banned) for name in listed}


def _notices(
    page: PageReply, link: PageReference, section: Section | None, image: ImageSlot | None
) -> Iterator[str]:
    if link.revision_id and link.revision_id != page.revisions[0].id:
        yield "That link names an old revision. The article is shown as it is now."
    if link.redirected_from:
        place = f", at “{section.label}”" if section else ""
        yield f"“{link.redirected_from}” redirects to “{page.title}”{place}."
    if (link.fragment or link.section) and not section:
        yield f"There is no section “{link.section or link.fragment}”, so the lead is shown."
    if link.file and not image:
        yield f"“{link.file}” is not among the images that can be edited here."
    if any(rule.type == "edit" for rule in page.protection):
        yield "This page is protected: your account may not be able to save it."
