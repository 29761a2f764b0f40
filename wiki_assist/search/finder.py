"""Finds images that an article may use: gathers, checks, embeds and ranks them."""

import logging
from collections import Counter
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from wiki_assist.errors import ImageError, SearchIndexError, WikiError
from wiki_assist.search.adding import wiki_picture
from wiki_assist.search.eligibility import objection
from wiki_assist.search.entry import Entry
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.live import FoundFiles
from wiki_assist.search.look_alikes import NamedTopic, named_topic
from wiki_assist.search.ranking import Ranking
from wiki_assist.vision.embedder import Embedder
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files

INDEX_POOL = 300
FROM_INDEX = 25
MAX_CANDIDATES = 150
DOWNLOADS = 24
IN_THE_ARTICLE = "already in the article"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Suggestion:
    file: FileInfo
    score: float
    good: bool
    reason: str
    duplicates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Suggestions:
    good: tuple[Suggestion, ...] = ()
    """Best first. Empty means that nothing is suitable."""
    weak: tuple[Suggestion, ...] = ()
    left_out: tuple[tuple[str, int], ...] = ()
    """How many files were not offered, for each cause."""
    notices: tuple[str, ...] = ()


class Finder:
    def __init__(self, files: Files, embedder: Embedder, index: ImageIndex | None) -> None:
        self._files = files
        self._embedder = embedder
        self._index = index

    def suggest(
        self,
        article: Article,
        ranking: Ranking,
        found: FoundFiles,
        count: int,
        taken: Collection[str] = (),
        asked_for: str = "",
    ) -> Suggestions:
        """Rank the files found and the index's best, less those that their file pages rule out."""
        origins = dict(list(found.origins.items())[: MAX_CANDIDATES - FROM_INDEX])
        origins = self._from_index(article, ranking, found) | origins
        topic = named_topic(article.title, article.page)
        if topic and asked_for:
            topic = topic.or_else(asked_for)
        files = {f.name: (f, origins[n]) for n, f in self._files.info(origins).items()}
        used = _used_files(article) | set(taken)
        causes = {name: _cause(file, used, topic) for name, (file, _) in files.items()}
        allowed = [file for name, (file, _) in files.items() if not causes[name]]
        allowed.sort(key=lambda file: -ranking.word_score(file.name, file.description))
        suggestions = [
            Suggestion(file, m.score, m.good, f"{m.reason}. {origin}.", m.duplicates)
            for m in ranking.best(self._embedded(allowed, found), count)
            for file, origin in [files[m.entry.name]]
        ]
        return Suggestions(
            tuple(suggestion for suggestion in suggestions if suggestion.good),
            tuple(suggestion for suggestion in suggestions if not suggestion.good),
            tuple(Counter(filter(None, causes.values())).most_common()),
            tuple(dict.fromkeys(found.notices)),
        )

    def _from_index(self, article: Article, ranking: Ranking, found: FoundFiles) -> dict[str, str]:
        if self._index is None:
            return {}
        try:
            matches = ranking.best(index_candidates(self._index, ranking), FROM_INDEX)
        except SearchIndexError as error:
            found.notices.append(str(error))
            return {}
        names = (article.page.dialect.file_name(m.entry.name.rpartition("/")[2]) for m in matches)
        return dict.fromkeys(filter(None, names), "From the index")

    def _embedded(self, files: list[FileInfo], found: FoundFiles) -> list[Entry]:
        """Embed the most promising new files, and add those that the index already has."""

        def embed(file: FileInfo) -> Entry | None:
            try:
                return wiki_picture(file, self._files).embedded(self._embedder)
            except (ImageError, WikiError) as error:
                found.notices.append(f"Some pictures could not be read: {error}")
                return None

        known = {file.name: entry for file in files if (entry := self._known(file))}
        with ThreadPoolExecutor(2) as downloads:
            new = downloads.map(embed, [f for f in files if f.name not in known][:DOWNLOADS])
            entries = [*known.values(), *filter(None, new)]
        try:
            if self._index is not None:
                self._index.keep(entries)
        except SearchIndexError as error:
            log.warning("These results are not kept. %s", error)
        return entries

    def _known(self, file: FileInfo) -> Entry | None:
        try:
            return wiki_picture(file, self._files).stored(self._index)
        except SearchIndexError:
            return None  # `_from_index` has said so


def index_candidates(index: ImageIndex, ranking: Ranking) -> list[Entry]:
    return index.candidates(ranking.search_vectors, ranking.query.search_words, INDEX_POOL)


def _used_files(article: Article) -> set[str]:
    """Collect the article's files by name and by SHA-1, which also catches a second upload."""
    own = (article.files or {}).values()
    return {
        *(item.file for items in (article.images, article.skipped) for item in items),
        *article.listed_files,
        *(mark for file in own for mark in (file.name, file.sha1) if mark),
    }


def _cause(file: FileInfo, used: set[str], topic: NamedTopic | None) -> str:
    if {file.name, file.sha1} & used:
        return IN_THE_ARTICLE
    if cause := objection(file):
        return cause
    return f"not naming {topic.names[0]}" if topic and not topic.is_named_by(file) else ""
