"""New and replaced images, byte for byte."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.changes import NewImage
from wiki_assist.editing.pending import PendingEdit
from wiki_assist.editing.planning import plan_insertion, plan_replacement, sections_without_images
from wiki_assist.errors import InputError
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.dialect import TemplateParameter
from wiki_assist.wikitext.page import Page

THUMB = "[[File:New.jpg|thumb|A mill]]\n"


class Templates(dict):
    def parameters(self, titles):
        return self


def inserted(wikitext, section, caption="A mill", alt="", **templates):
    page = Page(wikitext)
    data = Templates({name.replace("_", " "): value for name, value in templates.items()})
    plan = plan_insertion(Article("", page), page.sections[section], "New.jpg", data)
    new = replace(plan.image, caption=caption, alt=alt)
    return PendingEdit().place(page, new).resolve(page).wikitext, plan


@pytest.mark.parametrize(
    ("marked", "section"),
    [
        ("== A ==\n@Text.\n== B ==", 1),
        ("== A ==\n{{Main|B}}\n{{See also|C}} <!-- x -->\n@\nText.", 1),
        ("== A ==\n\n:''See [[B]].''\n@Text.", 1),
        ("== A ==\n@{{Convert|3|m}} is its height.", 1),
        ("== A ==\n@{{Quote|Words}}\nText.", 1),
        ("== A ==\n{{Anchor|x}}\n@=== B ===\nText.", 1),
        ("== A ==\n@== B ==\n{{Main|B}}\n", 1),
        ("== A ==\n{{Article détaillé|B}}\n{{Belege fehlen}}\n@Text.", 1),
        ("== A ==\n@{{s-start}}\n{{s-end}}", 1),
        ("== A ==\n@{{Wide image|B.jpg|900px}}\nText.", 1),
        ('{| class="infobox"\n|A\n|}\n@Text.', 0),
        ("{{Box top}}\n|-\n|A\n|}\n<table><tr><td>B</td></tr></table>\n@Text.", 0),
        ("@Text.", 0),
        ("{{Short description|x}}\n{{About|y}}\n@'''A''' is.", 0),
        ("{{Use dmy dates}}\n@{{Nihongo|A|b}} is.", 0),
        ("{{Infobox person\n|image=Old.jpg\n}}\n@'''A''' is.", 0),
        ("{{Infobox widget\n|name=A\n}}\n@'''A''' is.", 0),
    ],
)
def test_a_thumb_goes_after_the_heading_and_its_hatnotes(marked, section):
    assert inserted(marked.replace("@", ""), section)[0] == marked.replace("@", THUMB)


def test_a_heading_or_a_box_without_a_line_end():
    assert inserted("== A ==", 1)[0] == f"== A ==\n{THUMB.strip()}"
    assert inserted("{{Infobox x\n|a=b\n}} Text", 0)[0] == f"{{{{Infobox x\n|a=b\n}}}}\n{THUMB}Text"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "{{Infobox person\n| name    = A\n| image   = \n| caption = \n}}",
            "{{Infobox person\n| name    = A\n| image   = New.jpg\n| caption = A mill\n}}",
        ),
        (
            "{{Infobox settlement\n| name = A\n| image_map = Map.png\n}}",
            "{{Infobox settlement\n| name = A\n| image_skyline = New.jpg\n"
            "| image_caption = A mill\n| image_map = Map.png\n}}",
        ),
        ("{{Speciesbox|taxon=A b}}", "{{Speciesbox|taxon=A b|image=New.jpg|image_caption=A mill}}"),
        (
            "{{Infobox widget|photo=|photo_caption=Stale}}",
            "{{Infobox widget|photo=New.jpg|photo_caption=A mill}}",
        ),
    ],
)
def test_the_lead_image_goes_in_the_infobox(before, after):
    assert inserted(before, 0)[0] == after


def test_template_data_gives_the_names_and_an_unknown_template_says_so():
    data = {"image": {"deprecated": True}, "logo": {}, "picture": {"aliases": ["pic"]}}
    data |= {"logo_caption": {}, "picture_caption": {}}
    data = {name: TemplateParameter(**spec) for name, spec in data.items()}
    wikitext, plan = inserted("{{Infobox Mill|pic=}}", 0, Infobox_Mill=data)
    assert wikitext == "{{Infobox Mill|pic=New.jpg|picture_caption=A mill}}"
    assert not plan.image.infobox.alt
    assert "No image field is known" in inserted("{{Infobox Mill|name=A}}", 0)[1].note


def test_a_comment_in_the_empty_field_is_shown_and_kept():
    wikitext, plan = inserted("{{Infobox person\n| image = <!-- free only -->\n}}", 0, "")
    assert wikitext == "{{Infobox person\n| image = New.jpg<!-- free only -->\n}}"
    assert plan.comment == "free only"


@pytest.mark.parametrize(
    ("before", "after", "comment"),
    [
        (
            "[[image: old.jpg |thumb|left|alt=x|Old]]",
            "[[image: New.jpg |thumb|left|alt=Red|New]]",
            "",
        ),
        (
            "<gallery>\nOld.jpg|Old\nB.jpg\n</gallery>",
            "<gallery>\nNew.jpg|alt=Red|New\nB.jpg\n</gallery>",
            "",
        ),
        (
            "<!-- agreed -->\n[[File:Old.jpg|thumb]]",
            "<!-- agreed -->\n[[File:New.jpg|thumb|alt=Red|New]]",
            "agreed",
        ),
        (
            "{{Infobox x|image=<!-- Do not | change --> Old_.jpg<!-- see talk -->"
            "|alt=x|caption=Old<!-- c -->}}",
            "{{Infobox x|image=<!-- Do not | change --> New.jpg<!-- see talk -->"
            "|alt=Red|caption=New<!-- c -->}}",
            "Do not | change see talk",
        ),
    ],
)
def test_a_replacement_changes_the_name_and_both_texts_and_keeps_comments(before, after, comment):
    page = Page(before)
    plan = plan_replacement(page, page.images[0], "New.jpg")
    pending = PendingEdit().place(page, replace(plan.image, caption="New", alt="Red"))
    assert (pending.resolve(page).wikitext, plan.comment) == (after, comment)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[File:Old.jpg|thumb|alt=A man|John Smith]]", "[[File:New.jpg|thumb|]]"),
        ("[[File:Old.jpg|thumb|alt=A boy|alt=A man]]", "[[File:New.jpg|thumb|alt=A boy|alt=]]"),
        ("<gallery>\nOld.jpg| alt=A man\n</gallery>", "<gallery>\nNew.jpg\n</gallery>"),
    ],
)
def test_an_old_caption_never_stays_under_a_new_picture(before, after):
    page = Page(before)
    pending = PendingEdit().place(page, NewImage.instead_of(page, page.images[0], "New.jpg"))
    assert pending.resolve(page).wikitext == after


def test_images_and_captions_share_one_edit_that_is_stored_and_carried_over():
    page = Page("{{Infobox person|name=A}}\n== A ==\n[[File:Old.jpg|thumb|Old]]\n== B ==\nText")
    pending = PendingEdit().accept(page, page.images[0], "caption", "Better", Origin())
    pending = pending.place(page, NewImage("B.jpg", "B", "Drafted", origin=Origin(model=True)))
    for file in ("First.jpg", "Lead.jpg"):
        pending = pending.place(
            page, plan_insertion(Article("", page), page.sections[0], file, Templates()).image
        )
    with pytest.raises(InputError, match="Undo that"):
        pending.place(page, NewImage.instead_of(page, page.images[0], "C.jpg"))
    pending = PendingEdit.from_json(pending.to_json())
    result = pending.resolve(Page(f"Moved.\n{page.wikitext}"))
    assert [image.file for image in Page(result.wikitext).images] == [
        "Lead.jpg",
        "First.jpg",
        "Old.jpg",
        "B.jpg",
    ]
    assert result.summary_with({}) == (
        "Add 3 images, edit 1 image caption with wiki-assist; 1 drafted by a language model"
    )
    assert len(pending.resolve(Page(result.wikitext)).saved) == 4
    theirs = page.wikitext.replace("name=A", "image=Theirs.jpg").replace("== B ==", "== C ==")
    assert {c.change.file for c in pending.resolve(Page(theirs)).conflicts} == {
        "B.jpg",
        "First.jpg",
    }


def test_an_edit_stored_in_the_first_format_opens():
    stored = """{"format_version": 1, "changes": [{"file": "A.jpg", "section": "", "occurrence": 0,
    "occurrences": 1, "name": "caption", "old": "x", "new": "y",
    "origin": {"model": true, "copied_from": ""}}]}"""
    result = PendingEdit.from_json(stored).resolve(Page("[[File:A.jpg|thumb|x]]"))
    assert (result.wikitext, result.has_model_text) == ("[[File:A.jpg|thumb|y]]", True)


MARKS = [
    "[[",
    "]]",
    "{{",
    "}}",
    "|",
    "=",
    "\n",
    "<!--",
    "-->",
    "<ref>",
    "</ref>",
    "a",
    " ",
    "== x ==",
]


@given(st.lists(st.sampled_from(MARKS), max_size=8).map("".join), st.integers(0, 1))
def test_no_caption_reaches_outside_a_new_image(caption, section):
    start, end = "{{Infobox person|name=A", "Text<ref>r</ref>\n[[File:Z.jpg|thumb|z]]<!-- c -->"
    wikitext, _ = inserted(f"{start}}}}}\n== A ==\n{end}", section, caption, caption)
    assert wikitext.startswith(start) and wikitext.endswith(end)
    assert [image.file for image in Page(wikitext).images] == ["New.jpg", "Z.jpg"]


def test_long_sections_without_an_image_are_pointed_out():
    long = "word " * 300
    page = Page(
        f"Short.\n== A ==\n{long}\n== B ==\n[[File:A.jpg|thumb]]{long}\n== C ==\n=== D ===\n{long}"
    )
    assert [(s.title, n) for s, n in sections_without_images(page)] == [("A", 300), ("D", 300)]
