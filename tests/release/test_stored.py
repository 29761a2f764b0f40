"""Files that earlier releases wrote, in `stored/`. They are never made again.

Those at its top are from before 0.1.0.
"""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from benchmarks import index_scale
from wiki_assist import Assistant
from wiki_assist.cli import run
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.rows import Row
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.text.context import Context


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy, as the working folder."""
    folder = shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def with_bases(stored, tiny_bases, tiny_models):
    """The random base models that the stored model and checkpoint name."""
    from accelerate.state import AcceleratorState

    shutil.copytree(tiny_bases["t5pp"], "tiny-t5")
    shutil.copytree(tiny_models[1], "tiny-resnet")
    AcceleratorState._reset_state(True)


def test_settings_from_the_file_and_the_environment(stored, monkeypatch):
    monkeypatch.setenv("WIKI_ASSIST_SETTINGS", str(stored / "settings.toml"))
    monkeypatch.setenv("WIKI_ASSIST_OTHER_LANGUAGES", "1")
    settings = Assistant(port=7000).settings
    assert (settings.contact, settings.model_text) == ("User:Example", "reference-only")
    assert (settings.queue, settings.other_languages, settings.port) == (8, 1, 7000)


@pytest.mark.parametrize(("version", "count"), [(1, 2), (2, 4)])
def test_a_pending_edit(stored, version, count):
    page = Assistant().read((stored / "page.wikitext").read_text("utf-8")).page
    pending = PendingEdit.from_json((stored / f"pending-{version}.json").read_text("utf-8"))
    assert PendingEdit.from_json(pending.to_json()) == pending
    resolution = pending.resolve(page)
    assert (resolution.count, resolution.has_model_text) == (count, True)
    assert "[[File:Mill.jpg|thumb|alt=A brick mill|The mill in Łódź]]" in resolution.wikitext
    assert "[[:File:Mill.jpg]]" in Assistant().summary(resolution)
    new_images = ("File:New weir.jpg", "The new weir]]", "alt=An iron wheel|The wheel]]")
    assert [text in resolution.wikitext for text in new_images] == [version == 2] * 3


def test_the_settings_pending_edit_and_index_of_0_1_0(stored, monkeypatch):
    folder = stored / "0.1.0"
    monkeypatch.setenv("WIKI_ASSIST_SETTINGS", str(folder / "settings.toml"))
    assistant = Assistant("http://127.0.0.1:9")
    assert assistant.settings.contact == "User:Example"
    page = assistant.read((stored / "page.wikitext").read_text("utf-8")).page
    resolution = PendingEdit.from_json((folder / "pending.json").read_text("utf-8")).resolve(page)
    assert resolution.wikitext == (folder / "pending.wikitext").read_text("utf-8")
    assert resolution.has_model_text
    index = ImageIndex(folder / "index", "tiny-resnet")
    (mill,) = index.entries(index.matching(["weir"], 5))
    assert (len(index), mill.name, index_scale.nearest(index, mill.vector, 1)) == (
        2,
        "Łódź mill.jpg",
        [mill],
    )


def test_an_index(stored):
    index = ImageIndex(stored / "index", "tiny-resnet")
    assert (len(index), index.summary()["search"]) == (300, "compressed")
    in_segment, newest = index.entries([7, *index.matching(["weir"], 5)])
    text = {name: value for name, value in asdict(newest).items() if name != "vector"}
    assert {"Łódź mill.jpg", "300", "A weir", "wiki.example"} <= set(text.values())
    for entry in (in_segment, newest):
        assert index_scale.nearest(index, entry.vector, 1) == [entry]


@pytest.mark.parametrize("release", [".", "0.1.0"])
def test_a_progress_file(stored, release, lab, capsys):
    """The article that it holds is not reviewed again, as the caption that it alone has shows."""
    revision = Assistant(lab.url).open("Locked").revision
    progress = (stored / release / "progress.jsonl").read_text("utf-8")
    progress = progress.replace('"caption": "Red"', '"caption": "Kept from before"')
    progress = progress.replace("127.0.0.1:8801", lab.url.removeprefix("http://"))
    progress = re.sub(r'"revision": \d+', f'"revision": {revision}', progress)
    (stored / "progress.jsonl").write_text(progress, "utf-8")
    (stored / "titles.txt").write_text("Locked\nDiscs\n")
    flags = ["--titles", "titles.txt", "--progress", "progress.jsonl", "--format", "json"]
    assert run(["article", *flags, "--no-captions", "--wiki", lab.url]) == 0
    kept, new = map(json.loads, capsys.readouterr().out.splitlines())
    assert (kept["images"][0]["caption"], new["title"]) == ("Kept from before", "Discs")


@pytest.mark.parametrize("folder", ["model", "0.1.0/model"])
def test_a_model_folder(with_bases, folder):
    assistant = Assistant(model=folder, engine="torch", device="cpu", cache="cache")
    row = Row(Context("Mill", "", "It grinds corn.", "A mill in London"))
    (captions,) = assistant.caption_rows([row])
    assert "A mill in London" in [caption.text for caption in captions]


def test_a_checkpoint(stored, with_bases):
    from training.recipe import read_recipe
    from training.train import train

    train(read_recipe(stored / "recipe.toml"), stored, stored / "interrupted", stored / "cache")
    lines = (stored / "interrupted" / "log.jsonl").read_text().splitlines()
    assert [json.loads(line)["step"] for line in lines] == [3, 4]
    finished = stored / "0.1.0" / "finished"
    train(read_recipe(stored / "recipe.toml"), stored, finished, stored / "cache")
    assert not any(log.read_text() for log in finished.glob("log.jsonl"))  # no step was left


@pytest.mark.model
@pytest.mark.parametrize("release", [".", "0.1.0"])
def test_a_grid_result(stored, release):
    from training.grid import run_grid

    report = run_grid(stored / "grid.toml", stored, stored / release / "grid", stored / "cache")
    assert "Tiny" in report.read_text("utf-8")
    assert not (stored / release / "grid" / "recipe" / "checkpoint.pt").exists()
