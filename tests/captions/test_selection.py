from dataclasses import replace

import pytest

from tests.captions.cases import ranked
from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.candidates.rewording import reworded
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.captions.steering import Steering
from wiki_assist.errors import ModelError
from wiki_assist.evidence.citations import citations_for
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.manifest import find_model
from wiki_assist.text.context import Context
from wiki_assist.text.style import tidy_caption

pytestmark = pytest.mark.model
CONTEXT = Context(
    "Ludlow", "", "The castle stands by the Teme.", "The keep of Ludlow Castle.", "A.jpg"
)
FITTED = Ranker.read(find_model("t5pp"))


def select(*texts):
    return ranked(CONTEXT, None, *texts)


def test_a_faulty_draft_is_not_offered_beside_sound_ones():
    captions = select("Ludlow Castle by Turner", "The castle")
    assert all(caption.is_usable for caption in captions)
    assert not captions.notice
    assert not any("Turner" in caption.text for caption in captions)


def test_where_nothing_passes_the_drafts_are_marked_and_words_are_asked_for():
    context = Context("Whippet", "", "The whippet is a dog.", "", "IMG_4821.JPG")
    answer = ranked(context, None, "Whippet is a species of ground beetle")
    assert (answer, answer.rejected[0].is_usable) == ([], False)
    assert "in a few words" in answer.notice


def test_the_notice_names_a_required_name_also_where_no_plain_caption_is_left():
    answer = ranked(CONTEXT, None, "Ludlow", steering=Steering(("Turner",), ("Ludlow", "keep")))
    assert answer.notice == "No caption with “Turner” passed the checks."


@pytest.mark.parametrize("date", [" in 2012", ", 2012.", " in May 2012", " (2012)", ", c. 1900"])
def test_an_invented_closing_date_is_removed(date):
    first, *_ = ranked(
        replace(CONTEXT, description="", image_name="Keep, Ludlow.jpg"),
        FITTED,
        f"The Ludlow keep{date}",
    )
    assert first.text == "The Ludlow keep"


@pytest.mark.parametrize(
    "text", ["The keep (photo: Teme)", "The keep, taken by Teme", "The keep from my window"]
)
def test_a_credit_or_the_uploaders_voice_is_not_offered(text):
    assert text not in [caption.text for caption in select(text, "The castle")]


def test_captions_differ_in_what_they_say():
    context = Context(
        "Ludlow",
        "Sights",
        "Ludlow Castle was begun by the Normans after their conquest. It rained.",
        "Ludlow Castle, seen across the river at dusk with snow on its towers",
    )
    short, reason, full = ranked(context, None, "Ludlow Castle", "The Ludlow Castle")
    assert (short.text, full.text) == ("Ludlow Castle", context.description)
    assert (reason.author, reason.machine_written) == ("article", False)
    assert reason.text == reason.evidence[0].text == context.section.partition(" It")[0]


def test_a_line_of_a_transcript_is_no_fact_about_its_speaker():
    context = Context("Ludlow", "Talk", "TEME: We never saw the keep at all.", "Teme at the gate")
    assert "article" not in [caption.author for caption in ranked(context, None, "Teme")]


def test_each_part_of_a_caption_cites_its_passage():
    context = replace(CONTEXT, image_name="Keep 1904.jpg")
    text = "Ludlow Castle in 1904"
    citations = citations_for(text, gather_evidence(context))
    cited = {c.kind: [text[start:end] for start, end in c.spans] for c in citations}
    assert cited == {"description": ["Ludlow Castle"], "file name": ["1904"]}


def test_a_draft_that_repeats_the_description_credits_it():
    (caption,) = select("The keep of Ludlow Castle")
    assert (caption.author, caption.credit) == ("model", "the file's description")
    assert not caption.machine_written


@pytest.mark.parametrize(
    ("draft", "tidy"),
    [
        ("the mill in 1904.[3]", "The mill in 1904"),
        ("Martin Luther King Jr.", "Martin Luther King Jr."),
        ("The mill was rebuilt in 1904", "The mill was rebuilt in 1904."),
        ("This is a photo of the mill.", "The mill"),
        ("The photograph is of the mill", "The mill"),
        ("The mill, 2009-05-02 14:03", "The mill, 2 May 2009"),
        ("iPhone on a desk", "iPhone on a desk"),
    ],
)
def test_drafts_follow_the_manual_of_style(draft, tidy):
    assert tidy_caption(draft) == tidy


@pytest.mark.parametrize(
    ("draft", "wordings"),
    [
        ("The keep (left), Ludlow", {"The keep, Ludlow", "The keep", "The keep (left)"}),
        ("The keep seen from Ludlow", set()),
        ("The fair of May 4, 1904", set()),
        ("The tower was built in 1904", set()),
        ("John Smeaton in 1780", {"John Smeaton", "Smeaton in 1780"}),
        ("John Smeaton Bridge", set()),
        ("Rock, a hard, sweet snack", set()),
        ("Tom Roe, who in 2005 left", {"Tom Roe"}),
    ],
)
def test_rewordings_stop_where_a_caption_can(draft, wordings):
    context = Context("John Smeaton", "", "In 1759 Smeaton lit his tower.")
    assert {c.text for c in reworded([Candidate(draft)], gather_evidence(context))[1:]} == wordings


def test_confidence_is_a_chance_and_an_invention_has_none():
    (sound, *_) = ranked(CONTEXT, FITTED, "Ludlow Castle")
    answer = ranked(replace(CONTEXT, description=""), FITTED, "Ludlow Castle by Turner")
    invented = answer.rejected[0]
    assert 0 == invented.confidence < sound.confidence < 1


def test_a_weight_for_an_unknown_feature_is_an_error():
    with pytest.raises(ModelError, match="'comas', which is no feature"):
        ranked(CONTEXT, Ranker({"comas": -1.0}), "Ludlow")


def test_peoples_words_with_a_fault_are_never_filled_in():
    captions = ranked(replace(CONTEXT, description="The keep from my window"), None, "The moat")
    assert "The keep from my window" in [caption.text for caption in captions.rejected]
    assert not any("window" in caption.text for caption in [*captions, *captions.peoples])


def test_a_ranker_without_confidence_still_opens(tmp_path):
    (tmp_path / "ranker.json").write_text('{"format_version": 1, "weights": {"commas": -1}}')
    ranker = Ranker.read(tmp_path)
    (first, *_) = ranked(CONTEXT, ranker, "Ludlow, Teme")
    assert (first.text, first.confidence) == ("The keep of Ludlow Castle", None)
