from dataclasses import replace

import pytest

from wiki_assist import Article, FileInfo
from wiki_assist.review.licences import licence_table, page_findings
from wiki_assist.wiki.file_info import licence_tags
from wiki_assist.wikitext.page import Page

FREE = FileInfo("A.jpg", licence="CC0", author="Jane Roe", source="Own work")
THUMB = "[[File:A.jpg|thumb|A mill]]"


@pytest.mark.parametrize(
    ("wikitext", "facts", "code", "advice"),
    [
        (THUMB, {"licence": ""}, "no-licence", "No licence"),
        (THUMB, {"source": "", "author": ""}, "no-source", "source or author"),
        (THUMB, {"deletion_reason": "Copied"}, "deletion", "Copied"),
        (THUMB, {"is_bad": True}, "bad-image", "only a link"),
        (THUMB, {"non_free": True}, "non-free", "gives a reason"),
        (THUMB * 2, {"non_free": True}, "non-free", "more than once"),
        ("<gallery>\nA.jpg\n</gallery>", {"non_free": True}, "non-free", "gallery"),
        (THUMB, {"categories": "Mills|AI-generated mills"}, "ai-generated", "AI-generated"),
        (THUMB, {"tags": ("No source since",)}, "deletion", "No source since"),
        (THUMB, {"source": "From the internet."}, "vague-source", "From the internet"),
        (THUMB, {"source": "Sent to me by a friend"}, "vague-source", "a friend"),
        (THUMB, {"source": "https://www.google.com/search?q=mill"}, "vague-source", "google"),
        (THUMB, {"source": "Google Images", "tags": ("Self",)}, "vague-source", "Google"),
        (THUMB, {"description": "Front page of the Courier, 1831"}, "old-work-licence", "1831"),
        (THUMB, {"description": "A bust by Jane Roe (1998)"}, "no-panorama", "1998"),
        (THUMB, {"description": "A tower in Paris, built 1973"}, "no-panorama", "1973"),
        (THUMB, {"tags": licence_tags("{{Di-no permission|date=1 May}}")}, "deletion", "Di-no"),
        (THUMB, {"source": "Generated with ChatGPT"}, "ai-generated", "ChatGPT"),
        (THUMB, {"date": "1816"}, "old-work-licence", "own work, but also “1816”"),
        (THUMB, {"description": "An etching of 1790"}, "old-work-licence", "etching"),
        (THUMB, {"licence": "Public domain", "tags": ("PD-old-70",)}, "no-us-tag", "PD-old-70"),
        (THUMB, {"categories": "Mills|1994 sculptures"}, "no-panorama", "1994 sculptures"),
        (THUMB, {"description": "Map of the density of mills"}, "no-data-source", "its data"),
        (THUMB, {"licence": "", "is_partial": True}, "unchecked", "too slow"),
    ],
)
def test_each_file_has_one_row_with_its_advice(wikitext, facts, code, advice):
    (row,) = licence_table(Article("Mill", Page(wikitext), files={"A.jpg": replace(FREE, **facts)}))
    assert [(f.code, advice in f.message) for f in row.findings] == [(code, True)]


@pytest.mark.parametrize(
    "facts",
    [
        {"source": "Internet Archive"},
        {"source": "Reuters website"},
        {"categories": "DB-Museum"},
        {"description": "A talk on AI-generated images"},
        {"source": "A book of 1904"},
        {"source": "website (mills.example)"},
        {"description": "A tower in Ohio, built 1973"},
        {"description": "A statue, photo by Jane Roe 2009"},
        {"date": "1816", "tags": ("PD-Art", "PD-old-100-expired")},
        {"date": "1816", "description": "A statue of a miller"},
        {"description": "The mill of 1790"},
        {"licence": "Public domain", "tags": ("PD-old-70",), "categories": "PD US expired"},
        {"categories": "1994 sculptures", "tags": ("FoP-Germany",)},
        {"description": "Map of the density of mills, based on the county's survey"},
        {"description": "Map of Kent"},
    ],
)
def test_a_plausible_page_gets_no_finding(facts):
    assert not list(page_findings(replace(FREE, **facts)))


def test_tags_are_read_from_calls_and_their_arguments():
    page = "{{en|Self portrait}}<!-- {{PD-US}} -->{{PD-Art|PD-old-70}}\n{{self|cc-by-4.0|GFDL}}"
    assert licence_tags(page) == ("PD-Art", "PD-old-70", "self", "cc-by-4.0", "GFDL")


@pytest.mark.parametrize(
    ("name", "code"), [("poster", "non-free"), ("dream", "ai-generated"), ("copy", "deletion")]
)
def test_a_file_that_is_chosen_by_name_is_flagged(assistant, name, code):
    article = assistant.open("Eddystone Lighthouse")
    file = assistant.file(f"Smeaton's Tower {name}.png")
    assert [f.code for f in assistant.plan(article, file, article.sections[2]).findings] == [code]


def test_nothing_is_said_of_licences_without_a_wiki():
    assert licence_table(Article("Mill", Page(THUMB))) == []


def test_the_table_of_a_real_wiki(assistant, lab):
    names = [
        "Smeaton's Tower drawing.png",
        "Smeaton's Tower poster.png",
        "Smeaton's Tower copy.png",
        "Foghorn.mid",
    ]
    lab.save("Licensed", "".join(f"[[File:{name}|thumb|A tower]]" for name in [*names, "No.png"]))
    rows = licence_table(assistant.open("Licensed"))
    first = rows[0].file
    assert (first.licence, first.author, first.source) == ("CC0", "wiki-assist", "Own work")
    assert (first.tags, rows[-1].file.name) == (("Cc-zero",), "Foghorn.mid")
    codes = [[finding.code for finding in row.findings] for row in rows]
    assert codes == [[], ["non-free"], ["deletion"], ["missing-file"], []]
