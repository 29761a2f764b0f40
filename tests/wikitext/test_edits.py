import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from wiki_assist.errors import InputError
from wiki_assist.wikitext.dialect import ENGLISH
from wiki_assist.wikitext.diff import diff
from wiki_assist.wikitext.edits import FieldEdit, edit_page
from wiki_assist.wikitext.escaping import file_link, literal
from wiki_assist.wikitext.links import link_targets, linked
from wiki_assist.wikitext.losses import dropped_markup
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.slots import FIELD_NAMES

EVERY_PLACE = Page("""\
{{Infobox mill
| image   = A.jpg
| caption = Front<ref name="a">A book</ref>
| image2  = B.jpg
}}
Text.<ref>Later</ref> [[File:C.jpg|thumb|alt=Old| Old [[mill]] |left]] [[File:D.jpg|thumb]]
== Next ==
[[File:E.jpg|200px|Tooltip]] <!-- a note --> <nowiki>x</nowiki>
<gallery>
F.jpg|Old
G.jpg
</gallery>
{{Wide image|H.jpg|900px|Old}}{{Wide image|I.jpg}}{{Gallery|J.jpg|K.jpg|Old}}
{{Multiple image|image1=L.jpg|image2=M.jpg|caption2=}}
<imagemap>
File:N.png|thumb|Old
default [[Mill]]
</imagemap>""")
HARD = [
    *(
        "|",
        "||",
        "[",
        "]",
        "[[",
        "]]",
        "{{",
        "}}",
        "{",
        "}",
        "=",
        "\n",
        "\n\n",
        " ",
        "left",
        "200px",
    ),
    *("thumb", "alt=", "link=", "upright", "~~~~", "<!--", "<ref>", "</gallery>", "<nowiki>", "&"),
    *("&amp;", "''", "*", "== x ==", "mill", "Łódź", "{{!}}", "!!", "__TOC__", "http://a.b", "-{"),
]
hard_text = st.lists(st.sampled_from(HARD), min_size=1, max_size=8).map("".join).filter(str.strip)
any_field = (st.sampled_from(EVERY_PLACE.images), st.sampled_from(FIELD_NAMES))


def apply_edits(page, edits):
    return edit_page(page, edits).page.wikitext


def edited(wikitext, name="caption", value="New", index=0):
    page = Page(wikitext)
    return apply_edits(page, [FieldEdit(page.images[index], name, value)])


def assert_only_that_field_changed(image, name, wikitext):
    field, old = image.field(name), EVERY_PLACE.wikitext
    assert wikitext.startswith(old[: field.start])
    assert wikitext.endswith(old[field.end :])
    new = Page(wikitext)
    assert new.text == EVERY_PLACE.text
    assert [i.file for i in new.images] == [i.file for i in EVERY_PLACE.images]
    for before, after in zip(EVERY_PLACE.images, new.images, strict=True):
        for other in FIELD_NAMES:
            if (before, other) != (image, name):
                assert getattr(before, other) == getattr(after, other)
    return new.images[image.index]


@settings(max_examples=400)
@given(*any_field, hard_text)
def test_any_text_reads_back_and_changes_no_other_byte(image, name, text):
    wikitext = apply_edits(EVERY_PLACE, [FieldEdit(image, name, literal(text))])
    after = assert_only_that_field_changed(image, name, wikitext)
    assert getattr(after, name) == " ".join(text.split())


@settings(max_examples=400)
@given(*any_field, hard_text)
def test_any_typed_wikitext_stays_in_its_field(image, name, text):
    wikitext = apply_edits(EVERY_PLACE, [FieldEdit(image, name, text)])
    assert_only_that_field_changed(image, name, wikitext)
    assert "~~~" not in wikitext or "<nowiki>~" in wikitext


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("North front | south front", "North front &#124; south front"),
        ("North {{!}} south", "North &#124; south"),
        ("left", "<nowiki>left</nowiki>"),
        ("200px", "<nowiki>200px</nowiki>"),
        ("~~~~", "<nowiki>~~~~</nowiki>"),
        ("One\ntwo", "One two"),
        ("Ends]]", "Ends&#93;&#93;"),
        ("A [[b|c]] {{d|e=f}} [sic] g<ref>h|i</ref>", "A [[b|c]] {{d|e=f}} [sic] g<ref>h|i</ref>"),
    ],
)
def test_typed_captions(typed, written):
    assert edited("[[File:A.jpg|thumb|Old]]", value=typed) == f"[[File:A.jpg|thumb|{written}]]"
    assert file_link("A.jpg", typed, ENGLISH) == f"[[File:A.jpg|thumb|{written}]]"


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("[[File:A.jpg|200px|The mill]]", "caption", "[[File:A.jpg|200px|thumb|New]]"),
        ("[[File:A.jpg|thumb|Old|left]]", "alt", "[[File:A.jpg|thumb|alt=New|Old|left]]"),
        (
            "[[File:A.jpg|thumb|Old <!-- keep -->]]",
            "caption",
            "[[File:A.jpg|thumb|New <!-- keep -->]]",
        ),
        (
            "{{Infobox a\n | image    = A.jpg\n | size     = 1\n}}",
            "caption",
            "{{Infobox a\n | image    = A.jpg\n | caption  = New\n | size     = 1\n}}",
        ),
        (
            "{{Infobox a\n|image = [[File:A.jpg|200px]]\n|caption = \n}}",
            "caption",
            "{{Infobox a\n|image = [[File:A.jpg|200px]]\n|caption = New\n}}",
        ),
        ("{{Speciesbox|image=A.jpg}}", "alt", "{{Speciesbox|image=A.jpg|image_alt=New}}"),
        ("{{Wide image|A.jpg|900px}}", "caption", "{{Wide image|A.jpg|900px|3=New}}"),
    ],
)
def test_where_a_new_value_goes(before, name, after):
    assert edited(before, name) == after


