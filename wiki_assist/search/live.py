"""Finds files on the wiki itself: by file search, in linked articles and in other languages."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from wiki_assist.errors import InputError, WikiError
from wiki_assist.search.query import Query
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.discovery import Discovery
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.links import linked_titles
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.sections import Section

SEARCHES = 4
LINKED_ARTICLES = 15
PER_LANGUAGE = 20


@dataclass
class FoundFiles:
    """File names, each with where it was first found. A search that fails leaves a notice."""

    origins: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def gather(self, what: str, find: Callable[[], Iterable[tuple[str, str]]]) -> None:
        try:
            for name, origin in find():
                self.origins.setdefault(name, origin)
        except WikiError as error:
            self.notices.append(f"{what} are left out: {error}")


def search_terms(query: Query) -> list[str]:
    title = re.sub(r" \(.*\)$", "", query.title)
    names = [p for p in query.phrases if p[0].isupper() and p not in f"{title} {query.heading}"]
    words = [f"{title} {phrase}" for phrase in query.phrases if phrase[0].islower()]
    terms = [f"{title} {query.heading}", title, *names[:1], *words[:1], *names[1:]]
    return list(dict.fromkeys(filter(None, map(str.strip, terms))))


class LiveSearch:
    def __init__(self, discovery: Discovery, languages: int) -> None:
        self._discovery = discovery
        self._languages = languages

    def by_words(self, terms: list[str], found: FoundFiles) -> None:
        found.gather(
            "Search results",
            lambda: (
                (name, f"Found by searching for “{term}”")
                for term in terms[: 2 if self._discovery.is_rationed else SEARCHES]
                for name in self._discovery.search_files(term)
            ),
        )

    def around(self, article: Article, section: Section, found: FoundFiles) -> None:
        found.gather("Other languages' images", lambda: self._in_other_languages(article))
        found.gather("Linked articles' images", lambda: self._in_linked(article, section))
        if self._discovery.is_rationed:
            found.notices.append(
                "Without --contact, Wikimedia allows 10 requests a minute, so the search was short."
            )

    def _in_other_languages(self, article: Article) -> Iterable[tuple[str, str]]:
        count = min(self._languages, 1) if self._discovery.is_rationed else self._languages
        for language, wikitext, dialect in self._discovery.translations(article.title, count):
            for name in _images(wikitext, dialect)[:PER_LANGUAGE]:
                yield name, f"Used in this article in {language}"

    def _in_linked(self, article: Article, section: Section) -> Iterable[tuple[str, str]]:
        titles = linked_titles(article.page, section)[:LINKED_ARTICLES]
        for title, lead in self._discovery.leads(titles).items():
            for name in _images(lead, article.page.dialect)[:2]:
                yield name, f"Leads the linked article “{title}”"


def _images(wikitext: str, dialect: Dialect) -> list[str]:
    with suppress(InputError):
        return [image.file for image in Page(wikitext, dialect).images]
    return []
