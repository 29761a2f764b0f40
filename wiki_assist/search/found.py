"""The files that a search has gathered, and what each source says about them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest

from wiki_assist.errors import WikiError


@dataclass(frozen=True)
class Source:
    reason: str
    shows: str = ""
    """What its files are known to show, whether or not their own pages say so."""
    is_chosen: bool = False
    """Whether other editors chose its files for this very section."""


THE_INDEX = Source("From the index")


@dataclass
class FoundFiles:
    lists: list[tuple[Source, list[str]]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add(self, source: Source, names: Iterable[str]) -> None:
        """Add one source's files, the best first."""
        self.lists.append((source, list(filter(None, names))))

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """Turn a source's failure into a notice, so that the others still count."""
        try:
            yield
        except WikiError as error:
            self.notices.append(f"{what} are left out: {error}")

    def shortlist(self, count: int) -> dict[str, list[Source]]:
        """Take each list's first file, then each one's second. A file's best source is first."""
        in_turns = zip_longest(*(names for _, names in self.lists))
        names = list(dict.fromkeys(name for turn in in_turns for name in turn if name))
        sources: dict[str, list[Source]] = {name: [] for name in names[:count]}
        for source, listed in sorted(self.lists, key=lambda pair: _weakness(pair[0])):
            for name in sources.keys() & listed:
                sources[name].append(source)
        return sources


def _weakness(source: Source) -> tuple[bool, bool]:
    return not source.is_chosen, not source.shows
