"""Options of a file link that hide its caption, do nothing, or fix its size."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from wiki_assist.review.findings import Finding, Fix, quoted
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
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, FieldName, ImageSlot, Option

_MISTYPED_WIDTH = re.compile(
    r"(?i)(?:(?:width|size|px) ?=? ?)?(\d{2,3}) ?(?:p|x|px|xp|pix|pixels?|pt)?"
)
_MISTYPED_UPRIGHT = re.compile(r"(?i)up\w{3,6} ?[=:]? ?(\d?[.,]?\d{1,2})")
_MISTYPED_ALT = re.compile(r"(?is)alt(?: text)? ?[=:] ?(.*)")
_MISTYPED_OTHER = re.compile(r"(?i)(?:align|float|width|height|size|link|border) ?=.{0,20}|px")
_WORDS_NEAR_OPTIONS = frozenset("light night eight fight sight bright lift loft flame".split())
_Mend = tuple[OptionGroup, str]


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
        fix = Fix(f"Use “{option}”" if option else "Use the default", options=(("size", option),))
    advice = f"“{sizes[-1]}” overrides the reader's own size. Consider scaling with “upright”."
    yield Finding.of("fixed-size", advice, fix)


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
        words = plain_text(_source(page, text)[:MAX_FIELD_CHARACTERS], page.dialect)
        fix = Fix("Show the caption", options=(("frame", page.dialect.keyword("thumbnail")),))
        advice = f"Without a frame, readers do not see {quoted(words)}."
        yield Finding.of("hidden-caption", advice, fix)


def _stray_option(page: Page, image: ImageSlot) -> Iterator[Finding]:
    strays = options_in(image, "stray")
    texts: dict[FieldName, str] = {}
    if (caption := _caption_option(image)) and has_option_for_caption(page, image):
        worded = [stray for stray in strays if not _is_mistyped(page, stray.text)]
        texts["caption"] = _source(page, worded[-1]) if worded else ""
        advice = f"{quoted(caption.text)} is no option, so the wiki takes it for the caption."
        strays = [caption, *(stray for stray in strays if stray not in worded[-1:])]
    elif strays:
        words = plain_text(_source(page, strays[0])[:MAX_FIELD_CHARACTERS], page.dialect)
        advice = f"The wiki ignores {quoted(words)}, which is neither option nor caption."
    else:
        return
    options: dict[OptionGroup, str] = {"stray": ""}
    drops_words = False
    for stray in strays:
        if (alt := _MISTYPED_ALT.fullmatch(_source(page, stray))) and not image.alt:
            texts["alt"] = alt[1]
        elif (mend := _mended(page, stray.text)) and not options_in(image, mend[0]):
            options[mend[0]] = mend[1]
        else:
            drops_words |= bool(alt) or not _is_mistyped(page, stray.text)
    label = "Remove the ignored text" if drops_words else "Mend the option"
    fix = Fix(label, tuple(texts.items()), tuple(options.items()), is_mechanical=not drops_words)
    # Writing an unframed image's text would also give it a frame.
    is_safe = image.kind != "inline" or "caption" not in texts
    yield Finding.of("stray-option", advice, fix if is_safe else None)


def _is_mistyped(page: Page, text: str) -> bool:
    patterns = (_MISTYPED_ALT, _MISTYPED_OTHER)
    return bool(_mended(page, text)) or any(pattern.fullmatch(text) for pattern in patterns)


def _mended(page: Page, text: str) -> _Mend | None:
    """Guess the option that was meant, with its group."""
    pixels = 0.0
    if width := _MISTYPED_WIDTH.fullmatch(text):
        pixels = int(width[1])
    elif upright := _MISTYPED_UPRIGHT.fullmatch(text):
        pixels = float(upright[1].replace(",", ".")) * THUMBNAIL_WIDTH
    if (size := _upright_for(pixels, page)) is not None:
        return "size", size
    word = text.lower().removeprefix("align=").removeprefix("float=")
    groups: tuple[OptionGroup, ...] = ("side", "frame")
    for group in groups:
        for name in GROUPS[group]:
            for alias in page.dialect.options[name]:
                is_typo = len(alias) > 3 and name != "none" and OSA.distance(word, alias) == 1
                if word == alias or (
                    is_typo and text.islower() and word not in _WORDS_NEAR_OPTIONS
                ):
                    return group, alias
    return None


def _caption_option(image: ImageSlot) -> Option | None:
    return next((o for o in image.options if o.name == "caption" and o.text), None)


def _source(page: Page, option: Option) -> str:
    span = page.markup.trimmed(option)
    return page.wikitext[span.start : span.end]
