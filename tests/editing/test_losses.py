from dataclasses import replace

import pytest

from wiki_assist import InputError, NewImage, Origin, Page, PendingEdit
from wiki_assist.wikitext.infobox import InfoboxNames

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
    (f"<gallery>\nA.jpg|{OLD}\n</gallery>", remove),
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
