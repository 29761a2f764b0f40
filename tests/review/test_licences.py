from dataclasses import replace

import pytest

from wiki_assist import Article, FileInfo
from wiki_assist.review.licences import licence_table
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
        (THUMB, {"licence": "", "is_partial": True}, "unchecked", "too slow"),
    ],
)
def test_each_file_has_one_row_with_its_advice(wikitext, facts, code, advice):
    (row,) = licence_table(Article("Mill", Page(wikitext), files={"A.jpg": replace(FREE, **facts)}))
    assert [(f.code, advice in f.message) for f in row.findings] == [(code, True)]


def test_nothing_is_said_of_licences_without_a_wiki():
    assert licence_table(Article("Mill", Page(THUMB))) == []


def test_the_table_of_a_real_wiki(assistant, lab):
    names = [
        "Smeaton's Tower drawing.png",
        "Smeaton's Tower poster.png",
        "Smeaton's Tower copy.png",
    ]
    lab.save("Licensed", "".join(f"[[File:{name}|thumb|A tower]]" for name in [*names, "No.png"]))
    rows = licence_table(assistant.open("Licensed"))
    assert (rows[0].licence, rows[0].author, rows[0].source) == ("CC0", "wiki-assist", "Own work")
    codes = [[finding.code for finding in row.findings] for row in rows]
    assert codes == [[], ["non-free"], ["deletion"], ["missing-file"]]
