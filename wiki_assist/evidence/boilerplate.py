"""Removes what uploaders, their tools and archives' records write around a description."""

import regex

from wiki_assist.text.sentences import first_sentence, split_sentences
from wiki_assist.text.words import WORD, names_it

_LINKS_AND_MARKS = regex.compile(
    r"(?:https?://|www\.)\S+|\[\d{1,3}\]|'{2,}|\b(?:w:)?(?:en|w|de|fr):(?=\w)|"
    r"\[#[^\[\]]*+\]?|(?<!\w)#\p{L}\w+|\.(?i:jpe?g|png|gif|svg|tiff?|webp)\b"
)
_WIKITEXT_LINE_MARK = regex.compile(r"(?m)^(?:=++|[*#:;]++(?= ))")
_OPENING = regex.compile(
    r"(?i)^(?:(?:\w+ provided |original |accompanying |full |AWM )?"
    r"(?:description|caption|title|summary)(?: at \S+?)?(?: ?: ?| (?=(?-i:[A-Z]))))+|"
    r"^Template:|^Photo #: ?[A-Z -]*[\d-]+|^\d{6}-\w-\w{5,}-\d+ ?|"
    r"^(?:a )?(?:crop|cropped (?:image|version|photo)) of |^(?-i:edit (?=\p{Lu}))|"
    r"^ID: [\w-]+ (?:Service Depicted: (?:Air Force|Marines?|\w+) )?|"
    # A news or war photographer's dateline.
    r"^[\p{L} ]{2,30}, [\p{L} ]{2,30}\. (?:c\. )?\d{4}-\d\d(?:-\d\d)?\. (?=\w)|"
    r"^(?-i:\p{Lu}[\p{Lu} ]{3,30}, \p{Lu}\p{Ll}{1,5}\. (?=\p{Lu}))"
)
# Nothing after one of these is about the picture.
_TRAILER = regex.compile(
    r"This (?:file|image) (?:has been|was) extracted from|Camera location|Object location|"
    r"This is (?:an? )+(?:photo|image|picture) of (?:an? )?(?:place or building|listed building|"
    r"building indexed|(?:\w+ ){0,3}monument (?:in [^.,]{1,40},? )?"
    r"(?i:identified|classified|number|identifier)|"
    r"rijksmonument|(?:\w+ ){0,5}(?:identified by|with ID))|This building is (?:indexed|listed|"
    r"classé|inscrit)|This (?:media|image|photo) shows (?:the|a) "
    r"(?:protected|cultural|South African)|This is a retouched picture|This tag does not|"
    r"This (?:image|photo(?:graph)?|file|picture|W3C\S+ \w+ image) was (?:uploaded|created with)|"
    r"This map (?:of [^.]{1,60} )?was created from|Geographic limits of the map|"
    r"View this and other nearby|Wikidata has entry|Licensing ?:|Keywords:|Abstract/medium:|"
    r"The making of this (?:document|work)|LC (?:Panoramic|Civil War) [Mm]aps|"
    r"Available also through the Library|Luminance HDR|To discuss image|"
    r"I, the copyright holder|Equirectangular projection|"
    r"A copy of the licen[sc]e|Permission is granted|You are free ?:|If you (?:re)?use this|"
    r"\d\d:\d\d, \d\d? \w+ \d{4}|"
    r"(?<=[a-z.) ])(?:Date(?=\d|[A-Z][a-z]+ \d)|Source(?=[A-Z])|Permission ?\(Reusing)"
)
_BOOK_RECORD = regex.compile(r"Identifier: \S+ (?:\(find matches\) )?Title:")
_BOOK_CAPTION = regex.compile(r"Text Appearing After Image:(.*?)(?:Note About Images|$)", regex.S)
_LONGEST_BOOK_CAPTION = 25
_CREDIT = regex.compile(
    r"(?i)[,;(]? ?(?:\b(?:(?:photo(?:graph)?|image|picture) )?(?:credits?|sources?|author|autor|"
    r"auteur|photographer) ?:|\b(?:ph|f)oto ?:|\b(?:photo(?:graph)?(?:ed)?|image|picture|taken) "
    r"(?:taken )?by (?:me\b|myself|user)|\b(?:ph|f)otos? (?:taken )?by\b|\bcourtesy of\b|©|"
    r"\(c\) ?\d{4}|\bUser:|\b(?:licen[sc]ed|released) under\b|\bown (?:work|photo)|"
    r"(?:^|(?<=[,;(] ?))(?:(?:photograph|image|picture)s? (?:taken )?|photographed |taken )"
    r"by (?!an? |the )|\btaken with an?\b).*"
)
_ABOUT_THE_UPLOAD = regex.compile(
    r"(?i)creative commons (?:attribution|licen|share)|\bCC[- ]?BY|\bGFDL|GNU F(?:ree|DL)|"
    r"(?:^|\bis |\b(?:in|into|to) the |\()public domain|all rights reserved|"
    r"(?<!\b(?:the|a|of|for|on|against|US|U\.S\.|States) )\bcopyright(?! (?:office|act|law))|"
    r"please (?:credit|let me|contact|attribute|visit|notify)|\buploaded (?:by|to|from|on|with)|"
    r"^(?:transfer(?:red)?|originally) from|\b(?:from|via|on|by|to) flickr\b|^flickr\W*$|"
    r"original filename|wiki loves|\(talk\)|\(UTC\)|no machine-readable|can be used for any|"
    r"^\W*(?:sold for|estimate) [$€£]|\blot: \d|buyer.s fee|\bFILE ?#|"
    r"^adapted from wikipedia|\bfor Wikimedia Commons|^I took (?:this|the) \w+(?: myself)?\W*$|"
    r"\b(?:with|using) (?:an? )?(?:Canon|Nikon|Sony|Casio|Olympus|Pentax|iPhone)"
)
# What a camera or a program writes into the description's field.
_DEVICE_DEFAULT = regex.compile(
    r"(?i)(?:\w+ )?digital (?:still )?camera|exif jpeg \w+|\w+ DSC|(?:samsung|LG) \w+ pictures|"
    r"samsung(?: csc)?|(?:created|processed|made|edited) with \w+(?: with \w+ preset| \w+)?|"
    r"(?:DCIM|IMG|DSC[FN]?)[\\/ -]?\d.*|untitled|default|dav|cof|sdr|mde|my beautiful picture|"
    r"(?:no )?description(?: available)?|see (?:title|file ?name|below)|self[- ]made|n/a|none|"
    r"map commune FR insee code \w+|perspective map not drawn to scale|[\d\W]{5,}"
)
_TELLING = "(?:Original )?(?:Title|Description)|Beschrijving|Beschreibung"
_PLACE = "Locality|(?:Viewpoint l|L)ocation|Locatie"
_MEASURE = "Scale|Size|Resolutie"
_OTHER = (
    "Collectie / Archief|Reportage / Serie|Trefwoorden|Persoonsnaam|Fotograaf|Instellingsnaam|"
    "Auteursrechthebbende|Materiaalsoort|Bestanddeelnummer|Datum|Urheber|Quelle|File name|"
    "Created/Published|Dates?(?: issued)?|Medium|Dimensions|Extent|Format|Genre|Notes|Subjects|"
    "Places|Classification|Credit Line|Collection(?: Guide)?|Physical description|Rights(?: Info)?|"
    "Call Number|Forms part of|Viewpoint elevation|Camera|Lens|Focal Length|Exposure"
)
_LABEL = regex.compile(
    rf"(?<!\b(?i:the|an?|of) )\b(?:({_TELLING})|({_PLACE})|({_MEASURE})|{_OTHER}) ?:(?: |$)"
)
# A library's record opens with the maker, and states the object after the title.
_MAKER = regex.compile(r"^[^.]{1,80}\.?,+ (?:publisher|photographer|artist|engraver)\. ")
_OBJECT = regex.compile(
    r"\b\d{1,2} (?:photographic )?(?:negative|photograph|print|transparency) ?:"
)
_LONGEST_HEADING = 8
_MOST_FIELDS = 40


