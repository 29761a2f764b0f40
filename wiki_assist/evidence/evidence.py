"""All that is known about one picture in one place, cleaned once, and looking words up in it."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import regex

from wiki_assist.evidence.checked_words import checked_words
from wiki_assist.evidence.passages import Passage, PassageKind
from wiki_assist.text.context import Context
from wiki_assist.text.language import ENGLISH
from wiki_assist.text.words import WORD, YEAR

Support = Literal["file", "article", "none"]
CONTEXT_KINDS: dict[str, PassageKind] = {
    "description": "description",
    "image_name": "file name",
    "page_title": "title",
    "section_title": "heading",
    "section": "section",
}
_STRONGEST_FIRST: list[Support] = ["file", "article", "none"]
_NAME_REACH = 3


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
        return self.text("editor's words", "description")

    @property
    def is_foreign(self) -> bool:
        """Whether the description is in another language than English."""
        return any(passage.language != ENGLISH for passage in self.of_kind("description"))

    @property
    def says_little(self) -> bool:
        """Whether there is no description, and no word in the file's name."""
        return not (self.description or regex.search(r"\p{L}{3}", self.text("file name")))

    @property
    def gap(self) -> str:
        """What to tell the editor where the file page says nothing readable; else empty."""
        if not self.says_little:
            return ""
        return "The file has no description, and its name says nothing. Say what it shows."

    def with_text(self, kind: PassageKind, text: str) -> "Evidence":
        """Replace the passages of one kind. An empty text removes them."""
        others = (passage for passage in self.passages if passage.kind != kind)
        return _ordered([*others, Passage(kind, text)])

    def without_names(self, names: Sequence[str]) -> "Evidence":
        if not names:
            return self
        spelt = "|".join(" +".join(map(regex.escape, name.split())) for name in names)
        pattern = regex.compile(rf"(?i)(?<![^\W_])(?:{spelt})(?:['’]s)?(?![^\W_]),?")
        return _ordered(replace(p, text=pattern.sub("", p.text).strip()) for p in self.passages)

    def support(self, word: str) -> Support:
        """Tell where a word stands, as text."""
        return _source(p for p in self.passages if _folded(word) in _index(p.text).places)

    def name_support(self, words: Sequence[str]) -> Support:
        """Tell where words stand together: "John Brown" and "Adam Smith" give no John Smith."""
        return weakest(
            _source(p for p in self.passages if _index(p.text).has_together(first, second))
            for first, second in pairwise(map(_folded, words))
        )

    def unsupported(self, caption: str) -> list[str]:
        """List the caption's names and numbers that no passage has."""
        return [word[0] for word in checked_words(caption) if self.support(word[0]) == "none"]

    def is_common_word(self, word: str) -> bool:
        """Tell whether a passage has this capitalised word in lower case."""
        return word.istitle() and any(
            word.lower() in _index(passage.text).spellings for passage in self.passages
        )


@lru_cache(maxsize=256)
def gather_evidence(context: Context, known: tuple[Passage, ...] = ()) -> Evidence:
    """Clean the context's texts and the `known` passages.

    A known passage with the very text of one of the context's stands in its place, and so gives
    that text its link, its language or its true writer.
    """
    own = (Passage(kind, getattr(context, field)) for field, kind in CONTEXT_KINDS.items())
    unknown = (passage for passage in own if not any(_stands_for(k, passage) for k in known))
    return _ordered(passage.cleaned() for passage in (*known, *unknown))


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


def _folded(word: str) -> str:
    """Case and thousands separators do not make another word; accents do."""
    return unicodedata.normalize("NFC", word).casefold().replace(",", "")


class _WordIndex:
    def __init__(self, text: str) -> None:
        self.spellings: set[str] = set()
        self.places: dict[str, set[int]] = {}
        place = 0
        for word in regex.findall(rf"{WORD.pattern}|[\n;&]", text):
            # Words on either side of "and" or a line's end are not one name.
            place += _NAME_REACH if word in ("\n", "and", "with", ";", "&") else 1
            self.spellings.add(word)
            # "12.05.2009" and "c1880" each hold a year.
            for form in (_folded(word), *YEAR.findall(word)):
                self.places.setdefault(form, set()).add(place)

    def has_together(self, first: str, second: str) -> bool:
        others = self.places.get(second, set())
        # One step back allows for "Crafts, James".
        steps = (-1, *range(1, _NAME_REACH + 1))
        return any(place + step in others for place in self.places.get(first, ()) for step in steps)


_index = lru_cache(maxsize=256)(_WordIndex)
