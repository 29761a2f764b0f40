"""Keeps named references whole when an edit drops the place that defined or used them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wiki_assist.errors import InputError
from wiki_assist.wikitext.markup import Markup, Span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.splices import Splice, Spliced
from wiki_assist.wikitext.template_parameters import TemplateCall

_ATTRIBUTE = re.compile(r"""(?i)\b(name|group)\s*=\s*(?:"([^"]*)|'([^']*)|(\S+))""")
_TAGS_WITH_REFERENCES = ("gallery", "poem", "imagemap", "references")
_LISTS = ("reflist", "notelist", "references")
_DEFINING_TEMPLATES = ("refn", "efn")


@dataclass(frozen=True)
class Reference(Span):
    name: str
    group: str
    defines: bool
    is_tag: bool = True
    listed: bool = False
    """Defined in the list of references, where it needs a use elsewhere."""

    @property
    def key(self) -> tuple[str, str]:
        return self.group, self.name


def rescue_references(old: Page, new: Page) -> tuple[Page, list[str]]:
    """Move each definition that an edit dropped to its next use, and list those moved.

    An edit that would still leave a cite error is refused.
    """
    before, after = named_references(old.markup), named_references(new.markup)
    lost = _definitions(before)
    for key in _definitions(after):
        lost.pop(key, None)
    splices, moved = [], []
    # A template may not show its parameter, so a use in the running text is the safer home.
    templates = [node for node in new.markup.nodes if node.kind == "template"] if lost else []
    uses = [use for use in after if use.key in lost]
    uses.sort(key=lambda use: any(node.start < use.start < node.end for node in templates))
    for use in uses:
        if use.is_tag and (definition := lost.pop(use.key, None)):
            text = old.wikitext[definition.start : definition.end]
            splices.append(Splice(use.start, use.end, text))
            moved.append(text)
    broken = {use.key for use in uses if use.key in lost} | (_unused(after) - _unused(before))
    if broken:
        raise InputError(
            f"That would leave a cite error for the reference “{min(broken)[1]}”. "
            "Keep the reference, or make this change on the wiki."
        )
    return (Page(Spliced(new.wikitext, splices).text, new.dialect) if splices else new), moved


def named_references(markup: Markup) -> list[Reference]:
    """List each definition and use of a named reference, in the page's order."""
    return sorted(_references(markup, 0, False), key=lambda reference: reference.start)


def _references(markup: Markup, offset: int, listed: bool) -> Iterator[Reference]:
    lists = []
    for node in markup.walk():
        name = markup.bare(node.parts()[0]).lower() if node.kind == "template" else ""
        place = (offset + node.start, offset + node.end)
        if name in _LISTS:
            lists.append(node)
        elif name == "r":
            parameters = TemplateCall(markup, node).all
            group = next((p.text for p in parameters if p.name in ("g", "grp", "group")), "")
            for parameter in parameters:
                if parameter.positional or parameter.name in ("n", "name"):
                    yield Reference(*place, parameter.text.strip('"'), group, False, is_tag=False)
        elif name in _DEFINING_TEMPLATES:
            call = TemplateCall(markup, node)
            given = {key: parameter.text.strip('"') for key, parameter in call.parameters.items()}
            if given.get("name"):
                group = given.get("group", "lower-alpha" if name == "efn" else "")
                yield Reference(*place, given["name"], group, bool(given.get("1")))
    for tag in markup.tags:
        body = markup.text[tag.body.start : tag.body.end]
        if tag.name in _TAGS_WITH_REFERENCES:
            yield from _references(Markup(body), offset + tag.body.start, tag.name == "references")
        elif tag.name == "ref":
            opening = markup.text[tag.start : tag.body.start].removesuffix(">").removesuffix("/")
            given = {
                m[1].lower(): m[m.lastindex or 0].strip() for m in _ATTRIBUTE.finditer(opening)
            }
            in_list = listed or any(node.start < tag.start < node.end for node in lists)
            if given.get("name"):
                place = (offset + tag.start, offset + tag.end)
                group = given.get("group", "")
                yield Reference(*place, given["name"], group, bool(body.strip()), listed=in_list)


def _definitions(references: list[Reference]) -> dict[tuple[str, str], Reference]:
    return {reference.key: reference for reference in reversed(references) if reference.defines}


def _unused(references: list[Reference]) -> set[tuple[str, str]]:
    # By name alone: a list can give its definitions their group.
    used = {reference.name for reference in references if not reference.listed}
    return {r.key for r in references if r.listed and r.name not in used}
