import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki_assist.evidence.entities import Entity, pieces, trace_entities, without_overlaps
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.models.backend import Backend
from wiki_assist.models.recognizer import TaggedName, shared_recognizer
from wiki_assist.text.context import Context

SOURCES = gather_evidence(
    Context(
        "Ludlow",
        section="Charles Darwin and Ada Lovelace came to the graffiti wall.",
        description="Ludlow Castle, 12.05.1904",
        image_name="Wałęsa.jpg",
    )
)


def traced(text, recognize=lambda text: []):
    return [(text[e.start : e.end], e.support) for e in trace_entities(text, SOURCES, recognize)]


def test_the_longest_span_wins_and_the_pieces_join_back():
    text = "Ludlow Castle in 1904"
    spans = without_overlaps(
        [TaggedName(17, 21, "DATE"), TaggedName(0, 13, "FAC"), TaggedName(0, 6, "GPE")]
    )
    assert [(span.start, span.end) for span in spans] == [(0, 13), (17, 21)]
    cut = pieces(text, [Entity(span.start, span.end, span.label, "file") for span in spans])
    assert [piece for piece, _ in cut] == ["Ludlow Castle", " in ", "1904"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ludlow Castle in 1904", [("Ludlow Castle", "file"), ("1904", "file")]),
        ("View of Darwin's house in 190", [("Darwin", "article"), ("190", "none")]),
        ("Lud at Stokesay Castle", [("Lud", "none"), ("Stokesay Castle", "none")]),
        ("Graffiti of Wałęsa, not Walesa", [("Wałęsa", "file"), ("Walesa", "none")]),
    ],
)
def test_every_name_and_number_is_traced_even_when_untagged(text, expected):
    assert traced(text) == expected


def test_a_person_put_together_from_two_others_is_in_no_source():
    def person(text):
        return [TaggedName(0, len(text), "PERSON")]

    assert traced("Ada Lovelace", person) == [("Ada Lovelace", "article")]
    assert traced("Charles Lovelace", person) == [("Charles Lovelace", "none")]


@pytest.mark.parametrize("engine", ["onnx", "torch"])
def test_the_recogniser_labels_people_and_places(engine):
    names = shared_recognizer(Backend("cpu", engine))("A portrait of Charles Darwin in London")
    assert [(n.start, n.end, n.label) for n in names] == [(14, 28, "PERSON"), (32, 38, "GPE")]


@given(st.text(max_size=40), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))))
def test_entities_never_overlap(text, spans):
    entities = trace_entities(
        text, SOURCES, lambda _: [TaggedName(*sorted(s), "ORG") for s in spans]
    )
    assert "".join(piece for piece, _ in pieces(text, entities)) == text
