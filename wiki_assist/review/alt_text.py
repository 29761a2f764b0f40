"""What is wrong with an image's alt text, and what to put in it for this kind of picture."""

import re
from collections.abc import Iterator

from wiki_assist.review.caption_style import is_file_name, is_placeholder
from wiki_assist.review.findings import NO_ALT, RULES, Finding
from wiki_assist.text.words import word_set, words_of
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

ALT_CHARACTERS = 125


def alt_findings(image: ImageSlot) -> Iterator[Finding]:
    if not image.alt:
        yield Finding.of(NO_ALT, "There is no alt text for readers who cannot see the image.")
    elif is_file_name(image.alt, image.file):
        advice = "The alt text is a file name. Consider describing the picture."
        yield Finding.of("alt-file-name", advice)
    elif is_placeholder(image.alt):
        advice = "The alt text is a placeholder. Consider describing the picture."
        yield Finding.of("alt-placeholder", advice)
    elif words_of(image.alt) == words_of(image.caption or ""):
        advice = "The alt text repeats the caption, so it is read out twice."
        yield Finding.of("alt-repeats-caption", advice)
    elif len(image.alt) > ALT_CHARACTERS:
        advice = (
            f"The alt text has {len(image.alt)} characters. Consider {ALT_CHARACTERS} or fewer."
        )
        yield Finding.of("alt-too-long", advice)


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
