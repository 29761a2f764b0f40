import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import reading_cases
from wiki_assist.editing.titles import parse_titles
from wiki_assist.errors import InputError
from wiki_assist.reports.batch import read_titles

TITLES = ["São Paulo", "Ludlow, Vermont"]


@reading_cases("titles_file")
def test_the_reading_cases(case):
    assert parse_titles(case["titles_file"]) == case["titles"]


@pytest.mark.parametrize(
    "text",
    [
        "number\ttitle\tpageid\tnamespace\n1\tSão_Paulo\t3\t\n2\tLudlow,_Vermont\t5\t\n",
        '"number","title","namespace"\n"1","São_Paulo",""\n"2","Ludlow,_Vermont",""',
        "```csv\nsep=;\nOur backlog;\n\nTitle;Size\nSão Paulo;5\nLudlow, Vermont;6\n```",
        "Note;Title\nsoon;São Paulo\n;Ludlow, Vermont",
        'page_title\nSão_Paulo\n"Ludlow,_Vermont"',
        '{"n":"result","a":{"query":"x"},"*":[{"n":"combination","a":{"type":"subset","*":['
        '{"title":"São_Paulo","nstext":""},{"title":"Ludlow,_Vermont","nstext":""}]}}]}',
        '{"wiki":"enwiki","pages":["São_Paulo","Ludlow,_Vermont"]}',
        "== To do ==\nSee [[Help:Pictures]].\n# [[São Paulo]] – ask at [[Brazil]]\n"
        "<!-- * [[Done]] -->\n** {{la|Ludlow, Vermont}} ~~~~",
        "{| class=wikitable\n!Title !! Size\n|-\n| [[São Paulo]] || 5\n|-\n"
        "|[[:Ludlow, Vermont|Ludlow]]\n|}",
        "* '''[[São Paulo]]''' (stub)\n* Ludlow, Vermont",
        "[[São Paulo]] · [[Ludlow, Vermont]]",
        "* [[File:Star.svg|16px]] [[São Paulo]], near [[Santos]]\n* [[Ludlow, Vermont]]",
        "9. São Paulo\n10. Ludlow, Vermont",
        "• São Paulo\n\n• Ludlow, Vermont",
        "- [[São Paulo]]\n- Ludlow, Vermont",
        "# São Paulo\n# Ludlow, Vermont",
        "== To do ==\n*São Paulo\n*Ludlow, Vermont",
        '{"meta": {}, "headers": ["page_len", "page_title"],'
        '"rows": [[5, "São_Paulo"], [6, "Ludlow,_Vermont"]]}',
        '{"page_title": "São_Paulo", "page_namespace": 0}\n{"page_title": "Ludlow,_Vermont"}',
        "{| class=wikitable\n!n!!page_title\n|-\n|5||São_Paulo\n|-\n|6\n|Ludlow,_Vermont\n|}",
        "<table><tr><th>lt_title</th></tr><tr><td>São_Paulo</td></tr>"
        "<tr><td>Ludlow,_Vermont</table>",
        'page_namespace,page_title\n1,São_Paulo\n0,São_Paulo\n1,"Ludlow,_Vermont"',
        "Talk:São Paulo\nLudlow, Vermont",
        "São Paulo\tstub\nLudlow, Vermont\tstart",
        "Sa\u0303o Paulo\u200e\nLudlow, Vermont\u200e",
    ],
)
def test_lists_as_tools_and_people_write_them(text):
    assert parse_titles(text) == TITLES


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ('page_title\tn\r\n"Tom_""Red""_Roe"\t8\r\n"""Heroes"""\t9', ['Tom "Red" Roe', '"Heroes"']),
        ('number\ttitle\n1\t"Heroes"_(album)\n2\t"Heroes"', ['"Heroes" (album)', '"Heroes"']),
        (
            "page_namespace,page_title\n2.0,Roe\n118,Mill\n15,Mills",
            ["User:Roe", "Draft:Mill", "Category:Mills"],
        ),
        ('{"query": {"search": [{"ns": 2, "title": "User:Roe"}]}}', ["User:Roe"]),
        ("Mill\nTitle\nPage", ["Mill", "Title", "Page"]),
        ("Apollo\n1984", ["Apollo", "1984"]),
    ],
)
def test_quotation_marks_and_namespaces(text, titles):
    assert parse_titles(text) == titles


@pytest.mark.parametrize(
    "text",
    [
        "page_id,page_len\n12,500",
        "page_id\n12\n13",
        "Name\tViews\nMill\t5",
        '{"headers": ["page_id"], "rows": [[12]]}',
        "{|\n!page_id\n|-\n|12\n|}",
    ],
)
def test_a_table_with_no_title_column_says_so(text):
    with pytest.raises(InputError, match="no column of titles"):
        parse_titles(text)


def test_titles_that_look_like_something_else():
    titles = ["Page", "*NSYNC", "Article", '"Heroes"', "1, 2, 3", "https://w.test/wiki/A_b"]
    assert parse_titles("\n".join(titles)) == titles
    assert parse_titles("1. FC Köln\n1. FC Nürnberg") == ["1. FC Köln", "1. FC Nürnberg"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_title_lists_as_people_save_them(tmp_path, encoding):
    lines = 'São Paulo\r\n\r\n# a note\r\n* [[Mill|mills]]\r\n"Ludlow, Vermont"\r\n"Heroes"\r\nMill'
    (tmp_path / "titles").write_bytes(lines.encode(encoding))
    assert read_titles(tmp_path / "titles") == ["São Paulo", "Mill", "Ludlow, Vermont", '"Heroes"']


PIECES = ["title", ",", "\t", '"', "\n", "\r", "[[", "]]", "{", "}", "[", "* ", "A", ":", "|"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_titles_or_a_clear_error(text):
    try:
        titles = parse_titles(text)
    except InputError as error:
        assert "cannot be read" in str(error) or "no column" in str(error)
    else:
        assert all(title and title == title.strip() for title in titles)
        assert len(set(titles)) == len(titles)
