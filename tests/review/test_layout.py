import pytest

from wiki_assist import Article, FileInfo, PendingEdit
from wiki_assist.editing.planning import sections_without_images
from wiki_assist.review.reviews import review_article
from wiki_assist.wikitext.page import Page

PROSE = "The mill stood by the weir and ground the corn of the valley. " * 30 + "\n"


def thumb(name, options=""):
    return f"[[File:{name}.jpg|thumb|{options}A mill]]\n"


def layout(wikitext):
    reviews = review_article(Article("Mill", Page(wikitext)))
    return [(r.image.file[0], f.code) for r in reviews for f in r.findings if f.topic == "layout"]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        (thumb("A", "left|") + thumb("B") + PROSE, [("A", "sandwich")]),
        (thumb("A", "left|") + PROSE + thumb("B") + PROSE, []),
        (thumb("A", "left|") + "{{clear}}\n" + thumb("B") + PROSE, []),
        (
            "{{Infobox mill" + "|a=b" * 40 + "}}\n" + thumb("A", "left|") + PROSE,
            [("A", "sandwich")],
        ),
        ("".join(map(thumb, "ABC")) + "Short.\n== Next ==\n" + PROSE, [("C", "stack")]),
        ("".join(map(thumb, "ABC")) + PROSE * 3 + "== Next ==\n", []),
        (thumb("A") + PROSE + thumb("A"), [("A", "duplicate")]),
        (thumb("A", "300px|"), [("A", "fixed-size")]),
        ("{|\n|" + thumb("A", "300px|") + "|}", []),
        ("[[File:A.jpg|frame|300px|A mill]]", []),
    ],
    ids=map(str, range(10)),
)
def test_layout_findings(wikitext, expected):
    assert layout(wikitext) == expected


def test_no_image_is_asked_for_where_one_runs_alongside():
    page = Page(
        f"{thumb('A')}Short.\n== Beside ==\n{PROSE}== Below ==\n{PROSE * 3}== End ==\n{PROSE}"
    )
    tall, wide = (FileInfo("A.jpg", width=400, height=height) for height in (800, 100))
    bare = [[s.title for s, _ in sections_without_images(page, {"A.jpg": f})] for f in (tall, wide)]
    assert bare == [["Below", "End"], ["Beside", "Below", "End"]]


@pytest.mark.parametrize(("prose", "is_mechanical"), [(PROSE * 2, True), (PROSE[:200], False)])
def test_a_sandwich_is_mended_by_one_side(prose, is_mechanical):
    page = Page(thumb("A", "left|") + thumb("B") + f"{prose}\n== Next ==\n{PROSE}")
    (finding,) = [f for f in review_article(Article("Mill", page))[0].findings if f.fix]
    mended = PendingEdit().fix(page, page.images[0], finding).resolve(page).wikitext
    assert mended == page.wikitext.replace("left|", "")
    assert (finding.fix.is_mechanical, layout(mended)) == (is_mechanical, [])
