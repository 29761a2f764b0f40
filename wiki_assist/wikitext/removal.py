"""Cuts images out of a page, and leaves its lines and paragraphs as they read."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from wiki_assist.errors import InputError
from wiki_assist.wikitext.dialect import WORDS
from wiki_assist.wikitext.escaping import opening_a_line
from wiki_assist.wikitext.markup import COMMENT, OPAQUE, Span, Splice, masking
from wiki_assist.wikitext.options import side_of
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.placement import thumb_position
from wiki_assist.wikitext.slots import FIELD_NAMES, ImageSlot
from wiki_assist.wikitext.templates import INFOBOX, TemplateCall

# What stands for each character of an image that is cut, and of one that ends a paragraph.
_CUT_INLINE, _CUT_BLOCK, _BLOCK = "\x03", "\x04", "\x05"
_CUT = _CUT_INLINE + _CUT_BLOCK
_CUT_RUN = re.compile(f"[{_CUT}]+")
_UNSEEN = f" \t\r\n{COMMENT}{_CUT}"
_NO_PARAGRAPH = re.compile(rf"{COMMENT}*(?:[*#:;=|!]|\{{\||----)")
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r?\n)?")


def emptied_fields(page: Page, image: ImageSlot) -> list[Splice]:
    """Empty the fields that a template keeps, outside the image's own markup, for it alone."""
    whole = _whole(image)
    return [
        Splice(field.start, field.end)
        for field in filter(None, map(image.field, FIELD_NAMES))
        if not (whole.start <= field.start <= whole.end or field.shared) and page.source(field)
    ]


def refuse_empty_frames(page: Page, removed: Sequence[ImageSlot]) -> None:
    """Refuse to take the last image from a template that holds nothing else but their captions."""
    positions, gone = [image.position for image in page.images], {i.index for i in removed}
    for node in page.markup.walk() if removed else ():
        inside = range(bisect_left(positions, node.start), bisect_left(positions, node.end))
        if node.kind != "template" or not inside or not gone.issuperset(inside):
            continue
        call, wholes = TemplateCall(page.markup, node), [_whole(page.images[i]) for i in inside]
        if INFOBOX.match(call.name) or wholes[0].start <= node.start:
            continue
        holder = next((p.value for p in call.all if wholes[0].start < p.whole.end), wholes[0])
        children = node.children_in(holder)
        words = re.sub(r"<[^<>]*>", "", page.markup.own_text(holder, children).replace(OPAQUE, ""))
        is_only_images = len(children) <= len(inside) and not re.search(r"\w", words)
        if call.name in WORDS["multiple_images"] or is_only_images:
            raise InputError(
                "That would leave an empty frame. Remove the whole template on the wiki."
            )


def cuts(page: Page, images: Sequence[ImageSlot]) -> list[Splice]:
    """Cut these images' own markup. Neighbours share lines, so all must be cut at once."""
    outermost = {node.start for node in page.markup.nodes}
    in_text = [image for image in images if _whole(image).start in outermost]
    nested = (_whole(image) for image in images if _whole(image).start not in outermost)
    return [*(_nested_cut(page.wikitext, span) for span in nested), *_text_cuts(page, in_text)]


def _whole(image: ImageSlot) -> Span:
    if not image.whole:
        raise InputError(f"{image.file} is placed so that it can only be removed on the wiki.")
    return image.whole


def _nested_cut(text: str, whole: Span) -> Splice:
    """Cut from a gallery or a template, with the line if the image stands alone on one."""
    rest = _REST_OF_LINE.match(text, whole.end)
    return Splice(whole.start, rest.end() if rest and text[whole.start - 1] == "\n" else whole.end)


@dataclass(frozen=True)
class _Line(Span):
    text: str
    """Masked, and with its line end."""

    @property
    def is_blank(self) -> bool:
        return not self.text.strip(" \t\r\n")

    @property
    def is_unseen(self) -> bool:
        """Whether it shows nothing once its images are cut."""
        return not self.text.strip(_UNSEEN)


