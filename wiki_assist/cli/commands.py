"""What each command of `wiki-assist` does. Each returns the exit status."""

import argparse
import hashlib
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock, Timeout

from wiki_assist.assistant import ROWS_AT_ONCE, Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.cli.doctor import diagnose
from wiki_assist.errors import InputError
from wiki_assist.evidence.picture import Upload
from wiki_assist.reports.batch import BatchRun, read_titles, review_record, set_record, set_records
from wiki_assist.reports.records import (
    Record,
    captions_record,
    check_record,
    matches_record,
    suggestion_record,
    with_app_links,
)
from wiki_assist.reports.writers import WRITERS, Totals, write_json
from wiki_assist.rows import read_rows
from wiki_assist.search.adding import add_pictures, folder_pictures, row_pictures
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.settings import MODEL_TEXT_GUIDELINE, MODEL_TEXT_NOTICE, index_folder
from wiki_assist.text.files import read_text_file
from wiki_assist.vision.decode import read_image_bytes

log = logging.getLogger(__name__)


def serve(assistant: Assistant, arguments: argparse.Namespace) -> int:
    from wiki_assist.server import serving

    serving.serve(assistant, assistant.settings.host, assistant.settings.port)
    return 0


def doctor(assistant: Assistant, arguments: argparse.Namespace) -> int:
    problems = 0
    for name, answer, well in diagnose(assistant):
        print(f"{name:<16} {'' if well else 'PROBLEM: '}{answer}", flush=True)
        problems += not well
    return int(bool(problems))


def caption(assistant: Assistant, arguments: argparse.Namespace) -> int:
    steering = Steering(tuple(arguments.require), tuple(arguments.forbid))
    if arguments.rows:
        if arguments.image or arguments.description or arguments.title or steering != Steering():
            raise InputError("With --rows, each row gives its own image, description and names.")
        results = assistant.caption_rows(read_rows(arguments.rows))
        return _write_rows(map(captions_record, results), arguments.rows)
    text, picture = read_text_file(arguments.text), _upload(arguments.image, arguments.description)
    captions = assistant.caption_text(text, picture, title=arguments.title, steering=steering)
    write_json([captions_record(captions)], sys.stdout)
    return 0


def check(assistant: Assistant, arguments: argparse.Namespace) -> int:
    results = assistant.check_rows(read_rows(arguments.rows))
    return _write_rows(map(check_record, results), arguments.rows)


def _upload(path: Path | None, description: str = "") -> Upload | None:
    if description and not path:
        raise InputError("--description says what --image shows. Give both.")
    return Upload(read_image_bytes(path), path.name, description) if path else None


def _write_rows(records: Iterable[Record], path: Path) -> int:
    rows = failed = 0
    for record in records:
        write_json([record], sys.stdout)
        rows += 1
        failed += "error" in record
        if rows % ROWS_AT_ONCE == 0:
            log.info("%d rows so far", rows)
    if not rows:
        raise InputError(f"{path} has no rows.")
    log.info("Answered %d of %d rows.", rows - failed, rows)
    return int(failed == rows)


def suggest(assistant: Assistant, arguments: argparse.Namespace) -> int:
    if arguments.rows:
        results = assistant.site.search.for_rows(read_rows(arguments.rows), arguments.top)
        return _write_rows(map(matches_record, results), arguments.rows)
    assistant.site.search.index(create=True)  # the app would go on without it; a script should know
    _warn_of_model_text(assistant, arguments)
    if arguments.set or arguments.titles or arguments.category:
        return _suggest_sets(assistant, arguments)
    opened = assistant.open(arguments.title or "")
    section = opened.section(opened.opened_at if arguments.section is None else arguments.section)
    like = arguments.like
    like = _upload(Path(like)) if like and Path(like).is_file() else like
    found = assistant.suggest(
        opened, section, words=arguments.query, like=like, count=arguments.top
    )
    for notice in [*opened.notices, *found.notices, *([] if found.good else ["Nothing suitable."])]:
        log.info(notice)
    images = [suggestion_record(suggestion) for suggestion in found.good]
    files = [] if arguments.no_captions else [suggestion.file for suggestion in found.good]
    for image, captions in zip(
        images, assistant.caption_each(opened, files, section), strict=False
    ):
        image |= captions_record(captions)
    record = {
        "title": opened.title,
        "section": section.title or None,
        "images": images,
        "weak": [suggestion_record(suggestion) for suggestion in found.weak],
        "left_out": dict(found.left_out),
    }
    write_json([record], sys.stdout)
    return 0


def _warn_of_model_text(assistant: Assistant, arguments: argparse.Namespace) -> None:
    if not arguments.no_captions and assistant.settings.model_text != "allow":
        log.warning("%s %s", MODEL_TEXT_NOTICE, MODEL_TEXT_GUIDELINE)


