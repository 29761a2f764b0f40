from dataclasses import replace

import pytest

from tests.captions.cases import ranked
from wiki_assist.captions.candidates.candidate import Candidate, Draft
from wiki_assist.captions.candidates.rewording import reworded
from wiki_assist.captions.caption import first_usable
from wiki_assist.captions.ranking.ranker import Ranker
from wiki_assist.errors import ModelError
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.manifest import find_model
from wiki_assist.text.context import Context
from wiki_assist.text.style import tidy_caption

CONTEXT = Context(
    "Ludlow", "", "The castle stands by the Teme.", "The keep of Ludlow Castle.", "A.jpg"
)


def select(*texts):
    return ranked(CONTEXT, None, *texts)


def test_an_invented_name_ranks_last_and_is_marked():
    *sound, last = select("Ludlow Castle by Turner", "The castle")
    assert all(caption.is_traced for caption in sound)
    assert (last.text, last.is_traced) == ("Ludlow Castle by Turner", False)


@pytest.mark.parametrize("date", [" in 2012", ", 2012.", " in May 2012", " (2012)", ", c. 1900"])
def test_an_invented_closing_date_is_removed(date):
    assert "Ludlow Castle" in [caption.text for caption in select(f"Ludlow Castle{date}")]


@pytest.mark.parametrize("ending", ["in the early 1950s", "in the mid-1950s", "before 1950"])
def test_removing_a_date_leaves_no_loose_end(ending):
    texts = [caption.text for caption in select(f"The keep {ending}", "The castle")]
    assert texts[-1] == f"The keep {ending}"
    assert not [text for text in texts if text.endswith(("early", "mid", "mid-", "before"))]


@pytest.mark.parametrize("kind", ["Location of", "A map of", "Aerial view of", "Portrait of"])
def test_a_guess_at_the_kind_of_picture_comes_second(kind):
    first, second, *_ = select(f"{kind} the castle by the Teme", "Teme")
    assert (first.text, second.text) == ("The castle by the Teme", f"{kind} the castle by the Teme")
    assert (first.author, first.credit) == ("model", "")


def test_a_caption_without_its_guess_is_offered_once_and_keeps_its_credit():
    first, *others = select("View of the keep of Ludlow Castle")
    assert (first.text, first.credit) == ("The keep of Ludlow Castle", "the file's description")
    assert [caption.text for caption in others] == ["View of the keep of Ludlow Castle"]


@pytest.mark.parametrize("text", ["Map of Ludlow Castle", "Replica of Ludlow Castle"])
def test_a_kind_that_is_sourced_or_changes_the_meaning_stays(text):
    context = replace(CONTEXT, description="", image_name="Map 3.png")
    captions = ranked(context, None, text)
    assert [caption.text for caption in captions] == [text]


def test_a_draft_that_the_length_limit_ended_is_shortened_or_ranked_last():
    draft = Draft("The castle by the Teme, where the keep of Ludlow", -1.0, 40, finished=False)
    captions = ranked(CONTEXT, Ranker.read(find_model("t5pp")), draft)
    assert "The castle by the Teme" in [caption.text for caption in captions]
    assert not [c for c in captions if c.text == draft.text and c.confidence]


@pytest.mark.parametrize(
    "text", ["The keep (photo: Teme)", "The keep, taken by Teme", "The keep from my window"]
)
def test_a_credit_or_the_uploaders_voice_ranks_last(text):
    assert select(text, "The castle")[-1].text == text


def test_captions_are_distinct_and_one_is_by_people():
    texts = ["The castle", "The castle.", "A castle", *(f"The castle {w}" for w in "abcdef")]
    captions = select(*texts)
    assert len({caption.text for caption in captions}) == 5
    assert "A castle" not in [caption.text for caption in captions]
    assert [c.text for c in captions if c.author == "description"] == ["The keep of Ludlow Castle"]


def test_a_draft_that_repeats_the_description_credits_it():
    (caption,) = select("The keep of Ludlow Castle")
    assert (caption.author, caption.credit) == ("model", "the file's description")
    assert caption.allowed_under("reference-only")


@pytest.mark.parametrize(
    ("draft", "tidy"),
    [
        ("the mill in 1904.[3]", "The mill in 1904"),
        ("Martin Luther King Jr.", "Martin Luther King Jr."),
        ("The mill was rebuilt in 1904", "The mill was rebuilt in 1904."),
        ("This is a photo of the mill.", "The mill"),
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
    ],
)
def test_rewordings_stop_where_a_caption_can(draft, wordings):
    context = Context("John Smeaton", "", "In 1759 Smeaton lit his tower.")
    assert {c.text for c in reworded([Candidate(draft)], gather_evidence(context))[1:]} == wordings


def test_confidence_follows_the_order_and_an_invention_has_none():
    drafts = [Draft(text, -2.0, 6) for text in ("Ludlow Castle", "Ludlow Castle by Turner")]
    ranker = Ranker.read(find_model("t5pp"))
    context = replace(CONTEXT, description="")
    captions = ranked(context, ranker, *drafts)
    confidences = [caption.confidence for caption in captions]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 == confidences[-1] < confidences[0] < 1


def test_a_weight_for_an_unknown_feature_is_an_error():
    with pytest.raises(ModelError, match="'comas', which is no feature"):
        ranked(CONTEXT, Ranker({"comas": -1.0}), "Ludlow")


def test_peoples_words_with_a_fault_are_never_filled_in():
    context = replace(CONTEXT, description="The keep from my window")
    captions = ranked(context, None, "The castle")
    assert [(c.author, c.score < -50) for c in captions] == [
        ("model", False),
        ("description", True),
    ]
    assert first_usable(captions, "reference-only") is None


def test_a_ranker_without_confidence_still_opens(tmp_path):
    (tmp_path / "ranker.json").write_text('{"format_version": 1, "weights": {"commas": -1}}')
    ranker = Ranker.read(tmp_path)
    (first, _) = ranked(CONTEXT, ranker, "Ludlow, Teme")
    assert (first.text, first.confidence) == ("The keep of Ludlow Castle", None)
