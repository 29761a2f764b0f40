"""Where a new image goes, and which sections lack one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from wiki_assist.editing.changes import NewImage
from wiki_assist.errors import InputError
from wiki_assist.review.findings import Finding, for_wiki
from wiki_assist.review.layout import illustrated_sections
from wiki_assist.review.licences import page_findings
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.site import Wiki
from wiki_assist.wiki.templates import Templates
from wiki_assist.wikitext.infobox import field_comment, has_picture, infobox_names, lead_infobox
from wiki_assist.wikitext.losses import belonging_losses, file_comment, swap_splices
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.slots import ImageSlot

LONG_SECTION_WORDS = 250


@dataclass(frozen=True)
class Plan:
    image: NewImage
    note: str
    comment: str = ""
    """What earlier editors wrote in that field. It stays in the page."""
    findings: tuple[Finding, ...] = ()
    """What speaks against the file, as when it is non-free, AI-generated or up for deletion."""


def plan_for(article: Article, file: FileInfo, place: Section | ImageSlot, wiki: Wiki) -> Plan:
    """Plan a file for a section or for an image's place, unless the article shows it already."""
    for alias, known in (article.files or {}).items():
        if known.name == file.name != alias:
            raise InputError(f"{file.name} is already in the article, under its old name {alias}.")
    if file.name == article.infobox_picture:
        raise InputError(f"{file.name} is already in the article: the infobox supplies it.")
    if isinstance(place, ImageSlot):
        plan = plan_replacement(article.page, place, file.name)
    else:
        plan = plan_insertion(article, place, file.name, wiki.templates)
    findings = for_wiki(list(page_findings(file)), article.page.dialect)
    plan = replace(plan, findings=tuple(findings))
    if file.name in article.listed_files and not article.page.uses_of(file.name):
        return replace(plan, note=f"{plan.note} A template already shows this file.")
    return plan


def plan_insertion(article: Article, section: Section, file: str, templates: Templates) -> Plan:
    page, thumb = article.page, NewImage(file, section.anchor)
    if section.level:
        return Plan(thumb, f"A thumbnail at the top of “{section.label}”.")
    call = lead_infobox(page)
    if article.infobox_picture or (call and has_picture(call)):
        return Plan(thumb, "The infobox has an image, so this is a thumbnail below it.")
    if not call:
        return Plan(thumb, "A thumbnail at the top of the lead.")
    if not (names := infobox_names(call, templates.parameters([call.title]).get(call.title, {}))):
        note = f"No image field is known for “{call.title}”, so this is a thumbnail below it."
        return Plan(thumb, note)
    note = f"In the field “{names.image}” of “{call.title}”."
    return Plan(replace(thumb, infobox=names), note, field_comment(call, names, page))


def plan_replacement(page: Page, old: ImageSlot, file: str) -> Plan:
    dropped = belonging_losses(page, swap_splices(page, old, file)[1:])
    note = "The old caption and alt text go with the old picture: write new ones."
    if old.caption_field and old.caption_field.shared:
        note = "Its caption is shared with other images, and stays unless you write another."
    note = " ".join([f"In place of {old.file}.", note, *dropped])
    return Plan(NewImage.instead_of(page, old, file), note, file_comment(page, old))


def sections_without_images(
    page: Page, files: Mapping[str, FileInfo] | None = None
) -> list[tuple[Section, int]]:
    """List the long sections that no image stands in or beside, with their numbers of words."""
    illustrated = illustrated_sections(page, files or {})
    bare = (section for section in page.sections if section.index not in illustrated)
    sizes = ((section, len(page.own_prose(section).split())) for section in bare)
    return [(section, words) for section, words in sizes if words >= LONG_SECTION_WORDS]
