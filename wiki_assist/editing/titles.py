"""Reads a list of article titles, as people type it and as tools export it."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from bs4 import BeautifulSoup

from wiki_assist.errors import InputError
from wiki_assist.text.files import column_name, find_header

# The best first. A database's own columns, such as `lt_title`, come after these.
_TITLE_COLUMNS = ("title", "page_title", "article", "page", "titel", "titre", "artikel")
_NAMESPACE_COLUMN = re.compile(r"nstext|ns|(?:\w{1,9}_)?namespace")
# Every wiki knows these names. The last two are Wikipedia's own.
_NAMESPACES = {0: "", 2: "User", 4: "Project", 6: "File", 8: "MediaWiki", 10: "Template"}
_NAMESPACES |= {12: "Help", 14: "Category", 100: "Portal", 118: "Draft"}
_LINK = re.compile(r"\[\[:?([^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\]")
_ARTICLE_TEMPLATE = re.compile(r"(?i)\{\{(?:la|article|pagelinks|article links)\|([^{}|\n]+)")
_ICON = re.compile(r"(?i)\[\[(?:File|Image):[^\[\]]*\]\]")
_ONLY_SEPARATORS = re.compile(r"[*#:]*+(?:[\s,;·•]|and|\{\{(?:dot|·|•)\}\})*")
_LIST_MARK = re.compile(r"(?:[*#]+|[•◦‣–-] |(\d{1,6})[.)]\s)\s*(.+)")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_HEADING = re.compile(r"=.*=")
_CSV_QUOTED = re.compile(r'"(?=.*(?:,|"".)).*"')


def parse_titles(text: str) -> list[str]:
    """List each title or link once, in order.

    The text has one a line, or is a wiki list or table with notes, or a table or JSON as PetScan,
    Quarry, PagePile and spreadsheets export them.
    """
    text = re.sub(r"(?m)^```\w*$", "", text.replace("\ufeff", "")).strip()
    if re.match(r'\{\s*"|\[\s*["{]', text):
        titles = _from_json(text)
    elif rows := _html_rows(text) or _wiki_rows(text) or _spreadsheet_rows(text):
        titles = _from_rows(rows[0], rows[1:])
    else:
        titles = _from_lines(text)
    return list(dict.fromkeys(filter(None, map(_tidied, titles))))


def _tidied(title: str) -> str:
    # A wiki's own lists put unseen direction marks around each title.
    title = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", title))
    title = title.strip() if "://" in title else " ".join(title.replace("_", " ").split())
    return title.removeprefix("Talk:")  # where a picture for the article is asked for


def _from_json(text: str) -> list[str]:
    """Read one JSON value, or one to a line."""
    titles, position = [], 0
    try:
        while value_start := re.compile(r"\S").search(text, position):
            value, position = json.JSONDecoder().raw_decode(text, value_start.start())
            titles += _titles_in(value)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The list looks like JSON, but cannot be read: {error}.") from error
    return titles


def _titles_in(value: Any, is_page: bool = True) -> list[str]:
    if isinstance(value, str):
        return [value] if is_page else []
    if isinstance(value, list):
        return [title for item in value for title in _titles_in(item, is_page)]
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("headers"), list) and isinstance(value.get("rows"), list):
        return _from_rows(value["headers"], (row for row in value["rows"] if isinstance(row, list)))
    plain = {key: item for key, item in value.items() if isinstance(item, str | int)}
    if any(_is_title_column(column_name(key)) and isinstance(plain[key], str) for key in plain):
        return _from_rows(list(plain), [list(plain.values())])
    lists = ((key, item) for key, item in value.items() if isinstance(item, list | dict))
    return [title for key, item in lists for title in _titles_in(item, key in ("pages", "titles"))]


def _html_rows(text: str) -> list[list[str]]:
    if not (text.startswith("<") and "<tr" in text):
        return []
    rows = BeautifulSoup(text, "html.parser").select("tr")
    return [[cell.get_text().strip() for cell in row.select("th, td")] for row in rows]


def _wiki_rows(text: str) -> list[list[str]]:
    """Split a wiki table of bare titles. One that links its titles is read as a list."""
    if not text.startswith("{|") or "[[" in text or "{{" in text:
        return []
    rows: list[list[str]] = [[]]
    for line in map(str.strip, text.splitlines()[1:]):
        if line.startswith("|-"):
            rows.append([])
        elif line.startswith(("|", "!")) and not line.startswith(("|}", "|+")):
            cells = re.split(r"\|\||!!" if line[0] == "!" else r"\|\|", line[1:])
            rows[-1] += [cell.rpartition("|")[2].strip() for cell in cells]
    return [row for row in rows if row]


def _spreadsheet_rows(text: str) -> list[list[str]]:
    """Split CSV or TSV that has a header, which comes first."""
    lines = text.splitlines()
    header = find_header(lines, _is_title_column, "\t,;")
    # A list of titles may well hold the article "Page", or "Article, The".
    if header and (
        (header.line and not any(name.endswith("title") for name in header.columns))
        or (len(header.columns) == 1 and (header.line or not header.columns[0].endswith("title")))
    ):
        header = None
    start, delimiter = (header.line, header.delimiter) if header else (0, _delimiter_of(lines))
    if not delimiter:
        return []
    if header and len(header.columns) == 1:
        return [header.columns, *([title] for title in _from_lines(text)[1:])]
    # PetScan's TSV leaves quotation marks as they are. A file that escapes them doubles them.
    is_quoted = delimiter != "\t" or lines[start].startswith('"') or '""' in text
    quote = '"' if is_quoted else None
    try:
        return list(csv.reader(lines[start:], delimiter=delimiter, quotechar=quote))
    except csv.Error as error:
        raise InputError(f"The list looks like a table, but cannot be read: {error}.") from error


def _delimiter_of(lines: Sequence[str]) -> str:
    """Know a table with no title column: its header has a database's names, or heads numbers."""
    if len(lines) < 2:
        return ""
    for delimiter in "\t,;":
        names, cells = ([c.strip('"') for c in line.split(delimiter)] for line in lines[:2])
        if len(names) != len(cells) or not all(name[:1].isalpha() for name in names):
            continue
        has_numbers = any(cell.isdecimal() for cell in cells)
        is_database = all(re.fullmatch(r"[a-z]+_[a-z_]+", name) for name in names)
        if (is_database and has_numbers) or (len(names) > 1 and (is_database or has_numbers)):
            return delimiter
    return ""


