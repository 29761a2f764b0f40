import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wiki_assist import InputError, Origin, PendingEdit
from wiki_assist.editing.changes import NewImage
from wiki_assist.wikitext.page import Page

WIKITEXT = """\
Lead.
[[File:A.jpg|thumb|300px|left|The [[mill]]]]
== Two ==
{{Main|Two}}
Text [[File:B.jpg|thumb|B]] goes on.
<gallery>
C.jpg|C
</gallery>
== Three ==
{{Infobox mill|image=D.jpg|caption=D}}
End."""
PAGE = Page(WIKITEXT)
A, B, C, D = PAGE.images
LINK = "[[File:A.jpg|thumb|300px|left|The [[mill]]]]\n"


@pytest.mark.parametrize(
    ("method", "arguments", "old", "new"),
    [
        ("set_size", (A, 1.5), "300px", "upright=1.5"),
        ("set_size", (A, None), "|300px", ""),
        ("set_side", (A, ""), "|left", ""),
        ("set_side", (B, "left"), "thumb|B", "thumb|left|B"),
        ("remove", (A,), LINK, ""),
        ("remove", (B,), "[[File:B.jpg|thumb|B]]", ""),
        ("remove", (C,), "C.jpg|C\n", ""),
        ("remove", (D,), "D.jpg|caption=D", "|caption="),
    ],
)
def test_a_change_is_made_stored_and_recognised_once_saved(method, arguments, old, new):
    pending = PendingEdit.from_json(getattr(PendingEdit(), method)(PAGE, *arguments).to_json())
    assert pending.resolve(PAGE).wikitext == WIKITEXT.replace(old, new)
    later = pending.resolve(Page(WIKITEXT.replace(old, new)))
    assert (len(later.saved), later.count, later.conflicts) == (1, 0, [])


def test_a_moved_image_takes_its_other_changes_below_the_hatnote():
    pending = PendingEdit().move(PAGE, A, PAGE.sections[1]).set_side(PAGE, A, "right")
    result = pending.accept(PAGE, A, "alt", "A wheel", Origin()).resolve(PAGE)
    moved = LINK.replace("left", "right|alt=A wheel")
    assert result.wikitext == WIKITEXT.replace(LINK, "").replace("Two}}\n", f"Two}}}}\n{moved}")
    summary = "Move 1 image, format 1 image, edit 1 alt text with wiki-assist"
    assert result.summary_with({}) == summary
    assert json.loads(pending.to_json())["format_version"] == 3


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("set_size", (C, 1.5)),
        ("set_size", (A, 50)),
        ("set_size", (A, float("nan"))),
        ("set_side", (A, "up")),
        ("set_side", (D, "left")),
        ("move", (C, PAGE.sections[0])),
    ],
)
def test_what_does_not_fit_is_refused(method, arguments):
    with pytest.raises(InputError):
        getattr(PendingEdit(), method)(PAGE, *arguments)


def test_the_last_image_of_a_group_is_not_removed_from_its_frame():
    page = Page("{{Multiple image|image1=A.jpg|image2=B.jpg|footer=Both}}")
    pending = PendingEdit().remove(page, page.images[0])
    assert pending.resolve(page).wikitext == page.wikitext.replace("A.jpg", "")
    with pytest.raises(InputError, match="empty frame"):
        pending.remove(page, page.images[1])


def test_someone_elses_change_is_a_conflict():
    theirs = Page(WIKITEXT.replace("300px", "200px"))
    for pending in (PendingEdit().set_size(PAGE, A, 1.5), PendingEdit().remove(PAGE, A)):
        result = pending.resolve(theirs)
        assert (result.wikitext, len(result.conflicts)) == (theirs.wikitext, 1)


def test_accepting_alt_text_does_not_settle_the_captions_conflict():
    pending = PendingEdit().accept(PAGE, B, "caption", "Mine", Origin())
    theirs = Page(WIKITEXT.replace("thumb|B", "thumb|Theirs"))
    result = pending.accept(theirs, theirs.images[1], "alt", "A weir", Origin()).resolve(theirs)
    assert [conflict.change.new for conflict in result.conflicts] == ["Mine"]
    assert "alt=A weir|Theirs" in result.wikitext


@pytest.mark.parametrize("section", ["", "Two"])
def test_several_inserts_in_one_section_all_stay_in_order(section):
    pending = PendingEdit().place(PAGE, NewImage("X.jpg", section))
    result = pending.place(PAGE, NewImage("Y.jpg", section)).resolve(PAGE)
    assert "[[File:X.jpg|thumb]]\n[[File:Y.jpg|thumb]]\n" in result.wikitext


STEPS = [
    lambda pending, image: pending.set_size(PAGE, image, 1.3),
    lambda pending, image: pending.set_side(PAGE, image, "center"),
    lambda pending, image: pending.move(PAGE, image, PAGE.sections[2]),
    lambda pending, image: pending.remove(PAGE, image),
    lambda pending, image: pending.accept(PAGE, image, "caption", "New", Origin()),
    lambda pending, image: pending.accept(PAGE, image, "alt", "Alt", Origin()),
    lambda pending, image: pending.place(PAGE, NewImage.instead_of(PAGE, image, f"N{image.file}")),
]


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.sampled_from(PAGE.images)), max_size=7))
def test_any_changes_go_together_and_are_known_once_saved(steps):
    pending = PendingEdit()
    for step, image in steps:
        with suppress(InputError):
            pending = step(pending, image)
    result = pending.resolve(PAGE)
    saved = Page(result.wikitext)
    assert not result.conflicts
    assert saved.text.split() == PAGE.text.split()
    assert len(saved.images) == 4 - sum(change.name == "remove" for change in pending.layout)
    again = pending.resolve(saved)
    assert (again.count, again.conflicts) == (0, [])
