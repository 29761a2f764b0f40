"""A piece of source text with its kind, language and link, and how it is cleaned."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import regex
from rapidfuzz.distance import OSA

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.word_index import index_of
from wiki_assist.text.language import ENGLISH, OTHER_SCRIPT
from wiki_assist.text.lexicon import in_sentence_case, is_in_capitals, is_ordinary_word
from wiki_assist.text.names import find_names
from wiki_assist.text.rarity import rarity
from wiki_assist.text.sentences import split_sentences
from wiki_assist.text.words import MONTH, YEAR, names_it, plain_words

PassageKind = Literal[
    "editor's words",
    "description",
    "machine translation",
    "structured caption",
    "artwork title",
    "file name",
    "depicts",
    "date taken",
    "place",
    "author",
    "categories",
    "title",
    "heading",
    "section",
    "article",
]
ARTICLE_KINDS: tuple[PassageKind, ...] = ("title", "heading", "section", "article")
_INNER_CAPITAL = regex.compile(r"(?<=[\p{L},] )\p{Lu}\p{Ll}+")
_NAME = regex.compile(r"\b\p{Lu}\p{Ll}{6,}\b")
_NUMBERED = regex.compile(r"\d|^(?:I{2,3}|IV)$")
_SERIAL = regex.compile(r"\(?(?:0\d+|(?!(?:19|20)\d{6}\b)\d{5,})\)?")
_YEAR_WITH_MARKS = regex.compile(
    r"(?:\d\d?[.-]\d\d?[.-])?(\d{4})(?:[a-rt-z]|[.-]?[01]\d[.-]?\d\d)?[.-]?"
)
_MEANT_NUMBER = regex.compile(rf"\d+(?:st|nd|rd|th)|(?:ca?\.?)?{YEAR.pattern}(?:s|[-–]\d{{2,4}})?")
_RUN_OF_WORDS = regex.compile(r"\m(?:(\p{L}+)\M[ -]?){1,4}")
_RARE = 9.0


@dataclass(frozen=True)
class Passage:
    kind: PassageKind
    text: str
    language: str = ENGLISH
    link: str = ""
    names: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Whole names that the source marks as such, each with its entity label."""
    is_pasted: bool = False

    @property
    def is_about_the_picture(self) -> bool:
        """The file page and the editor say what is pictured. The article does not."""
        return self.kind not in ARTICLE_KINDS

    def cleaned(self) -> "Passage":
        """Strip a description of its boilerplate, and a file name of its clutter."""
        if self.kind == "file name":
            return replace(self, text=file_name_words(self.text))
        if self.kind == "editor's words":
            return replace(self, text=" ".join(self.text.split()))
        if self.kind in ("description", "structured caption", "artwork title"):
            description = clean_description(self.text)
            language = description.language if self.language == ENGLISH else self.language
            return replace(self, text=description.text, language=language)
        return self


def reconciled(passages: Sequence[Passage]) -> list[Passage]:
    """Recase what is in capitals, mend misspelt names, and clear the file name of its serials."""
    article = "\n".join(p.text for p in passages if p.kind in ("title", "heading", "section"))
    passages = [
        replace(p, text=_without_typos(p.text, article)) if p.kind == "description" else p
        for p in passages
    ]
    others = " \n".join(p.text for p in passages if p.kind not in ("file name", "article"))
    names = _names_in(" \n".join(p.text for p in passages if p.kind != "article"))
    mended = []
    for passage in passages:
        text = passage.text
        if passage.kind == "file name":
            text = _with_names_of(article, _without_typos(_without_serials(text, others), others))
        if passage.kind in ("file name", "description"):
            sentences = split_sentences(text)
            text = " ".join(
                in_sentence_case(s, names) if is_in_capitals(s) else s for s in sentences
            )
        mended.append(replace(passage, text=text))
    return mended


def _names_in(text: str) -> set[str]:
    """Find the words that have a capital inside a sentence, and never lack it."""
    spellings = index_of(text).spellings
    return {name for name in _INNER_CAPITAL.findall(text) if name.lower() not in spellings}


def _without_serials(name: str, others: str) -> str:
    """Drop long numbers, and short ones at either end that no other passage has."""
    words = [_as_year(word) for word in name.split() if not _SERIAL.fullmatch(word)]
    while words and _is_stray(words[-1], " ".join(words[-2:]), others):
        words.pop()
    while words and _is_stray(words[0], " ".join(words[:2]), others):
        words.pop(0)
    return " ".join(words).strip(" -,")


def _as_year(word: str) -> str:
    """Reduce "1964b" and "2013-06-25" to their years."""
    dated = _YEAR_WITH_MARKS.fullmatch(word)
    return dated[1] if dated and YEAR.fullmatch(dated[1]) else word


def _is_stray(word: str, with_neighbour: str, others: str) -> bool:
    if word == "-":
        return True
    if not _NUMBERED.search(word) or _MEANT_NUMBER.fullmatch(word.strip("(),.")):
        return False
    if regex.search(MONTH, with_neighbour) or word.count("(") != word.count(")"):
        return False
    is_code = regex.search(r"\p{L}", word) and regex.search(r"\d", word)
    return not names_it(others, word if is_code else with_neighbour)


def _with_names_of(article: str, file_name: str) -> str:
    """Give a name of several words the article's spaces, capitals and accents."""
    found = (own[0] for own in find_names(article) if not OTHER_SCRIPT.search(own[0]))
    names = {"".join(plain_words(name)): name for name in found if " " in name}
    for words in _RUN_OF_WORDS.finditer(file_name, overlapped=True):
        for end in reversed(words.ends(1)):
            run = words.string[words.start() : end]
            file_name = file_name.replace(run, names.get("".join(plain_words(run)), run))
    return file_name


def _without_typos(text: str, authority: str) -> str:
    """Respell each rare name that is one slip away from a name in the `authority`."""
    known = sorted(set(_NAME.findall(authority)))

    def respelt(name: regex.Match[str]) -> str:
        word = str(name[0])
        if word in known or is_ordinary_word(word) or rarity(word.lower()) < _RARE:
            return word
        # Another first or last letter makes another name more often than a typo.
        alike = (other for other in known if (other[0], other[-1]) == (word[0], word[-1]))
        return next((o for o in alike if OSA.distance(word, o) == 1 and o not in text), word)

    return _NAME.sub(respelt, text)
