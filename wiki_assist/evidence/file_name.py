"""Reads the words in a file's name."""

import re
import unicodedata

_EXTENSION = re.compile(r"(?:\.(?:jpe?g|png|gif|svg|tiff?|webp|avif|heic|bmp|xcf|pdf))+$", re.I)
_CLUTTER = re.compile(
    r" - (?:geograph\.org\.uk|panoramio|NARA|Google Art Project)\b.*|\bFlickr - |"
    r"\(?\b(?:cropped|crop|retouched|restored|edit)\b ?\d?\)?|\(\d{1,2}\)|"
    r"\b(?:IMG|DSC[FN]?|DCP|PXL|CIMG|IMGP|PICT|DJI|P)[ -]?\d{4,}\w*|\(?\b\d{9,}\b\)?",
    re.IGNORECASE,
)
# "EvergreenParkway" and "Benz1885" come apart; "McCartney" and "A380" do not.
_JOINT = re.compile(
    r"(?<=[a-z]{2})(?<!\bMac)(?=[A-Z][a-z])|(?<=[a-z]{3})(?=\d)|(?<=\d{4})(?=[A-Z][a-z])"
)


def file_name_words(name: str | None) -> str:
    """The name without its extension, camera ids and upload marks."""
    text = _EXTENSION.sub("", unicodedata.normalize("NFC", name or "").strip())
    text = re.sub(r"^(?:File|Image):", "", text).replace("_", " ")
    if " " not in text:
        text = _JOINT.sub(" ", re.sub(r"(?<=[a-z]{2})-(?=\w)", " ", text))
    return " ".join(_CLUTTER.sub(" ", text).split()).strip(" -,")