def without_boilerplate(text: str) -> str:
    """Keep only the sentences that are about the picture."""
    text = _TRAILER.split(_without_book_record(text), maxsplit=1)[0]
    text = without_record_fields(_LINKS_AND_MARKS.sub("", text).strip())
    text = _WIKITEXT_LINE_MARK.sub("", text).strip()
    text = _OPENING.sub("", text).replace("_", " ")
    text = regex.sub(r",? Data from Geograph: ", "\n", text)
    text = regex.sub(r"(?<=[a-z]{3}[.!?])(?=[A-Z][a-z])", " ", text)  # a lost line break
    sentences = [_CREDIT.sub("", sentence).strip() for sentence in split_sentences(text)]
    kept = [sentence for sentence in sentences if _is_about_the_picture(sentence)]
    # A line with no stop of its own must not run into the next.
    closed = [f"{line}." if line[-1].isalnum() else line for line in kept[:-1]]
    return " ".join(" ".join([*closed, *kept[-1:]]).split())


def _is_about_the_picture(sentence: str) -> bool:
    if not WORD.search(sentence) or _ABOUT_THE_UPLOAD.search(sentence):
        return False
    return not _DEVICE_DEFAULT.fullmatch(sentence.rstrip(". "))


def _without_book_record(text: str) -> str:
    """A scanned book's record describes the book. Only the line under the picture describes it."""
    record = _BOOK_RECORD.search(text)
    if not record:
        return text
    if own_words := text[: record.start()].strip():
        return own_words
    below = _BOOK_CAPTION.search(text)
    line = first_sentence(below[1]) if below else ""
    is_legible = regex.fullmatch(r"\p{Lu}[\p{L}\d ,.;'’()—-]+", line)
    return line if is_legible and len(line.split()) <= _LONGEST_BOOK_CAPTION else ""


def without_record_fields(text: str) -> str:
    """Keep what a record says of the picture: its title, its description and its place."""
    text = _OBJECT.split(_MAKER.sub("", text), maxsplit=1)[0]
    head, *parts = _LABEL.split(text)
    fields = [parts[place : place + 4] for place in range(0, len(parts), 4)]
    if len(fields) < 2 and not any(is_place or is_measure for _, is_place, is_measure, _ in fields):
        return text  # one word before a colon makes no record
    kept = head.strip()
    for is_telling, is_place, is_measure, value in fields[:_MOST_FIELDS]:
        if is_place and not names_it(kept, value.partition(",")[0]):
            kept = f"{kept.rstrip(',.')}, {value.strip()}" if kept else value.strip()
        elif is_telling:
            kept = f"{kept}\n{value}".strip()
        elif is_measure and (prose := value.partition(". ")[2].strip()):
            kept = prose if _only_heads(kept, prose) else f"{kept}\n{prose}"
    return kept


def _only_heads(heading: str, prose: str) -> bool:
    """A ship's name over "Plan showing…" would pass as a caption, and hide that it is a plan."""
    words = WORD.findall(heading)
    return len(words) <= _LONGEST_HEADING and any(names_it(prose, word) for word in words)
