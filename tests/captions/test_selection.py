import pytest

from wiki_assist.captions.candidates import Draft
from wiki_assist.captions.inputs import Context
from wiki_assist.captions.ranking import Ranker
from wiki_assist.captions.selection import select_captions
from wiki_assist.review.style import tidy_caption
from wiki_assist.review.support import Sources

CONTEXT = Context(
    "Ludlow", "", "The castle stands by the Teme.", "The keep of Ludlow Castle.", "A.jpg"
)


def select(*texts):
    """The earlier a draft, the more the model likes it."""
    drafts = [Draft(text, -1.0 - 3 * rank, 6) for rank, text in enumerate(texts)]
    return select_captions(CONTEXT, drafts, Sources(CONTEXT), Ranker())


def test_an_invented_name_ranks_last_and_is_marked():
    *sound, last = select("Ludlow Castle by Turner", "The castle")
    assert all(caption.is_traced for caption in sound)
    assert (last.text, last.is_traced) == ("Ludlow Castle by Turner", False)


@pytest.mark.parametrize("date", [" in 2012", ", 2012.", " in May 2012", " (2012)", ", c. 1900"])
def test_an_invented_closing_date_is_removed(date):
    assert "Ludlow Castle" in [caption.text for caption in select(f"Ludlow Castle{date}")]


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
