"""Reads the words in a file's name."""

import unicodedata

import regex

from wiki_assist.text.words import WORD_LISTS, words_of

_EXTENSION = regex.compile(
    r"(?i)(?:\.(?:jpe?g|png|gif|svg|tiff?|webp|avif|hei[cf]|bmp|xcf|pdf|djvu|webm|ogv)){1,3}$"
)
_RETOUCHING = r"(?:cropped|crop|retouched|restored|edit(?:ed)?|resized|rotated|copy|small|sm|xxl)"
_CLUTTER = regex.compile(
    r"(?i) - (?:geograph\.org\.uk|panoramio|NARA|Google Art Project)\b.*|\bFlickr - |"
    r"^Bundesarchiv [^,]{1,40},|"
    rf"\({_RETOUCHING}\b[^()]{{0,20}}\)|\b{_RETOUCHING} ?\d?(?=$| \()|\bcropped\b|\(\d{{1,2}}\)|"
    r"\b(?:(?:MV)?IMG|DSC[FN]?|DCP|PXL|CIMG|IMGP|PICT|DJI|GOPR|SAM|WA|P)[ -]?E?\d{4,}\w*|"
    r"\(?\b\d{9,}\b\)?|\b[\da-f]{8}(?:[- ][\da-f]{4}){3}[- ][\da-f]{12}\b|"
    r"\b(?=[a-f]*\d)[\da-f]{12,}\b"
)
# "EvergreenParkway" and "Benz1885" come apart; "McCartney" and "A380" do not.
_JOINT = regex.compile(
    r"(?<=[a-z]{2})(?<!\bMac)(?=[A-Z][a-z])|(?<=[a-z]{2})(?=\d)|(?<=\d{4})(?=[A-Z][a-z])"
)
_DEVICE_WORDS = frozenset(WORD_LISTS["device_words"])


def file_name_words(name: str | None) -> str:
    """Give the name without its extension, camera ids and upload marks. A phone's gives nothing."""
    text = _EXTENSION.sub("", unicodedata.normalize("NFC", name or "").strip())
    text = _CLUTTER.sub(" ", regex.sub(r"^(?:File|Image):", "", text).replace("_", " ")).strip()
    if " " not in text:
        text = regex.sub(r"(?<=\p{Ll}{3})\.(?=\w)", " ", text)
        text = regex.sub(r"(?<=[a-z]{2})-(?=\w)|-(?=[A-Za-z]{3})", " ", _JOINT.sub(" ", text))
    text = regex.sub(r"(?<=\p{Ll}{2})(?=\d{1,4}$)", " ", text)
    text = " ".join(_CLUTTER.sub(" ", text).split()).strip(" -,")
    letters = [word for word in words_of(text) if regex.match(r"\p{L}{2}|\p{Lo}", word)]
    return "" if _DEVICE_WORDS.issuperset(letters) else text
