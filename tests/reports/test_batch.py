import csv
import io
import json
import logging
from urllib.parse import parse_qs, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.lab import free_port
from wiki_assist import Assistant
from wiki_assist.cli import run
from wiki_assist.errors import InputError, WikiError
from wiki_assist.reports.batch import Journal
from wiki_assist.reports.records import Failure


@pytest.fixture
def batch(lab, tmp_path):
    """Reviews some titles into a file, and gives the exit status and the file's text."""

    def review(titles, *flags, output="out.json", wiki=lab.url):
        (tmp_path / "titles.txt").write_text("\n".join(titles), "utf-8")
        files = ["--titles", tmp_path / "titles.txt", "--output", tmp_path / output]
        status = run(list(map(str, ["article", "--no-captions", "--wiki", wiki, *files, *flags])))
        return status, (tmp_path / output).read_text("utf-8-sig")

    return review


def test_a_bad_title_leaves_no_progress_file(batch, tmp_path):
    assert batch(["Discs", "No such page"])[0] == 0
    assert {path.name for path in tmp_path.iterdir()} == {"titles.txt", "out.json"}


def test_a_resumed_run_says_so_and_reports_no_old_revision(batch, lab, tmp_path, caplog):
    progress = ("--progress", tmp_path / "progress")
    lab.save("Resumed", "[[File:Resumed.png|thumb|Before]]")
    batch(["Resumed", "Discs"], *progress)
    lab.save("Resumed", "[[File:Resumed.png|thumb|After]]")
    with caplog.at_level(logging.INFO):
        _, report = batch(["Resumed", "Discs"], *progress)
    assert json.loads(report.splitlines()[0])["images"][0]["caption"] == "After"
    assert "Resuming" in caplog.text
    asked = [json.loads(line).get("asked") for line in progress[1].read_text().splitlines()]
    assert asked == [None, "Resumed", "Discs", "Resumed"]


def test_a_run_in_which_everything_fails_keeps_the_earlier_report(batch, tmp_path):
    _, earlier = batch(["Discs"])
    assert batch(["No such page"]) == (1, earlier)
    assert batch(["Discs"], wiki=f"http://127.0.0.1:{free_port()}") == (1, earlier)
    assert not (tmp_path / "out.json.partial").exists()


def test_an_outage_keeps_the_earlier_report_and_the_next_run_resumes(batch, monkeypatch):
    _, earlier = batch(["Discs", "Locked"])
    real = Assistant.open

    def open_until_the_outage(assistant, title):
        if title == "Locked":
            raise WikiError("Could not reach the wiki.")
        return real(assistant, title)

    with monkeypatch.context() as outage:
        outage.setattr(Assistant, "open", open_until_the_outage)
        assert batch(["Discs", "Locked"]) == (1, earlier)
    assert batch(["Discs", "Locked"]) == (0, earlier)


def test_a_second_run_with_the_same_output_is_refused(batch, monkeypatch):
    real = Assistant.open

    def open_beside_a_second_run(assistant, title):
        with pytest.raises(InputError, match="Another run is writing"):
            batch(["Locked"])
        return real(assistant, title)

    monkeypatch.setattr(Assistant, "open", open_beside_a_second_run)
    assert json.loads(batch(["Discs"])[1])["title"] == "Discs"


def test_a_mistyped_wiki_does_not_stand_in_the_way_of_the_corrected_run(batch, tmp_path):
    assert batch(["Discs"], wiki=f"http://127.0.0.1:{free_port()}")[0] == 1
    assert batch(["Discs"])[0] == 0
    assert not (tmp_path / "out.json.progress").exists()


def test_another_list_leaves_an_unfinished_run_its_progress(batch, tmp_path):
    progress = tmp_path / "out.json.progress"
    batch(["Discs"], "--progress", progress)
    unfinished = progress.read_bytes()
    batch(["No such page"])
    assert progress.read_bytes() == unfinished
    batch(["Discs"])
    assert not progress.exists()


def test_progress_from_another_wiki_is_kept_and_the_error_names_that_wiki(tmp_path):
    progress = tmp_path / "progress"
    Journal(progress, {"wiki": "127.0.0.1:1"}).add("Discs", Failure(error="A record"))
    before = progress.read_bytes()
    with pytest.raises(InputError, match=r"127\.0\.0\.1:1.*delete the file"):
        Journal(progress, {"wiki": "127.0.0.1:2"})
    assert progress.read_bytes() == before


def test_a_file_that_is_no_progress_file_is_left_whole(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Discs\n")
    with pytest.raises(InputError, match="another file"):
        Journal(notes, {})
    assert notes.read_text() == "Discs\n"


def test_an_endless_caption_does_not_fill_the_table(batch, lab):
    lab.save("Endless", f"[[File:Endless.png|thumb|{'word ' * 4000}]]")
    _, table = batch(["Endless"], output="out.txt")
    assert "…" in table
    assert len(table.splitlines()) < 60


def test_totals_links_and_articles_with_no_image(batch, lab):
    lab.save("Bare & plain", "No picture.")
    lab.save("Counted", "== A b ==\n[[File:Red disc.png|thumb|400px|A disc.]]")
    titles = ["Bare & plain", "Counted", "No such page"]
    html = BeautifulSoup(batch(titles, output="out.html")[1], "html.parser")
    totals = {row.th.text: int(row.td.text) for row in html.select("#totals tr")}
    assert totals == {
        "Articles": 3,
        "Articles with no finding": 0,
        "Articles with no image": 1,
        "Articles that could not be read": 1,
        "Images": 1,
        "Images without alt text": 1,
        "Other findings": 2,
    }
    links = [parse_qs(urlsplit(a["href"]).query) for a in html.select("a[href*='7860']")]
    assert {"article": ["Bare & plain"]} in links
    assert {"article": ["Counted"], "section": ["A b"], "image": ["Red disc.png"]} in links
    rows = csv.DictReader(io.StringIO(batch(titles, output="out.csv")[1]))
    assert [row["no_image"] for row in rows] == ["yes", "", ""]


def test_the_review_as_wikitext_renders_as_a_list_and_shows_no_file(batch, lab):
    lab.save(
        "Listed", "[[File:Red disc.png|thumb|&#123;{x}} ~~&#126;|A disc]][[File:Gone.png|thumb]]"
    )
    html = BeautifulSoup(lab.render(batch(["Listed"], output="out.wikitext")[1]), "html.parser")
    gone, disc, *_ = (item.get_text() for item in html.select("ul ul > li"))
    assert disc.startswith("Mistyped option. File:Red disc.png:")
    assert "“{{x}} ~~~”" in disc
    assert "no such file" in gone
    assert not html.select("img")
