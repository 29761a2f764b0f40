import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wiki_assist.text.names import find_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The Bay of Biscay lies off Spain.", ["Bay of Biscay", "Spain"]),
        ("In 2008 George W. Bush met Erik ten Hag", ["George W. Bush", "Erik ten Hag"]),
        ("a sketch by Seán O'Casey of St. Ives", ["Seán O'Casey of St. Ives"]),
        ("Jean-Luc Roe's house. It fell.", ["Jean-Luc Roe"]),
        ("nothing here", []),
    ],
)
def test_names_are_found_whole(text, names):
    assert [name[0] for name in find_names(text)] == names


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["The", "A", "Roe", "of", "de", " ", "-", ". ", "É", "'"])))
def test_names_are_in_order_and_open_with_a_capital(pieces):
    names = list(find_names("".join(pieces)))
    assert all(name[0][0].isupper() for name in names)
    assert [name.start() for name in names] == sorted({name.start() for name in names})
