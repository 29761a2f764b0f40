"""What is wrong with an image's caption or alt text, as advice with its guideline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wiki_assist.review.conflicts import conflicting_name, conflicting_year
from wiki_assist.text.fragments import is_fragment
from wiki_assist.text.style import CREDIT, without_final_stop
from wiki_assist.text.words import WORD
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.slots import PICTURE_EXTENSIONS, ImageSlot

NO_ALT = "no-alt"
MISSING_FILE = "missing-file"
SUCCINCT_WORDS = 25
# The guideline says "about", so advice starts a little above it.
TOO_MANY_WORDS = 30

_CAPTIONS = "https://en.wikipedia.org/wiki/Wikipedia:Manual_of_Style/Captions"
_ALT = "https://en.wikipedia.org/wiki/Wikipedia:Manual_of_Style/Accessibility/Alternative_text_for_images"
_GUIDELINES = {
    MISSING_FILE: "https://en.wikipedia.org/wiki/Category:Articles_with_missing_files",
    "no-caption": _CAPTIONS,
    "file-name": _CAPTIONS,
    "credit": f"{_CAPTIONS}#Credits",
    "full-stop": f"{_CAPTIONS}#Formatting_and_punctuation",
    "bold": f"{_CAPTIONS}#Formatting_and_punctuation",
    "too-long": f"{_CAPTIONS}#Succinctness",
    "image-of": f"{_CAPTIONS}#Succinctness",
    "year-conflict": "https://en.wikipedia.org/wiki/Wikipedia:Verifiability",
    "name-conflict": "https://en.wikipedia.org/wiki/Wikipedia:Verifiability",
    NO_ALT: _ALT,
    "alt-repeats-caption": _ALT,
    "alt-file-name": _ALT,
}
_FILE_NAME = re.compile(
    rf"(?i)\w\.(?:{PICTURE_EXTENSIONS})$|^(?:IMG|DSC[FN]?|PXL)[ _-]?\d{{3,}}\w*$"
)
# A linked photographer is notable, and may be named.
# A key to a map, a diagram or a group needs its length.
_KEY = re.compile(
    r"(?i)\{\{\s*(?:legend|colou?r ?box|font ?colou?r)|<br|\n\s*[*#:]|\bclockwise\b|"
    r"(?:from|to) (?:top )?(?:left|right)|"
    r"\b(?:left|top)\b.*\b(?:right|bottom)\b|\b1[.):].*\b2[.):]|\[1\].*\[2\]|\(a\).*\(b\)|"
    r"(?:\b(?:red|blue|green|yellow|orange|purple|pink|gr[ae]y)\b.*){2}"
)


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    guideline: str

    @property
    def about_caption(self) -> bool:
        return self.code != MISSING_FILE and self.guideline != _ALT


def findings_for(
    image: ImageSlot, wikitext: str, file: FileInfo | None, missing: bool = False
) -> list[Finding]:
    """`wikitext` is the caption's. `file` is None where the file page is unknown."""
    if missing:
        advice = [(MISSING_FILE, "The wiki has no such file. Correct its name or remove it.")]
    else:
        advice = [*_caption_advice(image, wikitext, file), *_alt_advice(image)]
    return [Finding(code, message, _GUIDELINES[code]) for code, message in advice]


def _caption_advice(
    image: ImageSlot, wikitext: str, file: FileInfo | None
) -> Iterator[tuple[str, str]]:
    caption = image.caption
    if not caption:
        if image.expects_caption and not wikitext:
            yield "no-caption", "There is no caption. Consider saying what this shows."
        return
    if _is_file_name(caption, image.file):
        yield "file-name", "The caption is a file name. Consider saying what this shows."
        return
    unreferenced = re.sub(r"(?s)<ref\b[^<>]*/>|<ref\b.*?</ref>|<!--.*?-->", "", wikitext).strip()
    if CREDIT.search(unreferenced):
        yield (
            "credit",
            "Credits belong on the file page, unless the creator matters to the subject.",
        )
    if without_final_stop(caption) != caption and is_fragment(caption):
        yield "full-stop", "This reads as a fragment, which takes no final full stop."
    if re.fullmatch(r"'''(?:(?!''').)+'''", unreferenced):
        yield "bold", "A caption is not set in bold."
    if re.match(r"(?i)(?:this is )?(?:an? )?(?:image|picture|photo) of\b", caption):
        yield (
            "image-of",
            "Readers can see that it is a picture. Consider starting with its subject.",
        )
    shared = image.caption_field and image.caption_field.shared
    if (count := len(caption.split())) > TOO_MANY_WORDS and not (
        shared or _KEY.search(unreferenced)
    ):
        yield (
            "too-long",
            f"{count} words. Consider {SUCCINCT_WORDS} or so, with the rest in the text.",
        )
    if file and not shared:
        if years := conflicting_year(caption, file):
            yield (
                "year-conflict",
                "The caption says {}, the file page {}. Check which.".format(*years),
            )
        if names := conflicting_name(caption, file):
            yield (
                "name-conflict",
                "The caption says {}, the file page {}. Check which.".format(*names),
            )


def _alt_advice(image: ImageSlot) -> Iterator[tuple[str, str]]:
    if not image.alt:
        yield NO_ALT, "There is no alt text for readers who cannot see the image."
    elif _is_file_name(image.alt, image.file):
        yield "alt-file-name", "The alt text is a file name. Consider describing the picture."
    elif WORD.findall(image.alt.casefold()) == WORD.findall((image.caption or "").casefold()):
        yield "alt-repeats-caption", "The alt text repeats the caption, so it is read out twice."


def _is_file_name(text: str, file: str) -> bool:
    """ "Ludlow Castle" under Ludlow Castle.jpg is a good caption; "Ludlow_Castle_02" is not."""
    stem = file.rpartition(".")[0]
    untidy = "_" in text or bool(re.search(r"[ -]0\d+$|\d{6,}", text))
    return bool(_FILE_NAME.search(text)) or (untidy and text.replace("_", " ") == stem)
