"""What every command does at its edges: UTF-8 output, notices, and one line for a mistake."""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from wiki_assist.errors import AssistError


def run_command(main: Callable[[], int | None]) -> NoReturn:
    gc.set_threshold(20_000)  # by default, a fifth of a start goes on looking for garbage
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # else even a cached load calls the hub
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    for package in ("wiki_assist", "training", "index", "benchmarks"):
        logging.getLogger(package).addHandler(logging.StreamHandler())
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        sys.exit(main())
    except BrokenPipeError:  # as in `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (AssistError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(130)  # an orderly exit would wait for the model's threads, or crash in them
