import pytest

from tests.cases import reading_cases
from wiki_assist import Assistant
from wiki_assist.review.findings import NO_ALT
from wiki_assist.review.sources import conflict_findings
from wiki_assist.wiki.file_info import FileInfo
from wiki_assist.wikitext.page import Page


def codes(wikitext):
    assistant = Assistant()
    reviews = assistant.review(assistant.read(wikitext))
    return [f.code for review in reviews for f in review.findings if f.code != NO_ALT]


@pytest.mark.parametrize(
    "caption",
    [
        "Ludlow Castle",
        "The opening credits: a still from the first film",
        "A [[superb lyrebird]] near Beautiful Bay",
        'Critics called it "stunning".',
        "Sales (red, dashed) and costs (blue, solid)",
        "A green barn and a red tractor",
        "The eclipse of 1999-08-11",
        "The mill was rebuilt in 1904.",
        "Boats pass the weir.",
        "The mill grinds corn.",
        "The mill consists of two floors.",
        "A photo taken by a prisoner",
        "The Huns, led by Attila, invade Italy.",
        "The dam when completed in 1936 was the largest.",
        "Clockwise from left: the mill, the weir is in spate, the lock",
        "Ministers " + "Jane Mary Roe, " * 10 + "and John Doe",
        "Avenues radiate from the arch.",
        "The mill. It burned in 1904.",
        "Martin Luther King Jr.",
        "A mill in Washington, D.C.",
        "''The Hay Wain''",
        "Photo by [[Ansel Adams]]",
        "{{unknown template}}",
        "The mill<ref>Photo by the county archive.</ref>",
        "Left to right: " + "a mill, " * 20 + "a weir",
    ],
)
def test_a_good_caption_gets_no_finding(caption):
    assert codes(f"[[File:Ludlow Castle.jpg|thumb|{caption}]]") == []


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("left", "no-caption"),
        ("Mill 02.jpg", "file-name"),
        ("Mill_02", "file-name"),
        ("DSC 0042", "file-name"),
        ("The mill (photo by a visitor)", "credit"),
        ("The mill © the archive", "credit"),
        ("The mill &copy; the archive", "credit"),
        ("The mill (Photo&nbsp;by Jane Roe)", "credit"),
        ("WhatsApp Image 2024-11-02 at 9.41.07 PM (1)", "file-name"),
        ("FB IMG 1587301122334", "file-name"),
        ("The mill, used with kind permission of Jane Roe", "credit"),
        ("The mill <small>Jane Roe / Weir Images</small>", "credit"),
        ("The exquisitely carved wheel", "value-word"),
        ("The wheel is coloured magenta and the race teal.", "colour-key"),
        ("A lovely old mill", "value-word"),
        ("Mills in red, weirs in blue", "colour-key"),
        ("The mill in 1904.", "full-stop"),
        ("The mills of Ludlow, built in 1904.<ref>A</ref>", "full-stop"),
        ("'''The mill'''", "bold"),
        ("Image of the mill", "image-of"),
        ("A" + " word" * 30, "too-long"),
        ("alt=the mill.|The mill", "alt-repeats-caption"),
        ("alt=Mill 02.jpg|The mill", "alt-file-name"),
    ],
)
def test_each_fault_gets_its_finding(options, code):
    assert codes(f"[[File:Mill 02.jpg|thumb|{options}]]") == [code]


def test_a_name_that_opens_with_image_of_stays():
    image = "[[File:Cloth.jpg|thumb|Image of Edessa]]"
    assert codes(f"{image} He sent the Image of Edessa.") == []
    assert codes(f"{image} He left Edessa.") == ["image-of"]


@pytest.mark.parametrize(
    "wikitext",
    [
        "{{Multiple image|image1=Mill.jpg|caption1=Before|image2=Weir.jpg|footer=The site}}",
        "{{Infobox mill|image=Mill.jpg}}",
        "[[File:Mill.jpg|200px|The mill]]",
        '<gallery caption="Mills">\nMill.jpg\n</gallery>',
    ],
)
def test_where_no_caption_is_expected(wikitext):
    assert codes(wikitext) == []


@pytest.mark.parametrize(
    ("caption", "description", "date", "expected"),
    [
        ("Wałęsa in 2009", "Lech Wałęsa", "2011-05-02", ["year-conflict"]),
        ("Wałęsa in 2009", "Lech Wałęsa in 2009", "2011-05-02", []),
        ("Wałęsa in 2009", "Lech Wałęsa", "", []),
        ("The mill, built in 1999", "A mill", "2011", []),
        ("Wałęsa spent a week there in 2009.", "Lech Wałęsa", "2011", []),
        ("Statue of Darwin, 1897", "A statue", "2011", []),
        ("Ludlow Castle from the air", "Stokesay Castle from the air", "", ["name-conflict"]),
        ("Charles Darwin in 1869", "Thomas Huxley in 1869", "", ["name-conflict"]),
        ("President Kennedy at his desk", "John Kennedy at his desk", "", []),
        ("Ludlow Castle", "A ruin on a hill", "", []),
    ],
)
def test_conflicts_with_the_file_page(caption, description, date, expected):
    (image,) = Page(f"[[File:A.jpg|thumb|alt=A view|{caption}]]").images
    findings = list(conflict_findings(image, FileInfo("A.jpg", description=description, date=date)))
    assert [finding.code for finding in findings] == expected
    assert all(finding.guideline.startswith("https://") for finding in findings)


@reading_cases("wikitext")
def test_the_reading_cases(case):
    page = Page(case["wikitext"])
    if "images" in case:
        read = [{"file": i.file, "caption": i.caption, "alt": i.alt} for i in page.images]
        assert read == case["images"]
    elif "findings" in case:
        assert codes(case["wikitext"]) == case["findings"]
    else:
        assert all(words in page.images[0].caption for words in case["caption_holds"])
