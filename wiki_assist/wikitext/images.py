"""Finds every use of a file in a page's markup, and reads each file link with its options."""

import re
from dataclasses import replace

from wiki_assist.wikitext.dialect import NAMES, Dialect
from wiki_assist.wikitext.markup import COMMENT, Markup, Node, Span, Tag
from wiki_assist.wikitext.slots import FILE_EXTENSIONS, Field, ImageSlot, Kind, Option, Syntax
from wiki_assist.wikitext.template_images import TemplateImages
from wiki_assist.wikitext.templates import TemplateCall

_TAGS_WITH_WIKITEXT = frozenset(["ref", "references", "poem", "indicator"])
_LINE_FUNCTIONS: dict[str, Kind] = {"#tag:gallery": "gallery", "#tag:imagemap": "imagemap"}
_FILE_EXTENSION = re.compile(rf"(?i)\.(?:{FILE_EXTENSIONS})\b")
MAX_ICON_PIXELS = 50
ADDS_THUMB = "This image has no frame: a caption adds “thumb”, which turns it into a thumbnail."
_FRAMES: dict[str, Kind] = NAMES["frames"]
_FILE_OPTIONS = {"page": (".pdf", ".djvu", ".tif", ".tiff"), "lang": (".svg",)}
_GALLERY_OPTIONS = frozenset(["alt", "link", *_FILE_OPTIONS])


def find_uses(markup: Markup, dialect: Dialect) -> list[ImageSlot]:
    uses = _in_nodes(markup, markup.nodes, dialect)
    for tag in markup.tags:
        uses += _in_tag(markup, tag, dialect)
    return sorted(uses, key=lambda use: use.position)


def _in_nodes(markup: Markup, nodes: list[Node], dialect: Dialect) -> list[ImageSlot]:
    uses = []
    for node in nodes:
        if node.kind == "template":
            if _FILE_EXTENSION.search(markup.masked, node.start, node.end):
                uses += _in_template(markup, node, dialect)
            continue
        if file := dialect.linked_file(markup.target(node)):
            use = _read(markup, file, node.parts(), dialect, "link")
            uses.append(replace(use, whole=Span(node.start, node.end)))
        uses += _in_nodes(markup, node.children, dialect)
    return uses


def _in_template(markup: Markup, node: Node, dialect: Dialect) -> list[ImageSlot]:
    call = TemplateCall(markup, node)
    # The first parameter of {{#tag:gallery|…}} is the tag's body.
    if (kind := _LINE_FUNCTIONS.get(call.name.replace(" ", ""))) and call.all:
        has_title = bool(call.first_of("caption"))
        return _in_lines(markup, call.all[0].whole, dialect, kind, has_title, "{{!}}")
    nested = [(p, _in_nodes(markup, node.children_in(p.whole), dialect)) for p in call.all]
    filled = {p.name for p, inside in nested if any(not use.skip_reason for use in inside)}
    template = TemplateImages(call, dialect, filled)
    uses = template.uses() + _in_nodes(markup, node.children_in(node.parts()[0]), dialect)
    return uses + [use for p, inside in nested if inside for use in template.held(p, inside)]


def _in_tag(markup: Markup, tag: Tag, dialect: Dialect) -> list[ImageSlot]:
    if tag.name in ("gallery", "imagemap"):
        has_title = bool(re.search(r"\scaption\s*=", markup.text[tag.start : tag.body.start]))
        kind: Kind = "gallery" if tag.name == "gallery" else "imagemap"
        return _in_lines(markup, tag.body, dialect, kind, has_title, "|")
    if tag.name in _TAGS_WITH_WIKITEXT and _FILE_EXTENSION.search(body := markup.source(tag.body)):
        return [_shifted(use, tag.body.start) for use in find_uses(Markup(body), dialect)]
    return []


def _in_lines(
    markup: Markup, body: Span, dialect: Dialect, kind: Kind, has_title: bool, pipe: str
) -> list[ImageSlot]:
    """Read each line of a gallery, or the first of an image map."""
    uses = []
    for found in re.finditer(r"[^\n]+", markup.source(body)):
        if not found[0].strip() or (kind == "imagemap" and found[0].lstrip().startswith("#")):
            continue
        line = Markup(found[0])
        if use := _read_line(line, dialect, kind, pipe):
            inside = (use, *find_uses(line, dialect))
            uses += [_shifted(one, body.start + found.start()) for one in inside]
        if kind == "imagemap":
            break
    return [replace(use, expects_caption=False) for use in uses] if has_title else uses


