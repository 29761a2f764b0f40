"""What an article calls its subject."""

import regex

from wiki_assist.evidence.evidence import Evidence

_DISAMBIGUATION = regex.compile(r" \([^()]*\)")
_PERSONAL_NAME = regex.compile(r"\p{Lu}[\p{L}.-]*(?: \p{Lu}[\p{L}.-]*)? (\p{Lu}[\p{L}'-]+)")
_PRONOUN = regex.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|born)\b")


def subject_of(page_title: str) -> str:
    """Give the title without its bracketed qualifier."""
    return _DISAMBIGUATION.sub("", page_title)


def surname_of(evidence: Evidence) -> str:
    """Give the surname that a biography calls its subject by; for other subjects, nothing."""
    section = evidence.text("section")
    name = _PERSONAL_NAME.fullmatch(subject_of(evidence.text("title")))
    if name and _PRONOUN.search(section):
        alone = rf"(?<!\p{{Lu}}\p{{L}}* |[Tt]he )\b{regex.escape(name[1])}\b"
        if regex.search(alone, section) or regex.search(r"\(born\b", section):
            return name[1]
    return ""
