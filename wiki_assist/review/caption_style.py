"""What is wrong with the wording and form of a caption."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from wiki_assist.review import caption_fixes
from wiki_assist.review.findings import Finding, Fix
from wiki_assist.text.fragments import has_sentence, is_fragment
from wiki_assist.text.language import ENGLISH, is_english_word, language_of
from wiki_assist.text.style import CREDIT, without_final_stop
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import Markup
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, PICTURE_EXTENSIONS, ImageSlot

SUCCINCT_WORDS = 25
# The guideline says "about", so advice starts a little above it.
TOO_MANY_WORDS = 30
TOO_MANY_WORDS_IN_A_KEY = 70

_FILE_NAME = re.compile(
    rf"(?i)[\w)]\.(?:{PICTURE_EXTENSIONS})$|"
    r"^(?:(?:IMG[AP]?|_?DSC[FN]?|PXL|DCP|CIMG|PICT|DJI|GOPR|MVC|SAM|SDC|HPIM|_MG)[ _-]?\d{3}|"
    r"P[\dA-C]\d{6}|\d{8}[ _-]\d{6}|\d{3}_\d{4})[\w-]*$"
)
_PLACEHOLDER = re.compile(
    r"(?i)(?:(?:add|insert|enter|write|your) (?:an? |the |your )?)?(?:image |photo )?"
    r"(?:caption|description|alt|alt text|text|title|image|photo|picture|thumbnail|untitled|"
    r"beschreibung|bildbeschreibung|bildunterschrift|légende|descripción|didascalia)"
    r"(?: text)?(?: goes)?(?: here)? ?\d{0,2}\.?|todo|tbd|n/a|xxx+|\?+|lorem ipsum.*"
)
_IMAGE_OF = re.compile(
    r"(?i)(?:(?:this|here) is )?(?:an? )?(?:image|picture|photo|photograph|pic) (?:of|showing) |"
    r"this (?:image|picture|photo|photograph) (?:shows|depicts) (?!how|that|wh)"
)
# Metric symbols take no stop of their own, but these may.
_MEASURE = re.compile(
    r"(?:[\d¼-¾]|\bsq\.?|\bcu\.?)[ -]?"
    r"(?:ins?|mi|yds?|lbs?|oz|gal|qt|mins?|secs?|hrs?|yrs?|cwt|cal)\.$"
)
_NAMES_THE_MAKING = re.compile(r"\b(?:by|taken|from the|published|painted|drawn)\b")
_NAME_OR_ASIDE = regex.compile(
    r"\((?:[^()\s]+ ){0,4}[^()\s]+\)|"
    r"\b[\p{Lu}\d][\w'’–-]{0,30}(?: (?:of |the )?[\p{Lu}\d][\w'’–-]{0,30}){1,4}"
)
_LIST_MARKUP = re.compile(r"(?i)\{\{ *(?:legend|colou?r ?box|font ?colou?r)|<br|\n *[*#:]|\{\|")
_KEY_WORDS = re.compile(
    r"(?i)\bclockwise\b|(?:from|to) (?:top )?(?:left|right)| = |"
    r"\b(?:diagram|schematic|(?:flow ?)?chart|graph|plot|animation|cladogram|arrows?|axis|"
    r"represents?|denotes?|indicates?|symboli[sz]es?|shaded|dashed|dotted|"
    r"translation|inscription|note (?:the|how)|graphic|cross[- ]section)\b"
)
_OPENS_A_KEY = re.compile(r"(?i)(?:clockwise|from top|left to right)[^:.]{0,30}:")
# Two different marks of one kind make a key.
_KEY_MARKS = (
    re.compile(r"(?i)\b(?:left|top|right|bottom|upper|lower|above|below|foreground|background)\b"),
    re.compile(r"\b[12][.):]|\[[12]\]|\([abAB]\)"),
    re.compile(r"(?i)\b(?:red|blue|green|yellow|orange|purple|pink|gr[ae]y)\b"),
)


@dataclass(frozen=True)
class _Caption:
    text: str
    wikitext: str
    dialect: Dialect
    is_shared: bool
    page: Page

    @property
    def unreferenced(self) -> str:
        """The wikitext, with its references and comments masked."""
        return Markup(self.wikitext).masked

    @property
    def is_list(self) -> bool:
        return bool(_LIST_MARKUP.search(self.unreferenced))


def caption_findings(page: Page, image: ImageSlot) -> list[Finding]:
    """Check a caption's form. Of one that is over the limit, only its start is read."""
    wikitext = page.source(image.caption_field)
    if not image.caption:
        if image.expects_caption and not wikitext:
            return [
                Finding.of("no-caption", "There is no caption. Consider saying what this shows.")
            ]
        return []
    if is_file_name(image.caption, image.file):
        advice = "The caption is a file name. Consider saying what this shows."
        return [Finding.of("file-name", advice)]
    if is_placeholder(image.caption):
        advice = "The caption is a placeholder. Consider saying what this shows."
        return [Finding.of("placeholder", advice)]
    is_shared = bool(image.caption_field and image.caption_field.shared)
    caption = _Caption(
        image.caption, wikitext[:MAX_FIELD_CHARACTERS], page.dialect, is_shared, page
    )
    if len(wikitext) > MAX_FIELD_CHARACTERS:
        advice = f"Over {MAX_FIELD_CHARACTERS:,} characters. Check that its brackets are closed."
        return [Finding.of("too-long", advice)]
    return [finding for check in _CHECKS for finding in check(caption)]


