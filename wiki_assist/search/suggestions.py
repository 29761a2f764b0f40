"""Finds images that an article may use: checks, embeds and ranks the gathered files."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from wiki_assist.errors import ImageError, SearchIndexError, WikiError
from wiki_assist.search.adding import wiki_picture
from wiki_assist.search.eligibility import objection
from wiki_assist.search.entry import Entry
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.live import THE_INDEX, FoundFiles, Source
from wiki_assist.search.merit import POINTS_FOR_EACH, Wish, merits
from wiki_assist.search.ranking import Clues, Match, Ranking
from wiki_assist.vision.embedder import Embedder
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files, FileUse
from wiki_assist.wiki.titles import TITLES_PER_CALL

INDEX_POOL = 300
FROM_INDEX = 25
DOWNLOADS = 24
USES_SHOWN = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Suggestion:
    file: FileInfo
    score: float
    good: bool
    reason: str
    duplicates: tuple[str, ...] = ()
    used_in: tuple[FileUse, ...] | None = None
    """Some of the other articles that show it. None where the wiki could not be asked."""


@dataclass(frozen=True)
class Suggestions:
    good: tuple[Suggestion, ...] = ()
    """Best first. Empty means that nothing is suitable."""
    weak: tuple[Suggestion, ...] = ()
    left_out: tuple[tuple[str, int], ...] = ()
    """How many files were not offered, for each cause."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Candidate:
    file: FileInfo
    sources: Sequence[Source]
    clues: Clues


class Finder:
    """Carries out one search."""

    def __init__(
        self, files: Files, embedder: Embedder, index: ImageIndex | None, found: FoundFiles
    ) -> None:
        self._files = files
        self._embedder = embedder
        self._index = index
        self._found = found
        self._left_out = Counter[str]()

    def suggest(self, wish: Wish, ranking: Ranking, count: int, file_pages: int) -> Suggestions:
        """Rank the files found and the index's best, less those that their file pages rule out."""
        self._found.add(THE_INDEX, self._from_index(wish, ranking))
        candidates = self._candidates(wish, ranking, self._found.shortlist(file_pages))
        entries = self._embedded([candidate.file for candidate in candidates.values()])
        clues = {name: candidate.clues for name, candidate in candidates.items()}
        # Twice as many as are wanted, since merit may change their order.
        matches = [
            match
            for match in ranking.best(entries, 2 * count, clues)
            if match.good or clues[match.entry.name].is_gathered
        ]
        uses = self._uses_elsewhere(wish, [match.entry.name for match in matches])
        suggestions = sorted(
            (_suggestion(match, candidates[match.entry.name], uses, wish) for match in matches),
            key=lambda suggestion: (not suggestion.good, -suggestion.score),
        )[:count]
        return Suggestions(
            tuple(suggestion for suggestion in suggestions if suggestion.good),
            tuple(suggestion for suggestion in suggestions if not suggestion.good),
            tuple(self._left_out.most_common()),
            tuple(dict.fromkeys(self._found.notices)),
        )

    def _from_index(self, wish: Wish, ranking: Ranking) -> list[str]:
        if self._index is None:
            return []
        try:
            matches = ranking.best(index_candidates(self._index, ranking), FROM_INDEX)
        except SearchIndexError as error:
            self._found.notices.append(str(error))
            return []
        file_name = wish.article.page.dialect.file_name
        return [file_name(match.entry.name.rpartition("/")[2]) or "" for match in matches]

    def _candidates(
        self, wish: Wish, ranking: Ranking, shortlist: Mapping[str, list[Source]]
    ) -> dict[str, _Candidate]:
        """Read the files' pages, and give the allowed ones, the most promising first."""
        pages = self._files.pages(shortlist)
        sources = {file.name: shortlist[name] for name, file in reversed(pages.items())}

        def in_order(files: Collection[FileInfo]) -> list[_Candidate]:
            every = (_Candidate(f, sources[f.name], wish.clues(f, sources[f.name])) for f in files)
            return sorted(every, key=lambda c: -ranking.promise(c.file, c.clues))

        def is_allowed(file: FileInfo, cause: str) -> bool:
            if cause and sources[file.name] != [THE_INDEX]:
                self._left_out[cause] += 1
            return not cause

        distinct = {file.name: file for file in pages.values()}.values()
        free = [f for f in distinct if is_allowed(f, wish.exclusion(f) or objection(f))]
        best = {c.file.name: c.file for c in in_order(free)[:TITLES_PER_CALL]}
        return {
            candidate.file.name: candidate
            for candidate in in_order(self._files.structured.added_to(best).values())
            if is_allowed(candidate.file, wish.look_alike(candidate.file, candidate.clues))
        }

    def _embedded(self, files: list[FileInfo]) -> list[Entry]:
        """Embed the first new files, and add those that the index already has."""

        def embed(file: FileInfo) -> Entry | None:
            try:
                return wiki_picture(file, self._files).embedded(self._embedder)
            except (ImageError, WikiError) as error:
                self._found.notices.append(f"Some pictures could not be read: {error}")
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

    def _uses_elsewhere(self, wish: Wish, names: list[str]) -> dict[str, tuple[FileUse, ...]]:
        own = FileUse(wish.article.title, self._files.host)
        with suppress(WikiError):
            return {
                name: tuple(sorted({*uses} - {own}, key=lambda u: (u.host != own.host, u.title)))
                for name, uses in self._files.usage_anywhere(names).items()
            }
        return {}


def index_candidates(index: ImageIndex, ranking: Ranking) -> list[Entry]:
    return index.candidates(ranking.search_vectors, ranking.query.search_words, INDEX_POOL)


def _suggestion(
    match: Match, candidate: _Candidate, uses: Mapping[str, tuple[FileUse, ...]], wish: Wish
) -> Suggestion:
    used_in = uses.get(match.entry.name)
    sentences, score = [match.reason, candidate.sources[0].reason], match.score
    if not wish.like and (found := merits(candidate.file, used_in or ())):
        sentences.append(f"It is {' and '.join(found)}")
        score = round(score + POINTS_FOR_EACH * len(found), 3)
    reason = " ".join(f"{sentence}." for sentence in sentences)
    shown = used_in and used_in[:USES_SHOWN]
    return Suggestion(candidate.file, score, match.good, reason, match.duplicates, shown)
