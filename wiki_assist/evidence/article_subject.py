"""What an article calls its subject."""

import regex

from wiki_assist.text.context import Context

_DISAMBIGUATION = regex.compile(r" \([^()]*\)")
_PERSONAL_NAME = regex.compile(r"\p{Lu}[\p{L}.-]*(?: \p{Lu}[\p{L}.-]*)? (\p{Lu}[\p{L}'-]+)")
_PRONOUN = regex.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|born)\b")


def subject_of(page_title: str) -> str:
    return _DISAMBIGUATION.sub("", page_title)


def surname_of(context: Context) -> str:
    """In their own article, people go by their surname (MOS:SURNAME). Empty for other subjects."""
    name = _PERSONAL_NAME.fullmatch(subject_of(context.page_title))
    if name and _PRONOUN.search(context.section):
        alone = rf"(?<!\p{{Lu}}\p{{L}}* |[Tt]he )\b{regex.escape(name[1])}\b"
        if regex.search(alone, context.section) or regex.search(r"\(born\b", context.section):
            return name[1]
    return ""
