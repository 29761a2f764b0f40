"""Reviews many articles in a row. One bad article does not stop the rest."""

import csv
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from wiki_assist.assistant import Assistant
from wiki_assist.errors import InputError, WikiError
from wiki_assist.reports.journal import Journal
from wiki_assist.reports.records import Record, article_record
from wiki_assist.text.files import read_text_file
from wiki_assist.wiki.article import Article

log = logging.getLogger(__name__)


def read_titles(path: Path) -> list[str]:
    """One a line: plain, as a wiki list (`* [[Title]]`), or as a spreadsheet's one column."""
    titles = []
    for line in read_text_file(path).splitlines():
        line = line.strip().lstrip("\ufeff")
        if link := re.fullmatch(r"[*#]*\s*\[\[:?([^|\]]+)(?:\|[^\]]*)?\]\]", line):
            line = link[1]
        elif re.fullmatch(r'"(?:[^"]*,[^"]*|.*"".*)"', line):  # quoted only as CSV quotes it
            line = next(csv.reader([line]))[0]
        if line and not line.startswith("#"):
            titles.append(line)
    if not titles:
        raise InputError(f"{path} has no titles. Give one a line.")
    return list(dict.fromkeys(titles))


def review_record(assistant: Assistant, article: Article, with_captions: bool) -> Record:
    drafts = {}
    for image, result in assistant.draft(article, article.images if with_captions else []):
        drafts[image.index] = result
        log.info("%s: drafted %d of %d", article.title, len(drafts), len(article.images))
    return article_record(article, assistant.review(article), drafts)


class BatchRun:
    def __init__(self, assistant: Assistant, with_captions: bool, progress: Path | None) -> None:
        self.failures = 0
        self._assistant = assistant
        self._with_captions = with_captions
        wiki, model = assistant.wiki.address.host, assistant.settings.model
        settings = {"wiki": wiki, "model": model if with_captions else None}
        self._journal = Journal(progress, settings) if progress else None

    def records(self, titles: Sequence[str]) -> Iterator[Record]:
        """A failed article gives `{"title", "error"}`, and is tried again when the run resumes."""
        for number, title in enumerate(titles, 1):
            if self._journal and (record := self._journal.get(title)):
                yield record
                continue
            log.info("[%d/%d] %s", number, len(titles), title)
            try:
                article = self._assistant.open(title)
            except (InputError, WikiError) as error:
                log.warning("%s: %s", title, error)
                self.failures += 1
                yield {"title": title, "error": str(error)}
                continue
            record = review_record(self._assistant, article, self._with_captions)
            if self._journal:
                self._journal.add(title, record)
            yield record
