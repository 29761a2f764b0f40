"""Reads rows from a spreadsheet's CSV or TSV export."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice

from wiki_assist.errors import InputError

HEADER_WITHIN = 30
_DELIMITERS = ",\t;|"


def read_table(
    lines: Iterator[str], known: Collection[str], longest: int
) -> Iterator[dict[str, str] | InputError]:
    """Read the rows below the header, which is the line with the most `known` columns."""
    csv.field_size_limit(max(longest, csv.field_size_limit()))
    top = list(islice(lines, HEADER_WITHIN))
    tries = [(_columns(line, d), -at, d) for at, line in enumerate(top) for d in _DELIMITERS]
    if not tries:
        return
    header, above, delimiter = max(tries, key=lambda t: (len({*t[0]} & {*known}), t[1]))
    if not {*header} & {*known}:
        raise InputError(f"No line names the columns. Begin with a header: {', '.join(known)}.")
    if twice := [name for name in known if header.count(name) > 1]:
        raise InputError(f"There are two columns named {twice[0]}. Keep one.")
    reader = csv.reader(chain(top[1 - above :], lines), delimiter=delimiter, skipinitialspace=True)
    while True:
        number = reader.line_num + 2 - above
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise InputError(
                f"Line {number} cannot be read ({error}). Check its quotes."
            ) from error
        if cells is None:
            return
        if any(cell.strip() for cell in cells[len(header) :]):
            yield InputError(f"Line {number} has more cells than the header. Check its quotes.")
        elif any(map(str.strip, cells)) and list(map(_column, cells)) != header:
            yield dict(zip(header, cells, strict=False))


def _columns(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
    return list(map(_column, cells))


def _column(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
