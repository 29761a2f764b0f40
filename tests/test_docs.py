"""The docs name what the code has, and their links lead somewhere."""

import inspect
import re
from pathlib import Path

import pytest

from wiki_assist import Assistant

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_python_page_lists_each_method_with_its_arguments():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    calls = {
        f"{name}({', '.join(list(inspect.signature(method).parameters)[1:])})"
        for name, method in vars(Assistant).items()
        if inspect.isfunction(method) and not name.startswith("_")
    }
    assert set(re.findall(r"^\| `(\w+\(.*?\))`", page, re.MULTILINE)) == calls


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_between_pages_leads_to_a_heading(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
