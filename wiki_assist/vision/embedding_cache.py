"""Embeddings kept on disk between runs. It is only a cache: no fault in it reaches the user."""

import logging
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import diskcache
import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

FORMAT_VERSION = 2
MAX_BYTES = 200 * 2**20
ENTRIES_IN_MEMORY = 4_000

log = logging.getLogger(__name__)


class EmbeddingCache:
    def __init__(self, folder: Path, bounded: bool = True) -> None:
        """Unless `bounded`, no entry ever gives way: training needs all of its images."""
        self.path = folder / f"embeddings-{FORMAT_VERSION}"
        self._recent: LRUCache[str, NDArray[np.float32]] = LRUCache(ENTRIES_IN_MEMORY)
        self._lock = threading.Lock()
        self._disk: diskcache.Cache | None = None
        with self._forgiving():
            self._disk = diskcache.Cache(self.path, size_limit=MAX_BYTES if bounded else 2**62)

    def get(self, key: str) -> NDArray[np.float32] | None:
        with self._lock, self._forgiving():
            if key not in self._recent and self._disk is not None:
                entry = self._disk.get(key, b"")
                if entry == _sealed(data := entry[:-4]):
                    self._recent[key] = np.frombuffer(data, np.float32)
            return self._recent.get(key)

    def put(self, key: str, embedding: NDArray[np.float32]) -> None:
        with self._lock, self._forgiving():
            self._recent[key] = np.frombuffer(data := embedding.tobytes(), np.float32)
            if self._disk is not None:
                self._disk.set(key, _sealed(data))

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, diskcache.Timeout) as error:
            log.warning("Embeddings are kept in memory only: %s (%r).", self.path, error)
            self._disk = None
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                shutil.rmtree(self.path, ignore_errors=True)  # the next run begins afresh


def _sealed(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4)
