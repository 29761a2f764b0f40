"""Finds the article's sentences about the thing pictured, and their part of a caption."""

import json
import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import regex

from wiki_assist.evidence.evidence import TELLING_KINDS, Evidence
from wiki_assist.evidence.passages import Passage
from wiki_assist.text.rarity import rarity
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.style import without_citation_marks
from wiki_assist.text.words import YEAR, content_words, stem, stems_of

WEIGHTS = Path(__file__).with_name("sentence-weights.json")
"""A logistic regression over `sentence_features`. `training.fit_sentences` writes it."""
SENTENCE_WORDS = range(6, 56)
MAX_SENTENCES = 2000
_END_OF_HEAD = regex.compile(r",| \(| (?:in|at|on|from|by|with|during|near|after|\p{Ll}+ing)\b")
_PRONOUN = regex.compile(r"(?:He|She|It|They|His|Her|Its|Their)\b")
_LOOKS_BACK = regex.compile(r"(?:This|These|That|Such|However|Other|Another|Both)\b")
_DEFINES = regex.compile(r"\b(?:is|was|are|were|became) (?:an?|the|one)\b")
_STANDS_OUT = regex.compile(r"\b(?:first|only|most|last|\p{Ll}{3,}est|known|named|founded)\b")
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


def ranked_sentences(
    shown: str, evidence: Evidence, passage: Passage
) -> list[tuple[float, Passage]]:
    """Give each sentence's chance of saying why the thing `shown` is here, likeliest first."""
    sentences, weights = sentences_of(passage), _weights()
    rows = sentence_features(shown, evidence, [sentence.text for sentence in sentences])
    odds = [sum(weights[name] * value for name, value in row.items()) for row in rows]
    chances = [(1 + math.tanh(own / 2)) / 2 for own in odds]
    return sorted(zip(chances, sentences, strict=True), key=lambda pair: -pair[0])


def sentence_features(
    shown: str, evidence: Evidence, sentences: list[str]
) -> list[dict[str, float]]:
    """Describe each sentence by the numbers that tell whether it is about the thing `shown`."""
    title = _weighed(evidence.text("title"))
    whole, head = _weighed(shown), _weighed(head_of(shown))
    own = {word: weight for word, weight in whole.items() if word not in title}
    own_head = {word: weight for word, weight in head.items() if word not in title}
    names = _weighed(" ".join(word[0] for word in content_words(shown)[1:] if word[0].istitle()))
    file_name, pairs = _weighed(evidence.text("file name")), set(pairwise(whole))
    stems = [stems_of(sentence) for sentence in sentences]
    shares = [_share(own_head or head, words) for words in stems]
    best = max(shares, default=0)
    rows = []
    for place, (sentence, words) in enumerate(zip(sentences, stems, strict=True)):
        share, is_pronoun = shares[place], bool(_PRONOUN.match(sentence))
        rows.append(
            {
                "constant": 1.0,
                "head": share,
                "whole_head": float(share > 0.99),
                "no_head": float(share == 0),
                "behind_the_best": best - share,
                "head_is_subject": _share(own_head or head, words[:4]),
                "last_of_head": _share(dict(list(head.items())[-1:]), words),
                "shown": _share(whole, words),
                "beyond_title": _share(own, words),
                "rare_words": math.log1p(sum(own[word] for word in own.keys() & words) / 25),
                "names": _share(names, words),
                "phrases": math.log1p(len(pairs.intersection(pairwise(words)))),
                "file_name": _share(file_name, words),
                "title": _share(title, words),
                "shows_the_subject": float(not own_head),
                "head_of_the_subject": share * (not own_head),
                "first_mention": float(share > 0.5 and max(shares[:place][-20:], default=0) <= 0.5),
                "year": float(not set(YEAR.findall(shown)).isdisjoint(YEAR.findall(sentence))),
                "pronoun": float(is_pronoun),
                "pronoun_after_head": is_pronoun * (shares[place - 1] if place else 0),
                "looks_back": float(bool(_LOOKS_BACK.match(sentence))),
                "defines": float(bool(_DEFINES.search(sentence))),
                "stands_out": float(bool(_STANDS_OUT.search(sentence))),
                "opens": float(place == 0),
                "log_length": math.log1p(len(words)),
                "commas": math.log1p(sentence.count(",")),
                "quotes": float('"' in sentence or "“" in sentence),
            }
        )
    return rows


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


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))
    return weights
