import csv
import io
import json
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from tests.pictures import encoded, lighthouse
from wiki_assist import Assistant
from wiki_assist.captions import selection
from wiki_assist.cli import run


@pytest.fixture
def command(capsys):
    def call(*arguments):
        assert run([str(argument) for argument in arguments]) == 0
        return capsys.readouterr().out

    return call


def in_process(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)


def test_rows_are_captioned_in_order_and_their_captions_are_never_read(
    command, tmp_path, with_model
):
    (tmp_path / "a.png").write_bytes(encoded(lighthouse()))
    row = {
        "page_title": "Plymouth",
        "description": "Smeaton's Tower in 2019",
        "image_path": "a.png",
    }
    rows = [row, {"image_path": "absent.png"}, {"section": ["a"]}, row | {"caption": "A zebra"}]
    (tmp_path / "rows.jsonl").write_text("\n".join(["not json", *map(json.dumps, rows)]))
    output = command("caption", "--rows", tmp_path / "rows.jsonl")
    broken, first, absent, mistyped, captioned = map(json.loads, output.splitlines())
    assert "Line 1 is not JSON" in broken["error"]
    assert "absent.png" in absent["error"]
    assert "section must be text" in mistyped["error"]
    assert first == captioned
    best = first["captions"][0]
    assert {"text", "author", "score", "entities"} <= best.keys()
    assert best["entities"][0].keys() == {"start", "end", "label", "support"}


def test_rows_captions_are_checked(command, tmp_path, with_model):
    row = {"page_title": "Plymouth", "description": "Smeaton's Tower in 2019"}
    rows = [
        row | {"caption": "Smeaton's Tower in 2019"},
        row | {"caption": "Zanzibar in 1850"},
        row,
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    output = command("check", "--rows", tmp_path / "rows.jsonl")
    sound, false, empty = map(json.loads, output.splitlines())
    assert (sound["faults"], sound["evidence"][0]["kind"]) == ([], "description")
    assert false["faults"]
    assert "caption" in empty["error"]


@pytest.mark.slow
def test_a_wikitext_file_needs_no_wiki_and_no_torch(tmp_path):
    path = tmp_path / "Mill.wiki"
    path.write_bytes("== Über ==\r\n[[File:a.jpg|thumb|A mill.]][[File:b.ogg]]".encode("utf-16"))
    script = (
        "import sys, wiki_assist.cli as c; c.run(sys.argv[1:]); assert 'torch' not in sys.modules"
    )
    done = in_process(
        "-c", script, "article", "--wikitext", path, "--no-captions", "--format", "json"
    )
    assert done.returncode == 0, done.stderr
    record = json.loads(done.stdout)
    (image,) = record["images"]
    assert (record["title"], record["revision"]) == ("Mill", None)
    assert [image[key] for key in ("file", "kind", "section", "caption", "alt", "captions")] == [
        *("A.jpg", "thumb", "Über", "A mill.", None, [])
    ]
    assert record["skipped"] == [{"file": "B.ogg", "reason": "audio or video"}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["caption", "--rows", "absent.jsonl"], "absent.jsonl"),
        (["article", "Mill", "--no-captions"], "Could not reach"),
        (["article"], "required"),
        (["--wiki", "not an address"], "not a wiki's address"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    done = in_process("-m", "wiki_assist", *arguments)
    assert done.returncode
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert cause in done.stderr


def test_wiki_text_stays_text_in_every_format(command, lab):
    lab.save("Hostile", "[[File:Script.png|thumb|=1+1 [red]x[/red] &lt;script>a&lt;/script>]]")
    review = ("article", "Hostile", "--wiki", lab.url, "--no-captions", "--format")
    (row,) = csv.DictReader(io.StringIO(command(*review, "csv")))
    assert row["caption"] == "'=1+1 [red]x[/red] <script>a</script>"
    assert "[red]x[/red]" in command(*review, "table")
    html = BeautifulSoup(command(*review, "html"), "html.parser")
    assert not html.select("script, [onerror]")
    assert "<script>window.hacked=1</script>" in html.get_text()
    assert "330px-Script.png" in html.select_one("img")["src"]


def test_an_article_gets_drafts(command, lab, with_model, monkeypatch):
    written, real_propose = [], selection.propose

    def propose(drafts, *rest):
        written.extend(drafts)
        return real_propose(written, *rest)

    monkeypatch.setattr(selection, "propose", propose)
    lab.save("One light", "A lighthouse.\n[[File:Douglass tower drawing.png|thumb]]")
    (image,) = json.loads(command("--wiki", lab.url, "article", "One light", "--format", "json"))[
        "images"
    ]
    # A draft that is close to the description gives way to it, so the author differs by CPU.
    assert any(draft.text for draft in written)
    assert "tower" in image["captions"][0]["text"].lower()
    assert image["captions"][0]["faults"] == []


def test_a_long_run_survives_a_bad_article_and_resumes(command, lab, tmp_path, monkeypatch):
    titles, output = tmp_path / "titles.txt", tmp_path / "out.json"
    titles.write_text("Discs\nNo such page\nLocked\n")
    arguments = (
        "article",
        "--titles",
        titles,
        "--wiki",
        lab.url,
        "--no-captions",
        "--output",
        output,
    )
    opened, real_open = [], Assistant.open

    def open_until_interrupted(self, title):
        opened.append(title)
        if len(opened) == 3:
            raise KeyboardInterrupt
        return real_open(self, title)

    monkeypatch.setattr(Assistant, "open", open_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        command(*arguments)
    with (tmp_path / "out.json.progress").open("a") as progress:
        progress.write('{"asked": "Lock')
    command(*arguments)
    assert opened[3:] == ["No such page", "Locked"]
    records = [json.loads(line) for line in output.read_text().splitlines()]
    assert [(r["title"], "error" in r) for r in records] == [
        *(("Discs", False), ("No such page", True), ("Locked", False))
    ]


def test_a_category(command, lab):
    for title in ("Light A", "Light B"):
        lab.save(title, "[[Category:Lights]]")
    output = command("article", "--category", "Lights", "--wiki", lab.url, "--no-captions")
    assert [line.partition(":")[0] for line in output.splitlines()][::2] == [
        *("Light A", "Light B", "Total")
    ]


def test_doctor_names_the_engine_and_the_wiki(command, lab, capsys):
    report = command("doctor", "--wiki", lab.url, "--device", "cpu")
    assert "onnx, int8" in report
    assert "answers: MediaWiki" in report
    assert run(["doctor"]) == 1
    assert "PROBLEM: Could not reach" in capsys.readouterr().out


def test_a_picture_beside_a_text_needs_no_wiki(command, tmp_path, with_model, caplog):
    (tmp_path / "a.heic").write_bytes(encoded(lighthouse(), "HEIF"))
    (tmp_path / "story.txt").write_text("The lighthouse at [[Dover]] opened on Monday.")
    files = ("--text", tmp_path / "story.txt", "--image", tmp_path / "a.heic")
    with caplog.at_level("INFO"):
        assert json.loads(command("caption", *files))["captions"] == []
    assert "lighthouse" in caplog.text.partition("Say it with --description")[2]
    told = ("--description", "the lighthouse at Dover", "--require", "Dover")
    assert "Dover" in json.loads(command("caption", *files, *told))["captions"][0]["text"]
