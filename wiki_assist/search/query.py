"""What a search asks for: a section's names, the searches to run, and texts for the encoder."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.names import find_names
from wiki_assist.text.rarity import rarity
from wiki_assist.text.words import FUNCTION_WORDS, WORD, plain_words, words_of

COMMON = 2.5
"""Below this rarity a word says nothing about a picture."""
RARE = 5.0
"""A word of this rarity narrows a search by itself."""
MAX_CHARACTERS = 20_000
_LOWER_CASE = regex.compile(r"\b\p{Ll}{3,}")
_SMALL_WORD = 2.0
_LINKED, _ABBREVIATED = 2.0, 0.5
_DIGEST_WORDS = 24
BACK_OFF = 0.8
"""A shorter wording has this share of the longer one's priority."""
PLAIN_WORD = 0.7
"""The priority of the section's most telling word in lower case. Its first name has 1."""
_FIRST = 2.0
_NAMES, _PLAIN_WORDS = 30, 8

Search = tuple[float, tuple[str, ...]]
"""A priority, and ways to ask for one thing, from the most exact to the shortest."""


@dataclass(frozen=True)
class Name:
    text: str
    weight: float
    link: str = ""
    """The article that the section links for it."""


def section_names(text: str, links: Sequence[str] = ()) -> list[Name]:
    """List the names and linked titles, with the rare, repeated, early and linked ones first."""
    text = text[:MAX_CHARACTERS]
    counts = Counter(plain_words(text))
    targets = {without_qualifier(link): link for link in links}
    places = {name: text.index(name) if name in text else len(text) for name in targets}
    for name, place in _capitalised(text):
        places.setdefault(name, place)
    names = []
    for name, place in places.items():
        words = plain_words(name)
        telling = [rarity(w) * (1 + math.log(counts[w] or 1) / 2) for w in words if len(w) > 2]
        is_everyday = len(words) == 1 and (rarity(words[0]) < RARE or is_ordinary_word(name))
        if not telling or (is_everyday and name not in targets):
            continue
        weight = max(telling) * (1 - 0.4 * place / max(len(text), 1))
        weight *= _LINKED if name in targets else 1
        weight *= _ABBREVIATED if name.isupper() else 1
        names.append(Name(name, weight, targets.get(name, "")))
    return sorted(names, key=lambda name: -name.weight)


def without_qualifier(title: str) -> str:
    """Turn "Mercury (planet)" into "Mercury", and "Ludlow, Shropshire" into "Ludlow"."""
    return regex.sub(r" \([^()]*\)$|, .*", "", title)


def has_all_words(text: str, wanted: str) -> bool:
    """Tell whether a text has each of some words, in any order, case and number."""
    have, need = (
        {word.removesuffix("s") for word in plain_words(part) if word not in FUNCTION_WORDS}
        for part in (text, wanted)
    )
    return bool(need) and need <= have


def word_rarity(word: str) -> float:
    """Give the rarity of a word in any script."""
    return max(map(rarity, plain_words(word)), default=0.0)


def rare_words(text: str, least: float = RARE) -> list[str]:
    """List a text's rare words as they are spelt, the rarest first."""
    words = (word for word in WORD.findall(text) if len(word.encode()) > 2 and not word.isdecimal())
    rare = (word for word in dict.fromkeys(words) if word_rarity(word) >= least)
    return sorted(rare, key=word_rarity)[::-1]


def _capitalised(text: str) -> Iterator[tuple[str, int]]:
    for match in find_names(text):
        first, _, rest = match[0].partition(" ")
        # A sentence's first word has its capital by chance.
        name = rest if rest and word_rarity(first) < _SMALL_WORD else match[0]
        yield name.removeprefix("of "), match.start()