def _text_cuts(page: Page, images: Sequence[ImageSlot]) -> list[Splice]:
    """Cut from running text, where an image that floats also ends a paragraph."""
    if not images:
        return []
    lines = [_Line(*m.span(), m[0]) for m in re.finditer(r".*\n|.+", _marked(page, images))]
    splices: list[Splice] = []
    previous, gap = None, []
    for is_unseen, group in groupby(lines, key=lambda line: line.is_unseen):
        if is_unseen:
            gap = list(group)
            continue
        for line in group:
            splices += [*_gap_cuts(page, previous, gap, line), *_line_cuts(line)]
            previous, gap = line, []
    return splices + _gap_cuts(page, previous, gap, None)


def _marked(page: Page, cut: Sequence[ImageSlot]) -> str:
    """Mask the page's templates and links, with marks for its images."""
    marks: dict[Span, str] = {tag: _BLOCK for tag in page.markup.tags if tag.name == "gallery"}
    marks |= {_whole(i): _BLOCK for i in page.images if i.stands_free and _is_block(i)}
    marks |= {_whole(i): _CUT_BLOCK if _is_block(i) else _CUT_INLINE for i in cut}
    return masking(page.markup.outer_text, sorted((s.start, s.end, m) for s, m in marks.items()))


def _is_block(image: ImageSlot) -> bool:
    return image.kind != "inline" or bool(side_of(image))


def _line_cuts(line: _Line) -> list[Splice]:
    """Cut from a line that stays. What comes to open it must not turn into markup."""
    if not _CUT_RUN.search(line.text):
        return []
    opening = len(line.text) - len(line.text.lstrip(_UNSEEN))
    is_a_box = line.text.startswith(" ") and _CUT_BLOCK not in line.text
    is_safe = is_a_box or (line.text[:1] != " " and not _CUT_RUN.search(line.text, 0, opening))
    opening = 0 if is_safe else opening
    spans = [m.span() for m in re.compile(f"[^{COMMENT}\n]+").finditer(line.text, 0, opening)]
    spans += [run.span() for run in _CUT_RUN.finditer(line.text, opening)]
    splices = [Splice(start, end) for start, end in spans]
    if opening and not line.is_unseen:
        splices.append(Splice(opening, opening, opening_a_line(line.text[opening:])))
    return [splice.shifted(line.start) for splice in splices]


def _gap_cuts(
    page: Page, above: _Line | None, gap: list[_Line], below: _Line | None
) -> list[Splice]:
    """Close the gap between two lines that stay, and keep them apart if an image did."""
    around = "".join(line.text for line in filter(None, [above, *gap, below]))
    if not _CUT_RUN.search(around):
        return []
    # The blank lines on both sides of an image would add up to an empty paragraph.
    sides = [
        [line for line in side if line.is_blank]
        for _, side in groupby(gap, key=lambda line: bool(_CUT_RUN.search(line.text)))
    ]
    kept = max(sides, key=len, default=[])
    dropped = [line for side in sides if side is not kept for line in side]
    dropped += [line for line in gap if _CUT_RUN.search(line.text) and COMMENT not in line.text]
    splices = [Splice(line.start, line.end) for line in dropped]
    splices += [splice for line in gap if COMMENT in line.text for splice in _line_cuts(line)]
    if above and below and _CUT_BLOCK in around:
        splices.append(Splice(below.start, below.start, _break(page, above, below, bool(kept))))
    return splices


def _break(page: Page, above: _Line, below: _Line, has_blank_line: bool) -> str:
    """Give what must stand between two lines, for them to stay two paragraphs."""
    if _NO_PARAGRAPH.match(above.text) or _NO_PARAGRAPH.match(below.text):
        return ""
    if _BLOCK in above.text and _BLOCK in below.text:
        # The wiki ignores blank lines between two lines that each hold an image.
        facing = above.text.rstrip(_UNSEEN)[-1] + below.text.lstrip(_UNSEEN)[0]
        return "" if _BLOCK in facing else "<nowiki/>\n"
    is_a_hatnote = above.end <= thumb_position(page, page.section_around(above.start))
    return "" if has_blank_line or is_a_hatnote or _BLOCK in above.text + below.text else "\n"
