"""Asks a wiki about many titles at a time, and remembers its answers for a few minutes."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from cachetools import TTLCache

from wiki_assist.errors import WikiError
from wiki_assist.wiki.pacing import PausedError, urgency

CACHE_SECONDS = 600
TITLES_PER_CALL = 50

Value = TypeVar("Value")
Fetch = Callable[[Sequence[str]], Mapping[str, Value]]

log = logging.getLogger(__name__)


def file_titles(names: Sequence[str]) -> str:
    """Write file names as the value of `titles`."""
    return "|".join(f"File:{name}" for name in names)


def in_groups(items: Sequence[str], size: int = TITLES_PER_CALL) -> Iterator[Sequence[str]]:
    """Split titles or ids into groups that fit one call."""
    return (items[start : start + size] for start in range(0, len(items), size))


class AnswerCache(Generic[Value]):
    """A bounded cache that threads may share. `size_of` weighs a value; by default each is 1."""

    def __init__(self, capacity: int, size_of: Callable[[Value], int] | None = None) -> None:
        self._values: TTLCache[str, Value] = TTLCache(capacity, CACHE_SECONDS, getsizeof=size_of)
        self._lock = threading.Lock()

    def known(self, keys: Iterable[str]) -> dict[str, Value]:
        """Give the values that are remembered, and ask for none."""
        with self._lock:
            return {key: value for key in keys if (value := self._values.get(key)) is not None}

    def get(self, key: str, fetch: Callable[[], Value]) -> Value:
        """Give one value, fetching it if need be."""
        return self.get_many([key], lambda _: {key: fetch()})[key]

    def get_many(
        self, keys: Iterable[str], fetch: Fetch[Value], per_call: int = TITLES_PER_CALL
    ) -> dict[str, Value]:
        """Give values in the order of their keys, fetching the unknown ones in groups."""
        keys = list(dict.fromkeys(keys))
        values = self.known(keys)
        for group in in_groups([key for key in keys if key not in values], per_call):
            values |= (fresh := fetch(group))
            with self._lock:
                self._values.update(fresh)
        return {key: values[key] for key in keys if key in values}

    def get_spare(
        self, what: str, keys: Sequence[str], fetch: Fetch[Value], per_call: int = TITLES_PER_CALL
    ) -> dict[str, Value]:
        """Give the values for which requests can be spared. A failure is only logged."""
        try:
            with suppress(PausedError), urgency("optional"):
                self.get_many(keys, fetch, per_call)
        except WikiError as error:
            log.warning("Going on without some of %s: %s", what, error)
        return self.known(keys)
