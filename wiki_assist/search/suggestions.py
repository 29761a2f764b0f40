"""One search for an article: gathers files, rules some out, judges the rest and ranks them."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from wiki_assist.errors import ImageError, SearchIndexError, WikiError
from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.file_name import file_name_words
from wiki_assist.evidence.picture import Upload
from wiki_assist.review.elsewhere import articles_to_read, captions_in
from wiki_assist.search.adding import wiki_picture
from wiki_assist.search.catalog import Entry
from wiki_assist.search.eligibility import merits, namesake, objection
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.search.judge import FileWords, Judge, Opinion
from wiki_assist.search.query import Query, has_all_words, section_searches, typed_searches
from wiki_assist.search.ranking import Match, Ranking
from wiki_assist.search.sources import THE_INDEX, Gathering, Source, section_query
from wiki_assist.vision.embedder import Embedder
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.batches import TITLES_PER_CALL
from wiki_assist.wiki.contact import download_pool
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wiki.files import Files, FileUse
from wiki_assist.wiki.pacing import urgency
from wiki_assist.wikitext.page import Section

FROM_INDEX = 25
DOWNLOADS = 24
ARTICLES_READ = 8
"""For the captions that they give the most promising files."""
USES_SHOWN = 10
CHOSEN_POINTS = 3.0
"""For a picture that other editors chose for the same section. It is set by hand, not fitted."""
MERIT_POINTS = 0.3
"""For each merit. It orders close matches, and never makes a weak one good."""
NONE_ALIKE = "No other picture that was found is like this one."
NOT_JUDGED = (
    "Words are judged in English alone, and no English article has this section. So a match is "
    "good only on the word of Wikidata, of Commons or of another language's editors."
)
_UNJUDGED = Opinion(0.0, False)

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
    merits: tuple[str, ...] = ()
    """Such as "a quality image", or "larger than the present image"."""


@dataclass(frozen=True)
class Suggestions:
    good: tuple[Suggestion, ...] = ()
    """Best first. Empty means that nothing is suitable."""
    weak: tuple[Suggestion, ...] = ()
    left_out: tuple[tuple[str, int], ...] = ()
    """How many files were not offered, for each cause."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class SearchRequest:
    article: Article
    section: Section
    words: str = ""
    like: FileInfo | Upload | None = None
    taken: Collection[str] = ()
    rejected: Collection[str] = ()
    replacing: FileInfo | None = None
    """The present image, to which alternatives are wanted."""

    @property
    def example(self) -> FileInfo | Upload | None:
        """A picture whose own subject is wanted too."""
        return self.like or (None if self.words else self.replacing)


@dataclass
class _Candidate:
    file: FileInfo
    sources: Sequence[Source]
    opinion: Opinion = _UNJUDGED
    uses: tuple[FileUse, ...] | None = None
    captions: tuple[str, ...] = ()
    """Those that other articles give it."""
    titles: tuple[str, ...] = ()
    """Of this wiki's other articles that show it."""

    @property
    def words(self) -> FileWords:
        shows = (source.shows for source in self.sources)
        texts = dict.fromkeys(filter(None, [*_page_texts(self.file), *shows, *self.captions]))
        return FileWords(file_name_words(self.file.name), tuple(texts), self.titles[:USES_SHOWN])


