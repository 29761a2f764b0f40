"""Finds every use of a file in a page's markup, and reads each file link with its options."""

import re
from dataclasses import dataclass, field, replace

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import COMMENT, Markup, Node, Span, Tag
from wiki_assist.wikitext.slots import (
    FILE_EXTENSIONS,
    Field,
    Kind,
    Option,
    Syntax,
    Use,
    is_sound_or_video,
)
from wiki_assist.wikitext.template_images import Holder, TemplateImages
from wiki_assist.wikitext.template_parameters import TemplateCall

_TAGS_WITH_WIKITEXT = frozenset(["ref", "references", "poem", "indicator"])
_LINE_FUNCTIONS: dict[str, Kind] = {"#tag:gallery": "gallery", "#tag:imagemap": "imagemap"}
_FILE_EXTENSION = re.compile(rf"(?i)\.(?:{FILE_EXTENSIONS})\b")
MAX_ICON_PIXELS = 50
ADDS_THUMB = "This image has no frame: a caption adds “thumb”, which turns it into a thumbnail."
_FORMATS: dict[str, Kind] = {
    "thumbnail": "thumb",
    "manualthumb": "thumb",
    "framed": "frame",
    "frameless": "inline",
}
_FILE_OPTIONS = {"page": (".pdf", ".djvu", ".tif", ".tiff"), "lang": (".svg",)}
_GALLERY_OPTIONS = frozenset(["alt", "link", *_FILE_OPTIONS])
_PLAYER_OPTION = re.compile(r"(?:thumbtime|start|end|disablecontrols)=|(?:noicon|loop|muted)$")


def find_uses(markup: Markup, dialect: Dialect) -> list[Use]:
    uses = _in_nodes(markup, markup.nodes, dialect)
    for tag in markup.tags:
        uses += _in_tag(markup, tag, dialect)
    uses.sort(key=lambda use: use.position)
    return [
        replace(use, skip_reason="audio or video") if is_sound_or_video(use.file) else use
        for use in uses
    ]


def _in_nodes(markup: Markup, nodes: list[Node], dialect: Dialect) -> list[Use]:
    uses = []
    for node in nodes:
        if node.kind == "template":
            if _FILE_EXTENSION.search(markup.masked, node.start, node.end):
                uses += _in_template(markup, node, dialect)
            continue
        if node.kind == "link" and (use := read_link(markup, node, dialect)):
            uses.append(use)
        uses += _in_nodes(markup, node.children, dialect)
    return uses


def _in_template(markup: Markup, node: Node, dialect: Dialect) -> list[Use]:
    call = TemplateCall(markup, node)
    if kind := _LINE_FUNCTIONS.get(call.name.replace(" ", "")):
        return _in_function(markup, call, dialect, kind)
    nested = [(p, _in_nodes(markup, node.children_in(p.whole), dialect)) for p in call.all]
    filled = {p.name for p, inside in nested if any(not use.skip_reason for use in inside)}
    template = TemplateImages(call, dialect, filled)
    uses = template.uses() + _in_nodes(markup, node.children_in(node.parts()[0]), dialect)
    for parameter, inside in nested:
        if inside and (holder := template.holder(parameter)):
            several = sum(not use.skip_reason for use in inside) > 1
            inside = [_held(use, holder, several) for use in inside]
            if call.name == "image frame" and _is_all_of(parameter.value, inside):
                inside = [replace(inside[0], whole=Span(node.start, node.end))]
        uses += inside
    return uses


def _is_all_of(value: Span, uses: list[Use]) -> bool:
    return len(uses) == 1 and uses[0].whole == value and bool(uses[0].options)


def _in_function(markup: Markup, call: TemplateCall, dialect: Dialect, kind: Kind) -> list[Use]:
    """Read `{{#tag:gallery|…}}`, whose first parameter is the tag's body."""
    if not call.all:
        return []
    body = call.all[0].whole
    uses = _in_lines(markup.text[body.start : body.end], dialect, kind, "{{!}}")
    if call.first_of("caption"):
        uses = [replace(use, expects_caption=False) for use in uses]
    return [_shifted(use, body.start) for use in uses]


def _held(use: Use, holder: Holder, several: bool) -> Use:
    own = use.caption_field
    if use.kind != "inline" and own and own.start < own.end:
        return use
    caption = holder.caption and replace(holder.caption, shared=several)
    return replace(
        use, kind=holder.kind, caption_field=caption, expects_caption=holder.expects_caption
    )


def _in_tag(markup: Markup, tag: Tag, dialect: Dialect) -> list[Use]:
    body = markup.text[tag.body.start : tag.body.end]
    uses = []
    if tag.name in _TAGS_WITH_WIKITEXT and _FILE_EXTENSION.search(body):
        uses = find_uses(Markup(body), dialect)
    elif tag.name in ("gallery", "imagemap"):
        uses = _in_lines(body, dialect, "gallery" if tag.name == "gallery" else "imagemap")
        if re.search(r"\scaption\s*=", markup.text[tag.start : tag.body.start]):
            uses = [replace(use, expects_caption=False) for use in uses]
    return [_shifted(use, tag.body.start) for use in uses]


