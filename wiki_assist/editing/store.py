"""The one SQLite file that holds every editor's work, as JSON records."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ValidationError

from wiki_assist.errors import AssistError, InputError
from wiki_assist.formats import check_version

FORMAT_VERSION = 1
_BUSY_SECONDS = 30
_ONE_RECORD = "FROM records WHERE owner = ? AND kind = ? AND key = ?"
_TABLE = """CREATE TABLE IF NOT EXISTS records (
    owner TEXT, kind TEXT, key TEXT, body TEXT NOT NULL, PRIMARY KEY (owner, kind, key))"""


class StoreError(AssistError):
    """A file of work that cannot be read or written."""


class Record(BaseModel):
    """Every field has a default, and a record that has only those is not stored."""

    kind: ClassVar[str]


class Unreadable(Record):
    """Stored text that no longer parses. The editor can still copy their words from it."""

    kind = "unreadable"
    source: str = ""
    text: str = ""


AnyRecord = TypeVar("AnyRecord", bound=Record)


class Store:
    """One owner's records. Any number of these, in any processes, may share the file."""

    def __init__(self, path: Path, owner: str = "") -> None:
        self.path = path
        self.owner = owner
        self._lock = threading.RLock()
        self._parsed: dict[tuple[str, str], Any] = {}
        self._parsed_at = 0
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            self._db = sqlite3.connect(
                path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"Your work cannot be kept in {path}: {error}.") from error
        ((version,),) = self._run("PRAGMA user_version")
        check_version(version, FORMAT_VERSION, path, StoreError)
        if not version:
            self._run("PRAGMA journal_mode = WAL")
            self._run(_TABLE)
            self._run(f"PRAGMA user_version = {FORMAT_VERSION}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make all of the block's changes, or none. Other writers wait. Blocks may nest."""
        with self._lock:
            is_inner = self._db.in_transaction
            self._run("SAVEPOINT step" if is_inner else "BEGIN IMMEDIATE")
            try:
                yield
                self._run("RELEASE step" if is_inner else "COMMIT")
            except BaseException:
                self._parsed.clear()
                if self._db.in_transaction:  # a full disk has rolled it back already
                    for undo in ("ROLLBACK TO step", "RELEASE step") if is_inner else ("ROLLBACK",):
                        self._run(undo)
                raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Read one state throughout the block. Any change within it is an error."""
        with self._lock:
            self._run("PRAGMA query_only = ON")
            self._run("BEGIN")
            try:
                yield
            finally:
                self._db.rollback()
                self._run("PRAGMA query_only = OFF")

    def read(self, kind: type[AnyRecord], key: str = "") -> AnyRecord:
        """Give a record as it is now, not to be changed. A missing or unreadable one is empty."""
        with self._lock:
            ((version,),) = self._run("PRAGMA data_version")
            if version != self._parsed_at:
                self._parsed, self._parsed_at = {}, version
            if (kind.kind, key) not in self._parsed:
                self._parsed[kind.kind, key] = _parse(kind, self._body(kind, key)) or kind()
            record: AnyRecord = self._parsed[kind.kind, key]
            return record

    @contextmanager
    def change(self, kind: type[AnyRecord], key: str = "") -> Iterator[AnyRecord]:
        """Give a record to change in place, and store it when the block ends."""
        with self.transaction():
            record, before = self.read(kind, key), self._body(kind, key)
            if record == kind() and not _parse(kind, before):
                self.set_aside(f"{kind.kind} {key}", before)
            yield record
            if record == kind():
                self.delete(kind, key)
            elif (body := record.model_dump_json(exclude_defaults=True)) != before:
                row = (self.owner, kind.kind, key, body)
                self._run("REPLACE INTO records VALUES (?, ?, ?, ?)", *row)

    def delete(self, kind: type[Record], key: str) -> None:
        with self._lock:
            self._parsed.pop((kind.kind, key), None)
            self._run(f"DELETE {_ONE_RECORD}", self.owner, kind.kind, key)

    def keys(self, kind: type[Record], prefix: str = "", **values: int) -> list[str]:
        """List the keys that start with `prefix` and whose records have `values`, newest first."""
        where = "owner = ? AND kind = ? AND instr(key, ?) = 1"
        for name in values:
            where += f" AND json_valid(body) AND json_extract(body, '$.{name}') = ?"
        query = f"SELECT key FROM records WHERE {where} ORDER BY rowid DESC"
        return [key for (key,) in self._run(query, self.owner, kind.kind, prefix, *values.values())]

    def set_aside(self, source: str, text: str) -> None:
        with self.change(Unreadable, str(len(self.keys(Unreadable)))) as aside:
            aside.source, aside.text = source, text

    def _body(self, kind: type[Record], key: str) -> str:
        rows = self._run(f"SELECT body {_ONE_RECORD}", self.owner, kind.kind, key)
        return str(rows[0][0]) if rows else "{}"

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"Your work cannot be kept in {self.path}: {error}.") from error


def _parse(kind: type[AnyRecord], body: str) -> AnyRecord | None:
    try:
        return kind.model_validate_json(body)
    except (ValidationError, InputError):
        return None
