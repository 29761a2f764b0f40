"""Picks out the words of a caption that claim a fact: its names and numbers."""

from collections.abc import Iterator

import regex

from wiki_assist.text.sentences import ends_in_abbreviation
from wiki_assist.text.words import WORD, word_set

# Capitalised only because they open a caption. Any other first word is looked up like a name.
COMMON_OPENERS = word_set(
    """a an the this these that those its his her their some several many one two three four
    five six another both each in on at of from with by for after before during inside outside
    near above below under around along across looking as view views aerial panorama panoramic
    map maps location locations diagram chart graph plan illustration drawing painting portrait
    photograph photo picture image statue bust sketch engraving lithograph poster logo flag
    coat seal sign signature cover title page interior exterior entrance front rear side main
    detail close part section example examples typical traditional modern old new early late
    former original first second male female young adult members remains ruins site model
    replica structure distribution comparison satellite scene artist depiction schematic
    cross top bottom left right various different small large track path route street"""
)


def checked_words(caption: str) -> Iterator[regex.Match[str]]:
    """Yield the words with a capital or a digit, and those in a script without case."""
    for word in WORD.finditer(caption):
        if regex.search(r"[\p{Lu}\p{Lt}\p{Lo}\p{N}]", word[0]):
            before = caption[: word.start()].rstrip(" \"“'‘(")
            opens = not before or (before[-1] in ".!?:" and not ends_in_abbreviation(before))
            if not (opens and word[0].istitle() and word[0].lower() in COMMON_OPENERS):
                yield word
