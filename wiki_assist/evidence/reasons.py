"""Finds the article's sentences about the thing pictured, and their part of a caption."""

from dataclasses import dataclass, replace
from functools import lru_cache

import regex

from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.evidence.passages import Passage
from wiki_assist.text.rarity import rarity
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.style import without_citation_marks
from wiki_assist.text.words import content_words, stem, stems_of

SENTENCE_WORDS = range(6, 56)
MAX_SENTENCES = 2000
_END_OF_HEAD = regex.compile(r",| \(| (?:in|at|on|from|by|with|during|near|after|\p{Ll}+ing)\b")
_ASIDE = regex.compile(r"\([^()]*\)")
_IN_A_NAME = regex.compile(r"\p{Lu}\S*\w (?:and )?$")
_THING_OF = regex.compile(r"(?:\w+ )?(?:\p{Ll}+ )?(\p{Ll}+|^\w+) (?:of|to|for) ")
_JOINT = regex.compile(r"[,;:.]\s+")


@dataclass(frozen=True)
class Reason:
    sentence: Passage
    span: tuple[int, int]
    """Where it stands in the caption."""


@lru_cache(maxsize=16)
def sentences_of(passage: Passage) -> list[Passage]:
    """List a passage's whole sentences that are of a length to draft from."""
    texts = map(without_citation_marks, split_sentences(passage.text)[:MAX_SENTENCES])
    whole = (text for text in texts if text.rstrip("\"”')").endswith((".", "!", "?")))
    return [replace(passage, text=t, names=()) for t in whole if len(t.split()) in SENTENCE_WORDS]


def sentences_on(shown: str, passage: Passage) -> list[Passage]:
    """List a passage's sentences that have words of the thing `shown`, those with most first."""
    whole, head = _weighed(shown), _weighed(head_of(shown))

    def overlap(sentence: Passage) -> float:
        words = stems_of(sentence.text)
        return _share(whole, words) + _share(head, words)

    return sorted(filter(overlap, sentences_of(passage)), key=overlap, reverse=True)


def head_of(caption: str) -> str:
    """Give a caption's opening phrase, which names the thing shown."""
    return str(_END_OF_HEAD.split(caption)[0] or caption)


def reason_span(caption: str, shown: str) -> tuple[int, int] | None:
    """Find where a caption goes on from what is `shown`. One new word makes no reason."""
    known = set(stems_of(shown))
    words = content_words(_ASIDE.sub(lambda aside: " " * len(aside[0]), caption))
    new = [word for word in words if stem(word[0]) not in known]
    if len(new) < 2:
        return None
    # A word or two before the thing's name, as in "The poet Keats", still says what is shown.
    named = next((word.start() for word in words[:4] if word not in new), 0)
    first = next((word for word in new if word.start() >= named), new[0])
    after = max((word.end() for word in words if word.end() < first.start()), default=0)
    aside = _ASIDE.search(caption, after, first.start())
    after = aside.end() if aside else after
    joint = _JOINT.search(caption, after, first.start())
    start = joint.end() if joint else caption.find(" ", after, first.start()) + 1 if after else 0
    return start or (first.start() if after else 0), len(caption.rstrip("."))


def opens_with(shown: str, caption: str) -> bool:
    """Tell whether a caption's subject is the thing `shown`, by its words and no longer name."""
    known, words = stems_of(shown), content_words(caption)
    first_new = next((word for word in words if stem(word[0]) not in known), None)
    opening = [stem(word[0]) for word in words if not first_new or word.end() < first_new.start()]
    if not opening or opening[0] not in known[:4]:
        return False
    if first_new and first_new[0].istitle() and _IN_A_NAME.search(caption[: first_new.start()]):
        return False
    # A statue of a poet is no poet, but his portrait may stand for him.
    thing = _THING_OF.match(shown)
    return not thing or stem(thing[1]) in opening or thing[1].lower() in ("portrait", "view")


def reason_in(caption: str, evidence: Evidence) -> Reason | None:
    """Find the part of anyone's caption that one sentence of the article has, and no file page."""
    told = evidence.text(*TELLING_KINDS, "title", "date taken", "place")
    if not (span := reason_span(caption, told)):
        return None
    whole, known = _weighed(caption), set(stems_of(told))
    new = {word: weight for word, weight in whole.items() if word not in known}
    sentences = [s for p in evidence.of_kind("section", "article") for s in sentences_of(p)]
    stems = {sentence: stems_of(sentence.text) for sentence in sentences}
    best = max(stems, key=lambda s: _share(new, stems[s]) + _share(whole, stems[s]), default=None)
    return Reason(best, span) if best and _share(new, stems[best]) >= 0.5 else None


def _weighed(text: str) -> dict[str, float]:
    """Give each word's stem its weight. A rare word counts for more, and a number for nothing."""
    words = (word[0] for word in content_words(text) if not word[0].isdigit())
    return {stem(word): 1 + rarity(word.lower()) ** 2 for word in words}


def _share(wanted: dict[str, float], words: list[str]) -> float:
    return sum(wanted[word] for word in wanted.keys() & words) / (sum(wanted.values()) or 1)
