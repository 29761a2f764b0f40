import pytest

from wiki_assist import Article
from wiki_assist.editing.session import EditSession
from wiki_assist.ui.desk import Desk
from wiki_assist.wikitext.page import Page


@pytest.mark.parametrize(
    ("wikitext", "origin", "titles"),
    [
        ("== Weir ==\nIt is old.", "http://127.0.0.1:8801", ["Weir"]),
        ("A mill.\n== Weir ==\nIt is old.", "http://127.0.0.1:8801", ["Lead", "Weir"]),
        ("== Weir ==\nIt is old.", "", ["Lead", "Weir"]),
    ],
)
def test_no_image_goes_above_the_heading_of_a_section_that_is_edited_alone(
    wikitext, origin, titles
):
    desk = Desk(EditSession(Article("Mill", Page(wikitext)), {}, "wiki", "warn"), origin)
    assert [section.label for section in desk.open_sections] == titles
