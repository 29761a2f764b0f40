"""The tables in which the WIT data set comes."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from wiki_assist.errors import InputError


def name_in_url(url: str) -> str:
    return unquote(url.rpartition("/")[2]).replace("_", " ")


def read_table(path: Path) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as lines:
            yield from csv.reader(lines, delimiter="\t")
    except (OSError, EOFError, UnicodeError, csv.Error, zlib.error) as error:
        raise InputError(f"Could not read {path}: {error}") from error
