"""Reads the packed tables in which the WIT data set comes."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from wiki_assist.rows import opened


def read_wit_table(path: Path) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    with opened(path) as stream:
        yield from csv.reader(io.TextIOWrapper(stream, "utf-8-sig", newline=""), delimiter="\t")


def name_in_url(url: str) -> str:
    return unquote(url.rpartition("/")[2]).replace("_", " ")
