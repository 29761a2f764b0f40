import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import need
from tests.lab import LIGHTHOUSE

expect.set_options(timeout=60_000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="package")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    need(path, "needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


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
    title = f"Light {request.node.name.replace('_', ' ')}"
    lab.save(title, LIGHTHOUSE)
    return title
