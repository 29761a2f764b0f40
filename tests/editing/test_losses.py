from dataclasses import replace

import pytest

from wiki_assist import InputError, Origin, PendingEdit
from wiki_assist.editing.changes import NewImage
from wiki_assist.wikitext.infobox import InfoboxNames
from wiki_assist.wikitext.page import Page

DEFINITION = '<ref name="a">A book.</ref>'
OLD = f"The [[mill]]{DEFINITION}"
REST = '\nText.<ref name="a" />\n<references />'
INFOBOX = InfoboxNames("infobox mill", "image", "caption")


def recaption(page):
    return PendingEdit().accept(page, page.images[0], "caption", "New", Origin())


def swap(page):
    new = NewImage.instead_of(page, page.images[0], "B.jpg")
    return PendingEdit().place(page, replace(new, caption="New"))


def fill(page):
    return PendingEdit().place(page, NewImage("B.jpg", "", "New", infobox=INFOBOX))


def remove(page):
    return PendingEdit().remove(page, page.images[0])


EDITS = [
    (f"[[File:A.jpg|thumb|{OLD}]]", swap),
    (f"[[File:A.jpg|thumb|{OLD}]]", remove),
    (f"[[File:A.jpg|200px|{OLD}]]", recaption),
    (f"<gallery>\nA.jpg|{OLD}\nC.jpg\n</gallery>", remove),
    (f"{{{{Infobox mill|image=|caption={OLD}}}}}", fill),
]


def losses(result):
    return [loss for own in result.losses.values() for loss in own]


@pytest.mark.parametrize(("wikitext", "edit"), EDITS)
def test_every_loss_is_told_and_a_named_reference_moves(wikitext, edit):
    page = Page(wikitext + REST)
    result = edit(page).resolve(page)
    assert losses(result)[-3:] == [
        "Drops the text “The mill”.",
        "Drops [[mill]].",
        f"Drops {DEFINITION}. It is cited elsewhere, so its text moves to its next use.",
    ]
    assert result.wikitext.endswith(f"Text.{DEFINITION}\n<references />")


def test_a_dropped_sentence_is_quoted_with_one_full_stop():
    page = Page("[[File:A.jpg|thumb|It was a mill.]]")
    assert losses(remove(page).resolve(page)) == ["Drops the text “It was a mill”."]


def move(page):
    return PendingEdit().move(page, page.images[0], page.sections[-1])


@pytest.mark.parametrize("edit", [move, remove])
@pytest.mark.parametrize(
    ("wikitext", "is_told"),
    [
        ("[[File:A.jpg|thumb]] <!-- See talk -->", True),
        ("<!-- See talk -->[[File:A.jpg|thumb]]", True),
        ("Text.\n<!-- See\ntalk -->\n[[File:A.jpg|thumb]]", True),
        ("Text.<!-- See talk -->\n[[File:A.jpg|thumb]] Text.<!-- See talk -->", False),
    ],
)
def test_a_comment_that_stays_behind_is_quoted(wikitext, is_told, edit):
    page = Page(f"{wikitext}\n== B ==\nText.")
    told = ["Leaves behind an editor's comment: “See talk”."]
    assert losses(edit(page).resolve(page)) == (told if is_told else [])


def test_emptying_a_gallery_is_told():
    page = Page("== Gallery ==\n<gallery>\nA.jpg\nB.jpg\n</gallery>")
    one = remove(page)
    assert losses(one.resolve(page)) == []
    (told,) = losses(one.remove(page, page.images[1]).resolve(page))
    assert told.startswith("Leaves an empty gallery.")


def test_mediawiki_shows_no_cite_error(lab):
    assert "mw-ext-cite-error" in lab.render(REST)
    for wikitext, edit in EDITS:
        page = Page(wikitext + REST)
        assert "mw-ext-cite-error" not in lab.render(edit(page).resolve(page).wikitext)


@pytest.mark.parametrize(
    "wikitext",
    [
        f"[[File:A.jpg|thumb|{OLD}]] Text.{{{{r|a}}}}",
        f"[[File:A.jpg|thumb|Old<ref name=a/>]]\n{{{{reflist|refs={DEFINITION}}}}}",
    ],
)
def test_an_edit_that_would_still_leave_a_cite_error_is_refused(wikitext):
    with pytest.raises(InputError, match="cite error"):
        recaption(Page(wikitext))


def test_adding_thumb_is_told():
    page = Page("[[File:A.jpg|200px]]")
    assert ["“thumb”" in loss for loss in losses(recaption(page).resolve(page))] == [True]


def test_rewriting_plain_words_warns_of_nothing():
    page = Page("[[File:A.jpg|thumb|Old]]")
    assert not recaption(page).resolve(page).losses
