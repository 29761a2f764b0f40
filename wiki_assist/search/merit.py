"""What speaks for or against a file, beside its likeness: its subject, size, standing and use.

Pixels cannot tell one person, species or place from its look-alikes, so a file must name it.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.picture import Upload
from wiki_assist.search.live import THE_INDEX, Source
from wiki_assist.search.query import Query, without_qualifier
from wiki_assist.search.ranking import Clues
from wiki_assist.text.words import plain_words
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import FileUse
from wiki_assist.wikitext.links import linked_titles
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
from wiki_assist.wikitext.sections import Section
from wiki_assist.wikitext.template_parameters import TemplateCall

_SIGNS = {
    "species": r"\{\{\s*(?:automatic )?(?:taxo|\w*species|virus)box|\{\{\s*taxonbar"
    r"|\|\s*binomial\s*=",
    "person": r"\|\s*birth_?(?:date|place)\s*=|\{\{\s*(?:birth|death)[ _-]date|"
    r"\{\{\s*infobox (?:person|officeholder|royalty|writer|scientist|[\w ]*biography)|"
    r":\s*(?:living people|\d+s?(?: BC)? (?:births|deaths))\s*[|\]]",
    "place": r"\{\{\s*coord\b|\|\s*(?:coordinates|coords?|lat(?:d|itude|_d))\s*=|\{\{\s*geobox|"
    r"\{\{\s*infobox [\w ]*\b(?:settlement|place|city|town|country|state|islands?|mountain|river|"
    r"lake|water|building|church|castle|bridge|lighthouse|station|park|site|nrhp)\b",
}
_LIFE_DATES = re.compile(r"\([^()]*?(?:\bborn\b|\d{1,2} \w+ \d{4} ?[–-]|\b\w+ \d\d?, \d{4} ?[–-])")
_BOLD = re.compile(r"'''+(.+?)'''+")
_SCIENTIFIC_NAME = re.compile(r"\(''+([A-Z][a-z]+ [a-z]+)''+\)")
_FILLERS = frozenset(["the", "of", "de", "s", "sir", "jr"])
IN_THE_ARTICLE = "already in the article"
REJECTED = "rejected"
MAX_OTHER_SUBJECTS = 50
LARGE_SIDE = 1000
POINTS_FOR_EACH = 0.3
"""Enough to order close matches. It never makes a weak match good."""
_ASSESSMENTS = {
    "featured": "a featured picture",
    "quality": "a quality image",
    "valued": "a valued image",
}


@dataclass(frozen=True)
class NamedTopic:
    kind: str
    names: tuple[str, ...]

    def is_named_in(self, texts: Iterable[str]) -> bool:
        pages = [f" {' '.join(_words(text))} " for text in texts]
        return any(re.search(p, page) for p in self._patterns() for page in pages)

    def _patterns(self) -> Iterable[str]:
        for words in filter(None, map(_words, self.names)):
            yield f" {' '.join(words)}s? "
            if self.kind == "person" and len(words) == 2:  # "John F. Smith", "Smith, John"
                yield rf" {words[0]} \w {words[1]} | {words[1]} {words[0]} "


def page_texts(file: FileInfo, with_categories: bool = False) -> list[str]:
    """List what a file's page says that it shows. Being the file's author does not count."""
    categories = [name for name in file.categories.split("|") if not re.search(r"\bby\b", name)]
    description = clean_description(file.description).text
    texts = [file_name_words(file.name), file.title, description]
    return texts + categories if with_categories else texts


def has_all_words(text: str, wanted: str) -> bool:
    """Tell whether a text has each of some words, in any order, case and number."""
    stems = {word.removesuffix("s") for word in _words(wanted)}
    return bool(stems) and stems <= {word.removesuffix("s") for word in _words(text)}


def named_topic(title: str, page: Page) -> NamedTopic | None:
    """Find the person, species or place that the article is about, with its names."""
    lead = page.wikitext[: page.sections[0].end]
    categories = "".join(
        re.findall(r"\[\[[^\[\]:]*:[^\[\]]*\]\]|\{\{[Cc]oord[^{}]*title", page.wikitext)
    )
    signs = f"{lead}{categories}".replace("Infobox_", "Infobox ")
    kind = next((k for k, sign in _SIGNS.items() if re.search(sign, signs, re.I)), "")
    if not kind and _LIFE_DATES.search(page.section_text(page.sections[0])[:150]):
        kind = "person"
    if not kind:
        return None
    names = [without_qualifier(title)]
    bold = [plain_text(name) for name in _BOLD.findall(lead)[:4]]
    names += [name for name in bold if len(_words(name)) > 1]
    if kind == "species":
        names += _scientific_names(page, lead)
    return NamedTopic(kind, tuple(dict.fromkeys(names)))


def _scientific_names(page: Page, lead: str) -> list[str]:
    names = _SCIENTIFIC_NAME.findall(lead)[:1]
    for node in page.markup.nodes:
        if node.kind == "template" and node.start < len(lead):
            given = {
                k: plain_text(p.text)
                for k, p in TemplateCall(page.markup, node).parameters.items()
                if k in ("binomial", "taxon", "genus", "species")
            }
            names += [given.get("binomial", ""), given.get("taxon", "")]
            if given.get("genus") and given.get("species"):
                names.append(f"{given['genus']} {given['species']}")
    return list(filter(None, names))


def _words(text: str) -> list[str]:
    return [word for word in plain_words(text) if word not in _FILLERS]


@dataclass(frozen=True)
class Wish:
    article: Article
    section: Section
    words: str = ""
    like: FileInfo | Upload | None = None
    taken: Collection[str] = ()
    rejected: Collection[str] = ()

    @cached_property
    def query(self) -> Query:
        if self.words and not self.like:
            return Query.of_text(self.words)
        page, section = self.article.page, self.section
        links = tuple(linked_titles(page, section))
        return Query(self.article.title, section.title, page.section_text(section), links)

    def exclusion(self, file: FileInfo) -> str:
        """Say why the editor cannot want this file, or nothing if they may."""
        marks = {file.name, file.sha1} - {""}
        if marks & self._used:
            return IN_THE_ARTICLE
        if isinstance(self.like, FileInfo) and marks & {self.like.name, self.like.sha1}:
            return "identical"
        return REJECTED if file.name in self.rejected else ""

    def clues(self, file: FileInfo, sources: Sequence[Source]) -> Clues:
        """Collect what is known of a file beyond its name, its description and its pixels."""
        shows = [
            file.structured_caption_in(self.article.language),
            *(item.label for item in file.depicts),
            *(source.shows for source in sources),
        ]
        shown = tuple(dict.fromkeys(filter(None, shows)))
        return Clues(
            shows=shown,
            is_gathered=any(source != THE_INDEX for source in sources),
            is_chosen=any(source.is_chosen for source in sources),
            answers=self._answer_in([*page_texts(file), *shown]),
        )

    def look_alike(self, file: FileInfo, clues: Clues) -> str:
        """Say so if the file may show any other person, species or place than the article's."""
        if not self._topic or clues.is_chosen or clues.answers:
            return ""
        texts = [*page_texts(file, with_categories=True), *clues.shows]
        if self._topic.is_named_in(texts) or self._other_subjects.is_named_in(texts):
            return ""
        return f"not naming {self._topic.names[0]}"

    def _answer_in(self, texts: Sequence[str]) -> str:
        """Give the typed words, or the subject of a lead, if the texts name just that."""
        if self.like or (self.section.index and not self.words):
            return ""
        # The whole title, since "Mercury" alone is no answer to "Mercury (planet)".
        asked = self.words or self.article.title
        return asked if any(has_all_words(text, asked) for text in texts) else ""

    @cached_property
    def _topic(self) -> NamedTopic | None:
        return named_topic(self.article.title, self.article.page)

    @cached_property
    def _other_subjects(self) -> NamedTopic:
        """Below the lead, a picture may as well show something else that the section names."""
        names = self.query.names if self.section.index and not self.words else []
        return NamedTopic("", tuple(n.text for n in names[:MAX_OTHER_SUBJECTS] if n.is_definite))

    @cached_property
    def _used(self) -> set[str]:
        """The article's files by name and by SHA-1, which also catches a second upload."""
        article = self.article
        return {
            *(item.file for items in (article.images, article.skipped) for item in items),
            *article.listed_files,
            *self.taken,
            *(mark for f in (article.files or {}).values() for mark in (f.name, f.sha1) if mark),
        }


def merits(file: FileInfo, uses: Sequence[FileUse] = ()) -> list[str]:
    """List the file's merits, each as words that can follow "It is"."""
    found = [words for mark, words in _ASSESSMENTS.items() if mark in file.assessments.split("|")]
    if max(file.width, file.height) >= LARGE_SIDE:
        found.append("large")
    if uses:
        found.append("used in other articles")
    return found
