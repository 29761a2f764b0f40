"""Adds an image to a page. Each result is read back before it is kept."""

import re

from wiki_assist.errors import InputError
from wiki_assist.wikitext.escaping import file_link, fit
from wiki_assist.wikitext.infobox import InfoboxNames, comments_in, has_picture, lead_infobox
from wiki_assist.wikitext.markup import COMMENT, Span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.sections import Section
from wiki_assist.wikitext.slots import Field, ImageSlot
from wiki_assist.wikitext.template_parameters import TemplateCall

# What stands between a heading and its images: hatnotes, anchors and maintenance notices.
_ABOVE_IMAGES = re.compile(
    r"(?:main|see ?also|further|details|for|about|other ?(?:uses|people|places)|redirect|hatnote|"
    r"distinguish|broader|cat main|anchor|clear|expand|update|cleanup|unreferenced|refimprove|"
    r"more citations|multiple issues|original research|pov|copy ?edit|citations? needed section|"
    r"one source|primary sources|unsourced|empty section|summarize|split|merge)\b|-$"
)
_INDENTED_HATNOTE = re.compile(r":+ *''.*")
_BLANK = re.compile(rf"(?:[\s{COMMENT}]|__[A-Z]+__)*")
_DISTURBED = "That would change the page outside the image. Check the caption's brackets and tags."


def insert_thumb(page: Page, section: Section, file: str, caption: str, alt: str) -> Page:
    at = thumb_position(page, section)
    link = file_link(file, caption, page.dialect, alt)
    before = "\n" if at and page.wikitext[at - 1] != "\n" else ""
    after = "\n" if at < len(page.wikitext) else ""
    return _with_one_more(page, _spliced(page, Span(at, at), before + link + after), file)


def fill_infobox(page: Page, names: InfoboxNames, file: str, caption: str, alt: str) -> Page:
    call = lead_infobox(page)
    if not call or call.name != names.template or has_picture(call):
        raise InputError("The infobox is gone, or has an image by now.")
    new, previous = _with_parameter(page, names.image, file, ""), names.image
    for name, value in ((names.alt, alt), (names.caption, caption)):
        if value and not name:
            raise InputError("This infobox is not known to have that field. Leave it empty.")
        if name:
            safe = fit(value, Field(0, 0, "named"), "alt", page.dialect)
            new = _with_parameter(new, name, safe, previous)
            previous = name if value else previous
    return _with_one_more(page, new, file)


def file_comment(page: Page, image: ImageSlot) -> str:
    """Give the comments beside a file's name, such as "do not change"."""
    name, masked = name_span(page, image), page.markup.masked
    start = max(masked.rfind("\n", 0, name.start) + 1, 0)
    if image.kind not in ("infobox", "template"):
        above = re.search(rf"(?m)^[ {COMMENT}]+\n\Z", masked[max(0, start - 2000) : start])
        end = masked.find("\n", name.end)
        return comments_in(
            page.wikitext[start - len(above[0] if above else "") : end if end > 0 else None]
        )
    ends = re.search(r"\||\}\}|\Z", masked[name.end :])
    return comments_in(
        page.wikitext[masked.rfind("|", 0, name.start) : name.end + (ends.start() if ends else 0)]
    )


def name_span(page: Page, image: ImageSlot) -> Span:
    """Find the file's name, without its namespace."""
    written = re.match(
        r"[^|\]}{\n]*", _without_comments(page.wikitext[image.position : image.position + 2000])
    )
    text = written[0] if written else ""
    namespaces = "|".join(map(re.escape, page.dialect.file_namespaces))
    name = re.fullmatch(
        rf"(?i)[\s{COMMENT}]*(?:(?:{namespaces})\s*:\s*)?(.*?)[\s{COMMENT}]*",
        text.partition("<")[0],
    )
    if not name or page.dialect.title(name[1]) != image.file:
        raise InputError(
            f"The name of {image.file} is written in a way that cannot be replaced here."
        )
    return Span(image.position + name.start(1), image.position + name.end(1))


def _without_comments(wikitext: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: COMMENT * len(comment[0]), wikitext)


def thumb_position(page: Page, section: Section) -> int:
    """Find the start of the line after the heading and its hatnotes, or after the lead's boxes."""
    masked = page.markup.masked
    templates = {node.start: node for node in page.markup.nodes if node.kind == "template"}
    at = position = section.body_start + (
        masked.startswith("\n", section.body_start) and section.level > 0
    )
    while (blank := _BLANK.match(masked, position)) and (position := blank.end()) < section.end:
        if hatnote := _INDENTED_HATNOTE.match(masked, position):
            position = hatnote.end()
        elif (node := templates.get(position)) and (
            not section.level or _ABOVE_IMAGES.match(TemplateCall(page.markup, node).name)
        ):
            position = node.end
            # Prose on the line of a box's end goes below the image; a one-line template begins it.
            at = position if "\n" in masked[node.start : node.end] else at
        else:
            break
        if line_end := re.compile(rf"[ \t{COMMENT}]*(?:\n|\Z)").match(masked, position):
            at = position = line_end.end()
    return at


def _with_parameter(page: Page, name: str, value: str, after: str) -> Page:
    call = lead_infobox(page)
    if not call:
        raise InputError(_DISTURBED)
    if present := call.parameters.get(name):
        return _spliced(page, present.value, value) if value or present.text else page
    if not value:
        return page
    if not call.all:
        return _spliced(page, Span(call.node.end - 2, call.node.end - 2), f"|{name}={value}")
    field = call.new_field(name, call.first_of(after, "name") or call.all[0])
    return _spliced(page, field, field.prefix + value)


def _spliced(page: Page, span: Span, text: str) -> Page:
    return Page(page.wikitext[: span.start] + text + page.wikitext[span.end :], page.dialect)


def _with_one_more(old: Page, new: Page, file: str) -> Page:
    def others(page: Page) -> list[tuple[str, int]]:
        return [(image.file, image.section) for image in page.images if image.file != file]

    same_outline = [s.anchor for s in old.sections] == [s.anchor for s in new.sections]
    if not same_outline or others(old) != others(new) or len(new.images) != len(old.images) + 1:
        raise InputError(_DISTURBED)
    return new
