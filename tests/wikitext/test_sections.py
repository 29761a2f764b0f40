import pytest

from wiki_assist.wikitext.page import Page


def test_context_keeps_the_height_and_holds_no_caption():
    page = Page("It opened in 1820.[[File:Mill.jpg|thumb|The mill]] It is {{convert|12|m}} tall.")
    assert page.section_text(page.sections[0]) == "It opened in 1820. It is 12 m tall."


@pytest.mark.parametrize(
    "image",
    [
        "[[File:A.jpg|thumb|SECRET [[b|c]] ''d]]",
        "[[File:A.jpg|thumb|alt=SECRET|x [http://example.org y]]]",
        "[[File:A.jpg|thumb|SECRET never closed",
        "<gallery>\nA.jpg|SECRET\n</gallery>",
        "<imagemap>\nFile:A.jpg|thumb|SECRET\n</imagemap>",
        "{{Infobox mill|image=A.jpg|caption=SECRET}}",
        "{{Infobox mill|image=A.jpg|caption=SECRET\n== Heading ==\n|x={{{a}}|b=[[c]]}}}",
        "{{Wide image|A.jpg|900px|SECRET}}",
        "{{center|[[File:A.jpg|thumb|SECRET]]}}",
        "{|\n|[[File:A.jpg|90px]]\n|SECRET\n|}",
        "<poem>[[File:A.jpg|thumb|SECRET]]</poem>",
    ],
)
def test_no_kind_of_caption_reaches_the_prose(image):
    text = Page(f"Before.\n{image}\n\nAfter.").text
    assert "SECRET" not in text
    assert "Before." in text
    assert "After." in text


def test_an_unclosed_italic_swallows_no_heading():
    page = Page("== A ==\nThe ''Heron sailed.\n== B ==\nThe ''Tern'' stayed.")
    assert [(s.title, page.section_text(s)) for s in page.sections[1:]] == [
        ("A", "The Heron sailed."),
        ("B", "The Tern stayed."),
    ]


def test_headings_repeat_nest_and_hide():
    page = Page(
        "== History ==\n=== ''Early'' [[mill]]s ===\nOld.\n<!--\n== Hidden ==\n-->\n"
        "{{box|\n== Inside ==\n}}\n==History== <!-- again -->\r\nNew."
    )
    assert [section.label for section in page.sections] == [
        "Lead",
        "History",
        "Early mills",
        "History 2",
    ]
    assert page.section_text(page.find_section("history")) == "Old."
    assert page.section_text(page.find_section("History_2")) == "New."
    assert page.find_section("Hidden") is None


def test_prose_reads_as_a_reader_sees_it():
    page = Page(
        "'''Łódź''' ({{IPA-pl|x}}; {{lang|de|Lodsch}}) is a [[city]]<ref>A</ref>{{snd}}born "
        "{{birth date|1423|7|29}}.\n* One\n* Two\n[[Category:Cities]][[de:Lodz]]__NOTOC__"
    )
    assert page.text.strip() == "Łódź (Lodsch) is a city – born 29 July 1423.\nOne\nTwo"
