import json

import pytest

from training.news import read_goodnews, read_nytimes, write_rows
from training.sources import read_captioned
from wiki_assist.errors import InputError

STORY = "The ferry left Dover on Monday."


def test_goodnews_gives_a_row_for_each_captioned_picture(tmp_path):
    article = {"images": {"0": " The ferry\n", "1": ""}, "headline": "Away", "article": STORY}
    (tmp_path / "news.json").write_text(json.dumps({"ab12": article}))
    (tmp_path / "ab12_0.jpg").touch()
    counts = write_rows(read_goodnews(tmp_path / "news.json"), tmp_path, tmp_path / "out")
    (row,) = [r for path in (tmp_path / "out").iterdir() for r in read_captioned(path)]
    assert (row.context.page_title, row.context.section, row.caption) == (
        "Away",
        STORY,
        "The ferry",
    )
    assert row.image.endswith("ab12_0.jpg")
    assert counts["without a caption or text"] == 1


@pytest.mark.parametrize("position", [1, {"$numberInt": "1"}])
def test_a_nytimes_caption_never_joins_the_text(tmp_path, position):
    items = [
        {"type": "paragraph", "text": STORY},
        {"type": "caption", "text": "Pier", "hash": "f0"},
    ]
    article = {"split": "valid", "parsed_section": items, "image_positions": [position]}
    (tmp_path / "news.json").write_text(json.dumps(article))
    assert list(read_nytimes(tmp_path / "news.json")) == [
        ("dev", {"page_title": "", "section": STORY, "caption": "Pier"}, "f0.jpg")
    ]


@pytest.mark.parametrize("read", [read_goodnews, read_nytimes])
def test_another_format_is_named(tmp_path, read):
    (tmp_path / "news.json").write_text('{"split": "test"}')
    with pytest.raises(InputError, match="is not as in"):
        list(read(tmp_path / "news.json"))
