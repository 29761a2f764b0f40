"""Gathers files from the wiki: by search, through Wikidata, and from related articles."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest

from wiki_assist.errors import SearchIndexError, WikiError
from wiki_assist.search.query import Query, Search, run_searches
from wiki_assist.text.words import WORD, YEAR, plain_words
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.discovery import HITS, Discovery, parsed
from wiki_assist.wiki.entities import Item
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wikitext.links import linked_titles
from wiki_assist.wikitext.page import Page, Section

LINKED_ARTICLES, LINKED_ITEMS = 15, 8
PER_LANGUAGE = 20
MIN_SHARED_MARKS = 3
MIN_LIKENESS = 0.2
_STEM_LETTERS = 6
_SHORT = "Wikimedia allows 10 requests a minute without a contact, so the search was short."


@dataclass(frozen=True)
class Source:
    reason: str
    shows: str = ""
    """What its files are said to show, whether or not their own pages say so."""
    is_chosen: bool = False
    """Whether other editors chose its files for this very section."""


THE_INDEX = Source("From the index")


@dataclass(frozen=True)
class Budget:
    """How much one search may ask of the wiki."""

    requests: int
    """For gathering. Searches by words get what the other sources leave."""
    searches: tuple[int, int]
    """The fewest and the most, whatever is left."""
    subjects: int
    """Items or categories whose files are listed."""
    languages: int
    file_pages: int


RATIONED = Budget(requests=0, searches=(3, 3), subjects=0, languages=1, file_pages=50)
FULL = Budget(requests=15, searches=(5, 14), subjects=2, languages=100, file_pages=100)


class Gathering:
    """The files that one search has found so far, in a list for each source."""

    def __init__(self, files: Files) -> None:
        self.lists: list[tuple[Source, list[str]]] = []
        self.notices: list[str] = []
        self.budget = RATIONED if files.wiki.needs_contact else FULL
        self.linked_items: list[Item] = []
        self._discovery = Discovery(files.wiki)
        self._files = files
        # Remembered answers count too, so that a second search finds what the first did.
        self._requests = 0

    def add(self, source: Source, names: Iterable[str]) -> None:
        """Add one source's files, the best first."""
        self.lists.append((source, list(filter(None, names))))

    def shortlist(self, promise: Callable[[list[str]], list[float]]) -> dict[str, list[Source]]:
        """Choose the files whose pages to read, each with its sources, the strongest first.

        The lists take turns to fill half of the places, and promising names fill the rest.
        """
        in_turns = zip_longest(*(names for _, names in self.lists))
        names = list(dict.fromkeys(name for turn in in_turns for name in turn if name))
        half = self.budget.file_pages // 2
        rest = sorted(zip(promise(names[half:]), names[half:], strict=True), reverse=True)
        chosen = [*names[:half], *(name for _, name in rest[:half])]
        lists = sorted(self.lists, key=lambda pair: (not pair[0].is_chosen, not pair[0].shows))
        return {name: [source for source, listed in lists if name in listed] for name in chosen}

    def by_words(self, searches: Sequence[Search]) -> None:
        """Search the file repository. Call it last, since it spends the requests that are left."""
        fewest, most = self.budget.searches
        count = min(max(self.budget.requests - self._requests, fewest), most)
        with self.trying("Search results"):
            for words, names in run_searches(searches, self._discovery.search_files, count, HITS):
                self.add(Source(f"Found by searching for “{words}”"), names)

    def in_other_languages(self, article: Article, section: Section, count: int) -> Query | None:
        """Gather other editions' images. Give the same section in English, where there is one."""
        english = None
        with self.trying("Other languages' images"):
            editions = self._discovery.editions(article.title, min(count, self.budget.languages))
            self._requests += 1 + len(editions)
            for link, page in editions:
                language = link.langname or link.lang
                if twin := same_section(article.page, section, page):
                    names = [image.file for image in page.images if image.section == twin.index]
                    source = Source(f"Used in this section in {language}", is_chosen=True)
                    self.add(source, names[:2])
                    if link.lang == "en":
                        english = section_query(link.title, page, twin)
                names = [image.file for image in page.images[:PER_LANGUAGE]]
                self.add(Source(f"Used in this article in {language}"), names)
        return english

    def around(self, article: Article, section: Section, query: Query) -> None:
        """Gather what Wikidata, Commons and the linked articles have for a section."""
        linked = []
        titles = [name.link for name in query.names if name.link][:LINKED_ARTICLES]
        with self.trying("Linked articles' images"):
            linked = self._discovery.leads(titles) if titles else []
        # A lead's picture is of the article's own subject, not of what it links.
        if section.index and self.budget.subjects:
            ids = [page.item_id for page in linked if page.item_id][:LINKED_ITEMS]
            self.linked_items = list(self._files.structured.items(ids).values())
        self._requests += bool(titles) + bool(self.linked_items)
        items = [*filter(None, [article.item]), *self.linked_items]
        for item in items:
            is_chosen = item == article.item and not section.index
            reason = f"Wikidata's image of “{item.label or item.id}”"
            self.add(Source(reason, item.label, is_chosen), [item.image])
        for page in linked:
            names = [image.file for image in parsed(page.wikitext, article.page.dialect).images]
            shows = page.title if section.index else ""
            self.add(Source(f"Leads the linked article “{page.title}”", shows), names[:1])
        with self.trying("Commons' categories"):
            for item in items[: self.budget.subjects]:
                self._depicting(item)
                self._in_category(item.commons_category, item.label)
        if self.budget is RATIONED:
            self.notices.append(_SHORT)

    def alike(self, file: FileInfo, count: int) -> None:
        """Gather the files that depict the same things as `file`, or share its categories."""
        with self.trying("The picture's categories"):
            for item in file.depicts[:count]:
                self._depicting(item)
            self._requests += 1
            for category in self._discovery.subject_categories(file)[:count]:
                self._in_category(category, category)

    def _depicting(self, item: Item) -> None:
        self._requests += 1
        source = Source(f"Commons says that it depicts “{item.label}”", item.label)
        self.add(source, self._discovery.files_depicting(item.id))

    def _in_category(self, name: str, shows: str) -> None:
        if name:
            self._requests += 1
            source = Source(f"In the Commons category “{name}”", shows)
            self.add(source, self._discovery.category_sample(name))

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        """Turn a source's failure into a notice, so that the others still count."""
        try:
            yield
        except (WikiError, SearchIndexError) as error:
            self.notices.append(f"{what} are left out: {error}")


def section_query(title: str, page: Page, section: Section) -> Query:
    links = tuple(linked_titles(page, section))
    return Query(title, section.title, page.section_text(section), links)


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
