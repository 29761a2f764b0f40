"""Reads and rewrites the options of a file link, one group at a time."""

from typing import Literal

from wiki_assist.errors import InputError
from wiki_assist.wikitext.markup import COMMENT, Splice
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import ImageSlot, Option

OptionGroup = Literal["size", "side", "frame", "stray"]
GROUPS: dict[OptionGroup, tuple[str, ...]] = {
    "size": ("width", "upright"),
    "side": ("left", "right", "center", "none"),
    "frame": ("thumbnail", "framed", "frameless"),
    "stray": ("stray",),
}
THUMBNAIL_WIDTH = 250
"""What `upright=1` comes to for a reader with no settings of their own."""
MIN_UPRIGHT, MAX_UPRIGHT = 0.1, 5.0


def options_in(image: ImageSlot, group: OptionGroup) -> list[Option]:
    return [option for option in image.options if option.name in GROUPS[group]]


def written_options(image: ImageSlot, group: OptionGroup) -> str:
    """Give a group's options as they are written, with pipes between them."""
    return "|".join(option.text for option in options_in(image, group))


def side_of(image: ImageSlot) -> str:
    """Name the side that the link asks for. Of several, the wiki takes the first."""
    return next((option.name for option in options_in(image, "side")), "")


def upright_of(image: ImageSlot) -> float | None:
    """Give the link's `upright` factor, if it has one."""
    for option in reversed(image.options):
        if option.name == "upright":
            return max(0.0, float(option.value.strip() or 0)) or 0.75
    return None


def can_resize(image: ImageSlot) -> bool:
    """Tell whether the wiki would honour `upright` on this image."""
    frames = [option.name for option in options_in(image, "frame")]
    return bool(frames) and frames[0] != "framed" and image.kind != "infobox"


def upright_option(upright: float | None, page: Page) -> str:
    """Write a size factor in the wiki's words. The default size needs no option."""
    if upright is None or round(upright, 2) == 1:
        return ""
    if not MIN_UPRIGHT <= upright <= MAX_UPRIGHT:
        raise InputError(f"The size must be from {MIN_UPRIGHT:g} to {MAX_UPRIGHT:g}.")
    alias = next(alias for alias in page.dialect.options["upright"] if alias.endswith("=$1"))
    return alias.replace("$1", f"{round(upright, 2):g}")


def option_splices(page: Page, image: ImageSlot, group: OptionGroup, text: str) -> list[Splice]:
    """Put `text` in the place of the group's options, or after the frame if there are none."""
    present = options_in(image, group)
    if not present:
        frames = options_in(image, "frame")
        at = frames[0].end if frames else _name_end(image)
        return [Splice(at, at, f"|{text}")] if text else []
    splices = []
    if text:
        first = page.markup.trimmed(present.pop(0))
        splices.append(Splice(first.start, first.end, text))
    for option in present:
        places = range(option.start, option.end)
        comments = "".join(page.wikitext[i] for i in places if page.markup.masked[i] == COMMENT)
        splices.append(Splice(option.start - 1, option.end, comments))
    return splices


def _name_end(image: ImageSlot) -> int:
    if image.options:
        return image.options[0].start - len("|")
    return image.whole.end - len("]]") if image.whole else image.position
