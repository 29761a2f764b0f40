"""One wiki's words for files and image options, and its rules for titles."""

import html
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from pydantic import BaseModel

NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))
WORDS = {name: frozenset(words) for name, words in NAMES["words"].items()}
_ENGLISH_OPTIONS = {name: tuple(aliases) for name, aliases in NAMES["options"].items()}
# With any other value, the text is a caption: "upright piano in the hall".
_VALUES = {
    "upright": r"(\s*(?:[+-]?(?:\d+(?:\.\d*)?|\.\d+)\s*)?)",
    "width": r"((?:\d+|\d*x\d+)\s*(?:px\s*)?)",
    "page": r"(\s*\d+\s*)",
    "lang": r"([\w-]+)",
}
_ILLEGAL_IN_TITLE = re.compile(r"[<>\[\]{}|\x00-\x1f\x7f]")


class TemplateParameter(BaseModel, coerce_numbers_to_str=True):
    """What TemplateData says of one parameter."""

    aliases: list[str] = []
    label: dict[str, str] | None = None
    type: str = ""
    deprecated: bool | str = False


TemplateData = Mapping[str, TemplateParameter]


@dataclass(frozen=True, eq=False)
class Dialect:
    """The defaults are English Wikipedia's. The first alias of each kind is the one written."""

    file_namespaces: tuple[str, ...] = ("File", "Image")
    category_namespaces: tuple[str, ...] = ("Category",)
    options: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: _ENGLISH_OPTIONS)
    capital_first: bool = True
    language: str = "en"
    template_data: Mapping[str, TemplateData] = field(default_factory=dict)
    """The TemplateData parameters of templates, by the template's name in lower case."""
    expansions: Mapping[str, str] = field(default_factory=dict)
    """The words that the wiki shows for template calls, by the call as it is written."""
    notices: Mapping[str, bool] = field(default_factory=dict)
    """Whether a template stays above a section's images, by its name in lower case."""

    @property
    def is_english(self) -> bool:
        return self.language.partition("-")[0] in ("en", "simple")

    def title(self, text: str) -> str | None:
        """The title as the wiki stores it, without a fragment; None if it cannot be one."""
        # Only entities with their semicolon: "Sun&copy.jpg" is a name.
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
        text = unicodedata.normalize("NFC", unquote(text)).partition("#")[0]
        text = re.sub("[\u200e\u200f\u202a-\u202e]", "", text).strip()
        if _ILLEGAL_IN_TITLE.search(text):
            return None
        text = " ".join(text.replace("_", " ").split())
        if self.capital_first and len(text[:1].upper()) == 1:
            text = text[0].upper() + text[1:]
        return text or None

    def linked_file(self, target: str) -> str | None:
        """The file that a link with this target shows."""
        name = self._after(target, self.file_namespaces)
        return None if name is None else self.title(name)

    def file_name(self, text: str) -> str | None:
        """A file's name, given with or without its namespace."""
        name = self._after(text, self.file_namespaces)
        return self.title(text if name is None else name)

    def is_file_link(self, target: str) -> bool:
        return self._after(target, self.file_namespaces) is not None

    def is_category_link(self, target: str) -> bool:
        return self._after(target, self.category_namespaces) is not None

    def option(self, text: str) -> tuple[str, str] | None:
        """The name and the value of the image option that `text` is, if it is one."""
        for name, pattern in self._option_patterns:
            if match := pattern.fullmatch(text):
                return name, "".join(match.groups())
        return None

    def keyword(self, option: str) -> str:
        return self.options[option][0].removesuffix("$1")

    @cached_property
    def _option_patterns(self) -> list[tuple[str, re.Pattern[str]]]:
        return [
            (name, re.compile(re.escape(alias).replace(r"\$1", _VALUES.get(name, "(?s:(.*))"))))
            for name, aliases in self.options.items()
            for alias in aliases
        ]

    @staticmethod
    def _after(target: str, namespaces: tuple[str, ...]) -> str | None:
        prefix, colon, rest = target.partition(":")
        prefix = prefix.replace("_", " ").strip().casefold()
        return rest if colon and any(prefix == name.casefold() for name in namespaces) else None


ENGLISH = Dialect()
