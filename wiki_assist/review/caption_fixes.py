"""Small changes to a caption's wikitext that keep every other byte.

Each gives the new wikitext, or None where the result would not read as intended.
"""

import re

from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import COMMENT, OPAQUE, Markup, Span
from wiki_assist.wikitext.plain_text import plain_text

_WRAPPING_TEMPLATE = re.compile(
    r"(?i)\{\{\s*(?:center|centre|small|smaller|big|larger|nowrap|longitem)\s*\|(?:1=)?"
)
_OPENING_TAG = re.compile(r"(?i)<(?:center|small|big|div|span|p|font)\b[^<>]*>")
_CLOSING_TAG = re.compile(r"(?i)</?(?:center|small|big|div|span|p|font|br) ?/?>\Z")
_LONGEST_TAG = 12
_SILENT = f" \t\r\n{COMMENT}{OPAQUE}"
_BOLD = re.compile(r"(?is)(?:'''|<b>|<strong>)(.+)(?:'''|</b>|</strong>)(\.?)")
_FIRST_LETTER = re.compile(r"(?:''++|\[\[(?:[^\[\]|]*\|)?)*+(\w)")


def worded_part(wikitext: str, dialect: Dialect) -> Span:
    """Find the words, inside any centring or sizing, and before any closing notes."""
    markup = Markup(wikitext)
    masked = markup.masked
    templates = {node.end: node for node in markup.walk() if node.kind == "template"}
    start, end = 0, len(wikitext)
    while start < end:
        template = templates.get(end)
        if masked[end - 1] in _SILENT:
            end -= 1
        elif masked[start] in _SILENT:
            start += 1
        elif tag := _CLOSING_TAG.search(masked, max(start, end - _LONGEST_TAG), end):
            end = tag.start()
        elif tag := _OPENING_TAG.match(masked, start, end):
            start = tag.end()
        elif template and (opening := _WRAPPING_TEMPLATE.match(masked, template.start)):
            start = opening.end() if template.start == start else start
            end -= len("}}")
        elif template and not plain_text(wikitext[template.start : end], dialect):
            end = template.start
        else:
            break
    return Span(start, max(start, end))


def without_stop(wikitext: str, dialect: Dialect) -> str | None:
    """Drop the final full stop, also from inside italics or a link's label."""
    end = worded_part(wikitext, dialect).end
    at = len(wikitext[:end].rstrip("']")) - 1
    text, new = plain_text(wikitext, dialect), wikitext[:at] + wikitext[at + 1 :]
    link = wikitext[wikitext.rfind("[[", 0, at) : at]
    is_in_a_title = wikitext.startswith("]]", at + 1) and "|" not in link
    return None if is_in_a_title else _if_it_reads(new, text[:-1].rstrip(), dialect)


def with_stop(wikitext: str, dialect: Dialect) -> str | None:
    """Add a full stop after the last word, and so before the references."""
    end = worded_part(wikitext, dialect).end
    new = f"{wikitext[:end]}.{wikitext[end:]}"
    return _if_it_reads(new, f"{plain_text(wikitext, dialect)}.", dialect)


def without_bold(wikitext: str, dialect: Dialect) -> str | None:
    """Unbold a caption that is bold from end to end. Any other gives None."""
    part = worded_part(wikitext, dialect)
    bold = _BOLD.fullmatch(wikitext, part.start, part.end)
    if not bold or re.search("(?i)'''|</(?:b|strong)>", bold[1]):
        return None
    new = wikitext[: part.start] + bold[1] + bold[2] + wikitext[part.end :]
    return _if_it_reads(new, plain_text(wikitext, dialect), dialect)


def without_opening(wikitext: str, opening: str, dialect: Dialect) -> str | None:
    """Cut the first words, and give what follows a capital."""
    start = worded_part(wikitext, dialect).start
    if not wikitext.startswith(opening, start):
        return None
    cut = wikitext[:start] + wikitext[start + len(opening) :]
    first_word = plain_text(cut, dialect).partition(" ")[0]
    return with_capital(cut, dialect) if first_word.islower() else cut


def with_capital(wikitext: str, dialect: Dialect) -> str | None:
    """Capitalise the first letter, also in a link."""
    letter = _FIRST_LETTER.match(wikitext, worded_part(wikitext, dialect).start)
    if not letter or (letter[0].endswith(f"[[{letter[1]}") and not dialect.capital_first):
        return None
    new = wikitext[: letter.start(1)] + letter[1].upper() + wikitext[letter.end(1) :]
    text = plain_text(wikitext, dialect)
    return _if_it_reads(new, text[:1].upper() + text[1:], dialect)


def _if_it_reads(wikitext: str, expected: str, dialect: Dialect) -> str | None:
    return wikitext if plain_text(wikitext, dialect) == expected else None
