"""The converter's own process, which takes its memory with it when it ends.

Downloads show their progress on standard error. The cause of a failure goes to standard output.
"""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from wiki_assist.command import run_command


def _exit_with(parent: int) -> None:
    """Watch the parent by its number. Reading a pipe would hang NumPy's import on Windows."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


def main() -> int:
    kind, source, out, revision, parent = sys.argv[1:]
    threading.Thread(target=_exit_with, args=[int(parent)], daemon=True).start()
    try:
        from wiki_assist.models.export.convert import convert  # seconds, so after the watch begins

        convert(kind, source, Path(out), revision)
    except Exception as error:
        print(error)
        return 1
    return 0


if __name__ == "__main__":
    run_command(main)
