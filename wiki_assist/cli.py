"""The `wiki-assist` command."""

import argparse
import logging
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from wiki_assist.assistant import ROWS_AT_ONCE, Assistant
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.reports.batch import BatchRun, read_titles, review_record
from wiki_assist.reports.records import Record, captions_record
from wiki_assist.reports.writers import WRITERS, write_json
from wiki_assist.rows import read_rows
from wiki_assist.settings import (
    MODEL_TEXT_GUIDELINE,
    MODEL_TEXT_NOTICE,
    MODEL_TEXT_POLICIES,
    load_settings,
)
from wiki_assist.text_files import read_text_file
from wiki_assist.version import __version__

log = logging.getLogger(__name__)
_ASSISTANT_OPTIONS = ("wiki", "model", "device", "contact", "model_text")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    # Suppressed defaults let these stand before or after the subcommand.
    shared = _Parser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument("--wiki", metavar="URL", help="the wiki (default: English Wikipedia)")
    shared.add_argument("--model", metavar="NAME_OR_DIR", help="a shipped model or a trained one")
    shared.add_argument("--device", help="auto, cpu, cuda or mps")
    shared.add_argument("--contact", help="your user page or address, for the User-Agent")
    shared.add_argument("--model-text", choices=MODEL_TEXT_POLICIES, help="rule for model drafts")

    parser = _Parser(
        prog="wiki-assist",
        description="Captions for a wiki's images. With no command, serves the app.",
        parents=[shared],
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--port", type=int, help="the app's port (default: 7860)")
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.set_defaults(run=_serve)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    caption = commands.add_parser("caption", parents=[shared], help="caption the rows of a file")
    caption.add_argument("--rows", type=Path, required=True, metavar="FILE", help="JSON lines")
    caption.set_defaults(run=_caption)

    article = commands.add_parser("article", parents=[shared], help="review articles' images")
    source = article.add_mutually_exclusive_group(required=True)
    source.add_argument("title", nargs="?", metavar="TITLE_OR_URL")
    source.add_argument(
        "--wikitext", type=Path, metavar="FILE", help="offline unless --wiki is given"
    )
    source.add_argument("--titles", type=Path, metavar="FILE", help="a title or URL on each line")
    source.add_argument("--category", metavar="NAME", help="the articles in a category")
    article.add_argument("--no-captions", action="store_true", help="findings only; loads no model")
    article.add_argument("--format", choices=list(WRITERS), help="default: table, or by --output")
    article.add_argument("--output", type=Path, metavar="FILE", help="in place of standard output")
    article.add_argument(
        "--progress", type=Path, metavar="FILE", help="to resume from (default: OUTPUT.progress)"
    )
    article.set_defaults(run=_article)
    return parser


def _serve(assistant: Assistant, arguments: argparse.Namespace) -> int:
    from wiki_assist.ui.app import serve

    settings = load_settings(wiki=assistant.settings.wiki, host=arguments.host, port=arguments.port)
    serve(assistant, settings.host, settings.port)
    return 0


def _caption(assistant: Assistant, arguments: argparse.Namespace) -> int:
    rows = failed = 0
    for result in assistant.caption_rows(read_rows(arguments.rows)):
        write_json([captions_record(result)], sys.stdout)
        rows += 1
        failed += not isinstance(result, list)
        if rows % ROWS_AT_ONCE == 0:
            log.info("%d rows so far", rows)
    if not rows:
        raise InputError(f"{arguments.rows} has no rows.")
    log.info("Captioned %d of %d rows.", rows - failed, rows)
    return int(failed == rows)


def _article(assistant: Assistant, arguments: argparse.Namespace) -> int:
    with_captions = not arguments.no_captions
    if with_captions and assistant.settings.model_text != "allow":
        log.warning("%s %s", MODEL_TEXT_NOTICE, MODEL_TEXT_GUIDELINE)
    if arguments.titles or arguments.category:
        return _many_articles(assistant, arguments, with_captions)
    if path := arguments.wikitext:
        article = assistant.read(read_text_file(path), path.stem, ask_wiki="wiki" in arguments)
    else:
        article = assistant.open(arguments.title or "")
    for notice in article.notices:
        log.info(notice)
    # Lazily, so that an output that cannot be written is reported before the model runs.
    _write((review_record(assistant, a, with_captions) for a in [article]), arguments)
    return 0


def _many_articles(assistant: Assistant, arguments: argparse.Namespace, with_captions: bool) -> int:
    if arguments.titles:
        titles = read_titles(arguments.titles)
    else:
        titles = assistant.wiki.category_articles(arguments.category)
    own_progress = (
        arguments.output and not arguments.progress and Path(f"{arguments.output}.progress")
    )
    run = BatchRun(assistant, with_captions, arguments.progress or own_progress or None)
    _write(run.records(titles), arguments)
    if run.failures:
        log.warning("%d of %d articles failed.", run.failures, len(titles))
    elif own_progress:
        own_progress.unlink()
    return int(run.failures == len(titles))


def _write(records: Iterable[Record], arguments: argparse.Namespace) -> None:
    output: Path | None = arguments.output
    suffix = output.suffix.lstrip(".").replace("jsonl", "json") if output else ""
    name = arguments.format or (suffix if suffix in WRITERS else "table")
    if not output:
        WRITERS[name](records, sys.stdout)
        return
    partial = Path(f"{output}.partial")  # an earlier report outlives a failed run
    # Excel reads a CSV file as UTF-8 only if it has the mark.
    with partial.open("w", encoding="utf-8-sig" if name == "csv" else "utf-8") as out:
        WRITERS[name](records, out)
    partial.replace(output)


def run(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    assistant = Assistant(**{name: getattr(arguments, name, None) for name in _ASSISTANT_OPTIONS})
    return int(arguments.run(assistant, arguments))


def main() -> None:
    run_command(run)
