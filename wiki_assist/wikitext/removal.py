"""Cuts an image out of a page, and leaves its lines and paragraphs as they read."""

import re
from bisect import bisect_left

from wiki_assist.errors import InputError
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FIELD_NAMES, ImageSlot
from wiki_assist.wikitext.splices import Splice
from wiki_assist.wikitext.template_pairing import MULTIPLE_IMAGES
from wiki_assist.wikitext.template_parameters import TemplateCall

_REST_OF_LINE = re.compile(r"[ \t]*(\r?\n)?")
_PROSE = re.compile(r"""[\w'"(]|\[\[(?![^\[\]|:\n]{1,30}:)""")


def can_remove(image: ImageSlot) -> bool:
    return image.whole is not None


def can_move(image: ImageSlot) -> bool:
    return image.stands_free


def removal_splices(page: Page, image: ImageSlot) -> list[Splice]:
    """Cut the image, and empty the fields that a template keeps for it alone."""
    splices = [cut(page, image)]
    for field in filter(None, map(image.field, FIELD_NAMES)):
        outside = not splices[0].start <= field.start <= splices[0].end
        if outside and not field.shared and page.source(field):
            splices.append(Splice(field.start, field.end))
    return splices


def refuse_empty_frames(page: Page, removed: set[int]) -> None:
    """Refuse to take the last image from `{{Multiple image}}`, whose frame would stay behind."""
    positions = [image.position for image in page.images]
    for node in page.markup.walk() if removed else ():
        inside = range(bisect_left(positions, node.start), bisect_left(positions, node.end))
        is_emptied = node.kind == "template" and inside and removed.issuperset(inside)
        if is_emptied and TemplateCall(page.markup, node).name in MULTIPLE_IMAGES:
            raise InputError(
                "That would leave an empty frame. Remove the whole template on the wiki."
            )


def cut(page: Page, image: ImageSlot) -> Splice:
    """Cut the image's own markup, with its line if it stands alone on one."""
    if not image.whole:
        raise InputError(f"{image.file} is placed so that it can only be removed on the wiki.")
    text, start, end = page.wikitext, image.whole.start, image.whole.end
    rest = _REST_OF_LINE.match(text, end)
    if not rest or text[start - 1 : start] not in ("", "\n"):
        return Splice(start, end)
    if not rest[1] or image.kind == "gallery":
        return Splice(start, rest.end())  # a space left at the start of a line would make a box
    line_before = text.rfind("\n", 0, max(0, start - 1)) + 1
    if start and _PROSE.match(text, line_before) and _PROSE.match(text, rest.end()):
        return Splice(start, end)  # the empty line keeps the two paragraphs apart
    between_empty_lines = line_before == start - 1 and text.startswith("\n", rest.end())
    return Splice(start, rest.end() + between_empty_lines)
