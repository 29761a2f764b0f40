"""The real checker and image encoder, on faults that are plain."""

from dataclasses import replace

import pytest

from tests.pictures import encoded, lighthouse
from wiki_assist import Article, Assistant, FileInfo
from wiki_assist.errors import WikiError
from wiki_assist.review.sources import source_findings
from wiki_assist.wikitext.page import Page

pytestmark = pytest.mark.model
PROSE = "Jane Roe was elected mayor in 2010. The tower marks a reef, and it was lit in 1882."


def findings(options, description="", read=None):
    assistant, file = Assistant(), FileInfo("Example.png", description=description)
    article = Article("Reef", Page(f"[[File:Example.png|thumb|{options}]]\n{PROSE}"))
    article = replace(article, files={file.name: file})
    (image,) = article.images
    picture = replace(
        assistant.picture(article, image), read=read, cache_key=read and read.__name__
    )
    return source_findings(article, image, picture, assistant.captions)


def codes(options, description="", read=None):
    return [finding.code for finding in findings(options, description, read)]


@pytest.mark.parametrize(
    ("caption", "description", "expected"),
    [
        ("Roe at the 12th Reef Games", "Jane Roe at the 14th Reef Games", ["contradicted"]),
        ("The tower from the north", "The tower from the south", ["contradicted"]),
        ("The tower from the north", "The tower", []),
        ("Wards of Leeds: Armley is number 3", "Wards of Leeds: Otley is number 24", []),
        ("Roe, who won 98% of the vote", "Jane Roe", ["unsourced"]),
        ("Roe, who won 98% of the vote", "Jane Roe, who won 98 percent of the vote", []),
        ("Roe, who won 98% of the vote<ref>A paper</ref>", "Jane Roe", []),
        ("Roe, who won 6% of the vote", "Jane Roe, who won six percent of the vote", []),
        ('A sign: "Stop. The king was drowned at Harwick."', "A sign", []),
        ("Roe was elected mayor in 2010.", "Jane Roe", []),
    ],
)
def test_a_caption_against_its_sources(caption, description, expected):
    assert codes(caption, description) == expected


def test_an_amount_that_no_source_has_is_quoted_once():
    (finding,) = findings("Roe, who won 98% of the vote", "Jane Roe")
    assert finding.message.endswith("has “98%”. Consider citing it.")


def drawn_lighthouse():
    return encoded(lighthouse())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("Two kittens asleep on a sofa", ["wrong-picture"]),
        ("alt=A crowd of football fans|A lighthouse by the sea", ["alt-wrong-picture"]),
    ],
)
def test_a_text_against_its_picture(options, expected):
    assert codes(options, read=drawn_lighthouse) == expected


def test_a_picture_that_cannot_be_fetched_leaves_the_other_checks():
    def unreachable():
        raise WikiError("No answer.")

    assert codes("Roe, who won 98% of the vote", read=unreachable) == ["unsourced"]
