"""What the commands print or write. A function that gives a number gives the exit status."""

import hashlib
import json
import logging
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from filelock import FileLock, Timeout

from wiki_assist import Article, Assistant, InputError, Section, Suggestions
from wiki_assist.assistant import ROWS_AT_ONCE
from wiki_assist.reports.batch import BatchRun, review_record
from wiki_assist.reports.records import Record, SuggestedImage, suggestion_record, with_app_links
from wiki_assist.reports.writers import WRITERS, Reviews, Totals

log = logging.getLogger(__name__)


def write_line(record: Record | dict[str, Any]) -> bool:
    """Print a line of JSON, and tell whether it is an answer rather than an error."""
    line = record.as_json() if isinstance(record, Record) else record
    print(json.dumps(line), flush=True)
    return "error" not in line


def write_rows(records: Iterable[Record], path: Path) -> int:
    rows = answered = 0
    for rows, record in enumerate(records, 1):
        answered += write_line(record)
        if rows % ROWS_AT_ONCE == 0:
            log.info("%d rows so far", rows)
    if not rows:
        raise InputError(f"{path} has no rows.")
    log.info("Answered %d of %d rows.", answered, rows)
    return int(not answered)


def write_suggestions(
    assistant: Assistant, article: Article, section: Section, found: Suggestions, drafts: bool
) -> None:
    for notice in (*article.notices, *found.notices):
        log.info(notice)
    if not found.good:
        log.info("Nothing suitable.")
    images = [suggestion_record(suggestion) for suggestion in found.good]
    if drafts:
        results = assistant.caption_each(article, [one.file for one in found.good], section)
        images = list(map(SuggestedImage.with_drafts, images, results))
    line: dict[str, Any] = {"title": article.title, "section": section.title or None}
    line["images"] = [image.as_json() for image in images]
    line["weak"] = [suggestion_record(suggestion).as_json() for suggestion in found.weak]
    write_line(line | {"left_out": dict(found.left_out)})


def alone_with(path: Path | None) -> AbstractContextManager[object]:
    """Refuse a file that another run is writing. The lock lies apart, and ends with the process."""
    if not path:
        return nullcontext()
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    try:
        return FileLock(Path(gettempdir(), f"wiki-assist-{name}.lock")).acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"Another run is writing {path}. Name another file.") from error


@dataclass(frozen=True)
class Report:
    assistant: Assistant
    with_captions: bool
    format: str | None
    output: Path | None

    def of_one(self, article: Article) -> int:
        for notice in article.notices:
            log.info(notice)
        # Lazily, so that an output that cannot be written is reported before the model runs.
        self._write(review_record(self.assistant, one, self.with_captions) for one in [article])
        return 0

    def of_many(self, titles: list[str], progress: Path | None) -> int:
        own_progress = self.output and not progress and Path(f"{self.output}.progress")
        run = BatchRun(self.assistant, self.with_captions, progress or own_progress or None)
        self._write(run.records(titles), lambda: run.is_worth_resuming)
        if run.failures:
            log.warning("%d of %d articles failed.", run.failures, len(titles))
        if own_progress and run.has_progress_beyond(titles):
            log.warning("%s is kept: it holds articles of an unfinished run.", own_progress)
        elif own_progress and not run.is_worth_resuming:
            own_progress.unlink()
        return int(run.failures == len(titles) or run.is_worth_resuming)

    def _write(self, records: Reviews, was_cut_short: Callable[[], bool] = bool) -> None:
        totals, settings, output = Totals(), self.assistant.settings, self.output
        records = totals.counting(with_app_links(record, settings) for record in records)
        suffix = output.suffix.lstrip(".").replace("jsonl", "json") if output else ""
        name = self.format or (suffix if suffix in WRITERS else "table")
        if not output:
            WRITERS[name](records, sys.stdout)
            return
        partial = Path(f"{output}.partial")  # an earlier report outlives a failed run
        try:
            # Excel reads a CSV file as UTF-8 only if it has the mark.
            with partial.open("w", encoding="utf-8-sig" if name == "csv" else "utf-8") as out:
                WRITERS[name](records, out)
            if totals.failed == totals.articles and output.exists():
                log.warning("No article could be reviewed, so %s is left as it was.", output)
            elif was_cut_short() and output.exists():
                left = f"The wiki was away, so {output} is left as it was."
                log.warning("%s Run again to resume.", left)
            else:
                partial.replace(output)
        finally:
            partial.unlink(missing_ok=True)
        log.info(totals.line)
