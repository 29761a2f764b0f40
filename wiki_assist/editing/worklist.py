"""A list of articles to work through: what each needs, and how far the editor has come."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from wiki_assist.editing.session_review import is_to_do
from wiki_assist.editing.session_store import Record
from wiki_assist.errors import InputError
from wiki_assist.review.findings import NO_ALT, Finding

MAX_TITLES = 5000
SCAN_AHEAD = 3
"""How many articles with work to do are looked for beyond the open one."""
State = Literal["unscanned", "to do", "clean", "failed", "skipped", "handed off", "published"]


class Entry(BaseModel):
    title: str
    state: State = "unscanned"
    needs: str = ""
    without_alt: int = 0
    lacks_an_image: bool = False
    candidate: str | None = None
    """A good image for an article that has none: empty if there is none, None until searched."""

    def note_findings(self, findings_by_image: Sequence[Iterable[Finding]]) -> None:
        """Say what the article needs. Missing alt text alone leaves it clean: most lack it."""
        found = [finding for findings in findings_by_image for finding in findings]
        codes = [finding.code for finding in found]
        self.without_alt, uncaptioned = codes.count(NO_ALT), codes.count("no-caption")
        others = sum(map(is_to_do, found)) - uncaptioned
        needs = [
            "" if findings_by_image else "no image",
            f"{uncaptioned} without a caption" if uncaptioned else "",
            f"{others} finding{'s' * (others > 1)}" if others else "",
        ]
        self.needs, self.lacks_an_image = ", ".join(filter(None, needs)), not findings_by_image
        if self.state in ("unscanned", "to do", "clean", "failed"):
            self.state = "to do" if self.needs else "clean"

    def is_worth_a_visit(self, for_alt_text: bool) -> bool:
        lacks_alt = for_alt_text and self.state == "clean" and self.without_alt > 0
        return lacks_alt or self.state in ("to do", "unscanned")


class Worklist(Record):
    name: str = ""
    entries: list[Entry] = Field(default_factory=list)
    position: int = -1
    """Of the entry that was opened last."""

    @classmethod
    def of(cls, name: str, titles: Iterable[str]) -> "Worklist":
        if not (unique := list(dict.fromkeys(titles))):
            raise InputError(f"There are no articles in {name}.")
        if len(unique) > MAX_TITLES:
            raise InputError(
                f"A worklist has {MAX_TITLES:,} articles at most; {name} has {len(unique):,}."
            )
        return cls(name=name, entries=[Entry(title=title) for title in unique])

    def entry(self, title: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.title == title), None)

    def upcoming(self, for_alt_text: bool, count: int = SCAN_AHEAD) -> list[Entry]:
        """List the next few entries that have work to do, or may have."""
        later = self.entries[self.position + 1 :]
        return [entry for entry in later if entry.is_worth_a_visit(for_alt_text)][:count]

    def mark(self, title: str, state: State) -> None:
        if entry := self.entry(title):
            entry.state = state

    def count(self, state: State) -> int:
        return sum(entry.state == state for entry in self.entries)
