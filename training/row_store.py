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

from training.mnem import MASKED_LABELS, maskable_spans
from training.recipe import RowSource
from training.sources import CaptionedRow, filtered_rows
from wiki_assist.captions.prompt.prompter import Prompter
from wiki_assist.errors import InputError
from wiki_assist.models.backend import Backend
from wiki_assist.models.recognizer import shared_recognizer
from wiki_assist.text.context import Context

Spans = list[tuple[int, int]]


class RowStore:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)

    def __len__(self) -> int:
        return int(self._db.execute("SELECT max(rowid) FROM rows").fetchone()[0])

    def __getitem__(self, index: int) -> tuple[CaptionedRow, Spans]:
        query = "SELECT body, image FROM rows WHERE rowid = ?"
        body, image = self._db.execute(query, (index + 1,)).fetchone()
        context, caption, spans = json.loads(body)
        return CaptionedRow(Context(*context), caption, image), [(a, b) for a, b in spans]

    def images(self) -> Iterator[str]:
        query = "SELECT DISTINCT image FROM rows WHERE image NOT NULL"
        return (image for (image,) in self._db.execute(query))


def prepare_rows(
    sources: Sequence[RowSource],
    data: Path,
    cache: Path,
    prompter: Prompter,
    for_mnem: bool = False,
    labels: Collection[str] = MASKED_LABELS,
) -> RowStore:
    """Build the store once. For MNEM, only captions with an entity to mask count."""
    identity = repr((sources, data.resolve(), prompter.limits, for_mnem and sorted(labels)))
    path = cache / f"rows-{hashlib.sha1(identity.encode()).hexdigest()[:16]}.sqlite"
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial)) as db, db:
            db.execute("CREATE TABLE rows (digest BLOB UNIQUE, body TEXT, image TEXT)")
            for source in sources:
                rows = _with_spans(
                    filtered_rows(source, data, prompter), labels if for_mnem else ()
                )
                stop = source.rows and source.skip + source.rows
                for row, spans in tqdm(islice(rows, source.skip, stop), source.path, unit=" rows"):
                    body = json.dumps([astuple(row.context), row.caption, spans])
                    values = (hashlib.sha1(body.encode()).digest(), body, row.image)
                    db.execute("INSERT OR IGNORE INTO rows VALUES (?, ?, ?)", values)
            if not db.total_changes:
                raise InputError(f"No row of {sources[0].path} passes the recipe's filters.")
        partial.replace(path)
    return RowStore(path)


def _with_spans(
    rows: Iterator[CaptionedRow], labels: Collection[str]
) -> Iterator[tuple[CaptionedRow, Spans]]:
    recognizer = shared_recognizer(Backend())
    for row in rows:
        spans = maskable_spans(row.caption, recognizer(row.caption), labels) if labels else []
        if spans or not labels:
            yield row, spans
