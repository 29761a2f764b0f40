"""Checks that a caption joins its words as the file page does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex

from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.candidates.stock import FROM_STOCK
from wiki_assist.captions.checks.claims import HARMLESS
from wiki_assist.captions.checks.fault import Case, Fault
from wiki_assist.evidence.article_facts import fact_behind
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import MONTH, content_words, names_it, stem, words_of

_REACH = 3
"""Two words belong together if a source has them this near, not counting small words."""
_MAX_SENTENCES = 20
_ASIDE = regex.compile(r" ?\([^()]{0,80}\)")
_ARTICLES = ("a", "an", "the", "its", "his", "her", "their")
_SETTING = ("", "in", "at", "on", "during")
_OWNING = ("of", "s", "by")
_DATE = regex.compile(rf"c?\d|{MONTH}")
_VERB_FORM = regex.compile(r"\p{Ll}{3,20}(?:ing|ed|s)")


@dataclass(frozen=True)
class _Word:
    text: str
    stem: str
    span: tuple[int, int]
    link: str
    """The small words before it, without articles: "of" in "view of the mill"."""
    follows_a_mark: bool
    is_aside: bool

    @property
    def opens_a_phrase(self) -> bool:
        return bool(self.link) or self.follows_a_mark


_Sentence = tuple[_Word, ...]


def spliced_words(candidate: Candidate, case: Case) -> Iterator[Fault]:
    """Find neighbours that no source links in that way, and a word that is said twice."""
    text, evidence = candidate.text, case.evidence
    if candidate.credit == FROM_STOCK or fact_behind(text, evidence):
        return
    sentences, words = _sentences(evidence), _words(text)
    known = {word.stem for sentence in sentences for word in sentence} - HARMLESS
    for first, second in pairwise(words):
        if not {first.stem, second.stem} <= known or _adds_a_setting(second, sentences, evidence):
            continue
        if not any(_links(sentence, first, second) for sentence in sentences):
            start, end = first.span[0], second.span[1]
            yield Fault("splice", f"No source says “{text[start:end]}”.", start, end)
    yield from _early_end(words, sentences)
    yield from _repeats(words, sentences)
    yield from _nouns_made_verbs(words, sentences)


def _words(text: str) -> _Sentence:
    words, end, depth = [], 0, 0
    for word in content_words(text):
        joint, end = text[end : word.start()], word.end()
        link = " ".join(small for small in words_of(joint) if small not in _ARTICLES)
        follows_a_mark = bool(regex.search(r"[,;:(]| [-–—] ", joint))
        depth += joint.count("(") - joint.count(")")
        words.append(_Word(word[0], stem(word[0]), word.span(), link, follows_a_mark, depth > 0))
    return tuple(words)


@lru_cache(maxsize=64)
def _sentences(evidence: Evidence) -> list[_Sentence]:
    """Read each sentence about the picture, with its asides and without them."""
    passages = [*evidence.about_the_picture, *evidence.of_kind("title")]
    texts = [text for p in passages for text in split_sentences(p.text)[:_MAX_SENTENCES]]
    return [_words(text) for text in dict.fromkeys([*texts, *(_ASIDE.sub("", t) for t in texts)])]


def _adds_a_setting(word: _Word, sentences: list[_Sentence], evidence: Evidence) -> bool:
    """Where and when may come from any part of the file page. Other checks judge those."""
    if not word.opens_a_phrase or word.link not in _SETTING or word.text.islower():
        return False
    if _DATE.match(word.text):
        return True
    if word.link == "on":
        return False
    if names_it(evidence.text("file name", "place", "title", "section"), word.text):
        return True
    uses = (pair for sentence in sentences for pair in pairwise(sentence))
    places = [own for _, own in uses if _is_set_apart(own)] + [s[-1] for s in sentences if s]
    return any(own.stem == word.stem for own in places)


def _is_set_apart(word: _Word) -> bool:
    return word.opens_a_phrase and word.link in (*_SETTING, "of")


def _links(sentence: _Sentence, first: _Word, second: _Word) -> bool:
    firsts, seconds = (
        [place for place, own in enumerate(sentence) if own.stem == word.stem]
        for word in (first, second)
    )
    return any(_links_at(sentence, a, b, second) for a in firsts for b in seconds if a != b)


def _links_at(sentence: _Sentence, first: int, second: int, word: _Word) -> bool:
    """Tell whether the words at two places of a source stand as `word` does to the one before."""
    between = sentence[min(first, second) + 1 : max(first, second) + 1]
    links = {own.link for own in between}
    is_near = len(between) <= _REACH
    if not word.opens_a_phrase:
        return is_near
    if word.link == "s":
        return is_near and not links.isdisjoint(_OWNING)
    if word.link == "of":
        return is_near and links <= {"", "in", "at", *_OWNING}
    if second < first:
        return (
            is_near
            and word.link in (*_SETTING, "and")
            and links <= {word.link, ""}
            and any(own.opens_a_phrase for own in between)
        )
    has_the_link = any(f"{link} ".startswith(f"{word.link} ") for link in links)
    is_loose = not word.link or (is_near and word.link in _SETTING)
    return (has_the_link or is_loose) and _are_whole_phrases(between[:-1])


def _are_whole_phrases(left_out: _Sentence) -> bool:
    """A long description may lose whole phrases or a word, but not the end of a phrase."""
    words = [word for word in left_out if not word.is_aside]
    if len(words) < 2 or words[0].link or not words[0].text.islower():
        return True
    return words[0].follows_a_mark or bool(_VERB_FORM.fullmatch(words[0].text))


def _early_end(words: _Sentence, sentences: list[_Sentence]) -> Iterator[Fault]:
    """ "The former Tern chief of boat" cannot end at "Tern"."""
    for last in words[-1:]:
        rests = [s[i + 1 :] for s in sentences for i, own in enumerate(s) if own.stem == last.stem]
        if rests and not last.text.islower() and not any(map(_are_whole_phrases, rests)):
            yield Fault("splice", f"The file page goes on after “{last.text}”.", *last.span)


def _repeats(words: _Sentence, sentences: list[_Sentence]) -> Iterator[Fault]:
    seen = Counter[str]()
    for word in words:
        seen[word.stem] += 1
        counts = (sum(own.stem == word.stem for own in sentence) for sentence in sentences)
        if seen[word.stem] > 1 and seen[word.stem] > max(counts, default=1):
            yield Fault("splice", f"No source says “{word.text}” twice.", *word.span)


def _nouns_made_verbs(words: _Sentence, sentences: list[_Sentence]) -> Iterator[Fault]:
    """A motorway's exit is no motorway exiting."""
    for word in words:
        if word.text.endswith(("ing", "ed")) and word.stem not in HARMLESS:
            forms = {own.text.lower() for s in sentences for own in s if own.stem == word.stem}
            if forms and not any(form.endswith(("ing", "ed", "s")) for form in forms):
                yield Fault("splice", f"No source says “{word.text}”.", *word.span)