class SectionSearch:
    """Carries out one request. Making it gathers the files."""

    def __init__(self, request: SearchRequest, files: Files, embedder: Embedder, languages: int):
        self._request, self._files, self._embedder = request, files, embedder
        self._left_out = Counter[str]()
        self._found = Gathering(files)
        self._can_judge = request.article.page.dialect.is_english
        query = self._gather(languages)
        like = request.like
        vector = embedder.embed_bytes(like.data) if isinstance(like, Upload) else None
        if isinstance(like, FileInfo):
            vector = wiki_picture(like, files).embedded(embedder).vector
        self._ranking = Ranking(query, embedder, vector)

    def suggest(self, open_index: Callable[[], ImageIndex], count: int) -> Suggestions:
        """Rank the files found and the index's best, less those that their file pages rule out."""
        index, file_name = None, self._request.article.page.dialect.file_name
        with self._found.trying("The index's images"):
            matches = self._ranking.in_index(opened := open_index(), FROM_INDEX)
            names = (file_name(match.entry.name.rpartition("/")[2]) or "" for match in matches)
            self._found.add(THE_INDEX, names)
            index = opened
        candidates = self._judged(self._allowed())[:TITLES_PER_CALL]
        completed = self._files.structured.added_to({c.file.name: c.file for c in candidates})
        candidates = self._judged([replace(c, file=completed[c.file.name]) for c in candidates])
        entries = self._embedded([candidate.file for candidate in candidates], index)
        candidates = [candidate for candidate in candidates if candidate.file.name in entries]
        self._read_uses(candidates)
        by_name = {candidate.file.name: candidate for candidate in self._judged(candidates)}
        opinions = [by_name[name].opinion for name in entries]
        suggestions = [
            self._suggestion(match, by_name[match.entry.name])
            for match in self._ranking.best(list(entries.values()), opinions, len(entries))
            if match.good or by_name[match.entry.name].sources != [THE_INDEX]
        ]
        best = sorted(suggestions, key=lambda one: (not one.good, -one.score))[:count]
        good = tuple(suggestion for suggestion in best if suggestion.good)
        notices = [NONE_ALIKE] if self._request.like and not good else []
        notices = list(dict.fromkeys([*notices, *self._found.notices]))
        left_out = tuple(self._left_out.most_common())
        return Suggestions(good, tuple(best[len(good) :]), left_out, tuple(notices))

    def _gather(self, languages: int) -> Query:
        """Ask the sources that the request calls for, and give the text that files must fit."""
        request, found = self._request, self._found
        article, section, example = request.article, request.section, request.example
        query = section_query(article.title, article.page, section)
        searches = typed_searches(file_name_words(example.name), article.title) if example else []
        if isinstance(example, FileInfo):
            found.alike(example, 2 if request.like else 1)
        if request.words:
            found.by_words([*searches, *typed_searches(request.words, article.title)])
            # The subject's own name means the subject, and its namesakes no more than usual.
            if has_all_words(article.title, request.words):
                return section_query(article.title, article.page, article.sections[0])
            return Query(request.words, "", request.words)
        english = found.in_other_languages(article, section, languages)
        found.around(article, section, query)
        searches += section_searches(query)
        if english and not self._can_judge:
            query, self._can_judge = english, True
            searches += section_searches(english)
        if not self._can_judge:
            found.notices.append(NOT_JUDGED)
        found.by_words(searches)
        return query

    def _allowed(self) -> list[_Candidate]:
        """Read the shortlist's pages, and count the files that may not be offered."""

        def promise(names: list[str]) -> list[float]:
            return self._ranking.judge.scores([FileWords(file_name_words(n)) for n in names])

        request, shortlist = self._request, self._found.shortlist(promise)
        article, like = request.article, request.like
        # By SHA-1 as well as by name, which catches a second upload.
        unwanted = {
            "already in the article": {
                *(item.file for items in (article.images, article.skipped) for item in items),
                *(*article.listed_files, *request.taken),
                *_marks((article.files or {}).values()),
            },
            "identical": _marks([like] if isinstance(like, FileInfo) else []),
            "rejected": set(request.rejected),
        }
        allowed, seen = [], set()
        for name, file in self._files.pages(shortlist).items():
            if file.name in seen:  # by a redirect
                continue
            seen.add(file.name)
            causes = (cause for cause, marks in unwanted.items() if marks & _marks([file]))
            if not (cause := next(causes, "") or objection(file)):
                allowed.append(_Candidate(file, shortlist[name]))
            elif shortlist[name] != [THE_INDEX]:
                self._left_out[cause] += 1
        return allowed

    def _judged(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """Form an opinion of each from what is known so far, and put the best first."""
        files = [candidate.words for candidate in candidates]
        found = self._ranking.judge.opinions(files)
        if (example := self._request.example) and (name := file_name_words(example.name)):
            texts = _page_texts(example) if isinstance(example, FileInfo) else []
            as_example = Judge(Query(name, "", ". ".join([name, *texts]))).opinions(files)
            pairs = zip(found, as_example, strict=True)
            found = [max(pair, key=lambda one: (one.fits, one.score)) for pair in pairs]
        for candidate, words, opinion in zip(candidates, files, found, strict=True):
            candidate.opinion = self._overruled(opinion, candidate, words)
        return sorted(candidates, key=lambda c: (not c.opinion.fits, -c.opinion.score))

    def _overruled(self, opinion: Opinion, candidate: _Candidate, words: FileWords) -> Opinion:
        """Let what editors have stated decide, where they have."""
        request, article, file = self._request, self._request.article, candidate.file
        if any(source.is_chosen for source in candidate.sources):
            return Opinion(opinion.score + CHOSEN_POINTS, True, opinion.reason, is_certain=True)
        if request.words and not has_all_words(article.title, request.words):
            is_named = any(has_all_words(t, request.words) for t in (words.name, *words.texts))
            return replace(opinion, fits=opinion.fits or is_named, is_certain=is_named)
        subject = article.item
        if subject and subject.id in (item.id for item in file.depicts):
            if request.words or not request.section.index:
                reason = f"it depicts “{subject.label}”"
                return Opinion(opinion.score, True, reason, is_certain=True)
        elif other := namesake(file, candidate.titles, article, self._found.linked_items):
            return Opinion(opinion.score - CHOSEN_POINTS, False, other)
        return replace(opinion, fits=opinion.fits and self._can_judge)

    def _embedded(self, files: list[FileInfo], index: ImageIndex | None) -> dict[str, Entry]:
        """Embed the first new files, and add those that the index already has."""

        def embed(file: FileInfo) -> Entry | None:
            try:
                return wiki_picture(file, self._files).embedded(self._embedder)
            except (ImageError, WikiError) as error:
                self._found.notices.append(f"Some pictures could not be read: {error}")
                return None

        entries: dict[str, Entry] = {}
        with self._found.trying("The index's images"):
            stored = (wiki_picture(file, self._files).stored(index) for file in files)
            entries = {entry.name: entry for entry in stored if entry}
        with download_pool() as downloads:
            new = downloads.map(embed, [f for f in files if f.name not in entries][:DOWNLOADS])
            entries |= {entry.name: entry for entry in new if entry}
        try:
            if index is not None:
                index.keep(entries.values())
        except SearchIndexError as error:
            log.warning("These results are not kept. %s", error)
        return entries

    def _read_uses(self, candidates: list[_Candidate]) -> None:
        """Note which articles show each file, and how some of them caption it."""
        article = self._request.article
        own = FileUse(article.title, self._files.host)
        with suppress(WikiError), urgency("optional"):
            usage = self._files.usage_anywhere([candidate.file.name for candidate in candidates])
            for candidate in candidates:
                if (uses := usage.get(candidate.file.name)) is not None:
                    order = sorted({*uses} - {own}, key=lambda u: (u.host != own.host, u.title))
                    candidate.uses = tuple(order[:USES_SHOWN])
                    candidate.titles = tuple(use.title for use in order if use.host == own.host)
            if not article.page.dialect.is_english:
                return
            titles = {candidate.file.name: [*candidate.titles] for candidate in candidates}
            wanted = articles_to_read(titles, article.title)[:ARTICLES_READ]
            captions = captions_in(self._files.wiki.wikitexts(wanted), titles, article.page.dialect)
            for candidate in candidates:
                candidate.captions = tuple(captions[candidate.file.name])

    def _suggestion(self, match: Match, candidate: _Candidate) -> Suggestion:
        found = merits(candidate.file, self._request.replacing)
        points = 0 if self._request.like else MERIT_POINTS * len(found)
        sentences = [match.reason, candidate.sources[0].reason]
        sentences += [f"It is {' and '.join(found)}"] if found else []
        reason, score = " ".join(f"{one}." for one in sentences), round(match.score + points, 3)
        file, uses = candidate.file, candidate.uses
        return Suggestion(file, score, match.good, reason, match.duplicates, uses, found)


def _marks(files: Iterable[FileInfo]) -> set[str]:
    return {mark for file in files for mark in (file.name, file.sha1) if mark}


def _page_texts(file: FileInfo) -> list[str]:
    """List what a file's page says that it shows. Being the file's author does not count."""
    description = clean_description(file.description_in("en") or file.description).text
    categories = [name for name in file.categories.split("|") if "by" not in name.split()]
    depicted = (item.label for item in file.depicts)
    texts = [description, file.structured_caption_in("en"), *depicted, *categories[:10]]
    return list(filter(None, texts))
