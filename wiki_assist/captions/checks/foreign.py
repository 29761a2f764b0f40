"""Checks for words of another language that a caption took over from the file page."""

from collections.abc import Iterator

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.text.language import ENGLISH, OTHER_SCRIPT, is_english_word, language_of
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import WORD, words_of

_CAPITALISES_NOUNS = ("de", "lb")
_NAME_PARTICLES = ("de", "la", "le", "du", "da", "di", "del", "van", "von", "der")


def foreign_words(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Names in Latin letters may stay, and so may what the article itself uses."""
    unread = _unread_words(case) - set(words_of(case.evidence.text("title", "heading", "section")))
    for word in WORD.finditer(candidate.text):
        if word[0].casefold() in unread:
            yield Fault("foreign", f"“{word[0]}” is not English.", *word.span())


def _unread_words(case: Case) -> set[str]:
    unread = set()
    for passage in case.evidence.of_kind("description", "structured caption", "file name"):
        text = passage.text
        language = language_of(text) if passage.kind == "file name" else passage.language
        unread |= {word for word in words_of(text) if OTHER_SCRIPT.search(word)}
        if language != ENGLISH:
            unread |= _words_that_are_no_names(text[:600], language, case)
    return unread


def _words_that_are_no_names(text: str, language: str, case: Case) -> set[str]:
    """A capital shows no name at a sentence's start, nor anywhere in German."""
    people = [text[n.start : n.end] for n in case.recognizer(text) if n.label == "PERSON"]
    names = set(words_of(" ".join(people)))
    found = set()
    for sentence in split_sentences(text):
        for place, word in enumerate(WORD.findall(sentence)):
            may_be_noun = place == 0 or language in _CAPITALISES_NOUNS
            if word.isalpha() and (word.islower() or (word.istitle() and may_be_noun)):
                found.add(word.casefold())
    return {word for word in found - names if not is_english_word(word)} - {*_NAME_PARTICLES}
