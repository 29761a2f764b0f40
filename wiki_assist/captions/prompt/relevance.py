"""Brings forward the parts of a section or a description that bear on a picture here."""

from collections import Counter
from collections.abc import Sequence

import regex

from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import WORD_LISTS, words_of

_WITH_SIDE = r"(?<name>\p{Lu}[^(),]{2,40}) \((?<side>left|right)\)"
_PAIR = regex.compile(
    rf"{_WITH_SIDE} (?:and|with) {_WITH_SIDE}(?=\.?$| (?:in|at|on|\w{{2,20}}ing) )"
)
_STOP_WORDS = frozenset(WORD_LISTS["stop_words"])


def relevant_sentences(section: str, about: str, max_words: int, names: Sequence[str] = ()) -> str:
    """Keep sentences with one of `names`, then those that share rare words with `about`."""
    sentences = split_sentences(section)
    wanted = _stems(about)
    shared = [_stems(sentence) & wanted for sentence in sentences]
    spread = Counter(stem for stems in shared for stem in stems)
    # Among equals the earlier sentence wins: a section opens with its subject.
    ranked = sorted(
        range(len(sentences)),
        key=lambda i: (
            -sum(name in sentences[i] for name in names),
            -sum(1 / spread[stem] for stem in sorted(shared[i])),
        ),
    )
    chosen: dict[int, str] = {}
    room = max_words
    for index in ranked:
        words = sentences[index].split()
        if chosen and len(words) > room:
            break
        chosen[index] = " ".join(_best_window(words, _stems(" ".join(names)) or wanted, room))
        room -= len(words)
    return " ".join(chosen[index] for index in sorted(chosen))


def subject_early(description: str, title: str) -> str:
    """Move up the sentence that names the article's subject, if the first two do not."""
    sentences, subject = split_sentences(description), _stems(title)
    best = max(sentences, key=lambda sentence: len(subject & _stems(sentence)), default="")
    if best in sentences[:2] or not best:
        return description
    sentences.remove(best)
    return " ".join([sentences[0], best, *sentences[1:]])


def subject_first(text: str, subject: str) -> str:
    """Turn "Ann Lee (left) and Jo Roe (right)" into "Roe (right) with Ann Lee", for Jo Roe."""
    pair = _PAIR.match(text)
    if not pair or subject not in (names := pair.captures("name")):
        return text
    own = names.index(subject)
    side, other = pair.captures("side")[own], names[1 - own]
    return f"{subject.split()[-1]} ({side}) with {other}{text[pair.end() :]}"


def _best_window(words: list[str], wanted: set[str], size: int) -> list[str]:
    """Cut an overlong sentence (often a list) so that it starts a little before a match."""
    first = next((i for i, word in enumerate(words) if _stems(word) & wanted), 0)
    start = 0 if first < size * 3 // 4 else min(first - size // 4, max(0, len(words) - size))
    return words[start : start + size]


def _stems(text: str) -> set[str]:
    return {word[:6] for word in words_of(text) if len(word) > 2 and word not in _STOP_WORDS}
