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


@dataclass(frozen=True)
class Use:
    """One place where the wikitext names a file."""

    file: str
    kind: Kind
    position: int
    caption_field: Field | None = None
    alt_field: Field | None = None
    expects_caption: bool = False
    skip_reason: str = ""
    whole: Span | None = None
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class ImageSlot:
    index: int
    """Its place among the page's images."""
    file: str
    kind: Kind
    section: int
    caption: str | None
    alt: str | None
    """None where there is no alt option, empty where it is blank."""
    expects_caption: bool
    caption_field: Field | None
    alt_field: Field | None
    position: int = 0
    """Where the file's name starts, with its namespace if it has one."""
    whole: Span | None = None
    """What removing the image cuts out; None where that cannot be done safely."""
    options: tuple[Option, ...] = ()
    """The parts of its file link; none for a gallery's line or a template's bare name."""
    stands_free: bool = False
    """Whether it is a file link outside any template, table, caption or tag."""

    @property
    def name_end(self) -> int:
        """Where a file link's name ends."""
        if self.options:
            return self.options[0].start - 1
        return self.whole.end - len("]]") if self.whole else self.position

    def field(self, name: FieldName) -> Field | None:
        return self.caption_field if name == "caption" else self.alt_field


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str
    section: int | None = None


def is_sound_or_video(file: str) -> bool:
    return file.rpartition(".")[2].lower() in _SOUND_AND_VIDEO.split("|")
