"""Image search as the assistant offers it: for an article, or for rows and an index alone."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wiki_assist.editing.planning import sections_without_images
from wiki_assist.errors import InputError, SearchIndexError
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.picture import Upload
from wiki_assist.models.backend import Backend
from wiki_assist.models.interfaces import Vector
from wiki_assist.rows import Row
from wiki_assist.search.adding import Addition, wiki_picture
from wiki_assist.search.eligibility import objection
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.image_sets import one_each
from wiki_assist.search.live import FoundFiles, LiveSearch
from wiki_assist.search.merit import Wish
from wiki_assist.search.query import Query
from wiki_assist.search.questions import section_questions, typed_questions
from wiki_assist.search.ranking import Match, Ranking
from wiki_assist.search.suggestions import Finder, Suggestion, Suggestions, index_candidates
from wiki_assist.settings import Settings, index_folder
from wiki_assist.vision.embedder import shared_embedder
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.discovery import Discovery
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files
from wiki_assist.wiki.titles import in_groups
from wiki_assist.wikitext.sections import Section

MAX_QUERY_CHARACTERS = 300
CHOICES_IN_A_SET = 12
NONE_ALIKE = "No other picture that was found is like this one."


@dataclass(frozen=True)
class Proposal:
    """One section's part of a set of images."""

    section: Section
    suggestion: Suggestion | None
    """None where nothing is suitable."""
    notices: tuple[str, ...] = ()


class ImageSearch:
    def __init__(self, settings: Settings, discovery: Discovery, files: Files) -> None:
        self.embedder = shared_embedder(settings.encoder, Backend.of(settings))
        self._folder = index_folder(settings)
        self._files = files
        self._live = LiveSearch(discovery, files, settings.other_languages)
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
        rejected: Collection[str] = (),
    ) -> Suggestions:
        """Find images for a section, for some words, or like a picture."""
        if len(words) > MAX_QUERY_CHARACTERS:
            raise InputError(f"A search has {MAX_QUERY_CHARACTERS} characters at most.")
        wish = Wish(article, section, words, like, taken, rejected)
        ranking = Ranking(wish.query, self.embedder, self._vector_of(like))
        found = self._gathered(wish)
        try:
            index = self.index(create=True)
        except SearchIndexError as error:
            index = None
            found.notices.append(f"The index is left out. {error}")
        finder = Finder(self._files, self.embedder, index, found)
        suggestions = finder.suggest(wish, ranking, count, self._live.budget.file_pages)
        if like and not suggestions.good:
            return replace(suggestions, notices=(NONE_ALIKE, *suggestions.notices))
        return suggestions

    def for_article(
        self,
        article: Article,
        sections: Sequence[Section],
        taken: Collection[str],
        rejected: Collection[str],
        report: Callable[[str], None],
    ) -> list[Proposal]:
        """Propose one set: a good image for each section that has one, and none twice."""
        searches = []
        for number, section in enumerate(sections, 1):
            report(f"Searching for “{section.label}” ({number} of {len(sections)})")
            searches.append(
                self.for_section(article, section, "", None, CHOICES_IN_A_SET, taken, rejected)
            )
        chosen = one_each([search.good for search in searches], _marks_of)
        notices = (search.notices for search in searches)
        return list(map(Proposal, sections, chosen, notices))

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

    def _vector_of(self, picture: FileInfo | Upload | None) -> Vector | None:
        if isinstance(picture, Upload):
            return self.embedder.embed_bytes(picture.data)
        return (
            wiki_picture(picture, self._files).embedded(self.embedder).vector if picture else None
        )

    def _gathered(self, wish: Wish) -> FoundFiles:
        found, title = FoundFiles(), wish.article.title
        if isinstance(wish.like, FileInfo):
            self._live.alike(wish.like, wish.query, found)
        if wish.like:
            self._live.by_words(typed_questions(file_name_words(wish.like.name), title), found)
        elif wish.words:
            self._live.by_words(typed_questions(wish.words, title), found)
        else:
            self._live.by_words(section_questions(wish.query), found)
            self._live.around(wish.article, wish.section, wish.query, found)
        return found


def sections_wanting_images(article: Article) -> list[Section]:
    """List a lead without an image, however short, and the long sections without one."""
    bare = [section for section, _ in sections_without_images(article.page, article.files)]
    has_lead_image = article.infobox_picture or any(image.section == 0 for image in article.images)
    return bare if has_lead_image else list(dict.fromkeys([article.sections[0], *bare]))


def _marks_of(suggestion: Suggestion) -> list[str]:
    return list(filter(None, [suggestion.file.name, suggestion.file.sha1, *suggestion.duplicates]))
