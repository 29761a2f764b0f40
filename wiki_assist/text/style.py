"""The form of a caption under MOS:CAPTION."""

import re
from collections.abc import Iterator

from wiki_assist.text.fragments import has_sentence
from wiki_assist.text.sentences import ends_in_abbreviation, split_sentences
from wiki_assist.text.words import MONTHS

_CITATION_MARK = re.compile(r"(?<!\s)\s*\[(?:\d{1,3}|[a-z]|(?:note|nb) \d+|[a-z ]+ needed)\]")
_NEEDLESS_OPENING = re.compile(
    r"^(?:this is (?=an? |the ))?(?:(?:(?:an?|the|this) )?(?:photo|photograph|picture|image) "
    r"(?:(?:is )?of|shows|depicts) )?",
    re.IGNORECASE,
)
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b(?:[ T]\d\d:\d\d(?::\d\d)?)?")
CREDIT = re.compile(
    r"(?i)\b(?:(?:photo(?:graph)?|image|pic(?:ture)?) (?:by|taken by(?! an? | the )) "
    r"(?!\[\[|the \[\[)|courtesy(?: of|:)|(?:photo|image|picture) (?:credit|courtesy)|"
    r"uploaded by|CC[- ]BY|(?:used|reproduced) (?:with|by) (?:\w+ )?permission|Getty Images)|"
    r"©|(?<!\w)@\w{3}|\w ?/ ?(?:AFP|Reuters|\w+ Images)\b|"
    r"(?:^|[(\[>']|[.,;–-] |(?<=\d )(?=photo))(?:credits? ?:|photo ?: (?!\[\[|\d)|"
    r"own work\b|copyright (?:\(c\)|\d{4}))|\(c\) ?(?:19|20)\d\d|\bUser:\w"
)
_PHOTOGRAPHER = re.compile(r"[,(] ?(?:taken|photographed) by (?!an? |the )")
_CUT_OFF = re.compile(r"(?:\b(?:a|an|the|of|and|or|with|by|at|in|from)|[,;:(–-])$")
_FIRST_PERSON = re.compile(
    r"^I (?:took|made|drew|have|am|was)\b|^(?:My|Our)(?= [a-z])|\b(?:my|myself|by me)\b|[!?]{2}"
)
_CATALOGUE_NUMBER = re.compile(r"^[A-Za-z]*\d+[A-Za-z]?(?:-[A-Za-z]*\d+[A-Za-z]?){2,}$")
_STUTTER = re.compile(r"\b(\w+(?: \w+){1,3})\b(,| and| in| of| at)? \1\b", re.IGNORECASE)
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w+;|\{\{|\[\[|\||https?://")
_MALFORMATIONS = (
    (_MARKUP, "It has markup in it."),
    (re.compile(r"(?<=\D) - (?=\D)"), "Its parts are joined by a dash, as in a file's name."),
    (_CUT_OFF, "It breaks off."),
    (CREDIT, "A credit belongs on the file page."),
    (_PHOTOGRAPHER, "A credit belongs on the file page."),
    (_FIRST_PERSON, "It speaks in the uploader's voice."),
    (_CATALOGUE_NUMBER, "A catalogue number does not say what the picture shows."),
)


def without_citation_marks(text: str) -> str:
    return " ".join(_CITATION_MARK.sub("", text).split())


def without_final_stop(text: str) -> str:
    """Drop a final full stop, unless it belongs to "Jr." or an ellipsis."""
    if text.endswith(".") and not text.endswith("..") and not ends_in_abbreviation(text):
        return text[:-1].rstrip()
    return text


def tidy_caption(text: str) -> str:
    """Apply sentence case, drop "Image of", and keep a final stop only after a sentence."""
    text = without_citation_marks(text).strip(" ,;:")
    text = _ISO_DATE.sub(_written_date, _NEEDLESS_OPENING.sub("", text) or text)
    if text.partition(" ")[0].islower() and re.match(r"[a-zà-ÿ]", text):  # not iPhone or β-decay
        text = text[0].upper() + text[1:]
    if len(split_sentences(text)) > 1 or has_sentence(text):
        return text + "." if re.search(r"[\w)]$", text) else text
    return without_final_stop(text)


def _written_date(date: re.Match[str]) -> str:
    return f"{int(date[3])} {MONTHS[int(date[2]) - 1]} {date[1]}"


def malformations(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Yield a message and a span for each thing that keeps a text from being a caption."""
    if text.count("(") != text.count(")") or text.count('"') % 2:
        yield "It has a stray bracket or quotation mark.", (0, len(text))
    for pattern, message in _MALFORMATIONS:
        if found := pattern.search(text):
            yield message, found.span()
    for found in _STUTTER.finditer(text):
        if not _is_a_place(found):
            yield "It says a phrase twice.", found.span()
            break


def _is_a_place(repeat: re.Match[str]) -> bool:
    """Tell "New York, New York" and "Walla Walla in Walla Walla County" from a stutter."""
    name_goes_on = re.match(r" [A-Z]", repeat.string[repeat.end() : repeat.end() + 2])
    is_a_name = repeat[1].istitle() and repeat[0].endswith(repeat[1])
    return is_a_name and (repeat[2] == "," or bool(repeat[2] and name_goes_on))
