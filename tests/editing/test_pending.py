import pytest

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.changes import Change
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.resolution import edit_summary
from wiki_assist.errors import InputError
from wiki_assist.wikitext.page import Page

OLD = "[[File:A.jpg|thumb|Old]]\n== Two ==\n[[File:B.jpg|thumb]]\n== Three ==\n[[File:B.jpg|thumb]]"
VERSION_1 = (
    '{"format_version": 1, "changes": [{"file": "A.jpg", "section": "", "occurrence": 0, '
    '"occurrences": 1, "name": "caption", "old": "Old", "new": "New", '
    '"origin": {"model": true, "copied_from": ""}}]}'
)


def accepted(index=0, wikitext=OLD):
    page = Page(wikitext)
    return PendingEdit().accept(page, page.images[index], "caption", "New", Origin(model=True))


def test_a_change_carries_over_to_a_new_revision():
    newer = f"[[File:Z.jpg|thumb|Added]] Text.\n{OLD}"
    assert accepted().resolve(Page(newer)).wikitext == newer.replace("Old", "New")


@pytest.mark.parametrize(
    ("index", "newer", "reason"),
    [
        (0, OLD.replace("Old", "Theirs"), "changed it to “Theirs”"),
        (0, OLD.replace("A.jpg", "Other.jpg"), "removed"),
        (1, OLD.replace("[[File:B.jpg|thumb]]", "", 1), "removed"),
    ],
)
def test_a_conflict_changes_nothing(index, newer, reason):
    resolution = accepted(index).resolve(Page(newer))
    assert resolution.wikitext == newer
    assert reason in resolution.conflicts[0].reason


def test_a_published_change_is_no_conflict():
    resolution = accepted().resolve(Page(OLD.replace("Old", "New")))
    assert (len(resolution.saved), resolution.conflicts, resolution.applied) == (1, [], [])


def test_accepting_the_present_text_takes_the_change_back():
    page = Page(OLD)
    assert accepted().accept(page, page.images[0], "caption", "Old", Origin()).changes == ()


def test_a_shared_footer_is_one_change():
    page = Page("{{Multiple image|image1=A.jpg|image2=B.jpg|footer=Old}}")
    pending = accepted(0, page.wikitext).accept(page, page.images[1], "caption", "Both", Origin())
    assert len(pending.changes) == 1
    assert pending.resolve(page).wikitext == page.wikitext.replace("Old", "Both")


def test_the_stored_format():
    assert (
        PendingEdit.from_json(VERSION_1)
        == PendingEdit.from_json(accepted().to_json())
        == accepted()
    )
    for broken in ("", "[]", VERSION_1.replace('"Old"', "5"), VERSION_1.replace(": 1,", ": 9,", 1)):
        with pytest.raises(InputError, match="stored changes"):
            PendingEdit.from_json(broken)


def test_the_summary_discloses_and_credits():
    def change(name, origin):
        return Change("A.jpg", "", 0, 1, name, "", "New", origin)

    changes = [change("caption", Origin(model=True)), change("caption", Origin(copied_from="Mill"))]
    assert edit_summary([*changes, change("alt", Origin())]) == (
        "Edit 2 image captions and 1 alt text with wiki-assist; 1 drafted by a language model; "
        "text copied from [[:Mill]]"
    )
    many = [change("caption", Origin(copied_from=f"File:{n:040}.jpg")) for n in range(40)]
    assert len(edit_summary(many)) <= 500


@pytest.mark.parametrize(
    ("old", "new", "deed"),
    [
        ("A mill.<ref>A</ref>", "A mill<ref>A</ref>", "Drop the full stop from"),
        ("It burned", "It burned.", "Add a full stop to"),
        ("a mill", "A mill", "Capitalise"),
        ("A mill", "A [[mill]]", "Add a link to"),
        ("A mill", "A mill<ref>A</ref>", "Add a reference or note to"),
        ("'''A mill'''", "A mill", "Change the formatting of"),
        ("A mill", "A weir", "Change"),
    ],
)
def test_a_change_says_what_it_is(old, new, deed):
    change = Change("A.jpg", "", 0, 1, "caption", old, new)
    assert change.description == f"{deed} the caption of A.jpg"
