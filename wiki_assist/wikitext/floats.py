"""Estimates where the images that float beside the text come to stand on a desktop screen.

The measures are those of Wikipedia's default skin at its standard width, in pixels.
"""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from math import ceil

from wiki_assist.wikitext.markup import COMMENT, OPAQUE, Node, Span
from wiki_assist.wikitext.options import THUMBNAIL_WIDTH, side_of
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import ImageSlot
from wiki_assist.wikitext.template_images import INFOBOX
from wiki_assist.wikitext.template_parameters import TemplateCall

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

Size = tuple[float, float]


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


@dataclass
class Flow:
    floats: list[Float] = field(default_factory=list)
    section_tops: list[float] = field(default_factory=list)
    """Where each section starts, and then where the text ends."""


def lay_out(page: Page, size_of: Callable[[ImageSlot], Size]) -> Flow:
    """Flow the page's lines down the screen. `size_of` gives a picture's width and height."""
    return _Layouter(page, size_of).run()


class _Layouter:
    def __init__(self, page: Page, size_of: Callable[[ImageSlot], Size]) -> None:
        self._page = page
        self._size_of = size_of
        self._flow = Flow()
        self._y = 0.0
        self._beside: dict[str, deque[Float]] = {"left": deque(), "right": deque()}
        self._images = deque(page.images)

    def run(self) -> Flow:
        page, markup = self._page, self._page.markup
        blocks = [Node("table", table.start, table.end) for table in markup.tables]
        blocks += filter(self._is_block, markup.nodes)
        blocks.sort(key=lambda block: block.start)
        text = markup.own_text(Span(0, len(markup.text)), blocks)
        galleries = (tag for tag in markup.tags if tag.name in ("gallery", "timeline"))
        unsorted: list[Node | Span] = [*blocks]
        unsorted += (tag for tag in galleries if not markup.is_in_table(tag.start))
        waiting = deque(sorted(unsorted, key=lambda block: block.start))
        for section in page.sections:
            self._flow.section_tops.append(self._y)
            self._y += _HEADING_HEIGHT if section.level else 0
            for line in re.compile(r"[^\n]+").finditer(text, section.body_start, section.end):
                while waiting and waiting[0].start < line.end():
                    self._add_block(waiting.popleft())
                if _CLEARS.search(markup.masked, *line.span()):
                    self._y = max(self._y, *map(self._bottom, self._beside))
                self._add_text(len(_UNSEEN.sub("", line[0]).strip()), line[0][0] in "*#:;")
        self._flow.section_tops.append(self._y)
        return self._flow

    def _is_block(self, node: Node) -> bool:
        if self._page.markup.is_in_table(node.start):
            return False
        target = self._page.markup.bare(node.parts()[0]) if node.kind == "link" else ""
        return node.kind != "link" or ":" in target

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
        written = self._page.markup.masked[block.start : block.end]
        if not isinstance(block, Node):
            self._y += THUMBNAIL_WIDTH * max(1, ceil(len(images) / 5))
        elif block.kind == "table":
            self._y += (LINE_HEIGHT + 8) * (written.count("\n|-") + 1)
        elif block.kind == "template":
            self._add_template(TemplateCall(self._page.markup, block), images, written)
        elif images and images[0].stands_free:
            image = images[0]
            default = "right" if image.kind in ("thumb", "frame") else ""
            self._add_box(image, side_of(image) or default, *self._framed(image))

    def _add_template(self, call: TemplateCall, images: list[ImageSlot], written: str) -> None:
        def setting(name: str) -> str:
            return parameter.text.lower() if (parameter := call.parameters.get(name)) else ""

        if INFOBOX.match(call.name):
            # Many parameters share a row or show none, so this errs on the short side.
            rows = sum(bool(parameter.text) for parameter in call.all)
            height = rows * LINE_HEIGHT / 2 + THUMBNAIL_WIDTH * bool(images)
            self._add_box(None, "right", _INFOBOX_WIDTH, height)
        elif images:
            widths, heights = zip(*map(self._framed, images), strict=True)
            side = (setting("align") or "right") if call.name.startswith("multi") else ""
            if setting("direction") == "vertical":
                self._add_box(images[0], side, max(widths), sum(heights))
            else:
                self._add_box(images[0], side, min(sum(widths), PAGE_WIDTH / 2), min(heights))
        elif "quot" in call.name or ("\n" in written and not call.name.startswith("cit")):
            self._add_text(len(_UNSEEN.sub("", written)))
        elif call.name.startswith(("main", "see", "further")):
            self._y += LINE_HEIGHT

    def _framed(self, image: ImageSlot) -> Size:
        width, height = self._size_of(image)
        lines = ceil(len(image.caption or "") * _CAPTION_LETTER_WIDTH / max(width, 100))
        return width + _FRAME, height + lines * _CAPTION_LINE_HEIGHT + _FRAME

    def _add_box(self, image: ImageSlot | None, side: str, width: float, height: float) -> None:
        if side not in self._beside:
            self._y += height
            return
        floats = self._flow.floats
        # A browser puts no float above an earlier one, even on the other side.
        top = max(self._y, self._bottom(side), floats[-1].top if floats else 0)
        floats.append(Float(image, side, width, self._y, top, top + height))
        self._beside[side].append(floats[-1])

    def _bottom(self, side: str) -> float:
        return self._beside[side][-1].bottom if self._beside[side] else 0