def _suggest_sets(assistant: Assistant, arguments: argparse.Namespace) -> int:
    if arguments.section is not None or arguments.query or arguments.like:
        raise InputError("A set is for a whole article. Leave out --section, --query and --like.")
    with_captions = not arguments.no_captions
    if not (arguments.titles or arguments.category):
        opened = assistant.open(arguments.title or "")
        write_json([set_record(assistant, opened, with_captions)], sys.stdout)
        return 0
    titles, failures = _listed_titles(assistant, arguments), 0
    for record in set_records(assistant, titles, with_captions):
        write_json([record], sys.stdout)
        failures += "error" in record
    return int(failures == len(titles))


def _listed_titles(assistant: Assistant, arguments: argparse.Namespace) -> list[str]:
    if arguments.titles:
        return read_titles(arguments.titles)
    return assistant.site.wiki.category_articles(arguments.category)


def index_add(assistant: Assistant, arguments: argparse.Namespace) -> int:
    search = assistant.site.search
    if arguments.rows:
        pictures = row_pictures(arguments.rows)
    elif arguments.folder:
        pictures = folder_pictures(arguments.folder)
    elif arguments.category:
        pictures = search.wiki_pictures(assistant.site.discovery.category_files(arguments.category))
    else:
        images = assistant.open(arguments.article or "").images
        pictures = search.wiki_pictures([image.file for image in images])
    index = search.index(create=True)
    counts = add_pictures(index, search.embedder, pictures, arguments.replace)
    write_json([{**counts, "images": len(index)}], sys.stdout)
    if not counts["added"] + counts["unchanged"]:
        raise InputError("There was no image to add.")
    return 0


def index_remove(assistant: Assistant, arguments: argparse.Namespace) -> int:
    index = ImageIndex(index_folder(assistant.settings))
    names = list(dict.fromkeys(arguments.names))
    missing = [
        name
        for name in names
        if not (index.remove(name) or index.remove(name.removeprefix("File:").replace("_", " ")))
    ]
    removed = len(names) - len(missing)
    write_json([{"removed": removed, "images": len(index)}], sys.stdout)
    if missing:
        listed = ", ".join(f"“{name}”" for name in missing)
        raise InputError(f"The index has no image {listed}. Removed {removed} of {len(names)}.")
    return 0


def index_info(assistant: Assistant, arguments: argparse.Namespace) -> int:
    write_json([ImageIndex(index_folder(assistant.settings)).summary()], sys.stdout)
    return 0


def index_repair(assistant: Assistant, arguments: argparse.Namespace) -> int:
    ImageIndex(index_folder(assistant.settings)).compact(afresh=True)
    return index_info(assistant, arguments)


def article(assistant: Assistant, arguments: argparse.Namespace) -> int:
    _warn_of_model_text(assistant, arguments)
    with _alone_with(arguments.output), _alone_with(arguments.progress):
        if arguments.titles or arguments.category:
            return _many_articles(assistant, arguments)
        return _one_article(assistant, arguments)


@contextmanager
def _alone_with(path: Path | None) -> Iterator[None]:
    """Refuse a file that another run is writing. The lock lies apart, and ends with the process."""
    with ExitStack() as held:
        if path:
            name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
            try:
                held.enter_context(FileLock(Path(gettempdir(), f"wiki-assist-{name}.lock"), 0))
            except Timeout as error:
                raise InputError(f"Another run is writing {path}. Name another file.") from error
        yield


def _one_article(assistant: Assistant, arguments: argparse.Namespace) -> int:
    with_captions = not arguments.no_captions
    if path := arguments.wikitext:
        opened = assistant.read(read_text_file(path), path.stem, ask_wiki="wiki" in arguments)
    else:
        opened = assistant.open(arguments.title or "")
    for notice in opened.notices:
        log.info(notice)
    # Lazily, so that an output that cannot be written is reported before the model runs.
    _write((review_record(assistant, a, with_captions) for a in [opened]), arguments, assistant)
    return 0


def _many_articles(assistant: Assistant, arguments: argparse.Namespace) -> int:
    titles = _listed_titles(assistant, arguments)
    own_progress = (
        arguments.output and not arguments.progress and Path(f"{arguments.output}.progress")
    )
    run = BatchRun(assistant, not arguments.no_captions, arguments.progress or own_progress or None)
    _write(run.records(titles), arguments, assistant, lambda: run.is_worth_resuming)
    if run.failures:
        log.warning("%d of %d articles failed.", run.failures, len(titles))
    if own_progress and run.has_progress_beyond(titles):
        log.warning("%s is kept: it holds articles of an unfinished run.", own_progress)
    elif own_progress and not run.is_worth_resuming:
        own_progress.unlink()
    return int(run.failures == len(titles) or run.is_worth_resuming)


def _write(
    records: Iterable[Record],
    arguments: argparse.Namespace,
    assistant: Assistant,
    was_cut_short: Callable[[], bool] = bool,
) -> None:
    totals = Totals()
    records = totals.counting(with_app_links(record, assistant.settings) for record in records)
    output: Path | None = arguments.output
    suffix = output.suffix.lstrip(".").replace("jsonl", "json") if output else ""
    name = arguments.format or (suffix if suffix in WRITERS else "table")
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
            log.warning("The wiki was away, so %s is left as it was. Run again to resume.", output)
        else:
            partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)
    log.info(totals.line)
