"""Cleans a file's description: HTML, language labels, other languages, upload boilerplate."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from wiki_assist.text.html import html_to_text
from wiki_assist.text.sentences import split_sentences

MAX_CHARACTERS = 20_000

_LANGUAGES = (
    "(?:British |Canadian |Simple )?English|Afrikaans|Alemannisch|Aragonés|Asturianu|Azərbaycanca|"
    "Bahasa Indonesia|Bahasa Melayu|Boarisch|Bosanski|Brezhoneg|Català|Cebuano|Čeština|Cymraeg|"
    "Dansk|Deutsch|Dolnoserbski|Eesti|Español|Esperanto|Euskara|Føroyskt|Français|Frysk|Gaeilge|"
    "Gàidhlig|Galego|Hornjoserbsce|Hrvatski|Interlingua|Íslenska|Italiano|Kiswahili|Kurdî|Latina|"
    "Latviešu|Lëtzebuergesch|Lietuvių|Limburgs|Magyar|Malti|Nederlands|Nedersaksies|"
    "Norsk(?: bokmål| nynorsk)?|Occitan|Plattdüütsch|Polski|Português(?: do Brasil)?|Română|"
    "Rumantsch|Scots|Shqip|Sicilianu|Slovenčina|Slovenščina|Srpski(?: \\(latinica\\))?|Suomi|"
    "Svenska|Tagalog|Tiếng Việt|Türkçe|Vèneto|Walon|Ελληνικά|Беларуская(?: \\(тарашкевіца\\))?|"
    "Български|Македонски|Монгол|Русский|Српски(?: / srpski| \\(ћирилица\\))?|Українська|Қазақша|"
    "Հայերեն|ქართული|עברית|العربية|مصرى|فارسی|اردو|پنجابی|हिन्दी|मराठी|नेपाली|বাংলা|ਪੰਜਾਬੀ|ગુજરાતી|"
    "ଓଡ଼ିଆ|தமிழ்|తెలుగు|ಕನ್ನಡ|മലയാളം|සිංහල|ไทย|한국어|日本語|粵語|"
    "中文(?:（[^）]{1,8}）| ?\\([^)]{1,8}\\))?"
)
# WIT glues a label to the text before it ("2005Deutsch: …"), so no word boundary is asked for.
_LABEL = re.compile(rf"(?<!\bin )(?<!\bfrom )(?<!\()({_LANGUAGES}) ?[:：]\s*")
_LINK_PREFIX = re.compile(r"\b(?:w:)?(?:en|w|de|fr):(?=\w)")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_NOISE = re.compile(r"(?:https?://|www\.)\S+|\[\d{1,3}\]|\{\{[^{}]*\}\}|'{2,}")
_OPENING = re.compile(
    r"^(?:(?:original |accompanying )?(?:description|caption|title|summary)"
    r"(?: at \S+?)?(?: ?: ?| (?=(?-i:[A-Z]))))+|^Template:|^Photo #: ?[A-Z -]*[\d-]+",
    re.IGNORECASE,
)
# What Commons' templates append: nothing after one of these is about the picture.
_TRAILER = re.compile(
    r"This (?:file|image) (?:has been|was) extracted from|Camera location|Object location|"
    r"This is an? (?:photo|image|picture) of (?:an? )?(?:place or building|listed building|"
    r"building indexed|(?:\w+ ){0,3}monument (?:in \w+ )?(?:identified|number)|rijksmonument|"
    r"(?:\w+ ){0,3}(?:identified by|with ID))|This (?:media|image|photo) shows (?:the|a) "
    r"(?:protected|cultural|South African)|This is a retouched picture|This tag does not|"
    r"This (?:image|photo(?:graph)?|file|picture|W3C\S+ \w+ image) was (?:uploaded|created with)|"
    r"View this and other nearby|Wikidata has entry|Licensing ?:|Keywords:|"
    r"(?<=[a-z.) ])(?:Date(?=\d|[A-Z][a-z]+ \d)|Source(?=[A-Z])|Permission ?\(Reusing)"
)
_CREDIT = re.compile(
    r"[,;(]? ?(?:\b(?:(?:photo(?:graph)?|image|picture) )?(?:credits?|sources?|author|autor|auteur|"
    r"photographer) ?:|\bphoto ?:|\b(?:photo(?:graph)?|image|picture|taken) (?:taken )?by "
    r"(?:me\b|myself|user)|\bphoto (?:taken )?by\b|\bcourtesy of\b|©|\(c\) ?\d{4}|\bUser:|"
    r"\b(?:licen[sc]ed|released) under\b|\bown (?:work|photo)).*",
    re.IGNORECASE,
)
_ABOUT_THE_UPLOAD = re.compile(
    r"creative commons|\bCC[- ]?BY|\bGFDL|public domain|\bcopyright|all rights reserved|"
    r"please (?:credit|let me|contact|attribute|visit|notify)|\buploaded (?:by|to|from|on|with)|"
    r"transferred from|\bflickr\b|original filename|wiki loves|\(talk\)|\(UTC\)|"
    r"\bwith an? (?:Canon|Nikon|Sony|Casio|Olympus|Pentax|iPhone)|no machine-readable",
    re.IGNORECASE,
)
_FILE_EXTENSION = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Description:
    text: str
    foreign: bool = False
    """The text is labelled as another language: good for names, not for copying."""


@lru_cache(maxsize=256)
def clean_description(raw: str | None) -> Description:
    text = html_to_text(unicodedata.normalize("NFC", (raw or "")[:MAX_CHARACTERS]))
    unlabelled, *labelled = _LABEL.split(text)
    parts = list(zip(labelled[::2], labelled[1::2], strict=True))
    english = [part for language, part in parts if language.endswith("English")]
    for part in (*english, unlabelled):
        if cleaned := _without_boilerplate(part):
            return Description(cleaned)
    for _, part in parts:
        if cleaned := _without_boilerplate(part):
            return Description(cleaned, foreign=True)
    return Description("")


def without_wikilinks(text: str) -> str:
    return _WIKILINK.sub(r"\1", text)


def _without_boilerplate(text: str) -> str:
    text = _TRAILER.split(text, maxsplit=1)[0]
    text = _LINK_PREFIX.sub("", without_wikilinks(_NOISE.sub("", text)))
    text = _FILE_EXTENSION.sub("", _OPENING.sub("", text.strip())).replace("_", " ")
    text = re.sub(r"(?<=[a-z]{3}[.!?])(?=[A-Z][a-z])", " ", text)  # WIT dropped line breaks
    kept = []
    for sentence in split_sentences(text):
        sentence = _CREDIT.sub("", sentence).strip()
        if re.search(r"\w", sentence) and not _ABOUT_THE_UPLOAD.search(sentence):
            kept.append(sentence)
    # A line with no stop of its own must not run into the next.
    closed = [s + "." if s[-1].isalnum() else s for s in kept[:-1]]
    return " ".join(" ".join([*closed, *kept[-1:]]).split())
