"""Embeddings kept on disk between runs. It is only a cache: no fault in it reaches the user."""

import logging
import sqlite3
import threading
import zlib
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

FORMAT_VERSION = 1
MAX_ENTRIES = 50_000
ENTRIES_IN_MEMORY = 4_000

log = logging.getLogger(__name__)


class EmbeddingCache:
    def __init__(self, folder: Path, bounded: bool = True) -> None:
        """Unless `bounded`, no entry ever gives way: training needs all of its images."""
        self._bounded = bounded
        self.path = folder / f"embeddings-{FORMAT_VERSION}.sqlite"
        self._recent: LRUCache[str, NDArray[np.float32]] = LRUCache(ENTRIES_IN_MEMORY)
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._usable = True

    def get(self, key: str) -> NDArray[np.float32] | None:
        with self._lock:
            if key not in self._recent:
                for data, checksum in self._run("SELECT data, crc FROM entries WHERE key = ?", key):
                    if isinstance(data, bytes) and zlib.crc32(data) == checksum:
                        self._recent[key] = np.frombuffer(data, np.float32)
            return self._recent.get(key)

    def put(self, key: str, embedding: NDArray[np.float32]) -> None:
        data = embedding.tobytes()
        with self._lock:
            self._recent[key] = np.frombuffer(data, np.float32)
            self._run("REPLACE INTO entries VALUES (?, ?, ?)", key, data, zlib.crc32(data))
            if self._bounded:
                oldest = "(SELECT max(rowid) FROM entries) - ?"
                self._run(f"DELETE FROM entries WHERE rowid <= {oldest}", MAX_ENTRIES)

    def _run(self, statement: str, *values: object) -> list[tuple[object, ...]]:
        try:
            return self._connection().execute(statement, values).fetchall() if self._usable else []
        except (sqlite3.Error, OSError) as error:
            self._give_up(error)
            return []

    def _connection(self) -> sqlite3.Connection:
        if not self._db:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            self._db.executescript(
                "PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, data BLOB, crc INTEGER)"
            )
        return self._db

    def _give_up(self, error: Exception) -> None:
        """Begin a damaged file afresh, and leave a full or read-only one alone for this run."""
        if self._db:
            self._db.close()
        self._db, self._usable = None, False
        try:
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                self.path.unlink()
                self._usable = True
                return
        except OSError:
            pass
        log.warning("Embeddings are kept in memory only: %s (%s).", self.path, error)
