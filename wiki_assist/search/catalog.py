"""An index's SQLite file. It holds everything, vectors too; the FAISS files only speed it up."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from wiki_assist.errors import SearchIndexError
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.formats import check_version
from wiki_assist.models.interfaces import Vector

FORMAT_VERSION = 1
CATALOG_FILE = "index.sqlite"
MAX_FOUND_LIVE = 20_000
_SCHEMA = f"""
PRAGMA page_size = 8192;
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
INSERT INTO meta VALUES ('format_version', {FORMAT_VERSION}), ('removals', 0);
CREATE TABLE images (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, digest TEXT, description TEXT, wiki TEXT,
    found_live INTEGER, UNIQUE (name, wiki)
);
CREATE INDEX live ON images (id) WHERE found_live;
CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB);
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE TABLE segments (file TEXT, last_id INTEGER, size INTEGER, trained_on INTEGER, bytes INTEGER);
CREATE TRIGGER removed AFTER DELETE ON images BEGIN
    DELETE FROM vectors WHERE id = old.id;
    DELETE FROM words WHERE rowid = old.id;
    UPDATE meta SET value = value + 1 WHERE key = 'removals';
END;
"""
_UNSHARED = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
_STORED = "SELECT id, digest, description, found_live FROM images WHERE name = ? AND wiki = ?"
_ENTRIES = "SELECT name, digest, description, wiki, vector FROM images JOIN vectors USING (id)"


@dataclass(frozen=True)
class Entry:
    """One image in an index."""

    name: str
    digest: str
    """The SHA-1 of the file."""
    description: str = ""
    wiki: str = ""
    """The host that the picture came from. A file on disk may share its name with another there."""
    _: KW_ONLY
    vector: Vector = field(default_factory=lambda: np.zeros(0, "f"), compare=False, repr=False)


class Catalog:
    def __init__(self, folder: Path, encoder: str | None = None, create: bool = False) -> None:
        """Open the index. With `encoder`, refuse one that was made with another."""
        self.folder, path = folder, folder / CATALOG_FILE
        self._lock = threading.RLock()
        if create and encoder and not path.exists():
            _create(folder, encoder)
        if not path.is_file():
            raise SearchIndexError(
                f"There is no index in {folder}. Make one with `wiki-assist index add`."
            )
        with self._explained():
            self._db = _connect(path)
        check_version(self.setting("format_version"), FORMAT_VERSION, folder, SearchIndexError)
        ((pages, page_size),) = self.query("SELECT * FROM pragma_page_count, pragma_page_size")
        if path.stat().st_size % page_size or not pages:
            raise self._damaged("it is cut short")
        if encoder and encoder != (own := self.setting("encoder")):
            raise SearchIndexError(
                f"The index in {folder} was made with the encoder {own}, not {encoder}. "
                f"Pass --encoder {own}, or build a new index in another folder."
            )

    def __len__(self) -> int:
        return self.count()

    def query(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def write(self, statement: str, *values: object) -> int:
        """Run one statement as a transaction, and count the rows that it changed."""
        with self.writing() as db:
            return db.execute(statement, values).rowcount

    def setting(self, key: str) -> Any:
        return next((v for (v,) in self.query("SELECT value FROM meta WHERE key = ?", key)), None)

    def count(self, after: int = 0) -> int:
        return int(self.query("SELECT count(*) FROM images WHERE id > ?", after)[0][0])

    def add(self, entries: Iterable[Entry], replace: bool = True, found_live: bool = False) -> int:
        """Store all the entries or none, and count those that were new or changed."""
        added = 0
        with self.writing() as db:
            for entry in entries:
                size = len(entry.vector)
                db.execute("INSERT OR IGNORE INTO meta VALUES ('dimensions', ?)", [size])
                if size != self.setting("dimensions"):
                    raise SearchIndexError(f"The vectors in {self.folder} are of another encoder.")
                old = db.execute(_STORED, (entry.name, entry.wiki)).fetchone()
                live = found_live and (not old or old[3])
                if old and (not replace or old[1:] == (entry.digest, entry.description, live)):
                    continue
                if old:
                    db.execute("DELETE FROM images WHERE id = ?", old[:1])
                values = (entry.name, entry.digest, entry.description, entry.wiki, live)
                new = db.execute("INSERT INTO images VALUES (NULL, ?, ?, ?, ?, ?)", values)
                words = f"{file_name_words(entry.name)}\n{entry.description}"
                vector = entry.vector.astype("<f2").tobytes()
                db.execute("INSERT INTO vectors VALUES (?, ?)", (new.lastrowid, vector))
                db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (new.lastrowid, words))
                added += 1
        return added

    def keep(self, entries: Iterable[Entry]) -> None:
        """Store what a live search embedded. Of such entries, only the newest stay."""
        oldest = "SELECT id FROM images WHERE found_live ORDER BY id DESC LIMIT -1 OFFSET ?"
        if self.add(entries, found_live=True):
            self.write(f"DELETE FROM images WHERE id IN ({oldest})", MAX_FOUND_LIVE)

    def remove(self, name: str) -> int:
        return self.write("DELETE FROM images WHERE name = ?", name)

    def find(self, name: str, wiki: str = "") -> Entry | None:
        return next(iter(self.entries(row[0] for row in self.query(_STORED, name, wiki))), None)

    def entries(self, ids: Iterable[int]) -> list[Entry]:
        """Read the entries that have not been removed, in the order of their ids."""
        rows = self.query(f"{_ENTRIES} WHERE id IN ({','.join(map(str, ids))}) ORDER BY id")
        return [Entry(*row[:-1], vector=np.frombuffer(row[-1], "<f2").astype("f")) for row in rows]

    def matching(self, words: Iterable[str], limit: int) -> list[int]:
        """Find ids by full-text search. Each word is quoted, so none is an operator."""
        either = " OR ".join('"{}"'.format(word.replace('"', '""')) for word in words)
        statement = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?"
        return [found for (found,) in self.query(statement, either, limit)] if either else []

    def vectors(
        self, after: int, last: int = 2**62, every: int = 1
    ) -> Iterator[tuple[NDArray[np.int64], Vector]]:
        """Read ids and vectors in blocks, so that millions need no more memory than thousands."""
        block = "SELECT id, vector FROM vectors WHERE id > ? AND id <= ? AND id % ? = 0 LIMIT 8192"
        while rows := self.query(block, after, last, every):
            ids, data = zip(*rows, strict=True)
            yield (
                np.array(ids),
                np.frombuffer(b"".join(data), "<f2").astype("f").reshape(len(ids), -1),
            )
            after = ids[-1]

    def _damaged(self, cause: object) -> SearchIndexError:
        return SearchIndexError(
            f"{self.folder / CATALOG_FILE} is damaged ({cause}). Restore it from a backup, "
            "or delete the folder and add the images again."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or "no such" in str(error):
                raise self._damaged(error) from error
            raise SearchIndexError(f"Could not use the index in {self.folder}: {error}.") from error


def _create(folder: Path, encoder: str) -> None:
    """Make an empty index. The file appears whole or not at all, and never replaces one."""
    partial = folder / f"{uuid4().hex}.partial"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(partial)) as db:
            db.executescript(_SCHEMA)
            db.execute("INSERT INTO meta VALUES ('encoder', ?)", [encoder])
            db.commit()
            # Last, because closing hides a failure to copy the log into the file.
            db.execute("PRAGMA journal_mode = WAL")
        with FileLock(folder / "lock"):
            if not (folder / CATALOG_FILE).exists():
                partial.rename(folder / CATALOG_FILE)
    except (OSError, sqlite3.Error) as error:
        raise SearchIndexError(f"Could not make an index in {folder}: {error}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _connect(path: Path) -> sqlite3.Connection:
    """Open the file. On read-only storage, still read the log that a killed writer left."""
    if os.access(path.parent, os.W_OK):
        mode = "mode=rw"
    elif not Path(f"{path}-wal").exists():
        mode = "immutable=1"
    elif Path(f"{path}-shm").exists():
        mode = "mode=ro"
    else:
        mode = _UNSHARED
    uri = f"{path.resolve().as_uri()}?{mode}"
    db = sqlite3.connect(uri, uri=True, timeout=60, check_same_thread=False)
    if mode == _UNSHARED:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
    return db
