"""The keys of the first release's JSON, from the command line and from the Gradio endpoints."""

import json

import pytest
from gradio_client import Client, handle_file

from tests.lab import FILES
from wiki_assist.cli import run

TITLE = "Eddystone Lighthouse"
DRAWING = "Smeaton's Tower drawing.png"
MATCH = "image_name score good duplicates reason"


def assert_keys(record, keys):
    assert set(keys.split()) <= record.keys()


def assert_captions(record):
    assert record["captions"]
    for caption in record["captions"]:
        assert_keys(caption, "text author score credit confidence entities")
        for entity in caption["entities"]:
            assert_keys(entity, "start end label support")


def assert_review(record):
    assert_keys(record, "title revision url counts skipped sections_without_images images")
    assert_keys(record["counts"], "findings no_alt")
    image = record["images"][1]
    assert_keys(image, "file kind section caption alt captions thumbnail description licence")
    assert_keys(image["findings"][0], "code message guideline")


@pytest.fixture
def picture(tmp_path):
    path = tmp_path / "Tower.png"
    path.write_bytes(FILES[DRAWING][0])
    return path


@pytest.fixture
def printed(capsys, lab, tmp_path, with_model):
    """Runs a command, and gives the JSON lines that it prints."""

    def command(*words):
        assert run([*map(str, words), "--wiki", lab.url, "--index", str(tmp_path / "index")]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return command


def test_caption_and_article(printed, tmp_path, picture):
    row = {"page_title": "Plymouth", "section_title": None, "section": "A port."}
    row |= {"description": "A tower on Plymouth Hoe", "image_name": "Tower.png"}
    row |= {"image_path": picture.name, "require": [], "forbid": ["Devon"]}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row) + "\nnot a row\n")
    good, bad = printed("caption", "--rows", tmp_path / "rows.jsonl")
    assert_captions(good)
    assert_keys(bad, "error")
    assert_review(*printed("article", TITLE, "--no-captions", "--format", "json"))


def test_index_and_suggest(printed, tmp_path, picture):
    (added,) = printed("index", "add", "--folder", tmp_path)
    assert (added["added"], added["unchanged"], added["images"]) == (1, 0, 1)
    for action in ("info", "repair"):
        assert_keys(*printed("index", action), "images encoder format_version search bytes")
    (tmp_path / "rows.jsonl").write_text('{"section": "A lighthouse"}')
    (found,) = printed("suggest", "--rows", tmp_path / "rows.jsonl")
    assert_keys(found["images"][0], MATCH)
    assert printed("index", "remove", picture.name) == [{"removed": 1, "images": 0}]
    (found,) = printed("suggest", TITLE, "--query", "red disc", "--top", 1, "--no-captions")
    assert_keys(found, "title section images weak left_out")
    assert_keys((found["images"] + found["weak"])[0], f"{MATCH} licence author url")


def test_the_four_endpoints(app, picture):
    client = Client(app, verbose=False)
    steering = {"model": "t5pp", "require": [], "forbid": ["Devon"]}
    place = {"article": TITLE, "section": "Present tower"}
    assert_captions(client.predict(**place, file=DRAWING, **steering, api_name="/caption"))
    story = ("A tower stands.", handle_file(picture), "News", "A tower on Plymouth Hoe")
    assert_captions(client.predict(*story, **steering, api_name="/caption_text"))
    assert_review(client.predict(article=TITLE, with_captions=False, api_name="/review"))
    found = client.predict(**place, query="red disc", api_name="/suggest")
    assert_keys(found["images"][0], f"{MATCH} licence author url")