def test_caption_and_alt_are_added_together():
    page = Page("[[File:A.jpg|thumb]]")
    edits = [FieldEdit(page.images[0], name, name.upper()) for name in FIELD_NAMES]
    assert apply_edits(page, edits) == "[[File:A.jpg|thumb|alt=ALT|CAPTION]]"


def test_a_caption_that_is_a_list_keeps_its_lines():
    before = "{{Infobox a|image=A.jpg|caption=Key:\n* red\n* blue}}"
    assert edited(before, value="Key:\n* red\n* green") == before.replace("blue", "green")


def test_no_parameter_is_invented_for_a_signature():
    with pytest.raises(InputError, match="can have no caption"):
        edited("{{Infobox person|signature=A.png}}")


def test_overlapping_changes_are_refused():
    page = Page("[[File:A.jpg|thumb|Key [[File:B.png|90px]] here]]")
    with pytest.raises(InputError, match="holds another changed image"):
        apply_edits(
            page, [FieldEdit(page.images[0], "caption", "x"), FieldEdit(page.images[1], "alt", "y")]
        )


def test_dropped_links_references_and_templates_are_listed():
    old = "[[mill|Mill]] on the [[Teme]], {{circa|1900}}<ref>A</ref> [http://a.b c] d"
    dropped = ["[[Teme]]", "{{circa|1900}}", "<ref>A</ref>", "[http://a.b c]"]
    assert dropped_markup(old, "The [[Mill]] on the Teme") == dropped


def test_names_are_linked_as_the_article_links_them():
    targets = link_targets(
        Page("[[River Teme|Teme]], [[Ludlow]], [[A (x)|Mercury]] [[B (y)|Mercury]]")
    )
    text, names = "Teme | Ludlow, Mercury, Ludlow", [(0, 4), (7, 13), (15, 22), (24, 30)]
    assert linked(text, names, targets) == "[[River Teme|Teme]] &#124; [[Ludlow]], Mercury, Ludlow"


def test_the_diff_shows_changed_words():
    (hunk,) = diff("a\nThe old mill\nb", "a\nThe new mill\nb")
    assert hunk.line == 2
    assert hunk.pieces == [
        ("same", "The "),
        ("removed", "old"),
        ("added", "new"),
        ("same", " mill"),
    ]


def test_edited_captions_and_alt_text_render_in_mediawiki(lab):
    places = ["[[File:Red disc.png|thumb|Old|left]]", "<gallery>\nRed disc.png\n</gallery>"]
    typed = [
        "a | b",
        "left",
        "200px",
        "~~~~",
        "alt=x",
        "a]] b",
        "[[ a",
        "x = y\nz",
        "a }} {{",
        "a]",
    ]
    cases = [(text, text) for text in [*typed, "<!-- a", "</gallery> a", "link=a", "upright"]]
    cases += [
        (text, literal(text)) for text in ["[[a]] {{b}} ''c''", "&amp; <b>", "* a", "__TOC__"]
    ]
    pages, expected = [], []
    for place in places:
        for text, wikitext in cases:
            pages.append(edited(edited(place, "caption", wikitext), "alt", "A | disc = [red]"))
            expected.append(" ".join(text.split()))
    html = BeautifulSoup(lab.render("\n".join(pages)), "html.parser")
    shown = [
        " ".join(c.get_text().split())
        for c in html.select("figcaption, .thumbcaption, .gallerytext")
    ]
    assert shown == expected
    assert [image["alt"] for image in html.select("img")] == ["A | disc = [red]"] * len(expected)


def test_every_field_of_the_sample_articles_can_be_set(shared_data):
    from wiki_assist.rows import read_records

    for record in list(read_records(shared_data / "articles.jsonl.xz"))[::4]:
        page = Page(record["wikitext"])
        images = [i for i in page.images if i.caption_field and i.kind != "inline"]
        if images:
            new = Page(apply_edits(page, [FieldEdit(i, "caption", "a | b = c") for i in images]))
            assert sum(image.caption == "a | b = c" for image in new.images) == len(images)
