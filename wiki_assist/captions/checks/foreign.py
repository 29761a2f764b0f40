"""Finds words of another language that a candidate took over from the file page."""

import regex

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.text.context import Context
from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import plain_words, words_of

_NO_NAME = regex.compile(r"\b(?:\p{Ll}{3,}|\p{Lo}+)\b")
# English borrows single Greek letters, as in "5 μm" and "α Centauri".
_OTHER_SCRIPT = regex.compile(r"(?V1)[\p{L}--\p{Latin}--\p{Greek}--\p{Common}]|\p{Greek}{3}")
_RARE_IN_ENGLISH = 8.0


def foreign_words(text: str, context: Context) -> list[str]:
    """Names in Latin letters may stay, and so may what the article itself uses."""
    description = clean_description(context.description)
    on_page = set(words_of(f"{description.text} {file_name_words(context.image_name)}"))
    on_page -= set(words_of(f"{context.page_title} {context.section_title} {context.section}"))
    found = [word for word in words_of(text) if _OTHER_SCRIPT.search(word)]
    if description.foreign:
        found += [word for word in _NO_NAME.findall(text) if not _is_english(word)]
    return [word for word in dict.fromkeys(found) if word in on_page]


def _is_english(word: str) -> bool:
    return word.isascii() and all(rarity(part) < _RARE_IN_ENGLISH for part in plain_words(word))
