"""What the editor wants a picture for, and what that says for or against each file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from wiki_assist.evidence.picture import Upload
from wiki_assist.search.found import THE_INDEX, Source
from wiki_assist.search.look_alikes import NamedTopic, has_all_words, named_topic, page_texts
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import Clues
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.links import linked_titles
from wiki_assist.wikitext.sections import Section

IN_THE_ARTICLE = "already in the article"
REJECTED = "rejected"
MAX_OTHER_SUBJECTS = 50


@dataclass(frozen=True)
class Wish:
    article: Article
    section: Section
    words: str = ""
    like: FileInfo | Upload | None = None
    taken: Collection[str] = ()
    rejected: Collection[str] = ()

    @cached_property
    def query(self) -> Query:
        if self.words and not self.like:
            return Query.of_text(self.words)
        page, section = self.article.page, self.section
        links = tuple(linked_titles(page, section))
        return Query(self.article.title, section.title, page.section_text(section), links)

    def exclusion(self, file: FileInfo) -> str:
        """Say why the editor cannot want this file, or nothing if they may."""
        marks = {file.name, file.sha1} - {""}
        if marks & self._used:
            return IN_THE_ARTICLE
        if isinstance(self.like, FileInfo) and marks & {self.like.name, self.like.sha1}:
            return "identical"
        return REJECTED if file.name in self.rejected else ""

    def clues(self, file: FileInfo, sources: Sequence[Source]) -> Clues:
        """Collect what is known of a file beyond its name, its description and its pixels."""
        shows = [
            file.structured_caption_in(self.article.language),
            *(item.label for item in file.depicts),
            *(source.shows for source in sources),
        ]
        shown = tuple(dict.fromkeys(filter(None, shows)))
        return Clues(
            shows=shown,
            is_gathered=any(source != THE_INDEX for source in sources),
            is_chosen=any(source.is_chosen for source in sources),
            answers=self._answer_in([*page_texts(file), *shown]),
        )

    def look_alike(self, file: FileInfo, clues: Clues) -> str:
        """Say so if the file may show any other person, species or place than the article's."""
        if not self._topic or clues.is_chosen or clues.answers:
            return ""
        texts = [*page_texts(file, with_categories=True), *clues.shows]
        if self._topic.is_named_in(texts) or self._other_subjects.is_named_in(texts):
            return ""
        return f"not naming {self._topic.names[0]}"

    def _answer_in(self, texts: Sequence[str]) -> str:
        """Give the typed words, or the subject of a lead, if the texts name just that."""
        if self.like or (self.section.index and not self.words):
            return ""
        # The whole title, since "Mercury" alone is no answer to "Mercury (planet)".
        asked = self.words or self.article.title
        return asked if any(has_all_words(text, asked) for text in texts) else ""

    @cached_property
    def _topic(self) -> NamedTopic | None:
        return named_topic(self.article.title, self.article.page)

    @cached_property
    def _other_subjects(self) -> NamedTopic:
        """Below the lead, a picture may as well show something else that the section names."""
        names = self.query.names if self.section.index and not self.words else []
        return NamedTopic("", tuple(n.text for n in names[:MAX_OTHER_SUBJECTS] if n.is_definite))

    @cached_property
    def _used(self) -> set[str]:
        """The article's files by name and by SHA-1, which also catches a second upload."""
        article = self.article
        return {
            *(item.file for items in (article.images, article.skipped) for item in items),
            *article.listed_files,
            *self.taken,
            *(mark for f in (article.files or {}).values() for mark in (f.name, f.sha1) if mark),
        }
