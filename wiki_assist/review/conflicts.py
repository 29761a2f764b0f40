"""A year or a name in a caption that the file's page contradicts. Silence is no conflict."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex
from anyascii import anyascii

from wiki_assist.evidence.checked_words import COMMON_OPENERS
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.review.findings import Finding
from wiki_assist.text.fragments import is_fragment
from wiki_assist.text.words import YEAR
from wiki_assist.wiki.file_info import FileInfo, exact_year, year_span
from wiki_assist.wikitext.slots import ImageSlot

# Further apart, one year is likely the subject's and the other the photograph's.
MAX_YEARS_APART = 30
_DATED = re.compile(r"(?:\bin|\bon|,|\()\s*(?:\d\d? )?(?:[A-Z][a-z]+ )?(?:\d\d?, )?(\d{4})\)?\.?$")
_NOT_THE_PICTURES_DATE = re.compile(
    r"\b(?:(?!pictured|photographed)[a-z]{2,}ed|built|made|won|born|circa)\b|\bc\."
)
_NAME = regex.compile(r"\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}{2,})+(?![\w'’-])")
_TITLES = frozenset(
    """president king queen prince princess emperor empress pope saint sir dame lord lady general
    admiral captain colonel major lieutenant senator governor minister bishop archbishop cardinal
    professor doctor judge justice mayor duke count earl baron father mount lake fort north south
    east west great royal national secretary chancellor marshal commander chief premier""".split()
)


def conflict_findings(image: ImageSlot, file: FileInfo) -> Iterator[Finding]:
    """Compare an image's own caption with its file page."""
    if not image.caption or (image.caption_field and image.caption_field.shared):
        return
    for code, find in (("year-conflict", conflicting_year), ("name-conflict", conflicting_name)):
        if pair := find(image.caption, file):
            yield Finding.of(
                code, f"The caption says {pair[0]}, the file page {pair[1]}. Check which."
            )


def conflicting_year(caption: str, file: FileInfo) -> tuple[str, str] | None:
    """Give the year that the caption dates the picture to, and the file page's."""
    dated = _DATED.search(caption)
    if not dated or len(YEAR.findall(caption)) != 1 or _NOT_THE_PICTURES_DATE.search(caption):
        return None
    if not is_fragment(caption) or dated[1] in f"{file.name} {file.description} {file.facts}":
        return None
    date = file.date if year_span(file.date) else exact_year(_subject_text(file))
    if not (span := year_span(date)):
        return None
    apart = max(span[0] - int(dated[1]), int(dated[1]) - span[1])
    return (dated[1], exact_year(date) or date) if 0 < apart <= MAX_YEARS_APART else None


def conflicting_name(caption: str, file: FileInfo) -> tuple[str, str] | None:
    """Give the name that the caption opens with, and the one that the file page has instead."""
    opening = _NAME.match(re.sub(r"^The ", "", caption))
    description = clean_description(file.description)
    if not opening or description.foreign or not description.text:
        return None
    page = _plain(f"{file.name} {file.description} {file.facts}")
    ours = [word for word in opening[0].split() if _is_distinctive(word)]
    for first, second in pairwise(ours):
        for name in _NAME.findall(description.text):
            for other, same in pairwise(name.split()):
                # Sharing a start allows for Jim and James, and for another transliteration.
                rival = _is_distinctive(other) and _plain(other)[0] != _plain(first)[0]
                unmentioned = _plain(first) not in page and _plain(other) not in _plain(caption)
                if same == second and rival and unmentioned:
                    return f"{first} {second}", f"{other} {same}"
    theirs = _NAME.match(description.text)
    if (
        theirs
        and _is_only_a_name(caption, opening[0])
        and _is_only_a_name(description.text, theirs[0])
    ):
        strangers = all(_plain(word)[:4] not in page for word in ours)
        if len(ours) > 1 and strangers and all(map(_is_distinctive, theirs[0].split())):
            return opening[0], theirs[0]
    return None


def _is_only_a_name(text: str, name: str) -> bool:
    return bool(re.match(rf"{re.escape(name)}(?:\.?$|,| \(| in | at )", text))


def _is_distinctive(word: str) -> bool:
    return word.lower() not in _TITLES | COMMON_OPENERS


def _subject_text(file: FileInfo) -> str:
    return f"{clean_description(file.description).text} {file_name_words(file.name)}"


def _plain(text: str) -> str:
    return anyascii(text).lower()
