"""All that is known about one picture in one place, cleaned once, and looking words up in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

import regex

from wiki_assist.evidence.forbidding import without_names
from wiki_assist.evidence.passages import Passage, PassageKind, reconciled
from wiki_assist.evidence.word_index import checked_words, folded, index_of
from wiki_assist.text.context import Context
from wiki_assist.text.language import ENGLISH
from wiki_assist.text.words import stem

Support = Literal["file", "article", "none"]
CONTEXT_KINDS: dict[str, PassageKind] = {
    "description": "description",
    "image_name": "file name",
    "page_title": "title",
    "section_title": "heading",
    "section": "section",
}
TELLING_KINDS: tuple[PassageKind, ...] = (
    "editor's words",
    "description",
    "machine translation",
    "structured caption",
    "artwork title",
    "file name",
    "depicts",
)
"""The passages that were written to say what is pictured."""
_STRONGEST_FIRST: list[Support] = ["file", "article", "none"]


@dataclass(frozen=True)
class Evidence:
    passages: tuple[Passage, ...]
    """Those about the picture come first."""

    def of_kind(self, *kinds: PassageKind) -> list[Passage]:
        return [passage for passage in self.passages if passage.kind in kinds]

    def text(self, *kinds: PassageKind) -> str:
        return " ".join(passage.text for passage in self.of_kind(*kinds))

    @property
    def description(self) -> str:
        """What people wrote about the picture: the editor's words, then the file page's."""
        written = self.text("machine translation") or self.text("description")
        return " ".join(filter(None, [self.text("editor's words", "artwork title"), written]))

    @property
    def is_story(self) -> bool:
        """Whether the picture stands beside a pasted text, and not in a wiki's article."""
        return any(passage.kind == "article" and passage.is_pasted for passage in self.passages)

    @property
    def source(self) -> str:
        """What a message calls the words about the picture."""
        return "your words" if self.is_story else "the file page"

    @property
    def story(self) -> str:
        """What a message calls the text around the picture."""
        return "the story" if self.is_story else "the article"

    @property
    def wants_reason(self) -> bool:
        """Whether a caption should say why the picture is here. A lead image's stays short."""
        return self.is_story or not self.is_lead

    @property
    def is_foreign(self) -> bool:
        """Whether the description is in another language than English, and has no translation."""
        languages = {passage.language for passage in self.of_kind("description")}
        return bool(languages - {ENGLISH}) and not self.of_kind("machine translation")

    @property
    def about_the_picture(self) -> list[Passage]:
        """The passages that can say what is pictured. Its author's name is not among them."""
        return [p for p in self.passages if p.is_about_the_picture and p.kind != "author"]

    @property
    def is_lead(self) -> bool:
        """Whether the picture stands in the article's lead."""
        return not self.of_kind("heading")

    @property
    def says_little(self) -> bool:
        """Whether neither the editor nor the file page has a word on what is pictured."""
        told = self.text(*TELLING_KINDS)
        return not regex.search(r"\p{Latin}{3}|\p{Lu}\p{Latin}", told)

    @property
    def gap(self) -> str:
        """What to tell the editor where the file page says little that is readable; else empty."""
        if translation := self.text("machine translation"):
            return f"The description is not in English. Its machine translation is: “{translation}”"
        if self.is_foreign and not self.of_kind("editor's words", "structured caption", "depicts"):
            return (
                "The description is not in English and could not be read. Only its names and "
                "dates were used. Say in a few words what the picture shows."
            )
        if self.says_little:
            return "Nothing says what the picture shows. Say it in a few words."
        if {passage.kind for passage in self.of_kind(*TELLING_KINDS)} == {"file name"}:
            return "Only the file's name says what the picture shows. Say it in a few words."
        return ""

    def shows(self, word: str) -> bool:
        """Tell whether the editor or the file page has this word, in any of its forms."""
        return any(stem(word) in index_of(p.text).stems for p in self.about_the_picture)

    def knows_name(self, name: str) -> str:
        """Give the label of a name that Wikidata or the article's links have; else nothing."""
        return self._known_names.get(name, "")

    @cached_property
    def _known_names(self) -> dict[str, str]:
        return {name: label for p in reversed(self.passages) for name, label in p.names}

    def with_text(self, kind: PassageKind, text: str) -> "Evidence":
        """Replace the passages of one kind. An empty text removes them."""
        others = (passage for passage in self.passages if passage.kind != kind)
        return _ordered([*others, Passage(kind, text)])

    def without_names(self, names: Sequence[str]) -> "Evidence":
        """Remove forbidden names, and the clauses that they are the subjects of."""
        if not names:
            return self
        return _ordered(replace(p, text=without_names(p.text, names)) for p in self.passages)

    def support(self, word: str) -> Support:
        """Tell where a word stands, as text."""
        return _source(p for p in self.passages if folded(word) in index_of(p.text).places)

    def name_support(self, words: Sequence[str]) -> Support:
        """Tell where words stand together: "John Brown" and "Adam Smith" give no John Smith."""
        return weakest(
            _source(p for p in self.passages if index_of(p.text).has_together(first, second))
            for first, second in pairwise(map(folded, words))
        )

    def unsupported(self, caption: str) -> list[str]:
        """List the caption's names and numbers that no passage has."""
        return [word[0] for word in checked_words(caption) if self.support(word[0]) == "none"]


@lru_cache(maxsize=256)
def gather_evidence(context: Context, known: tuple[Passage, ...] = ()) -> Evidence:
    """Clean the context's texts and the `known` passages.

    A known passage with the very text of one of the context's stands in its place, and so gives
    that text its link, its language or its true writer.
    """
    own = (Passage(kind, getattr(context, field)) for field, kind in CONTEXT_KINDS.items())
    unknown = (passage for passage in own if not any(_stands_for(k, passage) for k in known))
    return _ordered(reconciled([passage.cleaned() for passage in (*known, *unknown)]))


def weakest(found: Iterable[Support]) -> Support:
    return max(found, key=_STRONGEST_FIRST.index, default="file")


def _stands_for(known: Passage, passage: Passage) -> bool:
    kind = "description" if known.kind == "editor's words" else known.kind
    return (kind, known.text) == (passage.kind, passage.text)


def _ordered(passages: Iterable[Passage]) -> Evidence:
    kept = (passage for passage in passages if passage.text)
    return Evidence(tuple(sorted(kept, key=lambda passage: not passage.is_about_the_picture)))


def _source(passages: Iterable[Passage]) -> Support:
    first = next(iter(passages), None)
    if not first:
        return "none"
    return "file" if first.is_about_the_picture else "article"
