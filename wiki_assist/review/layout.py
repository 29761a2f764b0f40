"""Sandwiched text, stacks of images, repeated files, and sections that have no image.

Where images float is estimated for Wikipedia's default skin at its standard width, in pixels.
"""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from math import ceil

from wiki_assist.review.findings import Finding, Fix
from wiki_assist.review.link_options import shown_width
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.markup import COMMENT, OPAQUE, Node, Span, masking
from wiki_assist.wikitext.options import THUMBNAIL_WIDTH, side_of, upright_of
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import ImageSlot
from wiki_assist.wikitext.templates import INFOBOX, TemplateCall

PAGE_WIDTH = 950
LINE_HEIGHT = 26
_LETTER_WIDTH = 7.4
_CAPTION_LETTER_WIDTH, _CAPTION_LINE_HEIGHT = 6.5, 20
_HEADING_HEIGHT, _PARAGRAPH_GAP, _FRAME = 50, 16, 30
_INFOBOX_WIDTH = 330
_CLEARS = re.compile(
    r"(?i)\{\{ *(?:clear|clr|-|break)[^{}]{0,20}\}\}|<(?:br|div)\b[^<>]{0,80}clear"
)
_UNSEEN = re.compile(rf"\[\[[^\[\]|\n]*\||<[^<>\n]*>|[\[\]'{COMMENT}{OPAQUE}]")

LEAST_OVERLAP = 5 * LINE_HEIGHT
"""The layout is an estimate, so a shorter overlap may not be there at all."""
STACKED_IMAGES = 3
_USUAL_SHAPE = 0.75
"""Height over width, for a file whose size is unknown."""

Files = Mapping[str, FileInfo]
Placed = tuple[ImageSlot, Finding]


@dataclass(frozen=True)
class Float:
    image: ImageSlot | None
    """None for an infobox."""
    side: str
    width: float
    wanted_top: float
    """Where it stands in the text. Floats above it on its side may push it further down."""
    top: float
    bottom: float


class Flow:
    """Flows the page's lines down the screen."""

    def __init__(self, page: Page, files: Files) -> None:
        self.floats: list[Float] = []
        self.section_tops: list[float] = []
        """Where each section starts, and then where the text ends."""
        self._markup = markup = page.markup
        self._files = files
        self._y = 0.0
        self._beside: dict[str, deque[Float]] = {"left": deque(), "right": deque()}
        self._images = deque(page.images)
        blocks: list[Node | Span] = [t for t in markup.tags if t.name in ("gallery", "timeline")]
        blocks += (n for n in markup.nodes if n.kind != "link" or ":" in markup.target(n))
        blocks = [block for block in blocks if not markup.is_in_table(block.start)]
        blocks += (Node("table", table.start, table.end) for table in markup.tables)
        waiting = deque(sorted(blocks, key=lambda block: block.start))
        text = masking(markup.masked, ((block.start, block.end, OPAQUE) for block in waiting))
        for section in page.sections:
            self.section_tops.append(self._y)
            self._y += _HEADING_HEIGHT if section.level else 0
            for line in re.compile(r"[^\n]+").finditer(text, section.body_start, section.end):
                while waiting and waiting[0].start < line.end():
                    self._add_block(waiting.popleft())
                if _CLEARS.search(markup.masked, *line.span()):
                    self._y = max(self._y, *map(self._bottom, self._beside))
                self._add_text(len(_UNSEEN.sub("", line[0]).strip()), line[0][0] in "*#:;")
        self.section_tops.append(self._y)

    def _add_text(self, letters: float, is_list_item: bool = False) -> None:
        if letters and not is_list_item:
            self._y += _PARAGRAPH_GAP
        while letters > 0:
            for floats in self._beside.values():
                while floats and floats[0].bottom <= self._y:
                    floats.popleft()
            taken = sum(floats[0].width for floats in self._beside.values() if floats)
            letters -= max(PAGE_WIDTH - taken, THUMBNAIL_WIDTH) / _LETTER_WIDTH
            self._y += LINE_HEIGHT

    def _add_block(self, block: Node | Span) -> None:
        images = []
        while self._images and self._images[0].position < block.end:
            if (image := self._images.popleft()).position >= block.start:
                images.append(image)
        written = self._markup.masked[block.start : block.end]
        if not isinstance(block, Node):
            self._y += THUMBNAIL_WIDTH * max(1, ceil(len(images) / 5))
        elif block.kind == "table":
            self._y += (LINE_HEIGHT + 8) * (written.count("\n|-") + 1)
        elif block.kind == "template":
            self._add_template(TemplateCall(self._markup, block), images, written)
        elif images and images[0].stands_free:
            image = images[0]
            default = "right" if image.kind in ("thumb", "frame") else ""
            self._add_box(image, side_of(image) or default, *self._framed(image))

    def _add_template(self, call: TemplateCall, images: list[ImageSlot], written: str) -> None:
        settings = {name: parameter.text.lower() for name, parameter in call.parameters.items()}
        if INFOBOX.match(call.name):
            # Many parameters share a row or show none, so this errs on the short side.
            rows = sum(bool(parameter.text) for parameter in call.all)
            height = rows * LINE_HEIGHT / 2 + THUMBNAIL_WIDTH * bool(images)
            self._add_box(None, "right", _INFOBOX_WIDTH, height)
        elif images:
            widths, heights = zip(*map(self._framed, images), strict=True)
            side = (settings.get("align") or "right") if call.name.startswith("multi") else ""
            if settings.get("direction") == "vertical":
                self._add_box(images[0], side, max(widths), sum(heights))
            else:
                self._add_box(images[0], side, min(sum(widths), PAGE_WIDTH / 2), min(heights))
        elif "quot" in call.name or ("\n" in written and not call.name.startswith("cit")):
            self._add_text(len(_UNSEEN.sub("", written)))
        elif call.name.startswith(("main", "see", "further")):
            self._y += LINE_HEIGHT

    def _framed(self, image: ImageSlot) -> tuple[float, float]:
        file, upright = self._files.get(image.file), upright_of(image) or 1
        width = shown_width(image, file) or THUMBNAIL_WIDTH * min(upright, 10)
        height = width / _USUAL_SHAPE if upright < 1 else width * _USUAL_SHAPE
        if file and file.width and file.height:
            height = width * file.height / file.width
        lines = ceil(len(image.caption or "") * _CAPTION_LETTER_WIDTH / max(width, 100))
        return width + _FRAME, height + lines * _CAPTION_LINE_HEIGHT + _FRAME

    def _add_box(self, image: ImageSlot | None, side: str, width: float, height: float) -> None:
        if side not in self._beside:
            self._y += height
            return
        floats = self.floats
        # A browser puts no float above an earlier one, even on the other side.
        top = max(self._y, self._bottom(side), floats[-1].top if floats else 0)
        floats.append(Float(image, side, width, self._y, top, top + height))
        self._beside[side].append(floats[-1])

    def _bottom(self, side: str) -> float:
        return self._beside[side][-1].bottom if self._beside[side] else 0


