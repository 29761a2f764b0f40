"""A page's wikitext, parsed once: its sections, its images and its prose."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from wiki_assist.errors import InputError
from wiki_assist.wikitext.dialect import ENGLISH, Dialect
from wiki_assist.wikitext.images import find_uses
from wiki_assist.wikitext.markup import COMMENT, Markup, Span
from wiki_assist.wikitext.plain_text import plain_text, prose, unknown_calls
from wiki_assist.wikitext.slots import (
    MAX_FIELD_CHARACTERS,
    Field,
    ImageSlot,
    Skipped,
    is_sound_or_video,
)
from wiki_assist.wikitext.templates import TemplateCall

# Twice what Wikipedia lets anyone save.
MAX_CHARACTERS = 4 * 2**20
_HEADING_LINE = re.compile(rf"^{COMMENT}*(=.+=)[ \t\r{COMMENT}]*$", re.MULTILINE)


@dataclass(frozen=True)
class Section:
    index: int
    title: str
    """Empty for the lead."""
    level: int
    anchor: str
    """The title as a URL's fragment names it: a repeated heading gets " 2", " 3"."""
    body_start: int
    end: int
    """Where the next heading of any level starts."""

    @property
    def label(self) -> str:
        return self.anchor or "Lead"


class Page:
    def __init__(self, wikitext: str, dialect: Dialect = ENGLISH) -> None:
        if len(wikitext) > MAX_CHARACTERS:
            raise InputError(f"The wikitext is over {MAX_CHARACTERS:,} characters.")
        self.wikitext = wikitext
        self.dialect = dialect
        self.markup = Markup(wikitext)
        self.sections = _sections(self.markup, dialect)
        self.images: list[ImageSlot] = []
        self.skipped: list[Skipped] = []
        self._prose: dict[int, str] = {}
        self._by_file: dict[str, list[ImageSlot]] = defaultdict(list)
        links = (node.start for node in self.markup.nodes if node.kind == "link")
        free_links = {start for start in links if not self.markup.is_in_table(start)}
        for use in find_uses(self.markup, dialect):
            if reason := "audio or video" if is_sound_or_video(use.file) else use.skip_reason:
                self.skipped.append(Skipped(use.file, reason))
                continue
            caption, alt = map(self._readable, (use.caption_field, use.alt_field))
            has_alt = use.alt_field and not use.alt_field.prefix
            image = replace(
                use,
                index=len(self.images),
                section=self.section_around(use.position).index,
                caption=(caption and plain_text(caption, dialect)) or None,
                alt=plain_text(alt, dialect) if has_alt else None,
                stands_free=bool(use.whole and use.whole.start in free_links),
            )
            self.images.append(image)
            self._by_file[image.file].append(image)

    def source(self, field: Field | None) -> str:
        """Give the wikitext that the field holds now."""
        return self.wikitext[field.start : field.end] if field and not field.prefix else ""

    def uses_of(self, file: str) -> list[ImageSlot]:
        """List the images that show this file."""
        return self._by_file.get(file, [])

    def section_around(self, position: int) -> Section:
        return self.sections[bisect_right(self.sections, position, key=lambda s: s.end)]

    def section_text(self, section: Section) -> str:
        """Give the section's prose or, if it has none, that of its first subsection with some."""
        text = self.own_prose(section)
        for later in self.sections[section.index + 1 :] if section.level else []:
            if text or later.level <= section.level:
                break
            text = self.own_prose(later)
        return text

    def section_at(self, anchor: str) -> Section:
        """Find the section that a stored change names."""
        for section in self.sections:
            if section.anchor == anchor:
                return section
        raise InputError(f"The section “{anchor}” was renamed or removed.")

    def find_section(self, name: str) -> Section | None:
        """Find a section by heading or URL fragment; "" and "Lead" name the lead."""
        wanted = " ".join(name.replace("_", " ").split()).casefold()
        by_name = {n.casefold(): s for s in self.sections for n in (s.anchor, s.label)}
        return by_name.get(wanted)

    @cached_property
    def text(self) -> str:
        """All the headings and prose. It holds no caption."""
        return "\n".join(f"{s.title}\n{self.own_prose(s)}" for s in self.sections)

    @cached_property
    def image_templates(self) -> list[str]:
        """The titles of the infoboxes with an image, whose TemplateData helps to pair fields."""
        starts = [image.position for image in self.images if image.kind in ("infobox", "template")]
        titles = (
            TemplateCall(self.markup, node).title
            for node in self.markup.nodes
            if node.kind == "template"
            and bisect_right(starts, node.start) < bisect_right(starts, node.end)
        )
        return list(dict.fromkeys(filter(self.dialect.title, titles)))

    @cached_property
    def unread_templates(self) -> list[str]:
        """The template calls in captions and alt text whose words only the wiki knows."""
        fields = dict.fromkeys(f for i in self.images for f in (i.caption_field, i.alt_field))
        calls = (call for field in fields for call in unknown_calls(self._readable(field)))
        return list(dict.fromkeys(calls))

    def own_prose(self, section: Section) -> str:
        if section.index not in self._prose:
            body = self.wikitext[section.body_start : section.end]
            self._prose[section.index] = prose(body, self.dialect)
        return self._prose[section.index]

    def _readable(self, field: Field | None) -> str:
        return self.source(field)[:MAX_FIELD_CHARACTERS]


def _sections(markup: Markup, dialect: Dialect) -> list[Section]:
    """Split a page at the headings that stand in no template."""
    templates = (node for node in markup.nodes if node.kind == "template")
    lines = list(_HEADING_LINE.finditer(markup.own_text(Span(0, len(markup.text)), templates)))
    ends = [*(line.start() for line in lines), len(markup.text)]
    sections = [Section(0, "", 0, "", 0, ends[0])]
    seen: Counter[str] = Counter()
    for index, line in enumerate(lines, 1):
        marks = [len(line[1]) - len(side) for side in (line[1].lstrip("="), line[1].rstrip("="))]
        level = min(*marks, 6, (len(line[1]) - 1) // 2)
        written = markup.text[line.start(1) + level : line.end(1) - level]
        title = plain_text(written, dialect, guess=False) or "(untitled)"
        seen[title.casefold()] += 1
        anchor = title if (count := seen[title.casefold()]) == 1 else f"{title} {count}"
        sections.append(Section(index, title, level, anchor, line.end(), ends[index]))
    return sections
