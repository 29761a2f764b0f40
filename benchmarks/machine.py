"""What the benchmarks share: the CPU's name, and a cache that holds no embedding."""

import os
import platform
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wiki_assist.settings import cache_folder

NO_WIKI = "127.0.0.1:9"
"""The benchmarks contact no wiki, and must not be able to."""


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{found[1] if found else platform.processor()}, {os.cpu_count()} cores"


@contextmanager
def cold_cache() -> Iterator[str]:
    """With the user's converted models, as at a second start."""
    (models := cache_folder() / "models").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "models").symlink_to(models)
        yield folder