def layout_findings(page: Page, files: Files) -> list[Placed]:
    flow = Flow(page, files)
    return [*_sandwiches(page, flow), *_stacks(page, flow), *_duplicates(page, files)]


def illustrated_sections(page: Page, files: Files) -> set[int]:
    """Find the sections that have an image, or that one from above runs well into."""
    flow = Flow(page, files)
    illustrated = {image.section for image in page.images}
    for box in flow.floats:
        section = box.image.section + 1 if box.image else len(page.sections)
        reach = box.bottom - LEAST_OVERLAP
        while section < len(page.sections) and flow.section_tops[section] < reach:
            if flow.section_tops[section + 1] > box.top:
                illustrated.add(section)
            section += 1
    return illustrated


def _sandwiches(page: Page, flow: Flow) -> Iterator[Placed]:
    """Report each image on the left that faces another, as it is the one to move."""
    latest: dict[str, Float] = {}
    reported = set()
    for box in flow.floats:
        latest[box.side] = box
        if len(latest) < 2:
            continue
        left, right = latest["left"], latest["right"]
        overlap = min(left.bottom, right.bottom, flow.section_tops[-1]) - box.top
        if left.image and left not in reported and overlap >= LEAST_OVERLAP:
            reported.add(left)
            other = right.image.file if right.image else "the infobox"
            # Where both on one side would run past the section, an editor must judge.
            bottom = right.bottom + left.bottom - left.top
            fits = bottom - flow.section_tops[left.image.section + 1] < LEAST_OVERLAP
            side = page.dialect.keyword("right") if left.image.kind == "inline" else ""
            fix = Fix("Move it to the right", {"side": side}, is_mechanical=fits)
            finding = Finding.of("sandwich", fix if left.image.stands_free else None, other=other)
            yield left.image, finding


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
            if count >= STACKED_IMAGES and overrun >= LEAST_OVERLAP:
                place = page.sections[section].label
                yield images[-1], Finding.of("stack", count=count, section=place)


def _duplicates(page: Page, files: Files) -> Iterator[Placed]:
    first_uses: dict[str, ImageSlot] = {}
    for image in page.images:
        # Tables repeat their small pictures on purpose, and a template may crop its own.
        if image.kind in ("inline", "template", "imagemap"):
            continue
        name = files[image.file].name if image.file in files else image.file
        if (first := first_uses.setdefault(name, image)) is not image:
            place = page.sections[first.section].label
            fix = Fix("Remove this one", remove=True, is_mechanical=False)
            yield image, Finding.of("duplicate", fix if image.whole else None, section=place)
