"""Carries letters that the tokenizer lacks through the model and back (Wałęsa, not Wa<unk>sa)."""

import re
from collections.abc import Callable, Iterable

import regex
from anyascii import anyascii

from wiki_assist.text.words import WORD

_PIECE = regex.compile(rf"({WORD.pattern})|\S")
# MNEM counts its sentinels up from 0; these count down, so the two never meet.
_PLACEHOLDERS = [f"<extra_id_{number}>" for number in range(99, 69, -1)]
_SENTINEL = re.compile(r"<extra_id_\d+>")


class Spelling:
    """A reversible respelling of one input's words in characters that the model can write.

    A word becomes its ASCII form where that is safe to map back, else a placeholder token.
    Where the texts spell a name both ways, the earlier text decides.
    """

    def __init__(self, texts: Iterable[str], writable: Callable[[str], bool]) -> None:
        self._writable = writable
        self._stand_ins: dict[str, str] = {}
        self._originals: dict[str, str] = {}
        in_order = dict.fromkeys(word for text in texts for word in WORD.findall(text))
        words = {word: rank for rank, word in enumerate(in_order)}
        placeholders = iter(_PLACEHOLDERS)
        for word in words:
            folded = self._fold_word(word)
            if folded == word:
                continue
            # "β" as "b" would be mapped back in the wrong places; "Sao" beside "São" is one name.
            safe = (
                len(folded) > 2
                and WORD.fullmatch(folded)
                and folded not in self._originals
                and (folded not in words or folded[0].isupper())
            )
            stand_in = folded if safe else next(placeholders, "")
            self._stand_ins[word] = stand_in
            if stand_in and words[word] <= words.get(stand_in, len(words)):
                self._originals[stand_in] = word

    def fold(self, text: str) -> str:
        return " ".join(_PIECE.sub(self._fold_piece, text).split())

    def restore(self, text: str) -> str:
        text = _SENTINEL.sub(lambda mark: self._restore_placeholder(mark[0]), text)
        text = WORD.sub(lambda word: self._originals.get(word[0], word[0]), text)
        # The tokenizer forgets the spaces around a placeholder: put back the usual ones.
        text = re.sub(r"(?<=[(\[“/-])\s*\0|\0\s*(?=[)\]”.,;:/-])", "", text)
        return " ".join(text.replace("\0", " ").split())

    def _restore_placeholder(self, mark: str) -> str:
        return f"\0{self._originals[mark]}\0" if mark in self._originals else " "

    def _fold_piece(self, piece: regex.Match[str]) -> str:
        if piece[1]:
            return self._stand_ins.get(piece[1], self._fold_word(piece[1]))
        symbol = piece[0] if self._writable(piece[0]) else anyascii(piece[0])
        return symbol if len(symbol) <= 3 and all(map(self._writable, symbol)) else " "

    def _fold_word(self, word: str) -> str:
        if all(map(self._writable, word)):
            return word
        return "".join(filter(self._writable, anyascii(word)))
