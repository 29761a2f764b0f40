"""The `wiki-assist` command."""

from wiki_assist.cli.arguments import main, run

__all__ = ["main", "run"]
