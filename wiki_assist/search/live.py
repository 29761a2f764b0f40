"""Gathers files from the wiki: by search, through Wikidata, and from related articles."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import zip_longest

from wiki_assist.errors import InputError, WikiError
from wiki_assist.search.query import Query
from wiki_assist.search.questions import Question, ask
from wiki_assist.search.word_matches import WordMatcher
from wiki_assist.text.words import WORD, YEAR, plain_words
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.discovery import Discovery, LinkedPage
from wiki_assist.wiki.entities import Item
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wikitext.dialect import Dialect
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.sections import Section

LINKED_ARTICLES = 15
PER_LANGUAGE = 20
MIN_SHARED_MARKS = 3
MIN_LIKENESS = 0.2
_STEM_LETTERS = 6


@dataclass(frozen=True)
class Source:
    reason: str
    shows: str = ""
    """What its files are known to show, whether or not their own pages say so."""
    is_chosen: bool = False
    """Whether other editors chose its files for this very section."""


THE_INDEX = Source("From the index")


@dataclass
class FoundFiles:
    lists: list[tuple[Source, list[str]]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add(self, source: Source, names: Iterable[str]) -> None:
        """Add one source's files, the best first."""
        self.lists.append((source, list(filter(None, names))))

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """Turn a source's failure into a notice, so that the others still count."""
        try:
            yield
        except WikiError as error:
            self.notices.append(f"{what} are left out: {error}")

    def shortlist(self, count: int) -> dict[str, list[Source]]:
        """Take each list's first file, then each one's second. A file's best source is first."""
        in_turns = zip_longest(*(names for _, names in self.lists))
        names = list(dict.fromkeys(name for turn in in_turns for name in turn if name))
        sources: dict[str, list[Source]] = {name: [] for name in names[:count]}
        for source, listed in sorted(self.lists, key=lambda pair: _weakness(pair[0])):
            for name in sources.keys() & listed:
                sources[name].append(source)
        return sources


def _weakness(source: Source) -> tuple[bool, bool]:
    return not source.is_chosen, not source.shows


@dataclass(frozen=True)
class Budget:
    """How much one search may ask of the wiki."""

    searches: int
    subjects: int
    """Items or categories whose files are listed."""
    languages: int
    file_pages: int


RATIONED = Budget(searches=3, subjects=0, languages=1, file_pages=50)
FULL = Budget(searches=20, subjects=3, languages=100, file_pages=100)


class LiveSearch:
    def __init__(self, discovery: Discovery, files: Files, languages: int) -> None:
        self._discovery = discovery
        self._files = files
        self._languages = languages

    @property
    def budget(self) -> Budget:
        return RATIONED if self._discovery.is_rationed else FULL

    def by_words(self, questions: Sequence[Question], found: FoundFiles) -> None:
        with found.trying("Search results"):
            for words, names in ask(questions, self._discovery.search_files, self.budget.searches):
                found.add(Source(f"Found by searching for “{words}”"), names)

    def around(self, article: Article, section: Section, query: Query, found: FoundFiles) -> None:
        """Gather what other languages, linked articles and Wikidata have for a section."""
        with found.trying("Other languages' images"):
            self._in_other_languages(article, section, found)
        linked: list[LinkedPage] = []
        with found.trying("Linked articles' images"):
            titles = [name.link for name in query.names if name.link][:LINKED_ARTICLES]
            linked = list(self._discovery.linked_pages(titles).values())
        items = [article.item] if article.item else []
        # A lead's picture is of the article's own subject, not of what it links.
        if section.index and self.budget.subjects:
            items += self._files.structured.items(page.item_id for page in linked).values()
        for item in items:
            is_chosen = item == article.item and not section.index
            reason = f"Wikidata's image of “{item.label or item.id}”"
            found.add(Source(reason, item.label, is_chosen), [item.image])
        for page in linked:
            names = [image.file for image in _parsed(page.lead, article.page.dialect).images]
            shows = page.title if section.index else ""
            found.add(Source(f"Leads the linked article “{page.title}”", shows), names[:1])
        with found.trying("Commons' categories"):
            for item in items[: self.budget.subjects]:
                self._depicting(item, found)
                self._in_category(item.commons_category, query, found, item.label)
        if self._discovery.is_rationed:
            found.notices.append(
                "Wikimedia allows 10 requests a minute without a contact, so the search was short."
            )

    def alike(self, file: FileInfo, query: Query, found: FoundFiles) -> None:
        """Gather the files that depict the same things as `file`, or share its categories."""
        subjects = max(1, self.budget.subjects)
        with found.trying("The picture's categories"):
            for item in file.depicts[:subjects]:
                self._depicting(item, found)
            for category in self._discovery.subject_categories(file)[:subjects]:
                self._in_category(category, query, found)

    def _depicting(self, item: Item, found: FoundFiles) -> None:
        source = Source(f"Commons says that it depicts “{item.label}”", item.label)
        found.add(source, self._discovery.files_depicting(item.id))

    def _in_category(self, name: str, query: Query, found: FoundFiles, shows: str = "") -> None:
        """Add a category's files, those whose names share most with the query first."""
        files = self._discovery.category_sample(name) if name else []
        matcher = WordMatcher(query)
        ranked = sorted(files, key=lambda file: -matcher.overlap(file))
        found.add(Source(f"In the Commons category “{name}”", shows), ranked)

    def _in_other_languages(self, article: Article, section: Section, found: FoundFiles) -> None:
        count = min(self._languages, self.budget.languages)
        for language, wikitext, dialect in self._discovery.translations(article.title, count):
            page = _parsed(wikitext, dialect)
            if twin := same_section(article.page, section, page):
                names = [image.file for image in page.images if image.section == twin.index]
                found.add(Source(f"Used in this section in {language}", is_chosen=True), names[:2])
            names = [image.file for image in page.images[:PER_LANGUAGE]]
            found.add(Source(f"Used in this article in {language}"), names)


def _parsed(wikitext: str, dialect: Dialect) -> Page:
    with suppress(InputError):
        return Page(wikitext, dialect)
    return Page("")


def same_section(page: Page, section: Section, other: Page) -> Section | None:
    """Give the other page's section that is most like this one, if any is like it enough."""
    if not section.index:
        return other.sections[0]
    own = _marks(page, section)
    theirs = {candidate: _marks(other, candidate) for candidate in other.sections[1:]}
    # A mark that many sections have, such as the subject's name, tells little.
    spread = Counter(mark for marks in theirs.values() for mark in marks)

    def likeness(candidate: Section) -> float:
        shared = own & theirs[candidate]
        if len(shared) < MIN_SHARED_MARKS:
            return 0.0
        weight = sum(1 / spread[mark] for mark in shared)
        return weight / math.sqrt(len(own) * len(theirs[candidate]))

    best = max(theirs, key=likeness, default=None)
    return best if best and likeness(best) >= MIN_LIKENESS else None


def _marks(page: Page, section: Section) -> set[str]:
    text = f"{section.title} {page.own_prose(section)}"
    names = " ".join(word for word in WORD.findall(text) if word[0].isupper() and len(word) > 3)
    return {*YEAR.findall(text), *(word[:_STEM_LETTERS] for word in plain_words(names))}