@dataclass(frozen=True)
class Query:
    title: str = ""
    heading: str = ""
    body: str = ""
    links: tuple[str, ...] = ()

    @property
    def topic(self) -> str:
        return ", ".join(filter(None, [self.heading, self.title]))

    @cached_property
    def phrases(self) -> list[str]:
        """The whole section's names and words, with the rare and repeated ones first."""
        text = self.body
        found = Counter([*(name[0] for name in find_names(text)), *_LOWER_CASE.findall(text)])
        weights = {
            phrase: rarest * (1 + math.log(count)) * (1.2 if phrase[0].isupper() else 1)
            for phrase, count in found.items()
            if (rarest := word_rarity(phrase)) > COMMON
        }
        return sorted(weights, key=lambda phrase: -weights[phrase])

    @cached_property
    def names(self) -> list[Name]:
        return section_names(self.body, self.links)

    @property
    def views(self) -> list[str]:
        """Three texts for the encoder, which reads 64 tokens: topic, opening and key phrases."""
        digest = " ".join(", ".join(self.phrases).split()[:_DIGEST_WORDS])
        opening = " ".join(self.body.split()[:60])
        return [text or self.topic or opening for text in (self.topic, opening, digest)]

    @property
    def search_words(self) -> list[str]:
        words = plain_words(" ".join([self.topic, *self.phrases]))
        return [word for word in dict.fromkeys(words) if rarity(word) > COMMON][:80]


def section_searches(query: Query) -> list[Search]:
    """Ask for the article's subject, for the heading, and for what the section names."""
    subject = without_qualifier(query.title)
    searches: list[Search] = [(_FIRST, _backed_off(subject))]
    searches += [(1.1, (wording,)) for wording in (query.title, f"{subject} {query.heading}")]
    if rare_words(query.heading):
        searches.append((0.8, _backed_off(query.heading)))
    known = set(words_of(query.title))
    names = [name for name in query.names if not known.issuperset(words_of(name.text))][:_NAMES]
    searches += [(name.weight / (names[0].weight or 1), _backed_off(name.text)) for name in names]
    plain = [word for word in query.phrases if word.islower() and word not in known]
    for place, word in enumerate(plain[:_PLAIN_WORDS]):
        wordings = (f"{subject} {word}", *rare_words(word))
        searches.append((PLAIN_WORD - 0.05 * place, wordings))
    return searches


def typed_searches(words: str, title: str) -> list[Search]:
    """Ask for what the editor typed, by itself and with the article's subject."""
    return [(_FIRST, _backed_off(words)), (1, (f"{without_qualifier(title)} {words}",))]


def run_searches(
    searches: Sequence[Search], find: Callable[[str], list[str]], budget: int, limit: int
) -> Iterator[tuple[str, list[str]]]:
    """Yield at most `budget` searches with their hits, the most promising first.

    `find` gives `limit` hits at most. After a full answer, narrower searches are worth their
    request. After any other they are not, and a shorter wording is tried.
    """
    waiting = sorted((-priority, wordings) for priority, wordings in searches)  # and so a heap
    answers: dict[frozenset[str], list[str]] = {}
    while waiting and len(answers) < budget:
        rank, (wording, *shorter) = heapq.heappop(waiting)
        words = frozenset(words_of(wording))
        # A search wants every word, so more words than a complete answer had find nothing new.
        is_covered = any(asked <= words and len(hits) < limit for asked, hits in answers.items())
        if words and words not in answers and not is_covered:
            answers[words] = find(wording)
            yield wording, answers[words]
        if shorter and len(answers.get(words, ())) < limit:
            heapq.heappush(waiting, (rank * BACK_OFF, tuple(shorter)))


def _backed_off(text: str) -> tuple[str, ...]:
    """List the text, the two rarest words of a long one, and then each of those alone."""
    words = list(dict.fromkeys(WORD.findall(text)))
    telling = rare_words(text, COMMON)[:2]
    pairs = [" ".join(word for word in words if word in telling)] if len(telling) == 2 else []
    return text, *(pairs if len(words) > 2 else []), *telling