def _shifted(use: ImageSlot, offset: int) -> ImageSlot:
    return replace(
        use,
        position=use.position + offset,
        caption_field=use.caption_field and use.caption_field.shifted(offset),
        alt_field=use.alt_field and use.alt_field.shifted(offset),
        whole=use.whole and use.whole.shifted(offset),
        options=tuple(option.shifted(offset) for option in use.options),
    )


def _read_line(line: Markup, dialect: Dialect, kind: Kind, pipe: str) -> ImageSlot | None:
    whole = Span(0, len(line.text))
    own = line.own_text(whole, [node for node in line.nodes if line.source(node) != pipe])
    ends = [*(found.start() for found in re.finditer(re.escape(pipe), own)), len(own.rstrip())]
    parts = list(map(Span, [0, *(end + len(pipe) for end in ends)], ends))
    # The wiki strips no comment from a gallery's file name: such a line shows nothing.
    if COMMENT in own[: ends[0]] or not (file := dialect.file_name(line.bare(parts[0]))):
        return None
    use = _read(line, file, parts, dialect, "gallery" if kind == "gallery" else "link", pipe)
    caption, alt = (f and replace(f, one_line=True) for f in (use.caption_field, use.alt_field))
    use = replace(use, kind=kind, caption_field=caption, alt_field=alt, options=())
    return replace(use, whole=whole) if kind == "gallery" else use


def _read(
    markup: Markup, file: str, parts: list[Span], dialect: Dialect, syntax: Syntax, pipe: str = "|"
) -> ImageSlot:
    options = _options(markup, file, parts[1:], dialect, syntax)
    last = {option.name: option for option in options}
    frame = next((_FRAMES[option.name] for option in options if option.name in _FRAMES), None)
    kind: Kind = "gallery" if syntax == "gallery" else frame or "inline"
    end = alt_at = parts[-1].end
    caption = Field(end, end, syntax, pipe)
    if text := last.get("caption"):
        value, alt_at = markup.trimmed(text), text.start - len(pipe)
        caption = Field(value.start, value.end, syntax)
    alt = Field(alt_at, alt_at, syntax, pipe + dialect.keyword("alt"))
    if text := last.get("alt"):
        value_at = markup.trimmed(text).start + len(text.text) - len(text.value)
        value = markup.trimmed(Span(value_at, text.end))
        # Without this option, an earlier one would come to count.
        is_alone = sum(option.name == "alt" for option in options) == 1
        lead_in = value.start - text.start + len(pipe) if is_alone else 0
        alt = Field(value.start, value.end, syntax, lead_in=lead_in)
    use = ImageSlot(file, kind, parts[0].start, caption, alt, kind != "inline", options=options)
    if kind != "inline":
        return use
    # Without a frame the text is only a tooltip, so a caption must bring `thumb` with it.
    prefix = f"{caption.prefix}{dialect.keyword('thumbnail')}|"
    tooltip = None if frame else replace(caption, prefix=prefix, note=ADDS_THUMB)
    pixels = re.findall(r"\d+", last["width"].value) if "width" in last else []
    is_icon = any(int(number[:9]) <= MAX_ICON_PIXELS for number in pixels)
    reason = "flag" if file.startswith("Flag of") else "icon" if is_icon else ""
    return replace(use, caption_field=tooltip, skip_reason=reason)


def _options(
    markup: Markup, file: str, parts: list[Span], dialect: Dialect, syntax: Syntax
) -> tuple[Option, ...]:
    """Name each part of a link. The last that is no option is the caption."""
    options: list[Option] = []
    other = "caption"
    for part in reversed(parts):
        name, value = dialect.option(text := markup.bare(part)) or ("", "")
        fits_the_file = file.lower().endswith(_FILE_OPTIONS.get(name, ""))
        if not (name and fits_the_file and (syntax != "gallery" or name in _GALLERY_OPTIONS)):
            name, other = other if text or other == "caption" else "", "stray"
        options.append(Option(part.start, part.end, name, text, value))
    return tuple(reversed(options))
