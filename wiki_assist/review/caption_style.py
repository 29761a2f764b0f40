"""What is wrong with the wording and form of a caption, and the small changes that mend it."""

import html
import re
from collections.abc import Iterator

import regex

from wiki_assist.review.findings import WORDS, Finding, Fix, mentions
from wiki_assist.text.fragments import BEYOND_DOUBT, has_sentence, is_fragment
from wiki_assist.text.language import ENGLISH, is_english_word, language_of
from wiki_assist.text.style import CREDIT, without_final_stop
from wiki_assist.text.words import words_of
from wiki_assist.wikitext.markup import COMMENT, OPAQUE, Markup, Span
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.slots import MAX_FIELD_CHARACTERS, PICTURE_EXTENSIONS, ImageSlot

SUCCINCT_WORDS = 25
# The guideline says "about", so advice starts a little above it.
TOO_MANY_WORDS = 30
TOO_MANY_WORDS_IN_A_KEY = 70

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
_NAME_OR_ASIDE = regex.compile(
    r"\((?:[^()\s]+ ){0,4}[^()\s]+\)|"
    r"\b[\p{Lu}\d][\w'’–-]{0,30}(?: (?:of |the )?[\p{Lu}\d][\w'’–-]{0,30}){1,4}"
)
_LIST_MARKUP = re.compile(r"(?i)\{\{ *(?:legend|colou?r ?box|font ?colou?r)|<br|\n *[*#:]|\{\|")
_OPENS_A_KEY = re.compile(r"(?i)(?:clockwise|from top|left to right)[^:.]{0,30}:")
# Two different marks of one kind make a key.
_KEY_MARKS = (
    re.compile(r"(?i)\b(?:left|top|right|bottom|upper|lower|above|below|foreground|background)\b"),
    re.compile(r"\b[12][.):]|\[[12]\]|\([abAB]\)"),
    re.compile(r"(?i)\b(?:red|blue|green|yellow|orange|purple|pink|gr[ae]y)\b"),
)
_COLOUR = rf"(?:(?:light|dark|pale|bright)[ -])?\b({'|'.join(sorted(WORDS['colours']))})\b"
_MARKED = f"(?:{'|'.join(sorted(WORDS['marked']))})s?"
_COLOUR_AS_KEY = re.compile(
    rf"(?i)(?:\(|\b(?:in|shaded|colou?red|marked) |[=:] ){_COLOUR}(?=[,.;)]|$| and | or | are )|"
    rf"{_COLOUR}(?: ?[:=]| [–-] | {_MARKED}\b| (?:for|indicat|represent|denot|show|mark))"
)
_SWATCH = re.compile(r"(?i)\{\{ *(?:legend(?:2|[ -]inline)?|colou?r ?box) *\||['\"]>[■█●]<")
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
_FIRST_LETTER = re.compile(r"((?:''++|\[\[(?:[^\[\]|]*\|)?)*+)(\w)")


class _Caption:
    def __init__(self, page: Page, image: ImageSlot) -> None:
        self.page, self.image = page, image
        self.text, self.wikitext = image.caption or "", page.source(image.caption_field)
        markup = Markup(self.wikitext)
        self.unreferenced = markup.masked
        self.is_list = bool(_LIST_MARKUP.search(markup.masked))
        self.words = _worded_part(markup, page)

    def fix(self, label: str, part: Span, new: str, reads: str, is_sure: bool = True) -> Fix | None:
        """Replace a part of the wikitext, unless the caption would then not read as intended."""
        wikitext = self.wikitext[: part.start] + new + self.wikitext[part.end :]
        is_right = plain_text(wikitext, self.page.dialect) == reads
        return Fix(label, caption=wikitext, is_mechanical=is_sure) if is_right else None

    def opening_with(self, label: str, cut: int) -> Fix | None:
        """Cut the first characters, and give what then opens the caption a capital."""
        start, text = self.words.start, self.text[cut:]
        if not text.partition(" ")[0].islower():
            return self.fix(label, Span(start, start + cut), "", text)
        letter = _FIRST_LETTER.match(self.wikitext, start + cut)
        if not letter or (letter[1].endswith("[[") and not self.page.dialect.capital_first):
            return None
        new, reads = letter[1] + letter[2].upper(), text[0].upper() + text[1:]
        return self.fix(label, Span(start, letter.end()), new, reads)


