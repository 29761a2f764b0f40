"""Checks for words of another language that a caption took over from the file page."""

from collections.abc import Iterator

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.text.language import OTHER_SCRIPT, is_english_word
from wiki_assist.text.words import WORD, words_of


def foreign_words(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Names in Latin letters may stay, and so may what the article itself uses."""
    evidence = case.evidence
    on_page = set(words_of(evidence.text("description", "file name")))
    on_page -= set(words_of(evidence.text("title", "heading", "section")))
    for word in WORD.finditer(candidate.text):
        is_no_name = word[0].islower() and word[0].isalpha() and len(word[0]) > 2
        is_foreign = evidence.is_foreign and is_no_name and not is_english_word(word[0])
        if (is_foreign or OTHER_SCRIPT.search(word[0])) and word[0].casefold() in on_page:
            yield Fault("foreign", f"“{word[0]}” is not English.", *word.span())
