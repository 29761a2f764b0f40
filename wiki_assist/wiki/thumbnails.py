"""Chooses thumbnails that Wikimedia serves. It throttles originals, and refuses other widths."""

import re
from urllib.parse import urlsplit

from wiki_assist.wiki.address import is_wikimedia

THUMBNAIL_WIDTH = 330
_STEPS = (20, 40, 60, 120, 250, 330, 500, 960)
_ORIGINAL_PATH = re.compile(r"(?!.*/thumb/)(.*)(/[0-9a-f]/[0-9a-f]{2}/([^/]+))")
_WIDTH_IN_URL = re.compile(rf"(?<=[/-]){THUMBNAIL_WIDTH}px-(?=[^/]*$)")


def never_the_original(thumb_url: str, file_width: int) -> str:
    """Replace the original, which the API gives for a narrow file, with the next step down."""
    url = urlsplit(thumb_url)
    original = _ORIGINAL_PATH.fullmatch(url.path)
    if not original or not is_wikimedia(url.netloc):
        return thumb_url
    if not (width := _step_below(min(file_width, THUMBNAIL_WIDTH + 1))):
        return ""
    root, place, name = original.groups()
    return url._replace(path=f"{root}/thumb{place}/{width}px-{name}", query="").geturl()


def larger(thumb_url: str, file_width: int) -> str:
    """Give the URL of the widest step. Other wikis may draw a thumbnail only when the API asks."""
    if not is_wikimedia(urlsplit(thumb_url).netloc):
        return thumb_url
    is_drawing = ".svg/" in thumb_url.lower()
    width = _STEPS[-1] if is_drawing else max(THUMBNAIL_WIDTH, _step_below(file_width))
    return _WIDTH_IN_URL.sub(f"{width}px-", thumb_url, count=1)


def _step_below(width: int) -> int:
    return max((step for step in _STEPS if step < width), default=0)
