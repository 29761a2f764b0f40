"""Image search as the assistant offers it: for a section, a whole article, or rows alone."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

from wiki_assist.editing.planning import sections_without_images
from wiki_assist.errors import InputError
from wiki_assist.models.backend import Backend
from wiki_assist.rows import Row
from wiki_assist.search.adding import Addition, wiki_picture
from wiki_assist.search.eligibility import objection
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import Match, Ranking
from wiki_assist.search.suggestions import SearchRequest, SectionSearch, Suggestion, Suggestions
from wiki_assist.settings import Settings, index_folder
from wiki_assist.vision.embedder import shared_embedder
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.batches import in_groups
from wiki_assist.wiki.files import Files
from wiki_assist.wikitext.page import Section

MAX_QUERY_CHARACTERS = 300
CHOICES_IN_A_SET = 12

Choice = TypeVar("Choice", Match, Suggestion)


@dataclass(frozen=True)
class Proposal:
    """One section's part of a set of images."""

    section: Section
    suggestion: Suggestion | None
    """None where nothing is suitable."""
    notices: tuple[str, ...] = ()


class ImageSearch:
    def __init__(self, settings: Settings, files: Files) -> None:
        self.embedder = shared_embedder(settings.encoder, Backend.of(settings))
        self.index = cache(partial(ImageIndex, index_folder(settings), self.embedder.name))
        """Opens the index on first use. It makes one only with `create=True`."""
        self._files = files
        self._languages = settings.other_languages

    def for_section(self, request: SearchRequest, count: int) -> Suggestions:
        """Find images for a section, for some words, like a picture, or in the place of one."""
        if len(request.words) > MAX_QUERY_CHARACTERS:
            raise InputError(f"A search has {MAX_QUERY_CHARACTERS} characters at most.")
        search = SectionSearch(request, self._files, self.embedder, self._languages)
        return search.suggest(partial(self.index, create=True), count)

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
            request = SearchRequest(article, section, taken=taken, rejected=rejected)
            searches.append(self.for_section(request, CHOICES_IN_A_SET))
        good = [search.good for search in searches]
        chosen = one_each(good, lambda one: {one.file.name, one.file.sha1, *one.duplicates} - {""})
        return list(map(Proposal, sections, chosen, (search.notices for search in searches)))

    def for_rows(
        self, rows: Iterable[Row | InputError], count: int
    ) -> Iterator[list[Match] | InputError]:
        """Search the index for each row's titles and section. No wiki is contacted."""
        index = self.index()
        for row in rows:
            if isinstance(row, InputError):
                yield row
            elif (own := row.context).page_title or own.section_title or own.section:
                query = Query(own.page_title, own.section_title, own.section)
                yield Ranking(query, self.embedder).in_index(index, count)
            else:
                yield InputError("The row has no page_title, section_title or section.")

    def wiki_pictures(self, names: list[str]) -> Iterator[Addition | InputError]:
        for group in in_groups(list(dict.fromkeys(names))):
            files = self._files.info(group)
            for name in group:
                cause = objection(files[name]) if name in files else "the wiki has no such file"
                problem = InputError(f"{name}: {cause}")
                yield problem if cause else wiki_picture(files[name], self._files)


def sections_wanting_images(article: Article) -> list[Section]:
    """List a lead without an image, however short, and the long sections without one."""
    bare = [section for section, _ in sections_without_images(article.page, article.files)]
    has_lead_image = article.infobox_picture or any(image.section == 0 for image in article.images)
    return bare if has_lead_image else list(dict.fromkeys([article.sections[0], *bare]))


def one_each(
    choices: Sequence[Sequence[Choice]], names_of: Callable[[Choice], Collection[str]]
) -> list[Choice | None]:
    """Give each section one of its choices, or None. The best matches are settled first.

    Two choices are the same picture if `names_of` gives them a name in common.
    """
    pairs = [(place, choice) for place, listed in enumerate(choices) for choice in listed]
    chosen: list[Choice | None] = [None] * len(choices)
    used: set[str] = set()
    for place, choice in sorted(pairs, key=lambda pair: -pair[1].score):
        if chosen[place] is None and used.isdisjoint(names_of(choice)):
            chosen[place] = choice
            used.update(names_of(choice))
    return chosen
