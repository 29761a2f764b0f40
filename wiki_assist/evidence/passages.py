"""A piece of source text, with its kind, language and link."""

from dataclasses import dataclass, field, replace
from typing import Literal

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.text.language import ENGLISH

PassageKind = Literal[
    "editor's words",
    "description",
    "machine translation",
    "structured caption",
    "artwork title",
    "file name",
    "depicts",
    "date taken",
    "place",
    "author",
    "categories",
    "title",
    "heading",
    "section",
    "article",
]
ARTICLE_KINDS: tuple[PassageKind, ...] = ("title", "heading", "section", "article")


@dataclass(frozen=True)
class Passage:
    kind: PassageKind
    text: str
    language: str = ENGLISH
    link: str = ""
    names: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Whole names that the source marks as such, each with its entity label."""
    is_pasted: bool = False

    @property
    def is_about_the_picture(self) -> bool:
        """The file page and the editor say what is pictured. The article does not."""
        return self.kind not in ARTICLE_KINDS

    def cleaned(self) -> "Passage":
        """Strip a description of its boilerplate, and a file name of its clutter."""
        if self.kind == "file name":
            return replace(self, text=file_name_words(self.text))
        if self.kind == "editor's words":
            return replace(self, text=" ".join(self.text.split()))
        if self.kind in ("description", "structured caption", "artwork title"):
            description = clean_description(self.text)
            language = description.language if self.language == ENGLISH else self.language
            return replace(self, text=description.text, language=language)
        return self
