"""The converter's own process, which takes its memory with it when it ends.

Downloads show their progress on standard error. The cause of a failure goes to standard output.
"""

import os
import sys
import threading
from pathlib import Path

from wiki_assist.command import run_command


def _exit_with_parent() -> None:
    """Wait on the pipe that the parent holds open. It closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> int:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    kind, source, out, revision = sys.argv[1:]
    try:
        from wiki_assist.models.export.convert import convert  # seconds, so after the watch begins

        convert(kind, source, Path(out), revision)
    except Exception as error:
        print(error)
        return 1
    return 0


if __name__ == "__main__":
    run_command(main)
