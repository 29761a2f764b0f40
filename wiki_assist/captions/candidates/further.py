"""Captions that say more than the best one: the fuller description, and the article's reason."""

from collections.abc import Iterator, Sequence

from wiki_assist.captions.candidates.candidate import (
    FROM_DESCRIPTION,
    MAX_COPIED_WORDS,
    Candidate,
)
from wiki_assist.captions.candidates.rewording import wordings
from wiki_assist.evidence.article_facts import fact_behind, facts_about_the_pictured
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.language import ENGLISH
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.style import tidy_caption
from wiki_assist.text.words import words_of

MAX_FACTS = 3
MAX_FACT_WORDS = 30


def further_candidates(evidence: Evidence, known: Sequence[Candidate]) -> list[Candidate]:
    """List the further captions that are not among the `known` ones. All are people's words."""
    seen = {words_of(candidate.text) for candidate in known}
    found = [*_fuller_descriptions(evidence), *_reasons(evidence)]
    return [candidate for candidate in found if words_of(candidate.text) not in seen]


def _fuller_descriptions(evidence: Evidence) -> Iterator[Candidate]:
    for passage in evidence.of_kind("description"):
        text = tidy_caption(" ".join(split_sentences(passage.text)[:2]))
        if passage.language == ENGLISH and len(words_of(text)) <= MAX_COPIED_WORDS:
            yield Candidate(text, credit=FROM_DESCRIPTION)


def _reasons(evidence: Evidence) -> Iterator[Candidate]:
    """Yield the article's sentences about what is pictured. A long one ends at a clause."""
    title = evidence.text("title") or "the text"
    for fact in facts_about_the_pictured(evidence)[:MAX_FACTS]:
        cuts = [text for change, text in wordings(fact, evidence) if change == "clause"]
        whole = [text for text in cuts if fact_behind(text, evidence) and _has_a_predicate(text)]
        if fitting := [text for text in whole if len(words_of(text)) <= MAX_FACT_WORDS]:
            text = max(fitting, key=len).removesuffix(".") + "."
            yield Candidate(text, credit=title, is_from_article=True)


def _has_a_predicate(text: str) -> bool:
    """A cut before the verb leaves a name and its apposition."""
    return text.endswith(".") or tidy_caption(text).endswith(".")
