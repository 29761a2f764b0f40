"""A Commons made of rows: their files, with a caption for a description, and a search by words."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from training.written import FOLDER, shared_records
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.search.judge import topic_words
from wiki_assist.search.query import Query
from wiki_assist.text.words import FUNCTION_WORDS, plain_words, stem

TRAIN_FILES = ("captions-train", "captions-more-train", "titled-train")


@dataclass(frozen=True)
class Use:
    """A file in a section."""

    key: str
    """Its row, as FILE:LINE."""
    query: Query
    file: str
    caption: str
    description: str = ""
    image: Path | None = None

    @property
    def fold(self) -> int:
        """One of twenty. An article's rows share one."""
        return zlib.crc32(self.query.title.encode()) % 20


def read_uses(data: Path, names: Iterable[str]) -> list[Use]:
    """Read the rows that have a title and a file."""
    uses = []
    for name in names:
        for number, record in enumerate(shared_records(data, name)[1], 1):
            title, heading, body, description = (
                record.get(key) or ""
                for key in ("page_title", "section_title", "section", "description")
            )
            image = data / record["image_path"] if record.get("image_path") else None
            if title and (file := record.get("image_name")):
                key, query = f"{name}:{number}", Query(title, heading, body)
                uses.append(Use(key, query, file, record["caption"], description, image))
    return uses


def read_labels(name: str) -> dict[tuple[str, str], str]:
    """Read a file of `training/data/search`, as the label for each section's row and file's row."""
    lines = map(json.loads, (FOLDER / "search" / f"{name}.jsonl").read_text("utf-8").splitlines())
    return {(line["row"], line["file"]): line["label"] for line in lines}


@dataclass
class File:
    name: str
    words: str
    """Those of its name."""
    description: str
    uses: list[Use] = field(default_factory=list)

    @cached_property
    def topic(self) -> set[str]:
        return topic_words(f"{self.words} {self.description[:200]}")


class Commons:
    """`tested` rows lend their files too, with their real descriptions and never their captions."""

    def __init__(self, rivals: Iterable[Use], tested: Iterable[Use] = ()) -> None:
        self.files: dict[str, File] = {}
        self.articles: dict[str, list[Use]] = defaultdict(list)
        described = [(use, use.description) for use in tested]
        described += [(use, use.description or use.caption) for use in rivals]
        for use, description in described:
            if use.file not in self.files:
                self.files[use.file] = File(use.file, file_name_words(use.file), description)
            self.files[use.file].uses.append(use)
            self.articles[use.query.title].append(use)
        # Dictionaries, as sets that keep their order: the shortest name first.
        self._by_name: dict[str, dict[str, None]] = defaultdict(dict)
        self._by_text: dict[str, dict[str, None]] = defaultdict(dict)
        for file in sorted(self.files.values(), key=lambda file: len(file.words)):
            for term in search_terms(file.words):
                self._by_name[term][file.name] = self._by_text[term][file.name] = None
            for term in search_terms(file.description):
                self._by_text[term][file.name] = None

    def search(self, words: str, count: int) -> list[str]:
        """Find files that have every word. Those that have them in their names come first."""
        found: dict[str, None] = {}
        for postings in (self._by_name, self._by_text):
            lists = sorted((postings.get(term, {}) for term in search_terms(words)), key=len) or [
                {}
            ]
            hits = (name for name in lists[0] if all(name in other for other in lists[1:]))
            found |= dict.fromkeys(islice(hits, count))
        return list(found)[:count]


def search_terms(text: str) -> list[str]:
    """Split a text as the search does."""
    return [stem(word) for word in plain_words(text) if word not in FUNCTION_WORDS]
