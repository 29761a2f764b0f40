"""The test wiki's templates render in the shapes of Wikipedia's own."""

from bs4 import BeautifulSoup

from tests.lab import SHAPES


def test_the_templates_render_with_their_styles_and_the_items_picture(lab):
    lab.give_picture("Shapes", "Q7001", "Eddystone Lighthouse at dusk.png")
    reply = lab.site.post("parse", title="Shapes", text=SHAPES, prop="text")
    page = BeautifulSoup(reply["parse"]["text"]["*"], "html.parser")
    assert "Eddystone" in page.select_one(".infobox-image img")["src"]
    counts = {".hatnote": 2, ".ambox": 1, ".tsingle img": 2, ".locmap .od img": 1, ".hlist li": 3}
    assert {shape: len(page.select(shape)) for shape in counts} == counts
    assert any(".tmulti .trow{display:flex" in style.string for style in page.select("style"))
    assert not page.select("a[href*='title=Template:']")
