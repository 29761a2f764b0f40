"""An image on a page, and the exact places where its caption and alt text are written."""

from dataclasses import dataclass
from typing import Literal

from wiki_assist.wikitext.markup import Span

Kind = Literal["thumb", "frame", "inline", "gallery", "imagemap", "infobox", "template"]
Syntax = Literal["link", "gallery", "named", "positional"]
FieldName = Literal["caption", "alt"]
FIELD_NAMES: tuple[FieldName, ...] = ("caption", "alt")

_SOUND_AND_VIDEO = "ogg|oga|ogv|opus|mp3|wav|flac|mid|midi|webm|mpg|mpeg|mp4"
PICTURE_EXTENSIONS = "jpg|jpeg|png|gif|svg|tif|tiff|webp|xcf|pdf|djvu|stl"
MAX_FIELD_CHARACTERS = 20_000
FILE_EXTENSIONS = f"{PICTURE_EXTENSIONS}|{_SOUND_AND_VIDEO}"


@dataclass(frozen=True)
class Option(Span):
    """One part of a file link, between its pipes."""

    name: str
    """The option's name, "caption", or "stray" for text that the wiki ignores."""
    text: str
    value: str = ""


@dataclass(frozen=True)
class Field(Span):
    """The span that a new value replaces; for a field that is not there yet, an empty one."""

    syntax: Syntax
    prefix: str = ""
    """What must be added before the value, such as "|alt="."""
    one_line: bool = False
    shared: bool = False
    """The caption of several images, such as a footer."""
    note: str = ""
    """What the editor should know before writing here."""
    lead_in: int = 0
    """The length of a link's "|alt=" before the span, which goes when the text does."""


@dataclass(frozen=True)
class ImageSlot:
    """One place where the wikitext names a file. Its `Page` fills in the fields from `index` on."""

    file: str
    kind: Kind
    position: int
    """Where the file's name starts, with its namespace if it has one."""
    caption_field: Field | None = None
    alt_field: Field | None = None
    expects_caption: bool = False
    skip_reason: str = ""
    """Why it is not among the page's images, as an icon is not."""
    whole: Span | None = None
    """What removing the image cuts out; None where that cannot be done safely."""
    options: tuple[Option, ...] = ()
    """The parts of its file link; none for a gallery's line or a template's bare name."""
    index: int = 0
    """Its place among the page's images."""
    section: int = 0
    caption: str | None = None
    alt: str | None = None
    """None where there is no alt option, empty where it is blank."""
    stands_free: bool = False
    """Whether it is a file link outside any template, table, caption or tag, and so can move."""

    @property
    def own_caption(self) -> str:
        """Its caption, unless it has none or shares it with other images."""
        return "" if self.caption_field and self.caption_field.shared else self.caption or ""

    def field(self, name: FieldName) -> Field | None:
        return self.caption_field if name == "caption" else self.alt_field


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


def is_sound_or_video(file: str) -> bool:
    return file.rpartition(".")[2].lower() in _SOUND_AND_VIDEO.split("|")
