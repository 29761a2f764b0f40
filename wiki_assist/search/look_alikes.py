"""Whether an article is about one person, species or place, and whether a file names it.

Pixels cannot tell such a topic from its look-alikes.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.search.section_names import without_qualifier
from wiki_assist.text.words import plain_words
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.plain_text import plain_text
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
