"""A list of articles to work through: what each needs, and how far the editor has come."""

# ruff: noqa: RUF012 (pydantic copies each default)

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Literal

from pydantic import BaseModel

from wiki_assist.editing.reviewing import is_to_do
from wiki_assist.editing.store import Record, Store
from wiki_assist.editing.work import Preferences
from wiki_assist.errors import InputError
from wiki_assist.review.findings import NO_ALT
from wiki_assist.review.reviews import review_article
from wiki_assist.wiki.article import Article

MAX_TITLES = 5000
MAX_READ_AHEAD = 30
"""The most articles that one action has the app read, however many of them are clean."""
State = Literal[
    "unscanned", "to do", "clean", "failed", "repeated", "skipped", "handed off", "published"
]


class Entry(BaseModel):
    title: str
    state: State = "unscanned"
    needs: str = ""
    without_alt: int = 0
    lacks_an_image: bool = False
    candidate: str | None = None
    """A good image for an article that has none: empty if there is none, None until searched."""

    @classmethod
    def of(cls, article: Article) -> "Entry":
        """Say what an article needs. Missing alt text alone leaves it clean: most lack it."""
        findings = [finding for review in review_article(article) for finding in review.findings]
        codes = [finding.code for finding in findings]
        uncaptioned = codes.count("no-caption")
        others = sum(map(is_to_do, findings)) - uncaptioned
        needs = [
            "" if article.has_picture else "no image",
            f"{uncaptioned} without a caption" if uncaptioned else "",
            f"{others} finding{'s' * (others > 1)}" if others else "",
        ]
        return cls(
            title=article.title,
            state="to do" if any(needs) else "clean",
            needs=", ".join(filter(None, needs)),
            without_alt=codes.count(NO_ALT),
            lacks_an_image=not article.has_picture,
        )

    def is_worth_a_visit(self, for_alt_text: bool) -> bool:
        lacks_alt = for_alt_text and self.state == "clean" and self.without_alt > 0
        return lacks_alt or self.state in ("to do", "unscanned")


class Worklist(Record):
    """Its key is the wiki's host, a bar, and its name."""

    kind = "worklist"
    name: str = ""
    entries: list[Entry] = []
    position: int = -1
    """Of the entry that was opened last."""

    @classmethod
    def of(cls, name: str, titles: Iterable[str]) -> "Worklist":
        if not (unique := list(dict.fromkeys(titles))):
            raise InputError(f"There are no articles in {name}.")
        if len(unique) > MAX_TITLES:
            limit = f"A worklist has {MAX_TITLES:,} articles at most"
            raise InputError(f"{limit}; {name} has {len(unique):,}.")
        return cls(name=name, entries=[Entry(title=title) for title in unique])

    def entry(self, title: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.title == title), None)

    def upcoming(self, for_alt_text: bool) -> list[int]:
        """Give the places of the later entries that have work to do, or may have."""
        later = range(self.position + 1, len(self.entries))
        return [place for place in later if self.entries[place].is_worth_a_visit(for_alt_text)]

    def unread(self, for_alt_text: bool, count: int, can_search: bool) -> list[int]:
        """Of the next `count` places, give the unscanned ones, then those that lack a candidate."""
        places = self.upcoming(for_alt_text)[:count]
        near = {n: self.entries[n] for n in places if n <= self.position + MAX_READ_AHEAD}
        bare = [n for n, e in near.items() if e.lacks_an_image and e.candidate is None]
        return [n for n, entry in near.items() if entry.state == "unscanned"] + bare * can_search

    def note(self, place: int, scan: Entry) -> None:
        """Note what an entry led to. If another leads to the same article, this one is passed."""
        old, first = self.entries[place], self.entry(scan.title)
        if first and first is not old:
            old.state, old.needs = "repeated", f"the same article as “{scan.title}”"
            return
        self.entries[place] = new = scan.model_copy()
        new.candidate = old.candidate if scan.candidate is None else scan.candidate
        if old.state not in ("unscanned", "to do", "clean", "failed") and new.state != "failed":
            new.state = old.state

    def count(self, state: State) -> int:
        return sum(entry.state == state for entry in self.entries)


class Worklists:
    """An editor's lists for one wiki. None is ever deleted or overwritten."""

    def __init__(self, store: Store, host: str) -> None:
        self._store = store
        self._host = host

    @property
    def names(self) -> list[str]:
        return [key.partition("|")[2] for key in self._store.keys(Worklist, f"{self._host}|")]

    @property
    def current(self) -> Worklist:
        """The list in use, which is empty if there is none."""
        return self.named(self._store.read(Preferences, self._host).worklist)

    def named(self, name: str) -> Worklist:
        return self._store.read(Worklist, f"{self._host}|{name}")

    def change(self, name: str) -> AbstractContextManager[Worklist]:
        return self._store.change(Worklist, f"{self._host}|{name}")

    def use(self, name: str) -> None:
        with self._store.change(Preferences, self._host) as preferences:
            preferences.worklist = name

    def add(self, made: Worklist) -> None:
        """Store and use a list. One of the same name keeps its ticks, and gains the new titles."""
        with self.change(made.name) as worklist:
            known = {entry.title for entry in worklist.entries}
            worklist.entries += [entry for entry in made.entries if entry.title not in known]
            worklist.name, worklist.position = made.name, made.position
        self.use(made.name)

    def rename(self, name: str) -> None:
        """Give the list in use another name."""
        old = self.current
        if name != old.name and old.entries:
            if not name or name in self.names:
                raise InputError("Give a name that none of your lists has.")
            self.add(old.model_copy(update={"name": name}))
            self._store.delete(Worklist, f"{self._host}|{old.name}")

    def mark(self, title: str, state: State) -> None:
        """Set an article's state in every list that has it."""
        for name in self.names:
            if self.named(name).entry(title):
                with self.change(name) as worklist:
                    for entry in worklist.entries:
                        entry.state = state if entry.title == title else entry.state
