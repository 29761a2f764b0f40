"""Reads a list of article titles, as people type it and as tools export it."""

import csv
import io
import json
import re
import unicodedata
from typing import Any

from wiki_assist.errors import InputError

_TITLE_COLUMNS = ("title", "page_title", "page title", "article", "page", "titel", "titre")
_HEADER_WITHIN = 2000
_LATER_HEADER = re.compile(
    r'(?im)^(?:(?:[^\n]*[,;\t])?"?(?:page[_ ])?title"?[,;\t]|[^\n]*[,;\t]"?(?:page[_ ])?title"?$)'
)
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
    titles = _from_json(text)
    if titles is None:
        titles = _from_table(_from_its_header(text))
    if titles is None:
        titles = _from_lines(text)
    return list(dict.fromkeys(filter(None, map(_tidied, titles))))


def _tidied(title: str) -> str:
    # A wiki's own lists put unseen direction marks around each title.
    title = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", title))
    return title.strip() if "://" in title else " ".join(title.replace("_", " ").split())


def _from_json(text: str) -> list[str] | None:
    if not re.match(r'\{\s*"|\[\s*["{]', text):
        return None
    try:
        return _titles_in(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"The list looks like JSON, but cannot be read: {error}.") from error


def _titles_in(value: Any, is_page: bool = True) -> list[str]:
    if isinstance(value, str):
        return [value] if is_page else []
    if isinstance(value, list):
        return [title for item in value for title in _titles_in(item, is_page)]
    if not isinstance(value, dict):
        return []
    if isinstance(title := value.get("title", value.get("page_title")), str):
        return [_in_namespace(title, str(value.get("nstext", "")))]
    lists = ((key, item) for key, item in value.items() if isinstance(item, list | dict))
    return [title for key, item in lists for title in _titles_in(item, key in ("pages", "titles"))]


def _from_its_header(text: str) -> str:
    """Drop any heading, notes or `sep=` line that a spreadsheet has above a table."""
    header = _LATER_HEADER.search(text, 0, _HEADER_WITHIN)
    return text[header.start() :] if header else text


def _from_table(text: str) -> list[str] | None:
    """Read the title column of a table that has a header."""
    header = re.match(r"[^\r\n]{0,2000}", text)
    for delimiter in "\t,;":
        names = [name.strip(' "').lower() for name in header[0].split(delimiter)] if header else []
        column = next((name for name in _TITLE_COLUMNS if name in names), None)
        # A list of one column may well begin with the article "Page".
        if not column or (len(names) == 1 and column not in _TITLE_COLUMNS[:3]):
            continue
        is_unquoted = delimiter == "\t" and not text.startswith('"')
        reader = csv.DictReader(
            io.StringIO(text, newline=""),
            names,
            restval="",
            delimiter=delimiter,
            quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
        )
        try:
            rows = list(reader)
        except csv.Error as error:
            raise InputError(
                f"The list looks like a table, but cannot be read: {error}."
            ) from error
        if len(names) == 1:
            return _from_lines(text)[1:]
        return [_in_namespace(row[column], row.get("namespace", "")) for row in rows[1:]]
    return None


def _in_namespace(title: str, namespace: str) -> str:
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
