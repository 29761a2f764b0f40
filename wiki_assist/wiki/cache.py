"""Remembers a wiki's answers for a few minutes."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from cachetools import TTLCache

from wiki_assist.wiki.titles import TITLES_PER_CALL, in_groups

CACHE_SECONDS = 600

Value = TypeVar("Value")


class AnswerCache(Generic[Value]):
    """A bounded cache that threads may share. `size_of` weighs a value; by default each is 1."""

    def __init__(self, capacity: int, size_of: Callable[[Value], int] | None = None) -> None:
        self._values: TTLCache[str, Value] = TTLCache(capacity, CACHE_SECONDS, getsizeof=size_of)
        self._lock = threading.Lock()

    def known(self, keys: Iterable[str]) -> dict[str, Value]:
        """Give the values that are remembered, and ask for none."""
        with self._lock:
            return {key: value for key in keys if (value := self._values.get(key)) is not None}

    def keep(self, values: Mapping[str, Value]) -> None:
        with self._lock:
            self._values.update(values)

    def get(self, key: str, fetch: Callable[[], Value]) -> Value:
        """Give one value, fetching it if need be."""
        return self.get_many([key], lambda _: {key: fetch()})[key]

    def get_many(
        self,
        keys: Iterable[str],
        fetch: Callable[[Sequence[str]], Mapping[str, Value]],
        per_call: int = TITLES_PER_CALL,
    ) -> dict[str, Value]:
        """Give values in the order of their keys, fetching the unknown ones in groups."""
        keys = list(dict.fromkeys(keys))
        values = self.known(keys)
        for group in in_groups([key for key in keys if key not in values], per_call):
            fresh = fetch(group)
            self.keep(fresh)
            values |= fresh
        return {key: values[key] for key in keys if key in values}
