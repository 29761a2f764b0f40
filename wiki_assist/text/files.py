"""Reads text files as editors on any system save them."""

import codecs
import logging
import re
from pathlib import Path

from wiki_assist.errors import InputError

MAX_BYTES = 16 * 2**20

log = logging.getLogger(__name__)


def read_text_file(path: Path) -> str:
    """UTF-8 or UTF-16, else Windows-1252 with a notice; any line ending becomes a newline."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 2**20} MB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        log.warning("%s is not UTF-8; reading it as Windows-1252.", path)
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    return re.sub(r"\r\n?", "\n", text).rstrip("\x1a")
