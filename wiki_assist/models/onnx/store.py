"""Converted models in the user's cache: made once, whole or not at all, and checked before use."""

import hashlib
import json
import logging
import os
import shutil
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, TimeoutExpired, run

from filelock import FileLock

from wiki_assist.errors import ModelError
from wiki_assist.models.manifest import revision_of

FORMAT_VERSION = 4
KEPT_CONVERSIONS = 8
DEADLINE_MINUTES = 30
"""For one conversion, with its download."""
_CONTENTS = "contents.json"

log = logging.getLogger(__name__)


def conversion_folder(kind: str, source: str, cache: Path, revision: str = "") -> Path:
    """Name a conversion after its source's content, so that new weights never meet an old one."""
    digest = hashlib.sha256(f"{FORMAT_VERSION} {kind}".encode())
    if Path(source).is_dir():
        for path in sorted(Path(source).iterdir()):
            if path.suffix in (".safetensors", ".bin") or path.stem in ("manifest", "config"):
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, digest.copy)
    else:
        digest.update(f"{source} {revision or revision_of(source)}".encode())
    return cache / "models" / f"{kind}-{digest.hexdigest()[:16]}"


def converted(kind: str, source: str, cache: Path, revision: str = "") -> Path:
    """Give the folder of the source's graphs, and make it now if it is missing or damaged."""
    folder = conversion_folder(kind, source, cache, revision)
    if not is_whole(folder):
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.parent / "lock"):
                if not is_whole(folder):  # another process may have made it meanwhile
                    _convert(kind, source, folder, revision)
        except OSError as error:
            raise ModelError(f"Could not write to {folder.parent}: {error.strerror}.") from error
    return folder


def is_whole(folder: Path) -> bool:
    """Tell whether a conversion was finished, and no file of it has been written to since."""
    try:
        return (folder / _CONTENTS).read_text("utf-8") == _listing(folder)
    except (OSError, ValueError):
        return False


def _listing(folder: Path) -> str:
    files = {path.name: path.stat() for path in sorted(folder.iterdir()) if path.name != _CONTENTS}
    return json.dumps({name: (own.st_size, int(own.st_mtime)) for name, own in files.items()})


def _convert(kind: str, source: str, folder: Path, revision: str) -> None:
    log.info("Converting %s for this CPU, once: a minute after any download.", Path(source).name)
    partial = folder.with_name(f"partial-{os.getpid()}")
    others = sorted(filter(Path.is_dir, folder.parent.iterdir()), key=lambda p: -p.stat().st_mtime)
    for age, old in enumerate(others, 1):
        if old == folder or old.name.startswith("partial") or age >= KEPT_CONVERSIONS:
            shutil.rmtree(old, ignore_errors=True)
    try:
        partial.mkdir()
        run_converter(kind, source, partial, revision)
        (partial / _CONTENTS).write_text(_listing(partial), "utf-8")
        partial.rename(folder)
        megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
        log.info("Converted %s: %.0f MB in %s.", Path(source).name, megabytes, folder.parent)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def run_converter(kind: str, source: str, out: Path, revision: str) -> None:
    """Convert in another process, which ends with this one or at the deadline."""
    command = [sys.executable, "-X", "utf8", "-m", "wiki_assist.models.export"]
    command += [kind, source, str(out), revision, str(os.getpid())]
    try:
        done = run(command, stdin=DEVNULL, stdout=PIPE, timeout=DEADLINE_MINUTES * 60)
    except TimeoutExpired as error:
        late = f"The conversion was stopped after {DEADLINE_MINUTES} minutes."
        raise ModelError(f"{late} The next start tries again.") from error
    if done.returncode:
        cause = done.stdout.decode(errors="replace").strip().rpartition("\n")[2]
        raise ModelError(cause or f"The conversion stopped with status {done.returncode}.")
