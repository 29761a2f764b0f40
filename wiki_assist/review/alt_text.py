"""What is wrong with an image's alt text, and what to put in it for this kind of picture."""

import re
from collections.abc import Iterator

from wiki_assist.review.caption_style import empty_form
from wiki_assist.review.findings import NO_ALT, RULES, Finding
from wiki_assist.text.words import word_set, words_of
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

ALT_CHARACTERS = 125


def alt_findings(image: ImageSlot) -> Iterator[Finding]:
    if not image.alt:
        yield Finding.of(NO_ALT)
    elif code := empty_form(image.alt, image.file):
        yield Finding.of(f"alt-{code}")
    elif words_of(image.alt) == words_of(image.caption or ""):
        yield Finding.of("alt-repeats-caption")
    elif len(image.alt) > ALT_CHARACTERS:
        yield Finding.of("alt-too-long", count=len(image.alt), limit=ALT_CHARACTERS)


def alt_prompt(file_name: str, caption: str | None = None, file: FileInfo | None = None) -> str:
    """Say what to include for this kind of picture, judged by the words that come with it."""
    texts = [caption or "", file_name, *([file.description, file.categories] if file else [])]
    for text in texts:
        # "Darwin at his house" shows no house: what follows a preposition is only the setting.
        subject = re.split(r" (?:at|in|on|near|from|with|by|during) ", text[:200])[0]
        words = set(words_of(subject))
        for kinds, prompt in RULES["alt"]["prompts"].items():
            if words & word_set(kinds):
                return str(prompt)
    return str(RULES["alt"]["any"])
