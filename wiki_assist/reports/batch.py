"""Reviews many articles in a row. One bad article does not stop the rest."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from wiki_assist.assistant import Assistant
from wiki_assist.editing.titles import parse_titles
from wiki_assist.errors import InputError, NotFoundError, WikiError
from wiki_assist.reports.journal import Journal
from wiki_assist.reports.records import Record, article_record
from wiki_assist.text.files import read_text_file
from wiki_assist.wiki.article import Article

log = logging.getLogger(__name__)


def read_titles(path: Path) -> list[str]:
    """Read a file of titles, in any form that `parse_titles` knows."""
    if not (titles := parse_titles(read_text_file(path))):
        raise InputError(f"{path} has no titles. Give one a line.")
    return titles


def review_record(assistant: Assistant, article: Article, with_captions: bool) -> Record:
    drafts = {}
    for image, result in assistant.draft(article, article.images if with_captions else []):
        drafts[image.index] = result
        log.info("%s: drafted %d of %d", article.title, len(drafts), len(article.images))
    return article_record(article, assistant.review(article), drafts)


class BatchRun:
    def __init__(self, assistant: Assistant, with_captions: bool, progress: Path | None) -> None:
        self.failures = 0
        self.is_worth_resuming = False
        """Whether an article failed for a reason that may pass, such as a wiki that is down."""
        self._assistant = assistant
        self._with_captions = with_captions
        wiki, model = assistant.wiki.address.host, assistant.settings.model
        settings = {"wiki": wiki, "model": model if with_captions else None}
        self._journal = Journal(progress, settings) if progress else None

    def records(self, titles: Sequence[str]) -> Iterator[Record]:
        """Yield each article's record, or `{"title", "error"}` for one that fails."""
        if self._journal and (done := sum(title in self._journal for title in titles)):
            log.info(
                "Resuming from %s: %d of %d articles are done, unless they were edited since.",
                *(self._journal.path, done, len(titles)),
            )
        for number, title in enumerate(titles, 1):
            log.info("[%d/%d] %s", number, len(titles), title)
            try:
                with self._assistant.wiki.patient():
                    record = self._still_current(title) or self._review(title)
            except (InputError, WikiError) as error:
                log.warning("%s: %s", title, error)
                self.failures += 1
                self.is_worth_resuming |= not isinstance(error, InputError | NotFoundError)
                record = {"title": title, "error": str(error)}
            yield record

    def has_progress_beyond(self, titles: Sequence[str]) -> bool:
        """Whether the progress file holds articles from another list, whose run may yet resume."""
        return bool(self._journal and self._journal.titles.difference(titles))

    def _still_current(self, title: str) -> Record | None:
        if not (record := self._journal and self._journal.get(title)):
            return None
        wiki = self._assistant.wiki
        is_here = wiki.host_of(title) == wiki.address.host
        revision = wiki.revision(title).id if is_here else self._assistant.open(title).revision
        return record if record["revision"] == revision else None

    def _review(self, title: str) -> Record:
        record = review_record(self._assistant, self._assistant.open(title), self._with_captions)
        if self._journal:
            self._journal.add(title, record)
        return record