def caption_findings(page: Page, image: ImageSlot) -> Iterator[Finding]:
    """Check a caption's form. Of one that is over the limit, only its start is read."""
    wikitext = page.source(image.caption_field)
    if not image.caption:
        if image.expects_caption and not wikitext:
            yield Finding.of("no-caption")
    elif code := empty_form(image.caption, image.file):
        yield Finding.of(code)
    elif len(wikitext) > MAX_FIELD_CHARACTERS:
        yield Finding.of("too-long.endless", limit=MAX_FIELD_CHARACTERS)
    else:
        caption = _Caption(page, image)
        yield from (finding for check in _CHECKS for finding in check(caption))


def empty_form(text: str, file: str = "") -> str:
    """Give the code of a text that is a file name, or what a toolbar left behind; else nothing."""
    # "Ludlow_Castle_02" is one, but "Ludlow Castle" is a good caption for any file.
    untidy = re.search(r"_|[ -]0\d{1,5}$|\d{6}", text)
    if _FILE_NAME.search(text) or (untidy and text.replace("_", " ") == file.rpartition(".")[0]):
        return "file-name"
    return "placeholder" if _PLACEHOLDER.fullmatch(text) else ""


def _credit(caption: _Caption) -> Iterator[Finding]:
    if CREDIT.search(html.unescape(caption.unreferenced).replace("\xa0", " ")):
        yield Finding.of("credit")


def _value_word(caption: _Caption) -> Iterator[Finding]:
    """A word in a quotation, a title, a link or a name is not the editor's own judgement."""
    own = _ATTRIBUTED.sub(" ", _NOT_OWN_WORDS.sub(" Name ", caption.unreferenced))
    words = re.findall(r"[\w'-]+|[^\w\s]", own)
    for place, word in enumerate(words):
        if WORDS["value"].isdisjoint({word.lower(), word.lower().removesuffix("ly")}):
            continue
        after = [*words[place + 1 : place + 4], "."]
        is_in_a_name = word[0].isupper() and (place > 0 or after[0][0].isupper() or word.isupper())
        is_of_legend = word.lower() == "legendary" and WORDS["celebrities"].isdisjoint(after)
        # An article that repeats "superb fairywren", or a file that is named so, means a term.
        term = f"{word} {after[0]}".lower()
        is_in_the_file_name = caption.image.file.lower().startswith(term)
        is_a_term = is_in_the_file_name or caption.page.text.lower().count(term) > 1
        if not (is_in_a_name or is_of_legend or is_a_term or after[0] == "of"):
            yield Finding.of("value-word", word=word)
            return


def _colour_key(caption: _Caption) -> Iterator[Finding]:
    colours = {(a or b).lower() for a, b in _COLOUR_AS_KEY.findall(caption.text)}
    # Beside a word such as "coloured", any other colour is a part of the key too.
    if colours and re.search(r"\b(?:colou?red|shaded)\b", caption.text):
        colours |= WORDS["colours"].intersection(words_of(caption.text))
    is_a_key = len(colours) > 1 or len(_SWATCH.findall(caption.wikitext)) > 1
    shapes = set(re.findall(r"\b(line|bar|dot|area)s?\b", caption.text))
    if is_a_key and len(shapes) < 2 and not mentions(caption.text, "other_marks"):
        yield Finding.of("colour-key")


def _full_stop(caption: _Caption) -> Iterator[Finding]:
    text, bare = caption.text, without_final_stop(caption.text)
    if bare == text or not is_fragment(text) or language_of(text) != ENGLISH:
        return
    # Tell "12 in." by its number, and "Calif." by the article, which writes "Calif.," too.
    in_mid_sentence = rf"(?<!\w){re.escape(text.split()[-1])}(?:[,;]| [a-z]{{2}})"
    if _MEASURE.search(text[-20:]) or re.search(in_mid_sentence, caption.page.text):
        return
    # The stop may stand inside italics or a link's label, but a link's title needs it.
    before = caption.wikitext[: caption.words.end].rstrip("']")
    link = before.rpartition("[[")[2]
    is_in_a_title = caption.wikitext.startswith("]]", len(before)) and "|" not in link
    stop = Span(len(before) - 1, len(before))
    is_sure = is_fragment(text, BEYOND_DOUBT) and not _may_have_a_verb(bare)
    fix = caption.fix("Drop the full stop", stop, "", bare, is_sure)
    yield Finding.of("full-stop", None if is_in_a_title else fix)


