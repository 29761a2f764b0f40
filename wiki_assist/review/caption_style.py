"""What is wrong with the wording and form of a caption, and the small changes that mend it.

Each change gives the new wikitext, or None where the result would not read as intended.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from wiki_assist.review.findings import RULES, Finding, Fix
from wiki_assist.text.fragments import has_sentence, is_fragment
from wiki_assist.text.language import ENGLISH, is_english_word, language_of
from wiki_assist.text.style import CREDIT, without_final_stop
from wiki_assist.text.words import word_set
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.markup import COMMENT, OPAQUE, Markup, Span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, PICTURE_EXTENSIONS, ImageSlot

SUCCINCT_WORDS = 25
# The guideline says "about", so advice starts a little above it.
TOO_MANY_WORDS = 30
TOO_MANY_WORDS_IN_A_KEY = 70

_VALUE_WORDS, _CELEBRITIES, _COLOURS = (
    word_set(RULES["words"][name]) for name in ("value", "celebrities", "colours")
)
# A camera, a phone or a messenger names a file by a word or two, and then a stamp or a counter.
_FILE_NAME = re.compile(
    rf"(?i)[\w)]\.(?:{PICTURE_EXTENSIONS})$|"
    r"^(?:(?:IMG[AP]?|_?DSC[FN]?|PXL|DCP|CIMG|PICT|DJI|GOPR|MVC|SAM|SDC|HPIM|_MG)[ _-]?\d{3}|"
    r"P[\dA-C]\d{6}|\d{3}_\d{4})[\w-]*$|"
    r"^(?:[^\W\d_]{1,15}[ _-]){0,3}(?:\d{4}-?\d\d-?\d\d(?:[ _-]| \w{1,3} )\d\d?[ .:_-]?\d\d"
    r"[ .:_-]?\d\d|\d{9}|[\da-f]{8}-[\da-f]{4}-)[\w .()-]{0,40}$"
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
_COLOUR = rf"(?:(?:light|dark|pale|bright)[ -])?\b({'|'.join(sorted(_COLOURS))})\b"
_MARKED = r"(?:areas?|lines?|dots?|bars?|regions?|countries|states|circles?|curves?|shading|zones?)"
_COLOUR_AS_KEY = re.compile(
    rf"(?i)(?:\(|\b(?:in|shaded|colou?red|marked) |[=:] ){_COLOUR}(?=[,.;)]|$| and | or | are )|"
    rf"{_COLOUR}(?: ?[:=]| [–-] | {_MARKED}\b| (?:for|indicat|represent|denot|show|mark))"
)
_OTHER_MARKS = re.compile(
    r"(?i)\b(?:dash|dott|solid|hatch|strip|label|number|letter|square|triangle|cross|star|arrow|"
    r"left|right|top|bottom|upper|lower|inner|outer|thick|thin|pattern|symbol|wear|dress|kit\b)"
)
_SWATCH = re.compile(r"(?i)\{\{ *(?:legend(?:2|[ -]inline)?|colou?r ?box) *\|")
_NOT_OWN_WORDS = re.compile(r"\"[^\"]*\"|“[^“”]*”|''[^']+''|\[\[[^\[\]]*\]\]")
_ATTRIBUTED = re.compile(r"\b(?:considered|described|regarded|called|voted|named|praised)\b[^.]*")
_WRAPPING_TEMPLATE = re.compile(
    r"(?i)\{\{\s*(?:center|centre|small|smaller|big|larger|nowrap|longitem)\s*\|(?:1=)?"
)
_OPENING_TAG = re.compile(r"(?i)<(?:center|small|big|div|span|p|font)\b[^<>]*>")
_CLOSING_TAG = re.compile(r"(?i)</?(?:center|small|big|div|span|p|font|br) ?/?>\Z")
_LONGEST_TAG = 12
_SILENT = f" \t\r\n{COMMENT}{OPAQUE}"
_BOLD = re.compile(r"(?is)(?:'''|<b>|<strong>)(.+)(?:'''|</b>|</strong>)(\.?)")
_FIRST_LETTER = re.compile(r"(?:''++|\[\[(?:[^\[\]|]*\|)?)*+(\w)")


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
    if CREDIT.search(html.unescape(caption.unreferenced).replace("\xa0", " ")):
        advice = "Credits belong on the file page, unless the creator matters to the subject."
        yield Finding.of("credit", advice)


def _value_word(caption: _Caption) -> Iterator[Finding]:
    """A word in a quotation, a title, a link or a name is not the editor's own judgement."""
    own = _ATTRIBUTED.sub(" ", _NOT_OWN_WORDS.sub(" Name ", caption.unreferenced))
    words = re.findall(r"[\w'-]+|[^\w\s]", own)
    for place, word in enumerate(words):
        if word.lower() not in _VALUE_WORDS:
            continue
        after = [*words[place + 1 : place + 4], "."]
        is_in_a_name = word[0].isupper() and (place > 0 or after[0][0].isupper() or word.isupper())
        is_of_legend = word.lower() == "legendary" and _CELEBRITIES.isdisjoint(after)
        # An article that repeats "superb fairywren" or "stunning of cattle" means it as a term.
        is_a_term = caption.page.text.lower().count(f"{word} {after[0]}".lower()) > 1
        if not (is_in_a_name or is_of_legend or is_a_term or after[0] == "of"):
            advice = f"“{word}” is a judgement. Consider leaving it out, or saying whose it is."
            yield Finding.of("value-word", advice)
            return