def _in_lines(body: str, dialect: Dialect, kind: Kind, pipe: str = "|") -> list[Use]:
    uses = []
    for line in re.finditer(r"[^\n]+", body):
        if not line[0].strip() or (kind == "imagemap" and line[0].lstrip().startswith("#")):
            continue
        markup = Markup(line[0])
        # The wiki strips no comment from a gallery's file name: such a line shows nothing.
        commented = COMMENT in markup.masked.partition(pipe)[0]
        if not commented and (use := read_line(markup, dialect, kind, pipe)):
            uses += [_shifted(found, line.start()) for found in (use, *find_uses(markup, dialect))]
        if kind == "imagemap":
            break
    return uses


def _shifted(use: Use, offset: int) -> Use:
    caption, alt = (field and field.shifted(offset) for field in (use.caption_field, use.alt_field))
    return replace(
        use,
        position=use.position + offset,
        caption_field=caption,
        alt_field=alt,
        whole=use.whole and use.whole.shifted(offset),
        options=tuple(option.shifted(offset) for option in use.options),
    )


@dataclass
class _Options:
    caption: Span | None = None
    """The whole part that holds the caption: the last that is no option."""
    alt: Span | None = None
    format: Kind | None = None
    pixels: list[int] = field(default_factory=list)
    parts: list[Option] = field(default_factory=list)


def read_link(markup: Markup, node: Node, dialect: Dialect) -> Use | None:
    parts = node.parts()
    if not (file := dialect.linked_file(markup.bare(parts[0]))):
        return None
    use = _read(markup, file, parts, dialect, "link")
    return replace(use, whole=Span(node.start, node.end))


def read_line(markup: Markup, dialect: Dialect, kind: Kind, pipe: str = "|") -> Use | None:
    """Read one line of a gallery, or the first of an image map. `#tag` writes a pipe `{{!}}`."""
    others = [node for node in markup.nodes if markup.masked[node.start : node.end] != pipe]
    own = markup.own_text(Span(0, len(markup.text)), others)
    pipes = list(re.finditer(re.escape(pipe), own))
    starts = [0, *(found.end() for found in pipes)]
    ends = [*(found.start() for found in pipes), len(own.rstrip())]
    parts = [Span(start, end) for start, end in zip(starts, ends, strict=True)]
    if not (file := dialect.file_name(markup.bare(parts[0]))):
        return None
    use = _read(markup, file, parts, dialect, "gallery" if kind == "gallery" else "link", pipe)
    caption, alt = (f and replace(f, one_line=True) for f in (use.caption_field, use.alt_field))
    whole = Span(0, len(markup.text)) if kind == "gallery" else None
    return replace(use, kind=kind, caption_field=caption, alt_field=alt, whole=whole, options=())


def _read(
    markup: Markup, file: str, parts: list[Span], dialect: Dialect, syntax: Syntax, pipe: str = "|"
) -> Use:
    options = _options(markup, file, parts[1:], dialect, syntax)
    kind: Kind = "gallery" if syntax == "gallery" else options.format or "inline"
    end = parts[-1].end
    caption: Field | None = Field(end, end, syntax, pipe)
    if options.caption:
        value = markup.trimmed(options.caption)
        caption = Field(value.start, value.end, syntax)
    if kind == "inline":
        caption = None if options.format else _with_thumb(caption, dialect)
    if options.alt:
        alt = Field(options.alt.start, options.alt.end, syntax)
    else:
        before = options.caption.start - len(pipe) if options.caption else end
        alt = Field(before, before, syntax, pipe + dialect.keyword("alt"))
    reason = ""
    if kind == "inline" and options.pixels and min(options.pixels) <= MAX_ICON_PIXELS:
        reason = "flag" if file.startswith("Flag of") else "icon"
    elif kind == "inline" and file.startswith("Flag of"):
        reason = "flag"
    return Use(
        file,
        kind,
        parts[0].start,
        caption,
        alt,
        kind != "inline",
        reason,
        options=tuple(options.parts),
    )


def _with_thumb(caption: Field | None, dialect: Dialect) -> Field | None:
    """Without a frame the text is only a tooltip, so a caption must bring `thumb` with it."""
    return caption and replace(
        caption,
        prefix=f"{caption.prefix}{dialect.keyword('thumbnail')}|",
        note=ADDS_THUMB,
    )


def _options(
    markup: Markup, file: str, parts: list[Span], dialect: Dialect, syntax: Syntax
) -> _Options:
    options = _Options()
    for part in parts:
        text = markup.bare(part)
        name, match = dialect.option(text) or ("", None)
        if syntax == "gallery" and name not in _GALLERY_OPTIONS:
            name = ""
        if name in _FILE_OPTIONS and not file.lower().endswith(_FILE_OPTIONS[name]):
            name = ""
        if not name or not match:
            if not (is_sound_or_video(file) and _PLAYER_OPTION.match(text)):
                options.caption = part
            options.parts.append(Option(part.start, part.end, "stray" if text else "", text))
            continue
        options.parts.append(Option(part.start, part.end, name, text, "".join(match.groups())))
        if name == "alt":
            whole = markup.trimmed(part)
            options.alt = markup.trimmed(Span(whole.start + match.start(1), part.end))
        elif name in _FORMATS:
            options.format = options.format or _FORMATS[name]
        elif name == "width":
            options.pixels = [int(number[:9]) for number in re.findall(r"\d+", match[1])]
    for index, option in enumerate(options.parts):
        if options.caption and option.start == options.caption.start:
            options.parts[index] = replace(option, name="caption")
    return options
