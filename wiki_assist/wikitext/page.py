"""A page's wikitext, parsed once: its sections, its images and its prose."""

from bisect import bisect_right
from functools import cached_property

from wiki_assist.errors import InputError
from wiki_assist.wikitext.dialect import ENGLISH, Dialect
from wiki_assist.wikitext.images import find_uses
from wiki_assist.wikitext.markup import Markup
from wiki_assist.wikitext.plain_text import plain_text, prose, unknown_calls
from wiki_assist.wikitext.sections import Section, find_sections
from wiki_assist.wikitext.slots import (
    FIELD_NAMES,
    MAX_FIELD_CHARACTERS,
    Field,
    ImageSlot,
    Skipped,
    Use,
)
from wiki_assist.wikitext.template_parameters import TemplateCall

# Twice what Wikipedia lets anyone save.
MAX_CHARACTERS = 4 * 2**20


class Page:
    def __init__(self, wikitext: str, dialect: Dialect = ENGLISH) -> None:
        if len(wikitext) > MAX_CHARACTERS:
            raise InputError(f"The wikitext is over {MAX_CHARACTERS:,} characters.")
        self.wikitext = wikitext
        self.dialect = dialect
        self.markup = Markup(wikitext)
        self.sections = find_sections(self.markup, dialect)
        self.images: list[ImageSlot] = []
        self.skipped: list[Skipped] = []
        self._prose: dict[int, str] = {}
        ends = [section.end for section in self.sections]
        self._free_links = {
            node.start
            for node in self.markup.nodes
            if node.kind == "link" and not self.markup.is_in_table(node.start)
        }
        for use in find_uses(self.markup, dialect):
            section = bisect_right(ends, use.position)
            if use.skip_reason:
                self.skipped.append(Skipped(use.file, use.skip_reason, section))
            else:
                self.images.append(self._slot(use, section))

    def source(self, field: Field | None) -> str:
        """Give the wikitext that the field holds now."""
        return self.wikitext[field.start : field.end] if field and not field.prefix else ""

    def uses_of(self, file: str) -> list[ImageSlot]:
        """List the images that show this file."""
        return self._by_file.get(file, [])

    @cached_property
    def _by_file(self) -> dict[str, list[ImageSlot]]:
        by_file: dict[str, list[ImageSlot]] = {}
        for image in self.images:
            by_file.setdefault(image.file, []).append(image)
        return by_file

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
        found = (
            s for s in self.sections[::-1] if wanted in (s.anchor.casefold(), s.label.casefold())
        )
        return next(found, None)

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
        fields = {image.field(name): None for image in self.images for name in FIELD_NAMES}
        calls = (
            call
            for field in fields
            for call in unknown_calls(self.source(field)[:MAX_FIELD_CHARACTERS])
        )
        return list(dict.fromkeys(calls))

    def own_prose(self, section: Section) -> str:
        if section.index not in self._prose:
            body = self.wikitext[section.body_start : section.end]
            self._prose[section.index] = prose(body, self.dialect)
        return self._prose[section.index]

    def _slot(self, use: Use, section: int) -> ImageSlot:
        fields = (use.caption_field, use.alt_field)
        caption, alt = (self.source(field)[:MAX_FIELD_CHARACTERS] for field in fields)
        has_alt = use.alt_field and not use.alt_field.prefix
        return ImageSlot(
            index=len(self.images),
            file=use.file,
            kind=use.kind,
            section=section,
            caption=(caption and plain_text(caption, self.dialect)) or None,
            alt=plain_text(alt, self.dialect) if has_alt else None,
            expects_caption=use.expects_caption,
            caption_field=use.caption_field,
            alt_field=use.alt_field,
            position=use.position,
            whole=use.whole,
            options=use.options,
            stands_free=bool(use.whole and use.whole.start in self._free_links),
        )
