from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki_assist.evidence.entities import pieces, trace_entities
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.evidence.passages import Passage
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import shared_checker
from wiki_assist.text.context import Context

pytestmark = pytest.mark.model
SOURCES = gather_evidence(
    Context(
        "Ludlow",
        section="Charles Darwin and Ada Lovelace came to the graffiti wall.",
        description="Ludlow Castle, 12.05.1904",
        image_name="Wałęsa.jpg",
    )
)


def tagging(*names):
    return SimpleNamespace(names=lambda text, title: list(names))


def traced(text, checker=None):
    checker = checker or shared_checker(Backend())
    return [(text[e.start : e.end], e.support) for e in trace_entities(text, SOURCES, checker)]


def typed(text, evidence):
    entities = trace_entities(text, evidence, shared_checker(Backend()))
    return {text[entity.start : entity.end]: entity.label for entity in entities}


@pytest.mark.parametrize(
    ("text", "section", "expected"),
    [
        ("Devon in May", "They farm in Devon.", {"Devon": "GPE", "May": "DATE"}),
        ("Giza at dusk", "The kings were buried at Giza.", {"Giza": "GPE"}),
        ("Penshaw Monument", "", {"Penshaw Monument": "GPE"}),
        ("Seal of Robert Bruce VI", "", {"Robert Bruce VI": "PERSON"}),
        (
            "Antonio de la Rúa, 5 May 2009",
            "",
            {"Antonio de la Rúa": "PERSON", "5 May 2009": "DATE"},
        ),
        ("Statue of Robert Gates", "", {"Robert Gates": "PERSON"}),
        ("River Tyne at dusk", "", {"River Tyne": "GPE"}),
        ("Hurricane Emily", "", {"Hurricane Emily": "NAME"}),
        ("Cliffs on the Isle of Wight", "", {"Isle of Wight": "GPE"}),
    ],
)
def test_a_name_is_whole_and_has_its_type(text, section, expected):
    assert typed(text, gather_evidence(Context("A", "B", section, text))) == expected


def test_wikidata_decides_a_names_type():
    known = (Passage("depicts", "Devon", names=(("Devon", "PERSON"),)),)
    assert typed("A farm in Devon", gather_evidence(Context(), known)) == {"Devon": "PERSON"}


def test_a_word_that_no_source_has_is_marked_even_when_untagged():
    assert traced("The wall at Stokesay", tagging()) == [("Stokesay", "none")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ludlow Castle in 1904", [("Ludlow Castle", "file"), ("1904", "file")]),
        ("View of Darwin's house in 190", [("Darwin", "article"), ("190", "none")]),
        ("Lud at Stokesay Castle", [("Lud", "none"), ("Stokesay Castle", "none")]),
        ("Graffiti of Wałęsa, not Walesa", [("Wałęsa", "file"), ("Walesa", "none")]),
    ],
)
def test_every_name_and_number_is_traced(text, expected):
    assert traced(text) == expected


def test_a_person_put_together_from_two_others_is_in_no_source():
    assert traced("Ada Lovelace") == [("Ada Lovelace", "article")]
    assert traced("Charles Lovelace") == [("Charles Lovelace", "none")]


@pytest.mark.parametrize("engine", ["onnx", "torch"])
def test_the_checker_labels_people_and_places(engine):
    names = shared_checker(Backend("cpu", engine)).names("A portrait of Charles Darwin in London")
    assert [(n.start, n.end, n.label) for n in names] == [(14, 28, "PERSON"), (32, 38, "GPE")]


WORDS = ["Justice", "Roe", "of", "the", "May", "1904", "5", "No.", "Hill", "de", ",", "Old", "é-É"]


@given(st.text(max_size=40) | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_entities_never_overlap(text):
    entities = trace_entities(text, SOURCES, shared_checker(Backend()))
    assert "".join(piece for piece, _ in pieces(text, entities)) == text
