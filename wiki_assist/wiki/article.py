"""An opened article: its page, its revision and the pages of its files."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.text.context import Context
from wiki_assist.wiki.entities import Item
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.escaping import literal
from wiki_assist.wikitext.page import Page, Section
from wiki_assist.wikitext.slots import ImageSlot, Skipped, is_sound_or_video

MAX_TEXT_CHARACTERS = 200_000


@dataclass(frozen=True)
class Article:
    title: str
    page: Page = field(repr=False)
    revision: int | None = None
    """None for wikitext that did not come from a wiki."""
    url: str = ""
    files: Mapping[str, FileInfo] | None = field(default=None, repr=False)
    """The pages of those of its files that exist; None where no wiki was asked."""
    listed_files: tuple[str, ...] = field(default=(), repr=False)
    opened_at: int = 0
    """The section that the link or the redirect named."""
    notices: tuple[str, ...] = ()
    host: str = ""
    """Its wiki. Empty where no wiki was asked."""
    page_id: int = 0
    """It stays the same when the page is moved."""
    item: Item | None = field(default=None, repr=False)
    """Its Wikidata item."""
    infobox_picture: str = ""
    """A file that the infobox supplies by itself, as from Wikidata."""
    opened_image: int | None = None
    """The image that the link named, by its place in `images`."""
    is_pasted: bool = False
    """Whether it is plain text, such as a news story, and no wiki's article."""

    @classmethod
    def of_text(cls, text: str, title: str = "") -> "Article":
        """Make an article of one section from plain text. Nothing in it is markup."""
        if len(text) > MAX_TEXT_CHARACTERS:
            raise InputError(f"The text is over {MAX_TEXT_CHARACTERS:,} characters.")
        wikitext = "\n\n".join(literal(line.strip()) for line in text.splitlines())
        return cls(title, Page(wikitext), is_pasted=True)

    @property
    def language(self) -> str:
        return self.page.dialect.language

    @property
    def sections(self) -> list[Section]:
        return self.page.sections

    @property
    def images(self) -> list[ImageSlot]:
        return self.page.images

    @property
    def has_picture(self) -> bool:
        return bool(self.images or self.infobox_picture)

    @property
    def skipped(self) -> list[Skipped]:
        """What the wikitext shows but has no caption to review, and the rest of the wiki's list."""
        seen = {item.file for item in self.images} | {item.file for item in self.page.skipped}
        seen |= {file.name for file in (self.files or {}).values() if file.is_picture}
        return self.page.skipped + [
            Skipped(name, "audio or video" if is_sound_or_video(name) else "supplied by a template")
            for name in self.listed_files
            if name not in seen
        ]

    def file_of(self, image: ImageSlot) -> FileInfo | None:
        return (self.files or {}).get(image.file)

    def section(self, which: Section | int | str) -> Section:
        """Find a section by its number or its heading."""
        if isinstance(which, Section):
            return which
        if isinstance(which, int) and 0 <= which < len(self.sections):
            return self.sections[which]
        if isinstance(which, str) and (found := self.page.find_section(which)):
            return found
        raise NotFoundError(f"“{self.title}” has no section {which!r}.")

    def context(self, section: Section, image_name: str, description: str) -> Context:
        text = self.page.section_text(section)
        return Context(self.title, section.title, text, description, image_name)
