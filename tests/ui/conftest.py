import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import need
from tests.lab import LIGHTHOUSE
from tests.ui.drafts import FAILED, PEOPLES, REASONED
from wiki_assist import Assistant, Caption, Entity, Suggestions
from wiki_assist.captions.caption import Answer
from wiki_assist.evidence.passages import Passage
from wiki_assist.ui.offers import Drafts, Subject

expect.set_options(timeout=60_000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="package")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    need(path, "needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(autouse=True)
def no_earlier_work():
    """The apps that the tests share have one local user, whose file tests/conftest.py names."""
    if (path := Path(os.environ["WIKI_ASSIST_WORK"])).exists():
        with closing(sqlite3.connect(path, 30)) as store, store:
            store.execute("DELETE FROM records")


@pytest.fixture
def page(browser):
    """A fresh profile. The page must raise no script error, and ask nothing beyond loopback."""
    context = browser.new_context(
        viewport={"width": 1366, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(60_000)
    problems = []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    context.route(re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])"), refuse)
    context.on("weberror", lambda failure: problems.append(failure.error.message))
    yield context.new_page()
    context.close()
    assert problems == []


@pytest.fixture
def title(lab, request):
    """The lighthouse article, under a title that no other test edits."""
    title = "Light " + " ".join(re.findall("[a-z]+", request.node.name))
    lab.save(title, LIGHTHOUSE)
    return title


@pytest.fixture
def no_drafts(monkeypatch):
    """Every picture gets the same drafts at once, and every search finds nothing."""

    def check(subject, text, job):
        return Caption(text, "model", 0.0, (Entity(0, min(3, len(text)), "PERSON", "file"),))

    answer = Answer([REASONED, PEOPLES], [FAILED], "The file page says little.")
    drafts = Drafts(answer, ("Plymouth",), (Passage("machine translation", "A tower"),))
    monkeypatch.setattr(Subject, "draft", lambda *_: drafts)
    monkeypatch.setattr(Subject, "check", check)
    monkeypatch.setattr(Assistant, "source_findings", lambda *_: [])
    monkeypatch.setattr(Assistant, "prepare", lambda *_: None)
    monkeypatch.setattr(Assistant, "suggest", lambda *_, **__: Suggestions())
