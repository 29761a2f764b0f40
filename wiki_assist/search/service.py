"""Image search as the assistant offers it: for an article, or for rows and an index alone."""

import threading
from collections.abc import Collection, Iterable, Iterator

from wiki_assist.errors import InputError, SearchIndexError
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.picture import Upload
from wiki_assist.models.backend import Backend
from wiki_assist.rows import Row
from wiki_assist.search.adding import Addition, wiki_picture
from wiki_assist.search.eligibility import objection
from wiki_assist.search.finder import Finder, Suggestions, index_candidates
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.live import FoundFiles, LiveSearch, search_terms
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import Match, Ranking
from wiki_assist.settings import Settings, index_folder
from wiki_assist.vision.embedder import shared_embedder
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.discovery import Discovery
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.titles import in_groups
from wiki_assist.wikitext.sections import Section

MAX_QUERY_CHARACTERS = 300


class ImageSearch:
    def __init__(self, settings: Settings, discovery: Discovery, files: Files) -> None:
        self.embedder = shared_embedder(settings.encoder, Backend.of(settings))
        self._folder = index_folder(settings)
        self._files = files
        self._live = LiveSearch(discovery, settings.other_languages)
        self._index: ImageIndex | None = None
        self._lock = threading.Lock()

    def index(self, create: bool = False) -> ImageIndex:
        with self._lock:
            if self._index is None:
                self._index = ImageIndex(self._folder, self.embedder.name, create)
            return self._index

    def for_section(
        self,
        article: Article,
        section: Section,
        words: str,
        like: FileInfo | Upload | None,
        count: int,
        taken: Collection[str],
    ) -> Suggestions:
        if len(words) > MAX_QUERY_CHARACTERS:
            raise InputError(f"A search has {MAX_QUERY_CHARACTERS} characters at most.")
        query = Query(article.title, section.title, article.page.section_text(section))
        terms, vector = search_terms(query), None
        if isinstance(like, Upload):
            vector = self.embedder.embed_bytes(like.data)
        elif like:
            vector = wiki_picture(like, self._files).embedded(self.embedder).vector
        if like:
            terms.insert(0, " ".join(file_name_words(like.name).split()[:3]) or article.title)
        elif words:
            query, terms = Query.of_text(words), [words, f"{article.title} {words}"]
        found = FoundFiles()
        self._live.by_words(terms, found)
        if not words:
            self._live.around(article, section, found)
        try:
            index = self.index(create=True)
        except SearchIndexError as error:
            index = None
            found.notices.append(f"The index is left out. {error}")
        ranking = Ranking(query, self.embedder, vector)
        return Finder(self._files, self.embedder, index).suggest(
            article, ranking, found, count, taken, "" if like else words
        )

    def for_rows(
        self, rows: Iterable[Row | InputError], count: int
    ) -> Iterator[list[Match] | InputError]:
        """Search the index for each row's titles and section. No wiki is contacted."""
        index = self.index()
        for row in rows:
            if isinstance(row, InputError):
                yield row
                continue
            query = Query(row.context.page_title, row.context.section_title, row.context.section)
            if query == Query():
                yield InputError("The row has no page_title, section_title or section.")
                continue
            ranking = Ranking(query, self.embedder)
            yield ranking.best(index_candidates(index, ranking), count)

    def wiki_pictures(self, names: list[str]) -> Iterator[Addition | InputError]:
        for group in in_groups(list(dict.fromkeys(names))):
            files = self._files.info(group)
            for name in group:
                cause = objection(files[name]) if name in files else "the wiki has no such file"
                yield (
                    InputError(f"{name}: {cause}")
                    if cause
                    else wiki_picture(files[name], self._files)
                )
