"""A page's references: finding those to cite again, and keeping named ones whole in an edit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from wiki_assist.errors import InputError
from wiki_assist.text.sentences import split_sentences
from wiki_assist.wikitext.markup import Markup, Span, Tag, replaced
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.plain_text import plain_text, prose
from wiki_assist.wikitext.templates import TemplateCall

_ATTRIBUTE = re.compile(r"""(?i)\b(name|group)\s*=\s*(?:"([^"]*)|'([^']*)|(\S+))""")
_TAGS_WITH_REFERENCES = ("gallery", "poem", "imagemap", "references")
_LISTS = ("reflist", "notelist", "references")
_DEFINING_TEMPLATES = ("refn", "efn")
_NAMING_PARAMETERS = "last last1 author author1 1 2 year date title page p pages pp".split()
_FOOTNOTE_TEMPLATES = ("sfn", "sfnp", "sfnm", "r")
# Each reference stands in the prose as one character of a private-use plane.
_FIRST_MARK = 0xF0000
_MARK = "[\U000f0000-\U000ffffd]"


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
    kept = {reference.key for reference in after if reference.defines}
    gone = [reference for reference in before if reference.defines and reference.key not in kept]
    lost = {reference.key: old.markup.source(reference) for reference in reversed(gone)}
    # A template may not show its parameter, so a use in the running text is the safer home.
    templates = [node for node in new.markup.nodes if node.kind == "template"] if lost else []
    uses = [use for use in after if use.key in lost]
    uses.sort(key=lambda use: any(node.start < use.start < node.end for node in templates))
    moves = [(u.start, u.end, lost.pop(u.key)) for u in uses if u.is_tag and u.key in lost]
    broken = {use.key for use in uses if use.key in lost} | (_unused(after) - _unused(before))
    if broken:
        raise InputError(
            f"That would leave a cite error for the reference “{min(broken)[1]}”. "
            "Keep the reference, or make this change on the wiki."
        )
    mended = Page(replaced(new.wikitext, sorted(moves)), new.dialect) if moves else new
    return mended, [text for _, _, text in moves]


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
        elif tag.name == "ref" and (given := _attributes(markup, tag)).get("name"):
            in_list = listed or any(node.start < tag.start < node.end for node in lists)
            place, group = (offset + tag.start, offset + tag.end), given.get("group", "")
            yield Reference(*place, given["name"], group, bool(body.strip()), listed=in_list)


def _attributes(markup: Markup, tag: Tag) -> dict[str, str]:
    opening = markup.text[tag.start : tag.body.start].removesuffix(">").removesuffix("/")
    return {m[1].lower(): m[m.lastindex or 0].strip() for m in _ATTRIBUTE.finditer(opening)}


def _unused(references: list[Reference]) -> set[tuple[str, str]]:
    # By name alone: a list can give its definitions their group.
    used = {reference.name for reference in references if not reference.listed}
    return {r.key for r in references if r.listed and r.name not in used}


@dataclass(frozen=True)
class Cited:
    wikitext: str
    """What cites the same sources again. It is empty if the paragraph cites none after it."""
    is_later: bool = False
    """Whether the sentence has none of its own, so that these are the paragraph's next."""


@dataclass(frozen=True)
class Footnote:
    wikitext: str
    """What cites it again."""
    source: str
    """Its author, date and title, or its own words."""
    sentence: str
    """The first that the section cites it for."""


@lru_cache(maxsize=16)
def footnotes_of(page: Page, section: Section) -> list[Footnote]:
    """List each reference of a section's prose once."""
    marked, references = _marked_prose(page, section)
    named = named_references(page.markup)
    bodies = {r.name: page.wikitext[r.start : r.end] for r in named if r.defines}
    footnotes: dict[str, Footnote] = {}
    for mark in re.finditer(_MARK, marked):
        if (again := references.get(mark[0])) and again not in footnotes:
            before = re.sub(_MARK, "", marked[max(0, mark.start() - 600) : mark.start()])
            names = (use.name for use in named_references(Markup(again)))
            source = _source_of(bodies.get(next(names, ""), again), page)
            footnotes[again] = Footnote(again, source, "".join(split_sentences(before)[-1:]))
    return list(footnotes.values())


def _source_of(reference: str, page: Page) -> str:
    markup = Markup(re.sub(r"(?i)</?ref\b[^<>]*>", "", reference))
    if template := next((node for node in markup.nodes if node.kind == "template"), None):
        given = TemplateCall(markup, template).parameters
        words = ", ".join(given[n].text for n in _NAMING_PARAMETERS if n in given and given[n].text)
        return plain_text(words, page.dialect) or reference
    return plain_text(markup.text, page.dialect) or reference


def references_for(page: Page, sentence: str) -> Cited | None:
    """Find a sentence of the page's prose, and give its references. None if it is not there."""
    letters = "".join(sentence.split())
    for section in page.sections if letters else ():
        if letters not in "".join(page.own_prose(section).split()):
            continue
        marked, references = _marked_prose(page, section)
        pattern = rf"(?:\s|{_MARK})*".join(map(re.escape, letters)) + rf"(?: ?{_MARK})*"
        if not (found := re.search(pattern, marked)):
            continue
        own = re.findall(_MARK, found[0])
        later = re.search(rf"(?:{_MARK} ?)+", marked[found.end() :].partition("\n")[0])
        marks = own or re.findall(_MARK, later[0] if later else "")
        cited = dict.fromkeys(references.get(mark, "") for mark in marks)
        return Cited("".join(cited), is_later=bool(marks and not own))
    return None


def _marked_prose(page: Page, section: Section) -> tuple[str, dict[str, str]]:
    """Give a section's prose with a mark for each reference, and what repeats each mark's."""
    markup = Markup(page.wikitext[section.body_start : section.end])
    found = []
    for tag in markup.tags:
        # One in a group is only a note.
        if tag.name == "ref" and "group" not in (given := _attributes(markup, tag)):
            by_name = f"{markup.text[tag.start : tag.body.start].rstrip('/> ')} />"
            found.append((tag.start, tag.end, by_name if "name" in given else markup.source(tag)))
    for node in markup.nodes:
        if node.kind == "template" and markup.bare(node.parts()[0]).lower() in _FOOTNOTE_TEMPLATES:
            found.append((node.start, node.end, markup.source(node)))
    marks = {chr(_FIRST_MARK + number): one for number, one in enumerate(sorted(found))}
    text = replaced(markup.text, ((start, end, mark) for mark, (start, end, _) in marks.items()))
    return prose(text, page.dialect), {mark: again for mark, (_, _, again) in marks.items()}
