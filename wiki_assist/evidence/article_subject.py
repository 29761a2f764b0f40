"""What an article calls its subject, and whether a picture may be taken to show it."""

from itertools import pairwise

import regex

from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.evidence.name_types import PLACE_WORDS
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import WORD, plain_words

_DISAMBIGUATION = regex.compile(r" \([^()]*\)")
_PERSONAL_NAME = regex.compile(r"\p{Lu}[\p{L}.-]*(?: \p{Lu}[\p{L}.-]*)? (\p{Lu}[\p{L}'-]+)")
_PRONOUN = regex.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|born)\b")
_NO_ONE_THING = regex.compile(r"(?:Lists?|Timeline|History|Outline) of |\d{4}\S* in ")
_SHORTEST_GLUED_NAME = 5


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


def may_show_subject(evidence: Evidence) -> bool:
    """Tell whether a caption may take the subject's name from the article's title.

    It may where the file page names the subject, if only in part. A lead image may also where
    the file page tells what it shows, and names nothing else.
    """
    title, told = evidence.text("title"), evidence.text(*TELLING_KINDS)
    if evidence.says_little or not title or _NO_ONE_THING.match(title):
        return False
    name = subject_of(title).partition(",")[0]
    if not evidence.is_lead:  # late in a file's name, a surname is as often a town or a street
        opening = " ".join(WORD.findall(evidence.text("file name"))[:2])
        told = f"{evidence.with_text('file name', '').text(*TELLING_KINDS)} {opening}"
    if _names_in_part(told, name, may_be_glued=evidence.is_lead):
        return not (_names_a_namesake(told, name) or _names_a_place_after_it(told, name))
    words = WORD.findall(told)
    return evidence.is_lead and all(is_ordinary_word(word) for word in words if word.isalpha())


def _names_in_part(told: str, name: str, may_be_glued: bool) -> bool:
    letters = [word for word in plain_words(name) if word.isalpha()]
    if not letters:
        return False
    words = plain_words(told)
    wanted = {max(letters, key=rarity)}
    if _PERSONAL_NAME.fullmatch(name) and not is_ordinary_word(letters[-1]):
        wanted = {letters[-1]}
    is_glued = any(len(w) >= _SHORTEST_GLUED_NAME and w in "".join(words) for w in wanted)
    return (may_be_glued and is_glued) or not wanted.isdisjoint(words)


def _names_a_place_after_it(told: str, name: str) -> bool:
    """Tell whether the file page has the name's last word only as in "Roe Street"."""
    last, words = name.split()[-1], WORD.findall(told)
    following = [after for word, after in pairwise([*words, ""]) if word == last]
    return bool(following) and PLACE_WORDS.issuperset(following)


def _names_a_namesake(told: str, name: str) -> bool:
    """Tell whether the file page has only another first name with the subject's surname."""
    first, *_, last = ["", *name.split()][-max(2, len(name.split())) :]
    rivals = regex.findall(rf"(\p{{Lu}}\p{{Ll}}+) {regex.escape(last)}\b", told)
    if not first or first in told:
        return False
    return any(rival[0] != first[0] and not is_ordinary_word(rival) for rival in rivals)
