"""A piece of advice about an image, and the change that follows it."""

from dataclasses import dataclass, replace

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.options import OptionGroup
from wiki_assist.wikitext.slots import FieldName

NO_ALT = "no-alt"
MISSING_FILE = "missing-file"

_WIKIPEDIA = "https://en.wikipedia.org/wiki/"
_CAPTIONS = f"{_WIKIPEDIA}Wikipedia:Manual_of_Style/Captions"
_PUNCTUATION = f"{_CAPTIONS}#Formatting_and_punctuation"
_IMAGES = f"{_WIKIPEDIA}Wikipedia:Manual_of_Style/Images"
_ALT = f"{_WIKIPEDIA}Wikipedia:Manual_of_Style/Accessibility/Alternative_text_for_images"
_SYNTAX = "https://www.mediawiki.org/wiki/Help:Images"
_LICENSING = "https://commons.wikimedia.org/wiki/Commons:Licensing"
_BAD_IMAGES = "https://www.mediawiki.org/wiki/Manual:Bad_image_list"
_NON_FREE = "https://foundation.wikimedia.org/wiki/Resolution:Licensing_policy"
_POLICY = f"{_WIKIPEDIA}Wikipedia:Image_use_policy"


@dataclass(frozen=True)
class Kind:
    """What the findings of one code have in common."""

    topic: str
    guideline: str
    neutral_guideline: str = ""
    """For a wiki in another language. Without one, the rule is English Wikipedia's alone."""


KINDS = {
    "no-caption": Kind("caption", _CAPTIONS, _SYNTAX),
    "file-name": Kind("caption", _CAPTIONS, _SYNTAX),
    "placeholder": Kind("caption", _CAPTIONS, _SYNTAX),
    "hidden-caption": Kind("caption", f"{_WIKIPEDIA}Help:Pictures", _SYNTAX),
    "stray-option": Kind("caption", f"{_WIKIPEDIA}Help:Pictures", _SYNTAX),
    "credit": Kind("caption", f"{_CAPTIONS}#Credits"),
    "full-stop": Kind("caption", _PUNCTUATION),
    "missing-stop": Kind("caption", _PUNCTUATION),
    "lower-case": Kind("caption", _PUNCTUATION),
    "bold": Kind("caption", _PUNCTUATION),
    "too-long": Kind("caption", f"{_CAPTIONS}#Succinctness"),
    "image-of": Kind("caption", f"{_CAPTIONS}#Succinctness"),
    "year-conflict": Kind("caption", f"{_WIKIPEDIA}Wikipedia:Verifiability"),
    "name-conflict": Kind("caption", f"{_WIKIPEDIA}Wikipedia:Verifiability"),
    "name-spelling": Kind("caption", f"{_WIKIPEDIA}Wikipedia:Manual_of_Style/Spelling"),
    "links": Kind("offer", f"{_WIKIPEDIA}Wikipedia:Manual_of_Style/Linking"),
    "italics": Kind("offer", f"{_WIKIPEDIA}Wikipedia:Manual_of_Style/Titles_of_works"),
    NO_ALT: Kind("alt", _ALT, _SYNTAX),
    "alt-repeats-caption": Kind("alt", _ALT, _SYNTAX),
    "alt-file-name": Kind("alt", _ALT, _SYNTAX),
    "alt-placeholder": Kind("alt", _ALT, _SYNTAX),
    "alt-too-long": Kind("alt", _ALT),
    "fixed-size": Kind("layout", f"{_IMAGES}#Size"),
    "sandwich": Kind("layout", f"{_IMAGES}#Horizontal_placement"),
    "stack": Kind("layout", f"{_IMAGES}#Vertical_placement"),
    "duplicate": Kind("layout", _IMAGES, _SYNTAX),
    MISSING_FILE: Kind("file", f"{_WIKIPEDIA}Category:Articles_with_missing_files", _SYNTAX),
    "bad-image": Kind("file", f"{_WIKIPEDIA}MediaWiki:Bad_image_list", _BAD_IMAGES),
    "unchecked": Kind("file", _POLICY, _LICENSING),
    "no-licence": Kind("file", _POLICY, _LICENSING),
    "no-source": Kind("file", _POLICY, _LICENSING),
    "deletion": Kind("file", _POLICY, _LICENSING),
    "non-free": Kind("file", f"{_WIKIPEDIA}Wikipedia:Non-free_content_criteria", _NON_FREE),
}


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
        return cls(code, message, KINDS[code].guideline, fix, name)

    @property
    def id(self) -> str:
        """Tells it from the image's other findings."""
        return f"{self.code}:{self.name}" if self.name else self.code

    @property
    def topic(self) -> str:
        """One of "caption", "alt", "layout", "file" and "offer"."""
        return KINDS[self.code].topic if self.code in KINDS else "caption"


def for_wiki(findings: list[Finding], dialect: Dialect) -> list[Finding]:
    """On a wiki in another language, drop English style rules and cite no English policy."""
    if dialect.is_english:
        return findings
    return [
        replace(finding, guideline=guideline)
        for finding in findings
        if (guideline := KINDS[finding.code].neutral_guideline)
    ]
