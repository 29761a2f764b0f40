import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki_assist.errors import InputError
from wiki_assist.wikitext.dialect import ENGLISH, Dialect
from wiki_assist.wikitext.page import MAX_CHARACTERS, Page

GERMAN = Dialect(
    file_namespaces=("Datei", "File", "Bild"),
    options={
        **ENGLISH.options,
        "thumbnail": ("mini", "thumb"),
        "alt": ("alternativtext=$1", "alt=$1"),
    },
)


def captions(wikitext, dialect=ENGLISH):
    return [(image.file, image.caption) for image in Page(wikitext, dialect).images]


@pytest.mark.parametrize(
    ("options", "caption"),
    [
        ("thumb|The mill on the [[River Teme|Teme]]", "The mill on the Teme"),
        ("thumb|The mill|upright=1.2|left", "The mill"),
        ("thumb|left", None),
        ("200px|The mill", None),
        ("frameless|The mill", None),
        ("thumb|upright piano in the hall", "upright piano in the hall"),
        ("thumb|page 3", "page 3"),
        ("thumb|Left", "Left"),
        ("thumb|First|Last", "Last"),
        ("thumb|The mill|", None),
        ("The mill|frame|x200px", "The mill"),
        ("thumb|See [http://example.org the survey]", "See the survey"),
        ("thumb|The mill<ref>{{cite web|title=A|url=B}} [[x|y]]</ref>", "The mill"),
        ("thumb|The mill<!-- |old -->", "The mill"),
        ("thumb|''Heron'' &amp; '''Tern'''<br />1904", "Heron & Tern 1904"),
        ("thumb|<nowiki>left|''a''</nowiki>", "left|''a''"),
        ("thumb|{{convert|12|m}} tall", "12 m tall"),
        ("thumb|Key\n{|\n|a||b\n|}", "Key a b"),
    ],
)
def test_the_caption_of_a_file_link(options, caption):
    assert captions(f"[[File:Mill.jpg|{options}]]") == [("Mill.jpg", caption)]


def test_blank_alt_text_differs_from_none():
    blank, absent = Page("[[File:Mill.jpg|alt=|thumb|The race]][[File:Mill.jpg|thumb]]").images
    assert (blank.caption, blank.alt, absent.alt) == ("The race", "", None)


@pytest.mark.parametrize(
    ("target", "name"),
    [
        (" image : mill.jpg ", "Mill.jpg"),
        ("FILE:old__mill_.jpg", "Old mill .jpg"),
        ("File:Gr%C3%BCn &amp; co.jpg", "Grün & co.jpg"),
        ("File:ßeta.jpg", "ßeta.jpg"),
    ],
)
def test_names_are_normalised(target, name):
    assert captions(f"[[{target}|thumb|The mill]]") == [(name, "The mill")]


def test_aliases_belong_to_their_wiki():
    wikitext = "[[Datei:Mill.jpg|mini|alternativtext=Ein Rad|Die Mühle]]"
    (image,) = Page(wikitext, GERMAN).images
    assert (image.caption, image.alt) == ("Die Mühle", "Ein Rad")
    assert captions(wikitext) == []


@pytest.mark.parametrize(
    "wikitext",
    [
        "[[:File:Lock.jpg]]",
        "<!-- [[File:Lock.jpg|thumb|A]] -->",
        "<!-- never closed [[File:Lock.jpg|thumb|A]]",
        "<nowiki>[[File:Lock.jpg|thumb|A]]</nowiki>",
        "<pre>[[File:Lock.jpg|thumb|A]]</pre>",
        "{{cite web|title=Lock.jpg|url=http://example.org/Lock.jpg}}",
        "{{Infobox mill|image=<!-- Lock.jpg -->|website=http://example.org/a.jpg}}",
    ],
)
def test_what_shows_no_image(wikitext):
    page = Page(wikitext)
    assert (page.images, page.skipped) == ([], [])


def test_galleries():
    lines = "Mill.jpg|The [[Watermill|mill]]\nFile:Weir.jpg|alt=Foam|The weir\nLock.jpg"
    images = Page(f"<gallery>\n{lines}\nMill.jpg|The mill|left\n</gallery>").images
    assert [(image.file, image.caption, image.alt) for image in images] == [
        ("Mill.jpg", "The mill", None),
        ("Weir.jpg", "The weir", "Foam"),
        ("Lock.jpg", None, None),
        ("Mill.jpg", "left", None),
    ]


