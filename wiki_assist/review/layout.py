"""Sandwiched text, stacks of images, repeated files, and sections that have no image."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from wiki_assist.review.findings import Finding, Fix
from wiki_assist.review.link_options import shown_width
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.floats import LINE_HEIGHT, Float, Flow, Size, lay_out
from wiki_assist.wikitext.options import THUMBNAIL_WIDTH, upright_of
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.removal import can_remove
from wiki_assist.wikitext.slots import ImageSlot

SANDWICHED_LINES = 5
"""The layout is an estimate, so a shorter overlap may not be there at all."""
STACKED_IMAGES = 3
_USUAL_SHAPE = 0.75
"""Height over width, for a file whose size is unknown."""

Files = Mapping[str, FileInfo]
Placed = tuple[ImageSlot, Finding]


def layout_findings(page: Page, files: Files) -> list[Placed]:
    flow = _flow(page, files)
    return [*_sandwiches(flow), *_stacks(page, flow), *_duplicates(page, files)]


def illustrated_sections(page: Page, files: Files) -> set[int]:
    """Find the sections that have an image, or that one from above runs well into."""
    flow = _flow(page, files)
    illustrated = {image.section for image in page.images}
    for box in flow.floats:
        section = box.image.section + 1 if box.image else len(page.sections)
        reach = box.bottom - SANDWICHED_LINES * LINE_HEIGHT
        while section < len(page.sections) and flow.section_tops[section] < reach:
            if flow.section_tops[section + 1] > box.top:
                illustrated.add(section)
            section += 1
    return illustrated


def _flow(page: Page, files: Files) -> Flow:
    def size_of(image: ImageSlot) -> Size:
        file, upright = files.get(image.file), upright_of(image)
        width = shown_width(image, file) or THUMBNAIL_WIDTH * min(upright or 1, 10)
        if file and file.width and file.height:
            return width, width * file.height / file.width
        return width, width * (1 / _USUAL_SHAPE if upright and upright < 1 else _USUAL_SHAPE)

    return lay_out(page, size_of)


def _sandwiches(flow: Flow) -> Iterator[Placed]:
    """Report each image on the left that faces another, as it is the one to move."""
    latest: dict[str, Float] = {}
    reported = set()
    for box in flow.floats:
        latest[box.side] = box
        if len(latest) < 2:
            continue
        left, right = latest["left"], latest["right"]
        overlap = min(left.bottom, right.bottom, flow.section_tops[-1]) - box.top
        if left.image and left not in reported and overlap >= SANDWICHED_LINES * LINE_HEIGHT:
            reported.add(left)
            other = right.image.file if right.image else "the infobox"
            advice = f"Text is likely squeezed between this and {other}. Consider moving one."
            yield left.image, Finding.of("sandwich", advice)


def _stacks(page: Page, flow: Flow) -> Iterator[Placed]:
    """Report the last of several images in a row, if they run past the end of their section."""
    for side in ("left", "right"):
        boxes = [(box.image, box) for box in flow.floats if box.image and box.side == side]
        for section, in_section in groupby(boxes, key=lambda pair: pair[0].section):
            images, own = zip(*in_section, strict=True)
            count = 1
            while count < len(own) and own[-count].wanted_top < own[-count - 1].bottom:
                count += 1
            # An infobox or another section's images may push them down: that is not their fault.
            first = own[-count]
            bottom = first.wanted_top + sum(box.bottom - box.top for box in own[-count:])
            overrun = bottom - flow.section_tops[section + 1]
            if count >= STACKED_IMAGES and overrun >= SANDWICHED_LINES * LINE_HEIGHT:
                advice = (
                    f"This is the last of {count} images in a row, which likely run past the end "
                    f"of “{page.sections[section].label}”. Consider moving or removing one."
                )
                yield images[-1], Finding.of("stack", advice)


def _duplicates(page: Page, files: Files) -> Iterator[Placed]:
    first_uses: dict[str, ImageSlot] = {}
    for image in page.images:
        # Tables repeat their small pictures on purpose, and a template may crop its own.
        if image.kind in ("inline", "template", "imagemap"):
            continue
        name = files[image.file].name if image.file in files else image.file
        if (first := first_uses.setdefault(name, image)) is not image:
            place = page.sections[first.section].label
            advice = f"This file is already shown in “{place}”. Consider keeping one."
            fix = Fix("Remove this one", remove=True, is_mechanical=False)
            yield image, Finding.of("duplicate", advice, fix if can_remove(image) else None)
