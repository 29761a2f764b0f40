"""What may be offered, and for which subject."""

from dataclasses import replace

import numpy as np
import pytest

from wiki_assist.search.eligibility import objection
from wiki_assist.search.entry import Entry
from wiki_assist.search.merit import named_topic, page_texts
from wiki_assist.search.query import Query
from wiki_assist.search.ranking import Match, fold_duplicates
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.page import Page

FREE = FileInfo("Mill.jpg", thumb_url="x", shared=True, width=900, height=600)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, ""),
        ({"name": "Icon of the Virgin.jpg", "categories": "Russian icons"}, ""),
        ({"description": "The Thai generated power"}, ""),
        ({"non_free": True}, "non-free"),
        ({"shared": False, "licence": "Fair use"}, "non-free"),
        ({"shared": False}, "licence unknown"),
        ({"deletion_reason": "Copied"}, "nominated for deletion"),
        ({"categories": "Mills|Deletion requests May 2026"}, "nominated for deletion"),
        ({"categories": "PD-algorithm"}, "AI-generated"),
        ({"description": "A mill, made with Midjourney"}, "AI-generated"),
        ({"name": "Mill icon.svg"}, "icon"),
        ({"width": 48, "height": 48}, "icon"),
        ({"is_picture": False}, "not a picture"),
    ],
)
def test_objections(change, cause):
    assert objection(replace(FREE, **change)) == cause


PERSON = ("John Smeaton (engineer)", "'''John Smeaton''' (8 June 1724 – 28 October 1792) built.")
SPECIES = ("Grey heron", "{{Speciesbox|genus=Ardea|species=cinerea}}The '''grey heron''' wades.")
PLACE = ("Ludlow, Shropshire", "A town.\n== More ==\n{{Coord|52|N|2|W|display=title}}")


@pytest.mark.parametrize(
    ("article", "page", "named"),
    [
        (PERSON, {"name": "JohnSmeaton1788.jpg"}, True),
        (PERSON, {"description": "Smeaton, John"}, True),
        (PERSON, {"categories": "Engineers|John Smeaton"}, True),
        (PERSON, {"name": "Bruce Smeaton.jpg", "description": "With John Brown"}, False),
        (PERSON, {"author": "John Smeaton", "categories": "Drawings by John Smeaton"}, False),
        (SPECIES, {"name": "Ardea cinerea 01.jpg"}, True),
        (SPECIES, {"description": "Two grey herons"}, True),
        (SPECIES, {"name": "Ardea herodias.jpg", "description": "A great blue heron"}, False),
        (PLACE, {"description": "The market in Ludlow"}, True),
        (PLACE, {"description": "A market town in Shropshire"}, False),
    ],
)
def test_a_file_must_name_a_person_species_or_place(article, page, named):
    subject = named_topic(article[0], Page(article[1]))
    assert subject.is_named_in(page_texts(replace(FREE, **page), with_categories=True)) == named


def test_a_topic_is_no_named_subject():
    assert named_topic("Watermill", Page("A '''watermill''' (or mill) grinds.")) is None


def test_the_end_of_a_long_section_counts():
    query = Query(
        "Mill", "History", "It was the first of the time. " * 500 + "Then Eddystone fell."
    )
    assert "Eddystone" in query.views[2]
    assert "eddystone" in query.search_words


def test_near_duplicates_fold_into_the_better_one():
    vectors = {"a": [1, 0], "b": [0, 1], "a, cropped": [0.99, 0.14], "c": [-1, 0]}
    matches = [Match(Entry(n, n, vector=np.float32(v)), 0, True, "") for n, v in vectors.items()]
    folded = [(m.entry.name, m.duplicates) for m in fold_duplicates(matches, 2)]
    assert folded == [("a", ("a, cropped",)), ("b", ())]
