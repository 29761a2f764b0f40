import json

import pytest

from wiki_assist import Assistant
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import InputError
from wiki_assist.rows import read_rows
from wiki_assist.text.words import names_it

ROW = {
    "page_title": "Plymouth",
    "section": "John Smeaton built the tower. Lech Wałęsa saw it in 1991.",
    "description": "The lighthouse on Plymouth Hoe",
}


@pytest.mark.parametrize("model", ["t5pp", "rules"])
def test_a_row_requires_and_forbids_names(tmp_path, captioner, model):
    rows = [ROW | {"require": ["Lech Wałęsa"]}, ROW | {"forbid": ["plymouth"]}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assistant = Assistant(model=model, captioners={"t5pp": captioner})
    required, forbidden = assistant.caption_rows(read_rows(tmp_path / "rows.jsonl"))
    assert "Lech Wałęsa" in [*required, *required.rejected][0].text
    assert forbidden
    assert not any("Plymouth" in caption.text for caption in forbidden)


def test_a_name_matches_as_whole_words():
    assert names_it("At SÃO PAULO's port", "Sao Paulo")
    assert not names_it("Parisian cafés", "Paris")


@pytest.mark.parametrize(
    ("names", "cause"),
    [((("John Smeaton",), ("Smeaton",)), "both required and forbidden"), ((tuple("abcde"),), "4")],
)
def test_impossible_wishes_are_refused(names, cause):
    with pytest.raises(InputError, match=cause):
        Steering(*names)
