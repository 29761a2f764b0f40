"""The docs' examples run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

from tests.lab import FILES, LIGHTHOUSE

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def examples(page):
    found = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return "\n".join(found)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_between_pages_leads_to_a_heading(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_review_pages_example_prints_what_it_says(capsys):
    code = examples("docs/review.md")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run_on_the_test_wiki(page, lab, with_model, tmp_path, monkeypatch, capsys):
    lab.save("Ludlow Castle", LIGHTHOUSE.replace("Move to Plymouth Hoe", "History"))
    monkeypatch.chdir(tmp_path)
    Path("keep.jpg").write_bytes(FILES["Smeaton's Tower drawing.png"][0])
    code = examples(page).replace("Ludlow Castle.jpg", "Red disc.png")
    code = code.replace('model="rules"', 'model="t5pp"')  # the one that is loaded already
    assert code.count("Assistant(") == code.count('Assistant(wiki="en.wikipedia.org"')
    exec(code.replace("en.wikipedia.org", lab.url), {})
    assert capsys.readouterr().out.strip()
