"""A stage's rows on disk, without duplicates, so that millions can be shuffled and resumed."""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from training.mnem import maskable_spans
from training.recipe import RowSource
from training.sources import CaptionedRow, filtered_rows, matching_files
from wiki_assist.captions.prompt.prompter import Prompter
from wiki_assist.errors import InputError
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import TaggedName, shared_checker
from wiki_assist.text.context import Context

Spans = list[tuple[int, int]]


class RowStore:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)
        self.digest = path.stem.removeprefix("rows-")
        """The hash of the files and the filters that it was made from."""

    def __len__(self) -> int:
        return int(self._db.execute("SELECT max(rowid) FROM rows").fetchone()[0])

    def __getitem__(self, index: int) -> tuple[CaptionedRow, Spans]:
        query = "SELECT body, image FROM rows WHERE rowid = ?"
        body, image = self._db.execute(query, (index + 1,)).fetchone()
        context, caption, shown, spans = json.loads(body)
        return CaptionedRow(Context(*context), caption, image, shown), [(a, b) for a, b in spans]

    def images(self) -> Iterator[str]:
        query = "SELECT DISTINCT image FROM rows WHERE image NOT NULL"
        return (image for (image,) in self._db.execute(query))


def prepare_rows(
    sources: Sequence[RowSource],
    data: Path,
    folder: Path,
    prompter: Prompter,
    labels: Collection[str] = (),
) -> RowStore:
    """Build the store, named after its files' content. With `labels`, a row needs such a name."""
    files = [_hash(path) for source in sources for path in matching_files(data, source.path)]
    identity = repr((sources, files, prompter.limits, sorted(labels)))
    path = folder / f"rows-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.sqlite"
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as db, db:
            db.execute("CREATE TABLE rows (digest BLOB UNIQUE, body TEXT, image TEXT)")
            for source in sources:
                rows = _with_spans(filtered_rows(source, data, prompter), labels)
                stop = source.rows and source.skip + source.rows
                for row, spans in tqdm(islice(rows, source.skip, stop), source.path, unit=" rows"):
                    body = json.dumps([astuple(row.context), row.caption, row.shown, spans])
                    digest = hashlib.sha1(f"{source.path} {body}".encode()).digest()
                    values = (digest, body, row.image)
                    db.execute("INSERT OR IGNORE INTO rows VALUES (?, ?, ?)", values)
            if not db.total_changes:
                raise InputError(f"No row of {sources[0].path} passes the recipe's filters.")
        partial.replace(path)
    return RowStore(path)


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _with_spans(
    rows: Iterator[CaptionedRow], labels: Collection[str]
) -> Iterator[tuple[CaptionedRow, Spans]]:
    checker = shared_checker(Backend())
    for row in rows:
        if not labels:
            yield row, []
            continue
        names = [TaggedName(*name) for name in row.names] or checker.names(row.caption)
        if spans := maskable_spans(row.caption, names, labels):
            yield row, spans
