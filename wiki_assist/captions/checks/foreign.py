"""Checks for words of another language that a caption took over from the file page."""

from collections.abc import Iterator

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.evidence import TELLING_KINDS
from wiki_assist.evidence.passages import ARTICLE_KINDS, PassageKind
from wiki_assist.evidence.unread import READ_CHARACTERS, unread_before, unread_names
from wiki_assist.text.language import ENGLISH, OTHER_SCRIPT, is_english_word, language_of
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import MONTH, WORD, content_words, names_it, words_of

_CAPITALISES_NOUNS = ("de", "lb")
_SETTING = regex.compile(rf"\b(?:in|at) (?!{MONTH})(\p{{Lu}}\p{{L}}+)")
_COMPOUND_NAME = regex.compile(
    r"\b(?:Château (?=d)|Saint-\p{Lu}\p{L}+|\p{Lu}\p{L}+(?:-\p{Ll}{2,5}){1,2}-\p{Lu}\p{L}+)"
)
_OTHER_SOURCES: tuple[PassageKind, ...] = (*TELLING_KINDS, *ARTICLE_KINDS, "place")
_NAME_PARTICLES = ("de", "la", "le", "du", "da", "di", "del", "van", "von", "der")


def foreign_words(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Names in Latin letters may stay, and so may what the article itself uses."""
    unread = _unread_words(case) - set(words_of(case.evidence.text("title", "heading", "section")))
    for word in WORD.finditer(candidate.text):
        if word[0].casefold() in unread:
            yield Fault("foreign", f"“{word[0]}” is not English.", *word.span())


def unread_subject(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Find a name that stands in for the unread words before it, which may be what is pictured."""
    evidence, words = case.evidence, content_words(candidate.text)
    if not evidence.is_foreign or not words:
        return
    head = words[0]
    names = [n for n in unread_names(evidence, case.recognizer) if names_it(n.text, head[0])]
    unread = unread_before(head[0], evidence)
    if any(name.label == "PERSON" for name in names):
        is_doubtful = any(name.owns for name in names) or "," in unread
    else:
        is_doubtful = not names_it(evidence.text("file name", "title"), head[0])
    if unread and is_doubtful:
        message = f"The description first speaks of “{unread}”, which could not be read."
        yield Fault("omission", message, *head.span())


def guessed_places(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Find "in" before a name from an unread description that is not surely a place's."""
    evidence = case.evidence
    if not evidence.is_foreign:
        return
    places = [n.text for n in unread_names(evidence, case.recognizer) if n.label == "GPE"]
    known = " ".join([evidence.with_text("description", "").text(*_OTHER_SOURCES), *places])
    for setting in _SETTING.finditer(candidate.text):
        if not names_it(known, setting[1]) and not names_it(evidence.description, setting[0]):
            message = f"The description could not be read, and may not say “{setting[0]}”."
            yield Fault("relation", message, *setting.span())


def _unread_words(case: Case) -> set[str]:
    unread = set()
    for passage in case.evidence.of_kind("description", "structured caption", "file name"):
        text = passage.text
        language = language_of(text) if passage.kind == "file name" else passage.language
        unread |= {word for word in words_of(text) if OTHER_SCRIPT.search(word)}
        if language != ENGLISH:
            unread |= _words_that_are_no_names(text[:READ_CHARACTERS], language, case)
    return unread


def _words_that_are_no_names(text: str, language: str, case: Case) -> set[str]:
    """A capital shows no name at a sentence's start, nor anywhere in German."""
    people = [text[n.start : n.end] for n in case.recognizer(text) if n.label == "PERSON"]
    places = [name.text for name in unread_names(case.evidence, case.recognizer)]
    names = set(words_of(" ".join([*people, *places, *_COMPOUND_NAME.findall(text)])))
    found = set()
    for sentence in split_sentences(text):
        for place, word in enumerate(WORD.findall(sentence)):
            may_be_noun = place == 0 or language in _CAPITALISES_NOUNS
            if word.isalpha() and (word.islower() or (word.istitle() and may_be_noun)):
                found.add(word.casefold())
    return {word for word in found - names if not is_english_word(word)} - {*_NAME_PARTICLES}
