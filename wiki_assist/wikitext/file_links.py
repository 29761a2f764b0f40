"""Reads a file with its options: a `[[File:…]]` link, or a line of a gallery or an image map."""

import re
from dataclasses import dataclass, field, replace

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import Markup, Node, Span
from wiki_assist.wikitext.slots import Field, Kind, Option, Syntax, Use, is_sound_or_video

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
