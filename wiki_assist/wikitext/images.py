"""Walks a page's markup and collects every use of a file, in the page's order."""

import re
from dataclasses import replace

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.file_links import read_line, read_link
from wiki_assist.wikitext.markup import COMMENT, Markup, Node, Span, Tag
from wiki_assist.wikitext.slots import FILE_EXTENSIONS, Kind, Use, is_sound_or_video
from wiki_assist.wikitext.template_images import Holder, TemplateImages
from wiki_assist.wikitext.template_parameters import TemplateCall

_TAGS_WITH_WIKITEXT = frozenset(["ref", "references", "poem", "indicator"])
_LINE_FUNCTIONS: dict[str, Kind] = {"#tag:gallery": "gallery", "#tag:imagemap": "imagemap"}
_FILE_EXTENSION = re.compile(rf"(?i)\.(?:{FILE_EXTENSIONS})\b")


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