def _may_have_a_verb(text: str) -> bool:
    """Tell by form and place alone, whatever the model says, if any word could be a main verb."""
    words = re.findall(r"[\w'’]+", re.sub(r"\([^()]*\)", "", text))
    is_plural = False
    for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False):
        is_plural |= (
            before.endswith(("s", "men", "mice", "ae")) or before.lower() in WORDS["plural"]
        )
        is_past = (word.endswith("ed") and after != "by") or word in WORDS["irregular_verbs"]
        is_present = (is_plural or word.endswith("s")) and not word.endswith("ing")
        is_free = word.islower() and WORDS["no_verb"].isdisjoint({before.lower(), word})
        if is_free and word != "and" and (is_past or is_present):
            return True
    return False


def _missing_stop(caption: _Caption) -> Iterator[Finding]:
    text, end = caption.text, caption.words.end
    # It may end in a word, or in an aside that follows no full stop.
    is_open = re.sub(r" ?\([^()]*\w\)$", "", text)[-1:].isalnum()
    if is_open and not (caption.is_list or _OPENS_A_KEY.match(text)) and has_sentence(text):
        fix = caption.fix("Add the full stop", Span(end, end), ".", f"{text}.")
        yield Finding.of("missing-stop", fix)


def _bold(caption: _Caption) -> Iterator[Finding]:
    bold = _BOLD.fullmatch(caption.wikitext, caption.words.start, caption.words.end)
    if bold and not re.search("(?i)'''|</(?:b|strong)>", bold[1]):
        fix = caption.fix("Unbold", caption.words, bold[1] + bold[2], caption.text)
        yield Finding.of("bold", fix)


def _image_of(caption: _Caption) -> Iterator[Finding]:
    if not (opening := _IMAGE_OF.match(text := caption.text)):
        return
    is_a_title = re.match(r"''(?!')|\[\[", caption.wikitext[caption.words.start :])
    # The article's prose may write it so too, as it does the Image of Edessa.
    name = re.match(r"[A-Z]\w*", text[opening.end() :])
    is_a_name = name and f"the {opening[0]}{name[0]}" in caption.page.text
    # "Photograph of Lincoln by Brady" is about the photograph, as is "A photo of it shows…".
    is_the_subject = mentions(text, "making") or (
        not opening[0].lower().startswith(("this", "here")) and has_sentence(text.split(". ")[0])
    )
    if not (is_a_title or is_a_name or is_the_subject):
        fix = caption.opening_with(f"Cut “{opening[0].strip()}”", opening.end())
        yield Finding.of("image-of", fix)


def _lower_case(caption: _Caption) -> Iterator[Finding]:
    first = caption.text.partition(" ")[0]
    is_a_word = first.isalpha() and first.islower() and len(first) > 2 and is_english_word(first)
    if is_a_word and (fix := caption.opening_with("Capitalise", 0)):
        yield Finding.of("lower-case", fix)


def _length(caption: _Caption) -> Iterator[Finding]:
    text = caption.text
    # A key to a map, a diagram or a group needs its length.
    has_marks = any(len(set(marks.findall(text))) > 1 for marks in _KEY_MARKS)
    is_a_key = has_marks or text.count(":") > 2 or " = " in text or mentions(text, "key")
    # A long name or a translation in brackets cannot be put more briefly.
    spare = len(_NAME_OR_ASIDE.sub("X", text).split())
    limit = TOO_MANY_WORDS_IN_A_KEY if is_a_key else TOO_MANY_WORDS
    if spare > limit and caption.image.own_caption and not caption.is_list:
        yield Finding.of("too-long", count=len(text.split()), aim=SUCCINCT_WORDS)


_CHECKS = (
    *(_credit, _value_word, _colour_key, _full_stop, _missing_stop),
    *(_bold, _image_of, _lower_case, _length),
)


def _worded_part(markup: Markup, page: Page) -> Span:
    """Find the words, inside any centring or sizing, and before any closing notes."""
    masked = markup.masked
    templates = {node.end: node for node in markup.walk() if node.kind == "template"}
    start, end = 0, len(masked)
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
        elif template and not plain_text(markup.source(template), page.dialect):
            end = template.start
        else:
            break
    return Span(start, max(start, end))
