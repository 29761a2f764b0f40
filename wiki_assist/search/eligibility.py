"""Which files may never be suggested (MOS:IMAGES)."""

import re

from wiki_assist.wiki.file_info import FileInfo

SMALLEST_SIDE = 100
_ICON_NAME = re.compile(
    r"(?i)\b(?:icon|pictogram|stub|userbox|emoji)\b.*\.(?:svg|png|gif)$|"
    r"^(?:nuvola|crystal clear|ambox|oojs|gnome-|question book|symbol .* (?:vote|class))|"
    r"^(?:commons|wik[a-z]+)-logo|\bno (?:free )?image\b|replace this image"
)
# "Icons" alone would also catch painted ones.
_ICON_CATEGORY = re.compile(
    r"(?i)\b(?:SVG|PNG|computer|interface|stub)\b[^|]{0,200}\bicons\b|\bpictograms"
)


def objection(file: FileInfo) -> str:
    """Say why the file is not to be offered, or nothing if it may be."""
    if not (file.is_picture and file.thumb_url) or file.name.lower().endswith((".pdf", ".djvu")):
        return "not a picture"
    if file.is_bad:
        return "on the bad image list"
    if file.is_partial:
        return "page not read"
    if file.is_non_free:
        return "non-free"
    if not (file.shared or file.licence):  # Commons takes free files alone; a wiki's own may not be
        return "licence unknown"
    if file.deletion:
        return "nominated for deletion"
    if file.generated_by:
        return "AI-generated"
    tiny = 0 < max(file.width, file.height) < SMALLEST_SIDE
    return (
        "icon"
        if tiny or _ICON_NAME.search(file.name) or _ICON_CATEGORY.search(file.categories)
        else ""
    )
