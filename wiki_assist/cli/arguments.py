"""The `wiki-assist` command's arguments. It imports little, so that `--help` answers at once."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, get_args

from wiki_assist.choices import Engine, ModelTextPolicy
from wiki_assist.command import run_command
from wiki_assist.version import __version__

FORMATS = ("table", "json", "csv", "html", "wikitext")
MAX_TOP = 200
_ROWS: dict[str, Any] = {"type": Path, "metavar": "FILE", "help": "JSON lines, CSV or TSV"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See {self.prog} --help.\n")


def _shared_options() -> argparse.ArgumentParser:
    # Suppressed defaults let these stand before or after the subcommand.
    shared = _Parser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument("--wiki", metavar="URL", help="the wiki (default: English Wikipedia)")
    shared.add_argument("--model", metavar="NAME_OR_DIR", help="a shipped model or a trained one")
    shared.add_argument("--device", help="auto, cpu, cuda or mps")
    shared.add_argument("--contact", help="your user page or address, for the User-Agent")
    shared.add_argument(
        "--model-text", choices=get_args(ModelTextPolicy), help="rule for model drafts"
    )
    shared.add_argument(
        "--engine", choices=get_args(Engine), help="auto is onnx on a CPU, else torch"
    )
    shared.add_argument("--cache", metavar="DIR", help="for converted models and embeddings")
    shared.add_argument("--index", metavar="DIR", help="the image index (default: your own)")
    shared.add_argument("--encoder", metavar="NAME", help="the index's image-text encoder")
    shared.add_argument("--other-languages", type=int, metavar="N", help="editions to search")
    return shared


def _parser() -> argparse.ArgumentParser:
    shared = _shared_options()
    parser = _Parser(
        prog="wiki-assist",
        description="Images and captions for a wiki. With no command, serves the app.",
        parents=[shared],
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--port", type=int, help="the app's port (default: 7860)")
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--queue", type=int, metavar="N", help="captions that may wait (default: 64)"
    )
    parser.add_argument("--root-path", metavar="URL", help="the app's address behind a proxy")
    parser.add_argument("--logins", metavar="FILE", help="NAME:PASSWORD on each line")
    parser.add_argument("--origins", metavar="URLS", help="sites whose pages may call the API")
    parser.set_defaults(run="serve")

    def command(within: Any, run: str, help: str) -> Any:
        added = within.add_parser(run.rpartition("_")[2], parents=[shared], help=help)
        added.set_defaults(run=run)
        return added

    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    _caption_options(command(commands, "caption", "caption rows, or a picture beside a text"))
    check = command(commands, "check", "judge rows' captions as drafts are judged")
    check.add_argument("--rows", required=True, **_ROWS)
    _article_options(command(commands, "article", "review articles' images"))
    _suggest_options(command(commands, "suggest", "find images for a section"))
    command(commands, "doctor", "check the installation and the wiki")
    index = command(commands, "index", "fill and keep an image index")
    actions = index.add_subparsers(title="actions", metavar="ACTION", required=True)
    add = command(actions, "index_add", "add images")
    add.add_argument("--replace", action="store_true", help="another picture of the same name")
    source = add.add_mutually_exclusive_group(required=True)
    source.add_argument("--rows", **_ROWS)
    source.add_argument("--folder", type=Path, metavar="DIR", help="with its subfolders")
    source.add_argument("--category", metavar="NAME", help="a category of files on Commons")
    source.add_argument("--article", metavar="TITLE_OR_URL")
    command(actions, "index_remove", "remove images").add_argument("names", nargs="+")
    command(actions, "index_info", "print its size and encoder")
    command(actions, "index_repair", "rebuild its FAISS files")
    return parser


def _caption_options(caption: argparse.ArgumentParser) -> None:
    source = caption.add_mutually_exclusive_group(required=True)
    source.add_argument("--rows", **_ROWS)
    source.add_argument(
        "--text", type=Path, metavar="FILE", help="plain text, such as a news story"
    )
    caption.add_argument("--image", type=Path, metavar="FILE", help="the picture for --text")
    caption.add_argument("--title", default="", help="the text's title")
    caption.add_argument("--description", default="", help="what the picture shows")
    for verb in ("require", "forbid"):
        caption.add_argument(f"--{verb}", action="append", default=[], metavar="NAME")


def _article_options(article: argparse.ArgumentParser) -> None:
    source = article.add_mutually_exclusive_group(required=True)
    source.add_argument("title", nargs="?", metavar="TITLE_OR_URL")
    source.add_argument(
        "--wikitext", type=Path, metavar="FILE", help="offline unless --wiki is given"
    )
    source.add_argument(
        "--titles", type=Path, metavar="FILE", help="titles, a wiki list or a PetScan export"
    )
    source.add_argument("--category", metavar="NAME", help="the articles in a category")
    article.add_argument("--no-captions", action="store_true", help="findings only; loads no model")
    article.add_argument("--format", choices=FORMATS, help="default: table, or by --output")
    article.add_argument("--output", type=Path, metavar="FILE", help="in place of standard output")
    article.add_argument(
        "--progress", type=Path, metavar="FILE", help="to resume from (default: OUTPUT.progress)"
    )


def _suggest_options(suggest: argparse.ArgumentParser) -> None:
    source = suggest.add_mutually_exclusive_group(required=True)
    source.add_argument("title", nargs="?", metavar="TITLE_OR_URL")
    source.add_argument("--rows", type=Path, metavar="FILE", help="search the index alone")
    source.add_argument("--titles", type=Path, metavar="FILE", help="a set for each listed article")
    source.add_argument("--category", metavar="NAME", help="a set for each article in a category")
    suggest.add_argument("--set", action="store_true", help="one image for each bare section")
    suggest.add_argument("--section", metavar="HEADING", help="default: the lead")
    suggest.add_argument("--top", type=_top, default=10, metavar="N", help="default: 10")
    suggest.add_argument("--query", default="", metavar="WORDS", help="in place of the section")
    suggest.add_argument("--like", metavar="FILE", help="a picture on disk or on the wiki")
    suggest.add_argument("--no-captions", action="store_true")


def _top(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= MAX_TOP):
        raise argparse.ArgumentTypeError(f"must be from 1 to {MAX_TOP}")
    return int(text)


def run(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    from wiki_assist.assistant import Assistant
    from wiki_assist.cli import commands
    from wiki_assist.settings import Settings

    assistant = Assistant(**{s.name: getattr(arguments, s.name, None) for s in fields(Settings)})
    return int(getattr(commands, arguments.run)(assistant, arguments))


def main() -> None:
    run_command(run)
