import pytest

from training.written import read_written
from wiki_assist.text.fragments import has_sentence, is_fragment, sentence_chance


@pytest.mark.parametrize(
    "text",
    [
        "Four colossal statues of Ramesses II flank the entrance of his temple Abu Simbel",
        "The tower was rebuilt after the fire",
        "Avenues radiate from the arch",
    ],
)
def test_a_sentence(text):
    assert has_sentence(text)


@pytest.mark.parametrize(
    "text", ["Prices rose.", "Snow falls.", "Fans cheer.", "The dam failed in 1928."]
)
def test_a_short_sentence_keeps_its_stop(text):
    assert not is_fragment(text)


@pytest.mark.parametrize(
    "text", ["A mill.", "Soldiers crossing the river in 1944.", "The house where he was born."]
)
def test_a_fragment(text):
    assert is_fragment(text)


def test_the_stop_is_not_read_and_any_text_has_a_chance():
    assert sentence_chance("The mill burned down") == sentence_chance("The mill burned down.")
    assert all(0 <= sentence_chance(text) <= 1 for text in ("", "()", "水車 小屋", "a " * 9000))


def test_real_captions_are_told_apart(shared_data):
    cases = list(read_written("fragments-test", shared_data))
    right = sum(has_sentence(c.row.caption) == c.line["is_sentence"] for c in cases)
    assert right >= 0.98 * len(cases)