def _colour_key(caption: _Caption) -> Iterator[Finding]:
    colours = {(a or b).lower() for a, b in _COLOUR_AS_KEY.findall(caption.text)}
    is_a_key = len(colours) > 1 or len(_SWATCH.findall(caption.wikitext)) > 1
    shapes = set(re.findall(r"\b(line|bar|dot|area)s?\b", caption.text))
    if is_a_key and len(shapes) < 2 and not _OTHER_MARKS.search(caption.text):
        advice = "The key rests on colour alone, which some readers cannot tell apart."
        yield Finding.of("colour-key", f"{advice} Consider labels, patterns or positions too.")


def _final_stop(caption: _Caption) -> Iterator[Finding]:
    text = caption.text
    if without_final_stop(text) != text:
        if is_fragment(text) and language_of(text) == ENGLISH and not _ends_abbreviated(caption):
            new = _without_stop(caption.wikitext, caption.dialect)
            advice = "The caption reads as a fragment, which takes no final full stop."
            yield Finding.of("full-stop", advice, Fix.caption("Drop the full stop", new))
    elif (
        _ends_open(text)
        and not (caption.is_list or _OPENS_A_KEY.match(text))
        and has_sentence(text)
    ):
        new = _with_stop(caption.wikitext, caption.dialect)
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
    if new := _without_bold(caption.wikitext, caption.dialect):
        yield Finding.of("bold", "A caption is not set in bold.", Fix.caption("Unbold", new))


def _image_of(caption: _Caption) -> Iterator[Finding]:
    if not (opening := _IMAGE_OF.match(caption.text)):
        return
    start = _worded_part(caption.wikitext, caption.dialect).start
    is_a_title = re.match(r"''(?!')|\[\[", caption.wikitext[start:])
    # "Photograph of Lincoln by Brady" is about the photograph, as is "A photo of it shows…".
    is_the_subject = _NAMES_THE_MAKING.search(caption.text) or (
        not opening[0].lower().startswith(("this", "here"))
        and has_sentence(caption.text.split(". ")[0])
    )
    if not (is_a_title or is_the_subject or _is_a_name(caption, opening.end())):
        new = _without_opening(caption.wikitext, opening[0], caption.dialect)
        advice = "Readers can see that it is a picture. Consider starting with its subject."
        yield Finding.of("image-of", advice, Fix.caption(f"Cut “{opening[0].strip()}”", new))


def _is_a_name(caption: _Caption, opening_end: int) -> bool:
    """Tell whether the article's prose writes it so too, as it does the Image of Edessa."""
    name = re.match(r"[A-Z]\w*", caption.text[opening_end:])
    return bool(name and f"the {caption.text[:opening_end]}{name[0]}" in caption.page.text)


