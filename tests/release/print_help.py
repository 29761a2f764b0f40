"""Prints, as JSON, the `--help` of each command that is named. One process serves for all."""

import io
import json
import runpy
import sys
from contextlib import redirect_stdout, suppress


def help_of(command):
    module, *words = command.split()
    sys.argv = [module, *words, "--help"]
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        runpy.run_module(module, run_name="__main__")
    return printed.getvalue()


if __name__ == "__main__":
    print(json.dumps({command: help_of(command) for command in sys.argv[1:]}))