def is_file_name(text: str, file: str) -> bool:
    """Tell "Ludlow_Castle_02" from "Ludlow Castle", which is a good caption for any file."""
    stem = file.rpartition(".")[0]
    untidy = "_" in text or bool(re.search(r"[ -]0\d{1,5}$|\d{6}", text))
    return bool(_FILE_NAME.search(text)) or (untidy and text.replace("_", " ") == stem)


def is_placeholder(text: str) -> bool:
    """Tell whether a text is what a toolbar or a template's example left behind."""
    return bool(_PLACEHOLDER.fullmatch(text))


def _credit(caption: _Caption) -> Iterator[Finding]:
    if CREDIT.search(caption.unreferenced):
        advice = "Credits belong on the file page, unless the creator matters to the subject."
        yield Finding.of("credit", advice)


def _final_stop(caption: _Caption) -> Iterator[Finding]:
    text = caption.text
    if without_final_stop(text) != text:
        if is_fragment(text) and language_of(text) == ENGLISH and not _ends_abbreviated(caption):
            new = caption_fixes.without_stop(caption.wikitext, caption.dialect)
            advice = "The caption reads as a fragment, which takes no final full stop."
            yield Finding.of("full-stop", advice, Fix.caption("Drop the full stop", new))
    elif (
        _ends_open(text)
        and not (caption.is_list or _OPENS_A_KEY.match(text))
        and has_sentence(text)
    ):
        new = caption_fixes.with_stop(caption.wikitext, caption.dialect)
        advice = "The caption has a full sentence, so it takes a final full stop."
        yield Finding.of("missing-stop", advice, Fix.caption("Add the full stop", new))


def _ends_abbreviated(caption: _Caption) -> bool:
    """Tell "12 in." by its number, and "Calif." by the article, which writes "Calif.," too."""
    last = caption.text.split()[-1]
    in_mid_sentence = re.search(rf"(?<!\w){re.escape(last)}(?:[,;]| [a-z]{{2}})", caption.page.text)
    return bool(_MEASURE.search(caption.text[-20:]) or in_mid_sentence)


def _ends_open(text: str) -> bool:
    """Tell whether a text ends in a word, or in an aside that follows no full stop."""
    if text.endswith(")"):
        return text[-2:-1].isalnum() and text.rpartition("(")[0].rstrip()[-1:].isalnum()
    return text[-1].isalnum()


def _bold(caption: _Caption) -> Iterator[Finding]:
    if new := caption_fixes.without_bold(caption.wikitext, caption.dialect):
        yield Finding.of("bold", "A caption is not set in bold.", Fix.caption("Unbold", new))


def _image_of(caption: _Caption) -> Iterator[Finding]:
    if not (opening := _IMAGE_OF.match(caption.text)):
        return
    start = caption_fixes.worded_part(caption.wikitext, caption.dialect).start
    is_a_title = re.match(r"''(?!')|\[\[", caption.wikitext[start:])
    # "Photograph of Lincoln by Brady" is about the photograph, as is "A photo of it shows…".
    is_the_subject = _NAMES_THE_MAKING.search(caption.text) or (
        not opening[0].lower().startswith(("this", "here"))
        and has_sentence(caption.text.split(". ")[0])
    )
    if not (is_a_title or is_the_subject or _is_a_name(caption, opening.end())):
        new = caption_fixes.without_opening(caption.wikitext, opening[0], caption.dialect)
        advice = "Readers can see that it is a picture. Consider starting with its subject."
        yield Finding.of("image-of", advice, Fix.caption(f"Cut “{opening[0].strip()}”", new))


def _is_a_name(caption: _Caption, opening_end: int) -> bool:
    """Tell whether the article's prose writes it so too, as it does the Image of Edessa."""
    name = re.match(r"[A-Z]\w*", caption.text[opening_end:])
    return bool(name and f"the {caption.text[:opening_end]}{name[0]}" in caption.page.text)


def _lower_case(caption: _Caption) -> Iterator[Finding]:
    first = caption.text.partition(" ")[0]
    is_a_word = first.isalpha() and first.islower() and len(first) > 2 and is_english_word(first)
    if is_a_word and (new := caption_fixes.with_capital(caption.wikitext, caption.dialect)):
        advice = "A caption starts with a capital letter."
        yield Finding.of("lower-case", advice, Fix.caption("Capitalise", new))


def _length(caption: _Caption) -> Iterator[Finding]:
    count = len(caption.text.split())
    # A long name or a translation in brackets cannot be put more briefly.
    spare = len(_NAME_OR_ASIDE.sub("X", caption.text).split())
    limit = TOO_MANY_WORDS_IN_A_KEY if _is_key(caption) else TOO_MANY_WORDS
    if spare > limit and not (caption.is_shared or caption.is_list):
        advice = f"The caption has {count} words. Consider cutting it to about {SUCCINCT_WORDS}."
        yield Finding.of("too-long", advice)


def _is_key(caption: _Caption) -> bool:
    """Tell a key to a map, a diagram or a group, which needs its length."""
    has_marks = any(len(set(marks.findall(caption.text))) > 1 for marks in _KEY_MARKS)
    return has_marks or caption.text.count(":") > 2 or bool(_KEY_WORDS.search(caption.text))


_CHECKS = (_credit, _final_stop, _bold, _image_of, _lower_case, _length)
