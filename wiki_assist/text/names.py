"""Finds names in a text by their capitals, without a model."""

from collections.abc import Iterator

import regex

from wiki_assist.text.words import FUNCTION_WORDS

MAX_WORDS = 6
_CAPITALISED = r"\p{Lu}[\p{L}\p{M}\p{N}]*+"
_PARTICLE = r"(?:of|of the|de|de la|del|della|di|da|du|von|van|van de[nr]|der|ten|la|le|al|bin)"
_JOINT = rf"(?:[ -]| {_PARTICLE}[ -]|(?<=\b\p{{Lu}})['’]|(?<=\b\p{{Lu}}|\bSt)\. ?)"
_NAME = regex.compile(rf"\b{_CAPITALISED}(?:{_JOINT}{_CAPITALISED}){{0,{MAX_WORDS - 1}}}")


def find_names(text: str) -> Iterator[regex.Match[str]]:
    """Yield each run of capitalised words, such as "George W. Bush" or "Bay of Biscay".

    A small word that opens a sentence is left out. Any other first word counts as a name.
    """
    position = 0
    while name := _NAME.search(text, position):
        first = name[0].partition(" ")[0]
        is_small = first.istitle() and first.lower() in FUNCTION_WORDS
        position = name.start() + len(first) if is_small else name.end()
        if not is_small:
            yield name
