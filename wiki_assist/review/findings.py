"""A piece of advice about an image, and the change that follows it."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.options import OptionGroup
from wiki_assist.wikitext.slots import FieldName

NO_ALT = "no-alt"
MISSING_FILE = "missing-file"
RULES = tomllib.loads(Path(__file__).with_name("rules.toml").read_text("utf-8"))
_LONGEST_QUOTATION = 100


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
    texts: tuple[tuple[FieldName, str], ...] = ()
    """The whole new wikitext of the caption or the alt text."""
    options: tuple[tuple[OptionGroup, str], ...] = ()
    remove: bool = False
    is_mechanical: bool = True
    """False where an editor must judge each case, so that "Fix all" leaves it."""

    @classmethod
    def caption(cls, label: str, wikitext: str | None, is_mechanical: bool = True) -> "Fix | None":
        """Make the fix that sets a caption, if its new `wikitext` could be worked out."""
        if not wikitext:
            return None
        return cls(label, (("caption", wikitext),), is_mechanical=is_mechanical)


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    guideline: str
    fix: Fix | None = None
    name: str = ""
    """The name that it is about, where an image can have several findings of this code."""

    @classmethod
    def of(cls, code: str, message: str, fix: Fix | None = None, name: str = "") -> "Finding":
        return cls(code, message, _link(KINDS[code].guideline), fix, name)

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
        return KINDS[self.code].topic if self.code in KINDS else "caption"


def for_wiki(findings: list[Finding], dialect: Dialect) -> list[Finding]:
    """On a wiki in another language, drop English style rules and cite no English policy."""
    if dialect.is_english:
        return findings
    return [
        replace(finding, guideline=_link(guideline))
        for finding in findings
        if (guideline := KINDS[finding.code].neutral_guideline)
    ]


def quoted(text: str) -> str:
    """Quote evidence in a message, on one line and cut short."""
    line = " ".join(text.split())
    return f"“{line}”" if len(line) <= _LONGEST_QUOTATION else f"“{line[:_LONGEST_QUOTATION]}…”"


def _link(name: str) -> str:
    page: str = RULES["links"][name]
    return page if "://" in page else f"https://en.wikipedia.org/wiki/{page}"
