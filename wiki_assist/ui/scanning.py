"""Reads ahead in the worklist, so that it can say what each article needs."""

from functools import partial

from wiki_assist.assistant import Assistant
from wiki_assist.editing.worklist import SCAN_AHEAD
from wiki_assist.errors import InputError, NotFoundError
from wiki_assist.review.findings import Finding
from wiki_assist.ui.tab import Tab

SCAN_AHEAD_WHILE_SHOWN = 25


def scan_ahead(tab: Tab, is_shown: bool) -> None:
    """Note the scans that have ended, and start the next."""
    worklist, assistant = tab.worklist, tab.assistant
    if tab.task or assistant.wiki.needs_contact:
        return
    count = SCAN_AHEAD_WHILE_SHOWN if is_shown else SCAN_AHEAD
    while entry := next(
        (e for e in worklist.upcoming(tab.filter == "alt", count) if e.state == "unscanned"), None
    ):
        key = ("scan", tab.host, entry.title)
        job = tab.jobs.get("scan", key, partial(_findings, assistant, entry.title))
        if job.value is None:
            return
        if isinstance(job.value, str):
            entry.state, entry.needs = "failed", job.value
        else:
            entry.note_findings(job.value)
        tab.keep_worklist(worklist)
    for entry in worklist.upcoming(False, count) if tab.loading.done else ():
        if entry.lacks_an_image and entry.candidate is None:
            key = ("candidate", tab.host, entry.title)
            found = tab.jobs.get("scan", key, partial(_candidate, assistant, entry.title)).value
            if found is None:
                return
            entry.candidate = found
            tab.keep_worklist(worklist)


def _findings(assistant: Assistant, title: str, job: object) -> list[tuple[Finding, ...]] | str:
    """Give each image's findings, or why the title is no article."""
    try:
        with assistant.wiki.optional():
            return [review.findings for review in assistant.review(assistant.open(title))]
    except (InputError, NotFoundError) as error:
        return str(error)


def _candidate(assistant: Assistant, title: str, job: object) -> str | None:
    """Name a good image for the lead. A search that was cut short proves nothing."""
    with assistant.wiki.optional():
        proposals = assistant.suggest_set(assistant.open(title), limit=1)
    for proposal in proposals:
        if proposal.suggestion:
            return proposal.suggestion.file.name
    return None if any(proposal.notices for proposal in proposals) else ""
