"""How rare a word or a part of one is in Wikipedia's prose, from a small table of hashed counts."""

import zlib
from functools import cache, lru_cache
from pathlib import Path

TABLE = Path(__file__).with_name("rarity.bin")
SLOTS = 2**19
STEPS = 16
"""A byte of the table is the inverse document frequency, in nats, times this."""
_GRAM = 4


@lru_cache(maxsize=50_000)
def grams(word: str) -> tuple[str, ...]:
    """Cut a word into runs of four letters, which match its other forms and its compounds."""
    marked = f"<{word}>"
    return tuple(f"#{marked[at : at + _GRAM]}" for at in range(max(1, len(marked) - _GRAM + 1)))


def slot(term: str) -> int:
    """Give a term's place in the table."""
    return zlib.crc32(term.encode()) % SLOTS


@lru_cache(maxsize=100_000)
def rarity(term: str) -> float:
    """Give a term's inverse document frequency: 0 for "the", about 10 for an unseen name."""
    return _table()[slot(term)] / STEPS


@cache
def _table() -> bytes:
    return zlib.decompress(TABLE.read_bytes())
