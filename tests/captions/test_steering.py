import json

import pytest

from tests.captions.cases import case_of
from wiki_assist import Assistant
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import InputError
from wiki_assist.rows import read_rows
from wiki_assist.text.context import Context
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


def test_a_name_that_nothing_supports_is_never_offered(captioner):
    context = Context("Hurricane Emily", "", "It passed Puerto Rico.", "The eye of Hurricane Emily")
    steering = Steering(require=("Jamaica",), forbid=("Emily",))
    (answer,) = captioner.caption([CaptionRequest(context, steering=steering)])
    assert answer == []
    assert answer.notice


def test_names_are_fitted_to_the_sources(captioner):
    case = case_of(Context(section="It passed Puerto Rico.", image_name="puerto rico.jpg"))
    steering = Steering(require=("puerto rico",), forbid=("John Smeaton", "Plymouth Hoe"))
    steering = steering.fitted(case.evidence, case.checker)
    assert steering.require == ("Puerto Rico",)
    assert not steering.allows("Smeaton in 1780")
    assert steering.allows("A hoe")
