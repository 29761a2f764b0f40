"""The `wiki-assist` command."""

import sys

import typer
from typer.core import TyperGroup

from wiki_assist.cli.commands import SERVING_ONLY, app
from wiki_assist.command import run_command


def run(argv: list[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    root = typer.main.get_group(app)
    shared = [p for p in root.params if not p.expose_value and p.name not in SERVING_ONLY]
    # The settings may stand before a command's name or after it.
    waiting = list(root.commands.values())
    for command in waiting:
        command.params += [p for p in shared if p.name not in {own.name for own in command.params}]
        waiting += command.commands.values() if isinstance(command, TyperGroup) else []
    try:
        arguments = sys.argv[1:] if argv is None else list(argv)
        with root.make_context("wiki-assist", arguments, obj={}) as context:
            return int(root.invoke(context) or 0)
    except typer.Exit as ended:
        return ended.exit_code
    except typer.TyperException as error:
        name = getattr(getattr(error, "ctx", None), "command_path", "wiki-assist")
        print(f"error: {error.format_message().rstrip('.')}. See {name} --help.", file=sys.stderr)
        raise SystemExit(2) from error


def main() -> None:
    run_command(run)
