"""The article as readers see it, with the templates that real ones have."""

import json
import lzma

import pytest
from playwright.sync_api import expect

from tests.lab import SHAPES
from tests.ui.editor import DOUGLASS, SMEATON, button, field, select
from wiki_assist.wiki.site import Wiki

pytestmark = pytest.mark.usefixtures("no_drafts")


def box(page, selector):
    return page.locator(f"#wa-article {selector}").first.bounding_box()


def test_templates_keep_their_shapes_and_captions_land_on_their_own_images(page, app, lab):
    lab.save("Shapes", SHAPES)
    page.goto(f"{app}?article=Shapes")
    first, second = (box(page, f"img[src*={name}]") for name in ("Douglass", "Smeaton"))
    assert first["y"] == second["y"] and first["x"] < second["x"]
    assert box(page, ".sidebar")["x"] > box(page, ".hatnote")["x"] + 200
    expect(page.locator("#wa-article .infobox li").first).to_have_css("list-style-type", "none")
    chart, pin = box(page, ".locmap img"), box(page, ".od img")
    assert (
        0 < pin["x"] - chart["x"] < chart["width"] and 0 < pin["y"] - chart["y"] < chart["height"]
    )

    pending = page.locator("#wa-article .wa-pending-caption")
    select(page, "Red disc.png")
    field(page, "Caption").fill("A stone")
    expect(page.locator("#wa-article figure .wa-pending-caption")).to_have_text("A stone")
    for file, old, new in (
        (SMEATON, "The old tower", "Towers"),
        ("Blue disc.jpg", "Two st", "Pair"),
    ):
        select(page, file)
        field(page, "Caption").fill(new)
        expect(pending.filter(has_text=new)).to_have_count(1)
        expect(page.locator("#wa-article").get_by_text(old)).to_be_hidden()
    page.locator("#wa-article img[src*=Douglass]").click()
    expect(page.locator("#wa-subject h2")).to_have_text(DOUGLASS)


def test_a_pages_styles_fetch_nothing_and_stay_in_the_pane(page, app, title, monkeypatch):
    elsewhere = f"{app}fetched"
    html = f"""<style>@import "{elsewhere}"; @font-face {{ font-family: a; src: url({elsewhere}) }}
        #wa-top, header, button {{ display: none }} .a {{ font-family: a; width: 33px }}
        @media screen {{ .a {{ background: u\\72l({elsewhere}) }} }}
        .b {{ --b: image-set("{elsewhere}" 1x); background: var(--b) }}
        .c {{ background: var(--none, url({elsewhere})) }}</style>
        <p class="a">A</p><p class="b">B</p><p class="c">C</p>
        <p style="background: u\\72l({elsewhere}); position: fixed; inset: 0">D</p>"""
    monkeypatch.setattr(Wiki, "render", lambda *_, **__: html)
    fetched = []
    page.on("request", lambda request: request.url == elsewhere and fetched.append(request))
    page.goto(f"{app}?article={title}")
    expect(page.locator("#wa-article .a")).to_have_css("width", "33px")
    button(page, "Worklist").click()
    expect(page.get_by_role("dialog", name="Worklist")).to_be_visible()
    assert fetched == []


def test_real_articles_keep_their_sidebars_videos_and_formulas(
    page, app, title, shared_data, monkeypatch
):
    with lzma.open(shared_data / "rendered-articles.jsonl.xz") as lines:
        rendered = {row["title"]: row["html"] for row in map(json.loads, lines)}
    page.route("**/*.wikimedia.org/**", lambda route: route.abort())
    page.route("**/wikimedia.org/**", lambda route: route.abort())
    for name, selector in (("Duck", "video"), ("Hermitian matrix", "math"), ("HTML", ".sidebar")):
        monkeypatch.setattr(Wiki, "render", lambda *_, html=rendered[name], **__: html)
        page.goto(f"{app}?article={title}")
        expect(page.locator(f"#wa-article {selector}").first).to_be_visible()
        assert box(page, "p:has(b)")["y"] < 600
