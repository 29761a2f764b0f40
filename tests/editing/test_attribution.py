import pytest

from wiki_assist import Caption
from wiki_assist.captions.candidates.stock import FROM_STOCK
from wiki_assist.editing.attribution import Origin, Wording, judge_origin

MODEL, PEOPLE = Origin(model=True), Origin(copied_from="File:A.jpg")
SHOWN = [
    Wording("The round chapel in the inner bailey of Ludlow Castle", MODEL),
    Wording("Chapel of St Mary Magdalene, seen from the keep", PEOPLE),
    Wording("Ludlow Castle", MODEL),
]


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("the round chapel in the inner bailey of Ludlow Castle.", MODEL),
        ("The Norman chapel in the inner bailey", MODEL),
        ("Ludlow Castle", MODEL),
        ("Chapel of St Mary Magdalene in 2011", PEOPLE),
        ("A Norman nave survives at Ludlow Castle", Origin()),
        ("The nave of the chapel", Origin()),
        ("", Origin()),
    ],
)
def test_words_are_judged_against_the_drafts_shown(text, origin):
    assert judge_origin(text, SHOWN) == origin


def test_a_stock_phrase_is_credited_to_nobody():
    draft = Caption("Map of Ludlow", "description", 0.0, (), FROM_STOCK)
    assert Wording.of_draft(draft, "A.jpg").origin == Origin()
