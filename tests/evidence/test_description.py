import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki_assist.evidence.description import clean_description
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.text.context import Context

LINES = (Path(__file__).parents[1] / "cases" / "descriptions.jsonl").read_text("utf-8").splitlines()
PIECES = [
    "{{",
    "}}",
    "en|",
    "[[",
    "]]",
    "&amp;",
    "<b>",
    "English: ",
    "Photo by ",
    ". ",
    "mill",
    "\n",
]


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["kind"])
def test_clutter_goes_and_real_words_stay(case):
    assert clean_description(case["description"]).text == case["cleaned"]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_description_gives_one_line_without_template_braces(raw):
    text = clean_description(raw).text
    assert text == " ".join(text.split())
    assert "{{" not in text


@pytest.mark.parametrize(
    ("description", "language"),
    [
        ("Die Friedhofskapelle von Altenfels im Winter", "de"),
        ("English: Vue de la rivière depuis le pont du village", "fr"),
        ("Deutsch: The old mill on the river in winter", "en"),
    ],
)
def test_the_language_is_read_from_the_words(description, language):
    assert clean_description(description).language == language


@pytest.mark.parametrize(
    "name",
    [
        "IMG_4821.JPG",
        "PXL_20230704_101500123.jpg",
        "IMG-20190302-WA0004.jpg",
        "WhatsApp Image 2021-05-04 at 10.15.22.jpeg",
        "Screenshot 2022-01-03 at 09.12.44.png",
        "photo_2020-11-02_14-03-11.jpg",
    ],
)
def test_names_from_phones_and_messengers_say_nothing(name):
    evidence = gather_evidence(Context("Whippet", "", "The whippet is a dog.", "", name))
    assert evidence.says_little
    assert "in a few words" in evidence.gap


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Clun.Castle.Keep.02.jpg", "Clun Castle Keep"),
        ("Bundesarchiv Bild 183-H27337, Bonn, Rathaus.jpg", "Bonn, Rathaus"),
        ("Tom Roe 1944-2019.jpg", "Tom Roe 1944-2019"),
    ],
)
def test_a_file_name_loses_its_clutter_and_keeps_its_words(name, words):
    evidence = gather_evidence(Context(image_name=name))
    assert evidence.text("file name") == words
    assert evidence.gap.startswith("Only the file's name")


@pytest.mark.parametrize(
    ("description", "mended"),
    [
        ("The station at Roudout", "The station at Rondout"),
        ("Rondout station, from Roudout Hill", "Rondout station, from Roudout Hill"),
        ("The station at Rondous", "The station at Rondous"),
    ],
)
def test_a_rare_name_takes_the_articles_spelling_unless_it_is_another_name(description, mended):
    assert gather_evidence(Context("Rondout", description=description)).description == mended


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Adaroe.jpg", "Ada Roé"),
        ("Old clun castle keep.jpg", "Old Clun Castle keep"),
        ("Ivan Petrov.jpg", "Ivan Petrov"),
        ("Shropshire history.jpg", "Shropshire history"),
    ],
)
def test_a_file_name_takes_the_articles_spaces_capitals_and_accents(name, words):
    section = "Ada Roé and Иван Петров dug at Clun Castle."
    evidence = gather_evidence(Context("Shropshire", "History", section, image_name=name))
    assert evidence.text("file name") == words
