"""A piece of advice about an image, and the change that follows it."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from wiki_assist.text.words import word_set
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.options import OptionGroup
from wiki_assist.wikitext.slots import FieldName

NO_ALT = "no-alt"
RULES = tomllib.loads(Path(__file__).with_name("rules.toml").read_text("utf-8"))
WORDS = {name: word_set(words) for name, words in RULES["words"].items()}
_LONGEST_QUOTATION = 100
_NewText = Annotated[str | None, Field(exclude_if=lambda text: text is None)]


@dataclass(frozen=True)
class Kind:
    """What the findings of one code have in common."""

    heading: str
    topic: Literal["caption", "alt", "layout", "file", "file page", "offer"]
    """No edit of the article can mend a finding about the "file page"."""
    guideline: str
    neutral_guideline: str = ""
    """For a wiki in another language. Without one, the rule is English Wikipedia's alone."""
    weight: Literal["blocks", "advice", "routine"] = "advice"
    """Whether it stands in the way of a pass, or else whether its heading says enough."""


KINDS = {code: Kind(**fields) for code, fields in RULES["kinds"].items()}


@dataclass(frozen=True)
class Fix:
    """What one press changes. It keeps the editors' words, and every other byte."""

    label: str
    options: dict[OptionGroup, str] = field(default_factory=dict, hash=False)
    """For each group of image options that changes, such as "size", its new option."""
    remove: bool = False
    caption: _NewText = None
    """The caption's whole new wikitext, if it changes."""
    alt: _NewText = None
    is_mechanical: Annotated[bool, Field(exclude=True)] = True
    """False where an editor must judge each case, so that "Fix all" leaves it."""

    @property
    def texts(self) -> list[tuple[FieldName, str]]:
        texts: dict[FieldName, str | None] = {"caption": self.caption, "alt": self.alt}
        return [(name, text) for name, text in texts.items() if text is not None]


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    guideline: str
    fix: Fix | None = None
    name: Annotated[str, Field(exclude=True)] = ""
    """The name that it is about, where an image can have several findings of this code."""

    @classmethod
    def of(cls, key: str, fix: Fix | None = None, name: str = "", **facts: object) -> "Finding":
        """Make the finding whose advice has this key in rules.toml, and fill in its facts."""
        code, message = key.partition(".")[0], RULES["advice"][key].format(name=name, **facts)
        return cls(code, message, RULES["links"][KINDS[code].guideline], fix, name)

    @property
    def id(self) -> str:
        """Tells it from the image's other findings."""
        return f"{self.code}:{self.name}" if self.name else self.code

    @property
    def heading(self) -> str:
        """Names the fault, without the advice."""
        return KINDS[self.code].heading

    @property
    def topic(self) -> str:
        return KINDS[self.code].topic


def for_wiki(findings: Iterable[Finding], dialect: Dialect) -> list[Finding]:
    """On a wiki in another language, drop English style rules and cite no English policy."""
    if dialect.is_english:
        return list(findings)
    neutral = ((finding, KINDS[finding.code].neutral_guideline) for finding in findings)
    return [replace(finding, guideline=RULES["links"][page]) for finding, page in neutral if page]


def mentions(text: str, kind: str) -> bool:
    """Tell whether a text has one of a list of `phrases` in rules.toml."""
    return bool(_phrases(kind).search(text))


@cache
def _phrases(kind: str) -> re.Pattern[str]:
    listed = (phrase.strip() for phrase in RULES["phrases"][kind].split(","))
    choices = "|".join(f"(?i:{phrase})" if phrase.islower() else phrase for phrase in listed)
    return re.compile(rf"\b(?:{choices})\b".replace("*", r"\w*").replace(" ", r"[\s-]"))


def quoted(text: str) -> str:
    """Quote evidence in a message, on one line and cut short."""
    line = " ".join(text.split())
    return f"“{line}”" if len(line) <= _LONGEST_QUOTATION else f"“{line[:_LONGEST_QUOTATION]}…”"
