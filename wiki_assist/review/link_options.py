"""Options of a file link that hide its caption, do nothing, or fix its size."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from wiki_assist.review.findings import WORDS, Finding, Fix, quoted
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.options import (
    GROUPS,
    MAX_UPRIGHT,
    MIN_UPRIGHT,
    THUMBNAIL_WIDTH,
    OptionGroup,
    can_resize,
    options_in,
    side_of,
    upright_option,
)
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, ImageSlot, Option

_MISTYPED_WIDTH = re.compile(
    r"(?i)(?:(?:width|size|px) ?=? ?)?(\d{2,3}) ?(?:p|x|px|xp|pix|pixels?|pt)?"
)
_MISTYPED_UPRIGHT = re.compile(r"(?i)up\w{3,6} ?[=:]? ?(\d?[.,]?\d{1,2})")
_MISTYPED_ALT = re.compile(r"(?is)alt(?: text)? ?[=:] ?(.*)")
_MISTYPED_OTHER = re.compile(r"(?i)(?:align|float|width|height|size|link|border) ?=.{0,20}|px")


def option_findings(page: Page, image: ImageSlot, file: FileInfo | None) -> Iterator[Finding]:
    yield from _stray_option(page, image)
    yield from _hidden_caption(page, image)
    yield from _fixed_size(page, image, file)


def has_option_for_caption(page: Page, image: ImageSlot) -> bool:
    """Tell whether what the wiki takes for the caption was meant as an option."""
    caption = _caption_option(image)
    if not caption or not _is_mistyped(page, caption.text):
        return False
    # Alone, "Left" may say which side the picture shows, and "747" which aircraft.
    is_plausible = caption.text.istitle() or re.fullmatch(r"\d*[1-9]", caption.text)
    return bool(options_in(image, "stray")) or not is_plausible


def shown_width(image: ImageSlot, file: FileInfo | None) -> int | None:
    """Work out the width that the link's pixels come to, if it has any and that can be known."""
    sizes = [option.value for option in image.options if option.name == "width"]
    if not sizes:
        return None
    width, _, height = (part.strip()[:9] for part in sizes[-1].removesuffix("px").partition("x"))
    if not height.isdecimal():
        return int(width) if width.isdecimal() else None
    if not (file and file.width and file.height):
        return None
    by_height = round(int(height) * file.width / file.height)
    return min(by_height, int(width)) if width else by_height


def _fixed_size(page: Page, image: ImageSlot, file: FileInfo | None) -> Iterator[Finding]:
    sizes = [option.text for option in image.options if option.name == "width"]
    # In a table or a template, pixels keep the pictures in step.
    if not (sizes and image.kind == "thumb" and image.stands_free and can_resize(image)):
        return
    fix = None
    if (option := _upright_for(shown_width(image, file) or 0, page)) is not None:
        fix = Fix(f"Use “{option}”" if option else "Use the default", {"size": option})
    yield Finding.of("fixed-size", fix, size=sizes[-1])


def _upright_for(pixels: float, page: Page) -> str | None:
    factor = pixels / THUMBNAIL_WIDTH
    return upright_option(factor, page) if MIN_UPRIGHT <= factor <= MAX_UPRIGHT else None


def _hidden_caption(page: Page, image: ImageSlot) -> Iterator[Finding]:
    text = _caption_option(image)
    if image.kind != "inline" or options_in(image, "frame") or not (text and image.stands_free):
        return
    # In a line of prose a tooltip is meant. Beside the text, or with links, a caption was.
    was_a_caption = side_of(image) in ("left", "right", "center") or "[[" in text.text
    if was_a_caption and not _is_mistyped(page, text.text):
        fix = Fix("Show the caption", {"frame": page.dialect.keyword("thumbnail")})
        yield Finding.of("hidden-caption", fix, words=_quoted(page, text))


def _stray_option(page: Page, image: ImageSlot) -> Iterator[Finding]:
    strays, key = options_in(image, "stray"), "stray-option"
    new_caption = new_alt = None
    if (caption := _caption_option(image)) and has_option_for_caption(page, image):
        worded = [stray for stray in strays if not _is_mistyped(page, stray.text)]
        new_caption, key = _source(page, worded[-1]) if worded else "", "stray-option.caption"
        strays = [caption, *(stray for stray in strays if stray not in worded[-1:])]
    if not strays:
        return
    options: dict[OptionGroup, str] = {"stray": ""}
    drops_words = False
    for stray in strays:
        if (alt := _MISTYPED_ALT.fullmatch(_source(page, stray))) and not image.alt:
            new_alt = alt[1]
        elif (mend := _mended(page, stray.text)) and not options_in(image, mend[0]):
            options[mend[0]] = mend[1]
        else:
            drops_words |= bool(alt) or not _is_mistyped(page, stray.text)
    label = "Remove the ignored text" if drops_words else "Mend the option"
    fix = Fix(label, options, caption=new_caption, alt=new_alt, is_mechanical=not drops_words)
    # Writing an unframed image's text would also give it a frame.
    is_safe = image.kind != "inline" or new_caption is None
    yield Finding.of(key, fix if is_safe else None, words=_quoted(page, strays[0]))


def _is_mistyped(page: Page, text: str) -> bool:
    patterns = (_MISTYPED_ALT, _MISTYPED_OTHER)
    return bool(_mended(page, text)) or any(pattern.fullmatch(text) for pattern in patterns)


def _mended(page: Page, text: str) -> tuple[OptionGroup, str] | None:
    """Guess the option that was meant, with its group."""
    pixels = 0.0
    if width := _MISTYPED_WIDTH.fullmatch(text):
        pixels = int(width[1])
    elif upright := _MISTYPED_UPRIGHT.fullmatch(text):
        pixels = float(upright[1].replace(",", ".")) * THUMBNAIL_WIDTH
    if (size := _upright_for(pixels, page)) is not None:
        return "size", size
    word = text.lower().removeprefix("align=").removeprefix("float=")
    may_be_a_typo = text.islower() and word not in WORDS["near_options"]
    for name in GROUPS["side"] + GROUPS["frame"]:
        for alias in page.dialect.options[name]:
            is_typo = len(alias) > 3 and name != "none" and OSA.distance(word, alias) == 1
            if word == alias or (is_typo and may_be_a_typo):
                return "side" if name in GROUPS["side"] else "frame", alias
    return None


def _caption_option(image: ImageSlot) -> Option | None:
    return next((o for o in image.options if o.name == "caption" and o.text), None)


def _source(page: Page, option: Option) -> str:
    return page.markup.source(page.markup.trimmed(option))


def _quoted(page: Page, option: Option) -> str:
    return quoted(plain_text(_source(page, option)[:MAX_FIELD_CHARACTERS], page.dialect))