def _is_title_column(name: str) -> bool:
    return name in _TITLE_COLUMNS or bool(re.fullmatch(r"(?:[a-z]{2}|full|article)_title", name))


def _from_rows(header: Sequence[object], rows: Iterable[Sequence[object]]) -> list[str]:
    names = [column_name(str(cell)) for cell in header]
    choices = [name for name in (*_TITLE_COLUMNS, *names) if name in names]
    if not (column := next(filter(_is_title_column, choices), None)):
        raise InputError(
            f"The table has no column of titles among {', '.join(names)[:200]}. Name one “title”."
        )
    spaces = sorted(filter(_NAMESPACE_COLUMN.fullmatch, names), key=lambda name: name != "nstext")
    records = (dict(zip(names, row, strict=False)) for row in rows)
    return [
        _in_namespace(str(record[column]), str(record.get(spaces[0]) or "") if spaces else "")
        for record in records
        if record.get(column)
    ]


def _in_namespace(title: str, namespace: str) -> str:
    if re.fullmatch(r"[0-9]{1,6}", namespace := namespace.strip().removesuffix(".0")):
        subject = int(namespace) // 2 * 2  # a talk page stands for its subject
        if subject not in _NAMESPACES:
            raise InputError(f"“{title}” is in namespace {namespace}. Export full titles instead.")
        namespace = "" if title.startswith("Wikipedia:") else _NAMESPACES[subject]
    is_named = namespace.replace(" ", "").isalpha() and not title.startswith(f"{namespace}:")
    return f"{namespace}:{title}" if is_named else title


def _from_lines(text: str) -> list[str]:
    lines = [line.strip() for line in re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).splitlines()]
    is_table = any(line.startswith("{|") for line in lines)
    is_wiki_page = is_table or any(map(_HEADING.fullmatch, lines))
    titles = []
    for line in _with_one_list_mark([line for line in lines if line]):
        is_item = line.startswith(("*", "#", "|", ":", "[[", "{{"))
        if is_item and (linked := _linked_in(line)):
            titles += linked
        elif line.startswith("* "):
            titles.append(line[2:])
        elif _CSV_QUOTED.fullmatch(line):  # "Heroes" keeps its quotation marks
            titles.append(line[1:-1].replace('""', '"'))
        # No title can hold a bracket, so such a line is a page's prose.
        elif not (is_wiki_page or line.startswith("#") or "[[" in line or "{{" in line):
            titles.append(line.partition("\t")[0])
    return titles


def _with_one_list_mark(lines: list[str]) -> list[str]:
    """Write each item as `* Title`, if every line but the headings has a bullet or a number.

    Where only some have one, it belongs to the title ("*NSYNC") or begins a comment.
    """
    own = [line for line in lines if not _HEADING.fullmatch(line)]
    items = [item for line in own if (item := _LIST_MARK.fullmatch(line))]
    numbers = [item[1] for item in items if item[1]]
    are_names = len(set(numbers)) == 1  # "1. FC Köln" and "1. FC Nürnberg"
    if len(items) < max(2, len(own)) or are_names:
        return lines
    return [f"* {item[2]}" for item in items]


def _linked_in(line: str) -> list[str]:
    """Give the title that an item links, as what follows is a note; in a row of links, all."""
    bare = _ICON.sub("", line)
    links = _LINK.findall(bare) or _ARTICLE_TEMPLATE.findall(bare) or _LINK.findall(line)
    return links if _ONLY_SEPARATORS.fullmatch(_LINK.sub("", bare)) else links[:1]
