"""Tells an English sentence from a fragment, by a small recurrent network that runs in NumPy."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray

from wiki_assist.text.sentences import split_sentences

WEIGHTS = Path(__file__).with_name("fragments.npz")
"""`training.fit_fragments` writes it."""
MAX_TOKENS = 60
SURELY_A_FRAGMENT = 0.05
LIKELY_A_SENTENCE = 0.8
"""Between these two chances, a caption is left as its editor wrote it."""
BEYOND_DOUBT = 0.01
"""Above this chance, only an editor may drop a stop."""
FEW_WORDS, SURELY_A_SENTENCE = 4, 0.9
"""So few words can often be read either way, as "Hong Kong protests" can, and need more."""
_ASIDE = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_QUOTATION = regex.compile(r"\"[^\"]*\"|“[^“”]*”")
_CLAUSE_END = regex.compile(r"[;:] (?![^()]{0,200}\))")
# "The mill burned in 1902" is a sentence, and "The mill painted in 1902" is none.
_READS_BOTH_WAYS = regex.compile(
    r"(?!An? )(?:[\w'-]+ ){1,3}(?!pictured|photographed)[a-z]{2,}ed(?! by )(?: \S+){0,5}\.?"
)
_TOKEN = regex.compile(r"'s\b|\w+(?:[.,]\d+)*|[,;:'–—-]")


def is_fragment(caption: str, most_chance: float = SURELY_A_FRAGMENT) -> bool:
    """Tell whether a caption is surely one phrase with no main verb."""
    asides = [aside[1:-1] for aside in _ASIDE.findall(caption) if aside[-2] == "."]
    parts = (part for text in (caption, *asides) for part in _CLAUSE_END.split(text))
    is_plain = len(split_sentences(caption)) == 1 and not _READS_BOTH_WAYS.fullmatch(caption)
    return is_plain and all(sentence_chance(part) <= most_chance for part in parts)


def has_sentence(caption: str) -> bool:
    """Tell whether some part of a caption is a full sentence."""
    for part in (part for whole in split_sentences(caption) for part in _CLAUSE_END.split(whole)):
        is_short = len(tokens_of(part)) <= FEW_WORDS
        if sentence_chance(part) >= (SURELY_A_SENTENCE if is_short else LIKELY_A_SENTENCE):
            return True
    return False


@lru_cache(maxsize=4096)
def sentence_chance(text: str) -> float:
    """Give the chance that a text is a full sentence. Its final stop is not read."""
    if len(tokens := tokens_of(text)) < 2:
        return 0.0
    rows, weights = _model()
    words = weights["vectors"][[[rows.get(trait, 0) for trait in token] for token in tokens]]
    words = words.sum(axis=1)
    states = [_lstm_peaks(words, weights["forward"]), _lstm_peaks(words[::-1], weights["backward"])]
    return float(_sigmoid(np.concatenate([*states, [1]]) @ weights["verdict"]))


def tokens_of(text: str) -> list[tuple[str, str, str]]:
    """Give each token's word, shape and ending. A name has only its shape."""
    text = _QUOTATION.sub(" Quotation ", _ASIDE.sub(" ", text)).replace("’", "'")
    tokens = []
    for place, word in enumerate(_TOKEN.findall(text)[:MAX_TOKENS]):
        shape = "<number>" if word[0].isdigit() else "<capital>" if word[0].isupper() else "<small>"
        is_read = shape == "<small>" or word in ("A", "An", "The") or (not place and word.istitle())
        tokens.append((word.lower() if is_read else "", shape, f"<{word[-2:]}" if is_read else ""))
    return tokens


def _lstm_peaks(words: NDArray[np.float32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """Run an LSTM over the words, and give each unit's highest value."""
    state = memory = np.zeros(len(weights) // 4, np.float32)
    states = []
    for word in words:
        gates = (weights @ np.concatenate([word, state, [1]])).reshape(4, -1)
        admit, keep, _, show = _sigmoid(gates)
        memory = keep * memory + admit * np.tanh(gates[2])
        states.append(state := show * np.tanh(memory))
    return np.asarray(np.max(states, axis=0))


def _sigmoid(odds: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


@cache
def _model() -> tuple[dict[str, int], dict[str, NDArray[np.float32]]]:
    with np.load(WEIGHTS) as stored:
        traits = stored["traits"].tobytes().decode().split("\n")
        weights = {name: stored[name].astype(np.float32) for name in stored if name != "traits"}
    return {trait: row for row, trait in enumerate(traits)}, weights
