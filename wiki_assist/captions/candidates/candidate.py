"""The candidates for a caption: tidied model drafts, and people's words from the file page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.passages import PassageKind
from wiki_assist.text.language import ENGLISH
from wiki_assist.text.sentences import first_sentence, split_sentences
from wiki_assist.text.style import tidy_caption
from wiki_assist.text.words import words_of

Author = Literal["model", "description", "article"]
FROM_DESCRIPTION = "the file's description"
FROM_FILE_NAME = "the file's name"
FROM_EDITOR = "your own words"
FROM_STORY = "you and the story"
MAX_COPIED_WORDS = 40
_COPIED_KINDS: tuple[PassageKind, ...] = (
    "editor's words",
    "description",
    "structured caption",
    "artwork title",
)


@dataclass(frozen=True)
class Draft:
    """One hypothesis of the model, as text."""

    text: str
    log_probability: float
    tokens: int


@dataclass(frozen=True)
class Candidate:
    text: str
    draft: Draft | None = None
    credit: str = ""
    change: str = ""
    """How it was shortened from the draft or from people's words."""
    is_from_article: bool = False

    @property
    def author(self) -> Author:
        if self.draft:
            return "model"
        return "article" if self.is_from_article else "description"


def candidates(drafts: Iterable[Draft], evidence: Evidence) -> list[Candidate]:
    """List the tidied drafts and people's words, once for each distinct sequence of words."""
    copies = {words_of(copy.text): copy for copy in reversed(_copies(evidence))}
    found: dict[tuple[str, ...], Candidate] = {}
    for draft in drafts:
        text = tidy_caption(draft.text)
        if (key := words_of(text)) and key not in found:
            found[key] = Candidate(text, draft, copies[key].credit if key in copies else "")
    return [*found.values(), *(copy for key, copy in copies.items() if key not in found)]


def fuller_descriptions(evidence: Evidence) -> list[Candidate]:
    """List each English description's first two sentences, where they are short enough."""
    english = (p for p in evidence.of_kind("description") if p.language == ENGLISH)
    texts = (tidy_caption(" ".join(split_sentences(passage.text)[:2])) for passage in english)
    fitting = (text for text in texts if len(words_of(text)) <= MAX_COPIED_WORDS)
    return [Candidate(text, credit=FROM_DESCRIPTION) for text in fitting]


def _copies(evidence: Evidence) -> list[Candidate]:
    copies = []
    for passage in evidence.of_kind(*_COPIED_KINDS):
        sentence = tidy_caption(first_sentence(passage.text))
        if passage.language == ENGLISH and 0 < len(words_of(sentence)) <= MAX_COPIED_WORDS:
            credit = FROM_EDITOR if passage.kind == "editor's words" else FROM_DESCRIPTION
            copies.append(Candidate(sentence, credit=credit))
    name = tidy_caption(evidence.text("file name"))
    if len(re.findall(r"\b[^\W\d]{3,}\b", name)) >= 2 or (name.istitle() and len(name) > 3):
        copies.append(Candidate(name, credit=FROM_FILE_NAME))
    return copies
