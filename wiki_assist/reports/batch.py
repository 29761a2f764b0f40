"""Works through many articles, and can resume. One bad article does not stop the rest."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from wiki_assist.assistant import Assistant
from wiki_assist.editing.titles import parse_titles
from wiki_assist.errors import InputError, NotFoundError, WikiError
from wiki_assist.formats import check_version
from wiki_assist.reports.records import (
    Failure,
    Noticed,
    Record,
    Review,
    SuggestedImage,
    article_record,
    suggestion_record,
)
from wiki_assist.text.files import read_text_file
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.pacing import urgency

FORMAT_VERSION = 1
_Made = TypeVar("_Made", bound=Record)

log = logging.getLogger(__name__)


class _Header(BaseModel):
    format_version: int
    settings: dict[str, Any]


class _Finished(BaseModel):
    asked: str
    record: dict[str, Any]


class SectionImage(Record):
    section: str | None
    image: SuggestedImage | None


class ImageSet(Noticed):
    title: str
    sections: list[SectionImage]


class Journal:
    """JSON lines: a header with the run's settings, then one line for each article."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path = path
        self.offsets: dict[str, int] = {}
        """Where each finished article's line starts, by the title that was asked for."""
        if path.exists() and path.stat().st_size:
            self._read(settings)
        if not self.offsets:  # a run that finished nothing does not bind the next to its settings
            path.write_bytes(b"")
            self._append(_Header(format_version=FORMAT_VERSION, settings=settings))

    def _read(self, settings: dict[str, Any]) -> None:
        other_run = f"{self.path} is not the progress of a run with these options."
        with self.path.open("r+b") as lines:
            try:
                header = _Header.model_validate_json(lines.readline())
            except ValidationError as error:
                raise InputError(f"{other_run} Name another file with --progress.") from error
            check_version(header.format_version, FORMAT_VERSION, self.path)
            offset = lines.tell()
            with suppress(ValidationError):
                while (line := lines.readline()).endswith(b"\n"):
                    self.offsets[_Finished.model_validate_json(line).asked] = offset
                    offset = lines.tell()
            if self.offsets and header.settings != settings:
                raise InputError(
                    f"{other_run} Its run had {json.dumps(header.settings)}. "
                    "Use those to resume it, or delete the file to start again."
                )
            lines.truncate(offset)  # a line that a kill cut short

    def get(self, asked: str) -> Review | None:
        """Read the record that an earlier run made for this title."""
        if asked not in self.offsets:
            return None
        # One that no longer fits is made again.
        with self.path.open("rb") as lines, suppress(ValidationError):
            lines.seek(self.offsets[asked])
            return Review.model_validate(_Finished.model_validate_json(lines.readline()).record)
        return None

    def add(self, asked: str, record: Record) -> None:
        self.offsets[asked] = self.path.stat().st_size
        self._append(_Finished(asked=asked, record=record.as_json()))

    def _append(self, line: BaseModel) -> None:
        with self.path.open("ab") as lines:
            lines.write(json.dumps(line.model_dump()).encode() + b"\n")


def read_titles(path: Path) -> list[str]:
    """Read a file of titles, in any form that `parse_titles` knows."""
    if not (titles := parse_titles(read_text_file(path))):
        raise InputError(f"{path} has no titles. Give one a line.")
    return titles


def review_record(assistant: Assistant, article: Article, with_captions: bool) -> Review:
    drafts = {}
    for image, result in assistant.draft(article, article.images if with_captions else []):
        drafts[image.index] = result
        log.info("%s: drafted %d of %d", article.title, len(drafts), len(article.images))
    return article_record(article, assistant.review(article, with_captions), drafts)


class BatchRun:
    def __init__(self, assistant: Assistant, with_captions: bool, progress: Path | None) -> None:
        self.failures = 0
        self.is_worth_resuming = False
        """Whether an article failed for a reason that may pass, such as a wiki that is down."""
        self._assistant = assistant
        self._with_captions = with_captions
        wiki, model = assistant.site.wiki.address.host, assistant.settings.model
        settings = {"wiki": wiki, "model": model if with_captions else None}
        self._journal = Journal(progress, settings) if progress else None

    def records(self, titles: Sequence[str]) -> Iterator[Review | Failure]:
        """Yield each article's record, or its failure."""
        if self._journal and (done := sum(title in self._journal.offsets for title in titles)):
            log.info(
                "Resuming from %s: %d of %d articles are done, unless they were edited since.",
                *(self._journal.path, done, len(titles)),
            )
        return _each(self._assistant, titles, self._record)

    def has_progress_beyond(self, titles: Sequence[str]) -> bool:
        """Whether the progress file holds articles from another list, whose run may yet resume."""
        return bool(self._journal and self._journal.offsets.keys() - titles)

    def _still_current(self, title: str) -> Review | None:
        if not (record := self._journal and self._journal.get(title)):
            return None
        wiki = self._assistant.site.wiki
        is_here = wiki.host_of(title) == wiki.address.host
        page = wiki.revision(title)[0] if is_here else None
        revision = page.revisions[0].id if page else self._assistant.open(title).revision
        return record if record.revision == revision else None

    def _record(self, title: str) -> Review:
        try:
            if record := self._still_current(title):
                return record
            article = self._assistant.open(title)
            record = review_record(self._assistant, article, self._with_captions)
        except (InputError, WikiError) as error:
            self.failures += 1
            self.is_worth_resuming |= not isinstance(error, InputError | NotFoundError)
            raise
        if self._journal:
            self._journal.add(title, record)
        return record


def set_record(assistant: Assistant, article: Article, with_captions: bool) -> ImageSet:
    """Give each section that wants an image, with its proposed one or None."""
    proposals = assistant.suggest_set(article, report=log.info)
    notices = [*article.notices, *(notice for own in proposals for notice in own.notices)]
    sections = []
    for proposal in proposals:
        found = proposal.suggestion
        image = suggestion_record(found) if found else None
        if found and image and with_captions:
            (drafts,) = assistant.caption_each(article, [found.file], proposal.section)
            image = image.with_drafts(drafts)
        sections.append(SectionImage(section=proposal.section.title or None, image=image))
    return ImageSet(title=article.title, sections=sections, notices=list(dict.fromkeys(notices)))


def set_records(
    assistant: Assistant, titles: Sequence[str], with_captions: bool
) -> Iterator[ImageSet | Failure]:
    """Yield each article's set, or its failure."""
    return _each(
        assistant, titles, lambda t: set_record(assistant, assistant.open(t), with_captions)
    )


def _each(
    assistant: Assistant, titles: Sequence[str], make: Callable[[str], _Made]
) -> Iterator[_Made | Failure]:
    for number, title in enumerate(titles, 1):
        log.info("[%d/%d] %s", number, len(titles), title)
        try:
            with urgency("patient"):
                record: _Made | Failure = make(title)
        except (InputError, WikiError) as error:
            log.warning("%s: %s", title, error)
            record = Failure(title=title, error=str(error))
        yield record
