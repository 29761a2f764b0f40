"""Finds the passages that support each part of a caption."""

from dataclasses import dataclass

from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.passages import Passage, PassageKind
from wiki_assist.evidence.reasons import Reason
from wiki_assist.evidence.word_index import index_of
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import content_words, stem

Span = tuple[int, int]
MAX_CITATIONS = 4


@dataclass(frozen=True)
class Citation:
    """One sentence of a source, and the parts of a caption whose words it has."""

    kind: PassageKind
    text: str
    language: str
    link: str
    spans: tuple[Span, ...]


def citations_for(
    caption: str, evidence: Evidence, reason: Reason | None = None
) -> tuple[Citation, ...]:
    """Cover the caption's words with few sentences. The file page goes before the article."""
    words = {word.span(): stem(word[0]) for word in content_words(caption)}
    uncovered, citations = dict(words), []
    if reason:
        source = reason.sentence
        spans = (reason.span,)
        citations.append(Citation(source.kind, source.text, source.language, source.link, spans))
        uncovered = {span: word for span, word in words.items() if span[0] < reason.span[0]}
    tiers = [
        evidence.about_the_picture,
        evidence.of_kind("author", "title", "heading"),
        [] if reason else evidence.of_kind("section"),
    ]
    for passages in tiers:
        sentences = [(p, text) for p in _with_any(passages, uncovered) for text in _sentences(p)]
        while sentences and len(citations) < MAX_CITATIONS:
            passage, text = max(sentences, key=lambda pair: len(_covered(pair[1], uncovered)))
            if not (covered := _covered(text, uncovered)):
                break
            parts = _joined(covered, list(words))
            citations.append(Citation(passage.kind, text, passage.language, passage.link, parts))
            uncovered = {span: word for span, word in uncovered.items() if span not in covered}
    return tuple(citations)


def _with_any(passages: list[Passage], words: dict[Span, str]) -> list[Passage]:
    return [passage for passage in passages if _covered(passage.text, words)]


def _sentences(passage: Passage) -> list[str]:
    return split_sentences(passage.text)[:200]


def _covered(text: str, words: dict[Span, str]) -> list[Span]:
    stems = index_of(text).stems
    return [span for span, word in words.items() if word in stems]


def _joined(spans: list[Span], every_word: list[Span]) -> tuple[Span, ...]:
    """Join spans that only small words part."""
    follows = dict(zip(every_word[1:], every_word, strict=False))
    joined: list[Span] = []
    for span in spans:
        start = joined.pop()[0] if follows.get(span) in spans else span[0]
        joined.append((start, span[1]))
    return tuple(joined)