def _lower_case(caption: _Caption) -> Iterator[Finding]:
    first = caption.text.partition(" ")[0]
    is_a_word = first.isalpha() and first.islower() and len(first) > 2 and is_english_word(first)
    if is_a_word and (new := _with_capital(caption.wikitext, caption.dialect)):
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


_CHECKS = (_credit, _value_word, _colour_key, _final_stop, _bold, _image_of, _lower_case, _length)


def _worded_part(wikitext: str, dialect: Dialect) -> Span:
    """Find the words, inside any centring or sizing, and before any closing notes."""
    markup = Markup(wikitext)
    masked = markup.masked
    templates = {node.end: node for node in markup.walk() if node.kind == "template"}
    start, end = 0, len(wikitext)
    while start < end:
        template = templates.get(end)
        if masked[end - 1] in _SILENT:
            end -= 1
        elif masked[start] in _SILENT:
            start += 1
        elif tag := _CLOSING_TAG.search(masked, max(start, end - _LONGEST_TAG), end):
            end = tag.start()
        elif tag := _OPENING_TAG.match(masked, start, end):
            start = tag.end()
        elif template and (opening := _WRAPPING_TEMPLATE.match(masked, template.start)):
            start = opening.end() if template.start == start else start
            end -= len("}}")
        elif template and not plain_text(wikitext[template.start : end], dialect):
            end = template.start
        else:
            break
    return Span(start, max(start, end))


def _without_stop(wikitext: str, dialect: Dialect) -> str | None:
    """Drop the final full stop, also from inside italics or a link's label."""
    end = _worded_part(wikitext, dialect).end
    at = len(wikitext[:end].rstrip("']")) - 1
    text, new = plain_text(wikitext, dialect), wikitext[:at] + wikitext[at + 1 :]
    link = wikitext[wikitext.rfind("[[", 0, at) : at]
    is_in_a_title = wikitext.startswith("]]", at + 1) and "|" not in link
    return None if is_in_a_title else _if_it_reads(new, text[:-1].rstrip(), dialect)


def _with_stop(wikitext: str, dialect: Dialect) -> str | None:
    """Add a full stop after the last word, and so before the references."""
    end = _worded_part(wikitext, dialect).end
    new = f"{wikitext[:end]}.{wikitext[end:]}"
    return _if_it_reads(new, f"{plain_text(wikitext, dialect)}.", dialect)


def _without_bold(wikitext: str, dialect: Dialect) -> str | None:
    """Unbold a caption that is bold from end to end. Any other gives None."""
    part = _worded_part(wikitext, dialect)
    bold = _BOLD.fullmatch(wikitext, part.start, part.end)
    if not bold or re.search("(?i)'''|</(?:b|strong)>", bold[1]):
        return None
    new = wikitext[: part.start] + bold[1] + bold[2] + wikitext[part.end :]
    return _if_it_reads(new, plain_text(wikitext, dialect), dialect)


def _without_opening(wikitext: str, opening: str, dialect: Dialect) -> str | None:
    """Cut the first words, and give what follows a capital."""
    start = _worded_part(wikitext, dialect).start
    if not wikitext.startswith(opening, start):
        return None
    cut = wikitext[:start] + wikitext[start + len(opening) :]
    first_word = plain_text(cut, dialect).partition(" ")[0]
    return _with_capital(cut, dialect) if first_word.islower() else cut


def _with_capital(wikitext: str, dialect: Dialect) -> str | None:
    """Capitalise the first letter, also in a link."""
    letter = _FIRST_LETTER.match(wikitext, _worded_part(wikitext, dialect).start)
    if not letter or (letter[0].endswith(f"[[{letter[1]}") and not dialect.capital_first):
        return None
    new = wikitext[: letter.start(1)] + letter[1].upper() + wikitext[letter.end(1) :]
    text = plain_text(wikitext, dialect)
    return _if_it_reads(new, text[:1].upper() + text[1:], dialect)


def _if_it_reads(wikitext: str, expected: str, dialect: Dialect) -> str | None:
    return wikitext if plain_text(wikitext, dialect) == expected else None
