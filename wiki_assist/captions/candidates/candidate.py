"""The candidates for a caption: tidied model drafts, and people's words from the file page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.language import ENGLISH
from wiki_assist.text.sentences import first_sentence
from wiki_assist.text.style import tidy_caption
from wiki_assist.text.words import words_of

Author = Literal["model", "description", "article"]
FROM_DESCRIPTION = "the file's description"
FROM_FILE_NAME = "the file's name"
FROM_EDITOR = "your own words"
MAX_COPIED_WORDS = 40


@dataclass(frozen=True)
class Draft:
    """One hypothesis of the model, as text."""

    text: str
    log_probability: float
    tokens: int
    finished: bool = True
    """False if the length limit ended it."""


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

    @property
    def is_cut_off(self) -> bool:
        if not self.draft or self.draft.finished:
            return False
        return words_of(self.text)[-2:] == words_of(self.draft.text)[-2:]


def candidates(drafts: Iterable[Draft], evidence: Evidence) -> list[Candidate]:
    """List the tidied drafts and people's words, once for each distinct sequence of words."""
    copies = {words_of(copy.text): copy for copy in reversed(_copies(evidence))}
    found: dict[tuple[str, ...], Candidate] = {}
    for draft in drafts:
        text = tidy_caption(draft.text)
        if (key := words_of(text)) and key not in found:
            found[key] = Candidate(text, draft, copies[key].credit if key in copies else "")
    return [*found.values(), *(copy for key, copy in copies.items() if key not in found)]


def _copies(evidence: Evidence) -> list[Candidate]:
    copies = []
    for passage in evidence.of_kind("editor's words", "description", "structured caption"):
        sentence = tidy_caption(first_sentence(passage.text))
        if passage.language == ENGLISH and 0 < len(words_of(sentence)) <= MAX_COPIED_WORDS:
            credit = FROM_EDITOR if passage.kind == "editor's words" else FROM_DESCRIPTION
            copies.append(Candidate(sentence, credit=credit))
    name = tidy_caption(evidence.text("file name"))
    if len(re.findall(r"\b[^\W\d]{3,}\b", name)) >= 2 or (name.istitle() and len(name) > 3):
        copies.append(Candidate(name, credit=FROM_FILE_NAME))
    return copies
