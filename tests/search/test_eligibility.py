"""What may be offered, and for which subject."""

from dataclasses import replace

import numpy as np
import pytest

from wiki_assist.search.catalog import Entry
from wiki_assist.search.eligibility import merits, namesake, objection
from wiki_assist.search.ranking import Match, fold_duplicates
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.entities import Item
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


STATE, COUNTRY = Item("Q1", "Georgia", kind="place"), Item("Q2", "Georgia", kind="place")
FATHER, SON = Item("Q3", "Karl Roe", kind="person"), Item("Q4", "Otto Roe", kind="person")
CITY = Item("Q5", "Atlanta", kind="place")


@pytest.mark.parametrize(
    ("title", "subject", "linked", "depicts", "used_in", "is_namesake"),
    [
        ("Georgia (state)", STATE, [], [COUNTRY], [], True),
        ("Georgia (state)", STATE, [], [COUNTRY, STATE], [], False),
        ("Georgia (state)", STATE, [], [CITY], [], False),
        ("Atlanta", CITY, [STATE], [COUNTRY], [], True),
        ("Karl Roe", FATHER, [], [SON], [], True),
        ("Karl Roe", FATHER, [SON], [SON], [], False),
        ("Georgia (state)", None, [], [], ["Georgia (country)"], True),
        ("Georgia (state)", None, [], [], ["Flag of Georgia (state)"], False),
    ],
)
def test_two_items_or_articles_are_two_things(
    title, subject, linked, depicts, used_in, is_namesake
):
    article, file = Article(title, Page(""), item=subject), replace(FREE, depicts=tuple(depicts))
    assert bool(namesake(file, used_in, article, linked)) == is_namesake


def test_an_alternative_is_compared_with_the_present_image():
    small, assessed = replace(FREE, width=400, height=300), replace(FREE, assessments="quality")
    assert merits(FREE, small) == ("larger than the present image (400 × 300)",)
    assert merits(assessed, FREE) == ("a quality image",)
    assert merits(small, FREE) == ()


def test_near_duplicates_fold_into_the_better_one():
    vectors = {"a": [1, 0], "b": [0, 1], "a, cropped": [0.99, 0.14], "c": [-1, 0]}
    matches = [Match(Entry(n, n, vector=np.float32(v)), 0, True, "") for n, v in vectors.items()]
    folded = [(m.entry.name, m.duplicates) for m in fold_duplicates(matches, 2)]
    assert folded == [("a", ("a, cropped",)), ("b", ())]