def test_images_in_tables_captions_references_and_image_maps_come_in_page_order():
    wikitext = (
        "{|\n|[[File:A.jpg|thumb|In a cell]]||x\n|}\n"
        "[[File:B.jpg|thumb|Holds [[File:C.png|90px]] a key]]"
        "<ref>[[File:D.jpg|thumb|Noted]]</ref>\n"
        "<imagemap>\n# note\nFile:E.png|thumb|Click it\nrect 0 0 9 9 [[Mill]]\n</imagemap>"
    )
    assert captions(wikitext) == [
        ("A.jpg", "In a cell"),
        ("B.jpg", "Holds a key"),
        ("C.png", None),
        ("D.jpg", "Noted"),
        ("E.png", "Click it"),
    ]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (
            "Infobox mill|image=A.jpg|caption=Front|image2=B.jpg|caption2=Weir|logo=C.jpg",
            ["Front", "Weir", None],
        ),
        ("Infobox mill|image=[[File:A.jpg|200px|Tooltip]]|caption=Front", ["Front"]),
        ("Infobox mill|image=File:A.jpg <!-- keep -->|image_caption=Front", ["Front"]),
        (
            "Infobox a|image_skyline=A.jpg|image_map=B.png|map_caption=M|caption=S",
            ["S", "M"],
        ),
        ("Infobox post|insignia=A.png|insigniacaption=Arms|image=B.jpg", ["Arms", None]),
        ("Infobox UK place|static_image_name=A.jpg|static_image_caption=Hall", ["Hall"]),
        ("Chembox|ImageFile=A.png|ImageFile1=B.png|ImageCaption1=Balls", [None, "Balls"]),
        (
            "Infobox town|image={{Photomontage|photo1a=A.jpg|photo2a=B.jpg}}|caption=All",
            ["All"] * 2,
        ),
        (
            "Multiple image|image1=A.jpg|caption1=Before|image2=B.jpg|footer=Site",
            ["Before", "Site"],
        ),
        ("Wide image|A.jpg|900px|The valley", ["The valley"]),
        ("Gallery|width=90|File:A.jpg|One|B.jpg|C.jpg|alt3=x|Three", ["One", None, "Three"]),
        ("Double image|right|A.jpg|90|B.jpg|90|Left|Right", ["Left", "Right"]),
        ("Image frame|content=[[File:A.jpg|200px]]|caption=Framed", ["Framed"]),
    ],
)
def test_templates_pair_images_with_captions(template, expected):
    assert [caption for _, caption in captions("{{" + template + "}}")] == expected


def test_what_is_skipped_has_its_reason():
    page = Page(
        "[[File:Tick.svg|16px]] [[File:Flag of Wales.svg|22px]] [[File:Song.ogg|thumb|Sung]] "
        "{{Infobox country|image_flag=Dragon.svg}} {{Odd|A.png}} "
        "[[File:Flag of Wales.svg|thumb|Kept]]"
    )
    reasons = ["icon", "flag", "audio or video", "flag", "placed by the template “odd”"]
    assert [item.reason for item in page.skipped] == reasons
    assert [image.caption for image in page.images] == ["Kept"]


@pytest.mark.parametrize(
    ("wikitext", "cause"),
    [("{{a|" * 500 + "}}" * 500, "nests"), ("a" * (MAX_CHARACTERS + 1), "characters")],
    ids=["nesting", "size"],
)
def test_limits(wikitext, cause):
    with pytest.raises(InputError, match=cause):
        Page(wikitext)


MARKS = [
    *(
        "[[",
        "]]",
        "[",
        "]",
        "{{",
        "}}",
        "|",
        "=",
        "\n",
        "==",
        "''",
        " ",
        "{|",
        "|}",
        "\x01",
        "<!--",
    ),
    *(
        "-->",
        "File:A.jpg",
        "[[File:A.jpg|",
        "thumb",
        "alt=",
        "<ref>",
        "</ref>",
        "<gallery>",
        "&#0;",
    ),
    *("</gallery>", "<nowiki>", "{{Infobox|image=", "{{Gallery|", "{{convert|", "A.jpg", "word"),
]


@given(st.lists(st.sampled_from(MARKS), max_size=40).map("".join))
def test_any_markup_parses_into_fields_inside_the_page(wikitext):
    page = Page(wikitext)
    fields = [f for image in page.images for f in (image.caption_field, image.alt_field) if f]
    assert all(0 <= field.start <= field.end <= len(wikitext) for field in fields)
    assert page.sections[-1].end == len(wikitext)
    assert "\x7f" not in page.text
