"""What is wrong with an image's alt text, and what to put in it for this kind of picture."""

import re
from collections.abc import Iterator

from wiki_assist.review.caption_style import is_file_name, is_placeholder
from wiki_assist.review.findings import NO_ALT, Finding
from wiki_assist.text.words import word_set, words_of
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import ImageSlot

ALT_CHARACTERS = 125

# Of two kinds that one text names, the earlier in this list counts: "Map of the castle" is a map.
_PROMPTS = (
    (
        "map maps locator karte carte mapa",
        "A map: name the area, and say what is marked and where it lies. Leave out the colours.",
    ),
    (
        "chart graph histogram plot timeline",
        "A chart: say what is measured, and give the trend or the comparison that matters.",
    ),
    (
        "diagram schematic scheme plan formula structure",
        "A diagram: name its main parts, and say how they are arranged or connected.",
    ),
    (
        "logo flag arms emblem seal crest insignia wappen",
        "An emblem: give its shapes and colours, and any words in it.",
    ),
    (
        "cover poster manuscript page letter newspaper screenshot inscription stamp signature",
        "A document: say what kind it is, quote its main words, and mention any picture on it.",
    ),
    (
        "painting drawing engraving fresco mural mosaic statue sculpture bust relief woodcut "
        "lithograph illustration cartoon",
        "A work of art: give its medium, then who or what it shows and what they are doing.",
    ),
    (
        "portrait headshot portraits",
        "A portrait: give the pose, expression and dress. The caption already gives the name.",
    ),
    (
        "church castle cathedral temple mosque palace building house tower bridge station hall "
        "lighthouse museum abbey mill",
        "A building: give its shape, size and material, and what stands around it.",
    ),
    (
        "view panorama landscape skyline valley lake river mountain coast beach island aerial",
        "A view: say what fills the foreground, then what lies behind it.",
    ),
    (
        "bird birds flower flowers leaves tree male female juvenile larva specimen species",
        "A plant or an animal: give its colours, its shape and markings, and its surroundings.",
    ),
)
_ANY_PICTURE = (
    "Say what someone would see: the main subject first, then what it is doing, and where."
)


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
        for kinds, prompt in _PROMPTS:
            if words & word_set(kinds):
                return prompt
    return _ANY_PICTURE
