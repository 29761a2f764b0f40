"""Adds an image to a page. Each result is read back before it is kept."""

import re
from collections.abc import Iterator, Sequence

from wiki_assist.errors import InputError
from wiki_assist.wikitext.escaping import file_link, fit, opening_a_line
from wiki_assist.wikitext.infobox import InfoboxNames, has_picture, lead_infobox
from wiki_assist.wikitext.markup import COMMENT, Span, Splice
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import Field
from wiki_assist.wikitext.templates import INFOBOX, TemplateCall

_INDENTED_HATNOTE = re.compile(r":{1,9} *''.*")
# Also a table in HTML, and the rows of one that a template opened.
_IN_THE_LEAD = re.compile(r"(?is:<table\b.{0,20000}?</table>)|(?<=\n)[|!].*")
_BLANK = re.compile(rf"(?:[\s{COMMENT}]|__[A-Z]+__)*")
_LINE_END = re.compile(rf"[ \t\r{COMMENT}]*(?:\n|\Z)")
_NOTICE_PARAMETERS = 6
"""A template with more is taken for a table or a box."""
_OPENS_A_BLOCK = re.compile(r"(?:begin|start|top|header|col|columns|list|table|box)$")
# Styles, and the links with a namespace: categories and icons.
_UNSHOWN = re.compile(r"<templatestyles[^<>]*>|<nowiki ?/>|\[\[[^\[\]:|]+:[^\[\]]*\]\]")
# The marks that wikis of every language give to what is not the article's own text.
_NOTICE_CLASSES = re.compile(r"hatnote|mbox|metadata|noprint|navigation-not|role=\"note")
_CONTENT_CLASSES = re.compile(r"wikitable|infobox|thumb|quote|navbox|reflist|references")
_DISTURBED = "That would change the page outside the image. Check the caption's brackets and tags."


def insert_thumb(page: Page, section: Section, file: str, caption: str, alt: str) -> Page:
    splice = thumb_splice(page, section, [file_link(file, caption, page.dialect, alt)])
    return _with_one_more(page, _spliced(page, splice, splice.text), file)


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


def thumb_splice(page: Page, section: Section, links: Sequence[str]) -> Splice:
    """Write file links at the top of a section, each on a line of its own."""
    at, text = thumb_position(page, section), page.wikitext
    lines = "\n".join(links)
    if not at or text[at - 1] == "\n":
        return Splice(at, at, lines + "\n" * (at < len(text)))
    rest = text[at : at + 100].lstrip(" \t")  # it stood after a box, and now opens a line
    spaces = len(text[at : at + 100]) - len(rest)
    return Splice(at, at + spaces, f"\n{lines}" + (rest and f"\n{opening_a_line(rest)}"))


def thumb_position(page: Page, section: Section) -> int:
    """Find the start of the line after the heading and its hatnotes, or after the lead's boxes."""
    masked = page.markup.masked
    at = section.body_start + (masked.startswith("\n", section.body_start) and section.level > 0)
    for part, call in _opening(page, section):
        if call and section.level and not _stays_on_top(page, call):
            break
        if line_end := _LINE_END.match(masked, part.end):
            at = line_end.end()
        elif "\n" in masked[part.start : part.end]:
            # Prose on the line of a box's end goes below the image; a one-line template begins it.
            at = part.end
    return at


def opening_calls(page: Page, section: Section) -> list[TemplateCall]:
    """List the templates that stand before a section's prose."""
    return [call for _, call in _opening(page, section) if call]


def is_notice(expansion: str) -> bool | None:
    """Tell from what a template expands to whether it stays above a section's images.

    Hatnotes, notices and what shows nothing do. It is None where the markup does not say.
    """
    if expansion.startswith("[[:"):  # the wiki has no such template
        return None
    text = _UNSHOWN.sub("", expansion).strip()
    opened = len(re.findall(r"(?im)<(?:div|table)\b|^\{\|", text))
    if opened > len(re.findall(r"(?im)</(?:div|table)\b|^\|\}", text)):
        return False  # an image below it would stand inside it
    if text.startswith(":"):
        return True
    if not re.search(r"\w", re.sub(r"<[^<>]*>", "", text)):
        return not Page(expansion).images
    if not (box := re.match(r"(?i)<(?:div|table)\b[^<>]*|\{\|.*", text)):
        return False
    if _CONTENT_CLASSES.search(box[0]):
        return False
    return True if _NOTICE_CLASSES.search(box[0]) else None


def _opening(page: Page, section: Section) -> Iterator[tuple[Span, TemplateCall | None]]:
    """Yield what stands before the prose: templates, hatnotes by hand, and the lead's tables."""
    markup, position = page.markup, section.body_start
    while (blank := _BLANK.match(markup.masked, position)) and blank.end() < section.end:
        start, call = blank.end(), None
        block = markup.blocks.get(start)
        in_the_lead = None if section.level else _IN_THE_LEAD.match(markup.masked, start)
        by_hand = _INDENTED_HATNOTE.match(markup.masked, start) or in_the_lead
        if block and block.kind == "template":
            position, call = block.end, TemplateCall(markup, block)
        elif block and not section.level:
            position = block.end
        elif by_hand:
            position = by_hand.end()
        else:
            return
        if position > section.end:
            return
        yield Span(start, position), call


def _stays_on_top(page: Page, call: TemplateCall) -> bool:
    """Go by the wiki's word. Without it, a template is a notice unless it looks like content."""
    if (answer := page.dialect.notices.get(call.name)) is not None:
        return answer
    wikitext = page.markup.source(call.node)
    own_words = [page.markup.own_text(p.value, call.node.children_in(p.value)) for p in call.all]
    return not (
        any(call.node.start < image.position < call.node.end for image in page.images)
        or plain_text(wikitext, page.dialect, guess=False)
        or sum(bool(re.search(r"\w", words)) for words in own_words) > _NOTICE_PARAMETERS
        or INFOBOX.match(call.name)
        or _OPENS_A_BLOCK.search(call.name)
    )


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
