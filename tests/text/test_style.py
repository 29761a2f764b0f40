import pytest

from wiki_assist.text.style import malformations


@pytest.mark.parametrize(
    "text",
    [
        "A street in New York, New York",
        "Walla Walla",
        "B-52",
        "Apollo 7 in orbit, frame AS7-3-1545",
        "The depot in Walla Walla, Walla Walla County",
        "Walla Walla in Walla Walla County",
        "A photograph taken by an unknown soldier",
    ],
)
def test_a_well_formed_caption(text):
    assert not list(malformations(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("The old mill and the old mill", "twice"),
        ("Ludlow Castle Ludlow Castle", "twice"),
        ("Ludlow Castle in Ludlow Castle", "twice"),
        ("New York, New York, from the air from the air", "twice"),
        ("As7-3-1545", "catalogue number"),
        ("The mill. Photograph by Jane Roe", "credit"),
    ],
)
def test_a_malformed_caption(text, message):
    assert [message in said for said, _ in malformations(text)] == [True]
