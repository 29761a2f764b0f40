"""Proposes a set of images for each of many articles. One bad article does not stop the rest."""

import logging
from collections.abc import Iterator, Sequence

from wiki_assist.assistant import Assistant
from wiki_assist.errors import AssistError, InputError, WikiError
from wiki_assist.reports.records import Record, captions_record, suggestion_record
from wiki_assist.search.service import Proposal
from wiki_assist.wiki.article import Article

log = logging.getLogger(__name__)


def set_record(assistant: Assistant, article: Article, with_captions: bool) -> Record:
    """Give each section that wants an image, with its proposed one or None."""
    proposals = assistant.suggest_set(article, report=log.info)
    notices = (notice for proposal in proposals for notice in proposal.notices)
    return {
        "title": article.title,
        "sections": [
            {
                "section": proposal.section.title or None,
                "image": _image(assistant, article, proposal, with_captions),
            }
            for proposal in proposals
        ],
        "notices": list(dict.fromkeys([*article.notices, *notices])),
    }


def set_records(
    assistant: Assistant, titles: Sequence[str], with_captions: bool
) -> Iterator[Record]:
    """Yield each article's set, or `{"title", "error"}` for one that fails."""
    for number, title in enumerate(titles, 1):
        log.info("[%d/%d] %s", number, len(titles), title)
        try:
            with assistant.wiki.patient():
                record = set_record(assistant, assistant.open(title), with_captions)
        except (InputError, WikiError) as error:
            log.warning("%s: %s", title, error)
            record = {"title": title, "error": str(error)}
        yield record


def _image(
    assistant: Assistant, article: Article, proposal: Proposal, with_captions: bool
) -> Record | None:
    if not (suggestion := proposal.suggestion):
        return None
    record = suggestion_record(suggestion)
    if with_captions:
        try:
            record |= captions_record(assistant.caption(article, suggestion.file, proposal.section))
        except AssistError as error:
            record |= captions_record(error)
    return record
