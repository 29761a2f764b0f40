import pytest

from wiki_assist.errors import InputError
from wiki_assist.wiki.address import (
    PageReference,
    WikiAddress,
    file_reference,
    is_wikimedia,
    page_reference,
)

HOST = "en.wikipedia.org"


@pytest.mark.parametrize(
    ("text", "api"),
    [
        (HOST, "https://en.wikipedia.org/w/api.php"),
        ("https://de.m.wikipedia.org/wiki/Mühle", "https://de.wikipedia.org/w/api.php"),
        ("127.0.0.1:8801", "http://127.0.0.1:8801/w/api.php"),
        ("http://example.org/api.php", "http://example.org/api.php"),
        ("http://example.org/mediawiki", "http://example.org/mediawiki/api.php"),
    ],
)
def test_wiki_addresses(text, api):
    assert WikiAddress.parse(text).script("api") == api


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Ludlow_Castle ", ("Ludlow Castle", "")),
        ("[[AC/DC#History]]", ("AC/DC", "History")),
        ("100% Pure", ("100% Pure", "")),
        (
            "https://en.m.wikipedia.org/wiki/S%C3%A3o_Paulo#Early_years",
            ("São Paulo", "Early_years"),
        ),
        ("en.wikipedia.org/wiki/C%2B%2B?useskin=vector", ("C++", "")),
        ("https://en.wikipedia.org/w/index.php?title=A_%26_B&action=edit", ("A & B", "")),
        ("https://en.wikipedia.org/wiki/Mill#/media/File:A.jpg", ("Mill", "")),
    ],
)
def test_titles_and_links(text, expected):
    page = page_reference(text, HOST)
    assert (page.title, page.fragment) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a title"),
        ("A|B", "character '|'"),
        ("a" * 300, "255 bytes"),
        ("https://example.org/wiki/Mill", "works on en.wikipedia.org"),
        ("https://en.wikipedia.org/", "names no wiki page"),
    ],
)
def test_what_is_no_title(text, cause):
    with pytest.raises(InputError, match=cause.replace("|", r"\|")):
        page_reference(text, HOST)


@pytest.mark.parametrize(
    "text",
    [
        "File:Grün_mill.jpg",
        "[[File:Grün mill.jpg|thumb|Text]]",
        "https://commons.m.wikimedia.org/wiki/File:Gr%C3%BCn_mill.jpg",
        "https://en.wikipedia.org/wiki/Mill#/media/File:Gr%C3%BCn_mill.jpg",
        "https://upload.wikimedia.org/wikipedia/commons/thumb/a/ab/Gr%C3%BCn_mill.jpg/330px-x.jpg",
    ],
)
def test_file_references(text):
    assert file_reference(text).title.removeprefix("File:") == "Grün mill.jpg"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/?curid=12#Uses", PageReference(fragment="Uses", page_id=12)),
        ("/w/index.php?title=Mill&oldid=34", PageReference(revision_id=34)),
        ("/w/index.php?diff=35&oldid=34", PageReference(revision_id=35)),
        ("/w/index.php?diff=prev&oldid=34", PageReference(revision_id=34)),
        ("/wiki/Special:PermanentLink/34", PageReference(revision_id=34)),
        ("/wiki/Special:Redirect/revision/34", PageReference(revision_id=34)),
        ("/wiki/Special:MobileDiff/34", PageReference(revision_id=34)),
        ("/wiki/Special:Diff/34/prev", PageReference(revision_id=34)),
        ("/wiki/Special:Redirect/page/12", PageReference(page_id=12)),
        ("/zh-cn/%E7%A3%A8%E5%9D%8A", PageReference("磨坊")),
        ("/w/index.php?title=Mill&curid=x", PageReference("Mill")),
    ],
)
def test_links_by_number_and_in_a_variant(path, expected):
    assert page_reference(f"https://{HOST}{path}", HOST) == expected


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("zh-min-nan.wikipedia.org", True),
        ("www.wikidata.org", True),
        ("upload.wikimedia.org", True),
        ("en.wikipedia.org.invalid", False),
        ("en.wikipedia.org:8443", False),
        ("en.wikipedia.org@other.invalid", False),
        ("en.notwikipedia.org", False),
    ],
)
def test_which_hosts_are_wikimedias(host, expected):
    assert is_wikimedia(host) == expected
