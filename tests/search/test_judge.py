"""The shipped judge, on subjects and their namesakes."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki_assist.search.judge import FileWords, Judge
from wiki_assist.search.query import Query

CHAPALA = Query(
    "Chapala, Jalisco",
    body="Chapala is a town and municipality in the central Mexican state of Jalisco, on the north "
    "shore of Lake Chapala, Mexico's largest freshwater lake.",
)
GEORGIA = Query(
    "Georgia (U.S. state)",
    body="Georgia is a state in the Southeastern United States. It borders Florida, Alabama and "
    "South Carolina, and its capital is Atlanta.",
)
TURKEY = Query(
    "Turkey",
    body="Turkey is a country in Anatolia and southeastern Europe, between the Black Sea and the "
    "Mediterranean. Its capital is Ankara, and its largest city is Istanbul.",
)
ENGINEER = Query(
    "Otto Brandeis",
    body="Otto Brandeis (4 May 1851 – 2 June 1920) was a German engineer. He built railway bridges "
    "in Saxony, and was the son of the painter Karl Brandeis.",
)
LAW = Query(
    "Ancient Egypt",
    "Legal system",
    "The pharaoh was the head of the legal system. Local councils of elders ruled on small claims, "
    "and the vizier on murder. Scribes wrote down the complaint, the testimony and the verdict.",
)
# Each has a file that fits, and then some that only share its words.
CASES = [
    (
        CHAPALA,
        ("Chapala pier", "The pier of Chapala, Jalisco, on Lake Chapala"),
        ("Chapala 2015-10-30", "Cyclone Chapala at peak intensity over the Arabian Sea"),
    ),
    (
        GEORGIA,
        ("Georgia in United States", "The state of Georgia in the Southeastern United States"),
        ("Georgia map", "Map of Georgia in the Caucasus, with Tbilisi and Abkhazia"),
    ),
    (
        TURKEY,
        ("Turkey map", "Map of Turkey, with Anatolia, Ankara and Istanbul"),
        ("Roast turkey", "A roast turkey with stuffing for Thanksgiving dinner"),
        ("Roast turkey",),
    ),
    (
        ENGINEER,
        ("Otto Brandeis 1905", "Otto Brandeis, German engineer"),
        ("Karl Brandeis", "Portrait of Karl Brandeis"),
        ("Emil Brandeis 1900",),
    ),
    (
        LAW,
        ("Seated scribe", "A scribe of ancient Egypt, who wrote down testimony for the vizier"),
        ("Ancient Egyptian medical instruments", "Medical instruments on a temple wall"),
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0].title)
def test_the_thing_is_good_and_what_shares_its_words_is_not(case):
    query, *files = case
    right, *wrong = Judge(query).opinions([FileWords(name, tuple(texts)) for name, *texts in files])
    assert right.fits
    assert all(not verdict.fits and verdict.score < right.score for verdict in wrong)


@given(
    st.lists(
        st.text(max_size=40) | st.sampled_from(["Jr II (1901)", "A, B"]), min_size=5, max_size=5
    )
)
def test_any_text_gets_a_verdict(texts):
    judge, files = Judge(Query(*texts[:3])), [FileWords(texts[3], (texts[4],), (texts[0],))]
    assert math.isfinite(judge.opinions(files)[0].score + judge.verdict_inputs(files).sum())
