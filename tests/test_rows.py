import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki_assist.captions.steering import Steering
from wiki_assist.errors import InputError
from wiki_assist.rows import Row, read_rows, to_row
from wiki_assist.text.context import Context

LINES = '{"page_title": "São\xa0Paulo\\u0000", "section_title": 1904}\r\n\r\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", LINES.encode("utf-8-sig")),
        ("a.jsonl", LINES.encode("utf-16")),
        ("a.jsonl", f"```json\n{LINES}```".encode()),
        ("a.json", f"[\n  {LINES}]".encode()),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
    ],
    ids=["marked", "wide", "fenced", "array", "packed"],
)
def test_rows_as_people_save_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert list(read_rows(tmp_path / name)) == [Row(Context("São Paulo", "1904"))]


def test_a_bad_line_takes_only_its_own_place(tmp_path, monkeypatch):
    monkeypatch.setattr("wiki_assist.rows.MAX_LINE_CHARACTERS", 50)
    lines = [b"x" * 200, '{"section": "é"}'.encode("cp1252"), b"[]", b"{}", b'{"section": "a"}']
    (tmp_path / "rows").write_bytes(b"\n".join(lines))
    *errors, last = read_rows(tmp_path / "rows")
    causes = ["over 50 characters", "not UTF-8", "not a JSON object", "has none of"]
    assert all(cause in str(error) for cause, error in zip(causes, errors, strict=True))
    assert last == Row(Context(section="a"))


values = st.none() | st.booleans() | st.integers() | st.text() | st.lists(st.none())


@given(st.lists(st.dictionaries(st.sampled_from(["section", "image_path", "other"]), values)))
def test_every_record_gives_a_row_or_an_error(tmp_path, records):
    (tmp_path / "rows").write_text("\n".join(map(json.dumps, records)))
    results = list(read_rows(tmp_path / "rows"))
    assert len(results) == len(records)
    assert all(isinstance(result, Row | InputError) for result in results)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", 'page_title,section,require\nSão Paulo,"a,\nb",Sé;Luz\n'.encode("utf-8-sig")),
        (
            "a.csv",
            'Rows\n\nPage Title;Section;Require\nSão Paulo;"a,\nb";"Sé;Luz"\n;;'.encode("cp1252"),
        ),
        ("a.txt", 'require\tpageTitle\tsection\r\nSé; Luz\tSão Paulo\t"a,\r\nb"'.encode("utf-16")),
    ],
    ids=["commas", "titled", "tabs"],
)
def test_a_spreadsheets_rows(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    expected = Row(Context("São Paulo", "", "a,\nb"), steering=Steering(("Sé", "Luz")))
    assert list(read_rows(tmp_path / name)) == [expected]


@given(st.lists(st.text(',;\t"\n aé', max_size=12).map(lambda text: f"x{text}x"), max_size=5))
def test_any_cell_survives_a_csv_file(tmp_path, cells):
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["page_title", "section"], *(["T", cell] for cell in cells)])
    assert [row.context.section for row in read_rows(tmp_path / "a.csv")] == cells


@pytest.mark.parametrize(
    ("data", "cause"), [(b"a,b\n1,2", "No line names the columns"), (b"PK\x03\x04", "a workbook")]
)
def test_what_is_no_table_of_rows_is_named(tmp_path, data, cause):
    (tmp_path / "rows").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        list(read_rows(tmp_path / "rows"))


def test_decomposed_accents_are_composed_but_for_the_path(tmp_path):
    row = to_row({"page_title": "Sa\u0303o Paulo", "image_path": "Sa\u0303o.jpg"}, tmp_path)
    assert (row.context.page_title, row.image_path.name) == ("S\xe3o Paulo", "Sa\u0303o.jpg")
