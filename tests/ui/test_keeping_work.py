"""Whose work is whose, and the slips of a hand, in Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.pictures import encoded, lighthouse
from tests.ui.editor import (
    DUSK,
    SMEATON,
    button,
    expect_changes,
    expect_selected,
    field,
    type_in_the_box,
    upload,
)

pytestmark = pytest.mark.usefixtures("no_drafts")
SEARCH = "Search words, or a file's name or link"


def accept(page, url, caption):
    page.goto(url)
    field(page, "Caption").fill(caption)
    page.keyboard.press("Enter")
    expect_changes(page, 1)


def test_the_last_releases_work_is_imported_and_both_addresses_share_it(page, app, lab):
    lab.save("Old light", lab.text("Eddystone Lighthouse"))
    stored = (Path(__file__).parents[1] / "editing" / "browser-0.1.0.json").read_text("utf-8")
    entries = json.loads(stored.replace("127.0.0.1:55041", lab.url.removeprefix("http://")))
    page.goto(f"{app}user-script")
    page.evaluate("entries => Object.assign(localStorage, entries)", entries)
    page.goto(app)
    expect(page.locator("#wa-resume")).to_contain_text("Cut sho")
    assert page.evaluate("Object.keys(localStorage).filter(key => /^wiki/.test(key))") == []
    page.goto(f"{app.replace('127.0.0.1', 'localhost')}?article=Old light&image={DUSK}")
    expect_changes(page, 3)
    expect(field(page, "Caption")).to_have_value("Half a th")


def test_each_login_has_its_own_work(page, serve, lab, title, tmp_path):
    (tmp_path / "logins").write_text("ann:loopback only\ntom:loopback only\n")
    url = f"{serve(lab.url, logins=str(tmp_path / 'logins'))}?article={title}"
    for name, count in (("ann", 0), ("tom", 0), ("ann", 1)):
        page.context.clear_cookies()
        page.goto(url)
        page.get_by_label("username").fill(name)
        page.get_by_label("password").fill("loopback only")
        button(page, "Login").click()
        expect_changes(page, count)
        if name == "ann":
            accept(page, f"{url}&image={DUSK}", "Ann's words")


def test_each_browser_has_its_own_work_on_an_open_shared_server(page, serve, lab, title):
    url = f"{serve(lab.url, root_path='/')}?article={title}"
    accept(page, url, "Mine")
    page.reload()
    expect_changes(page, 1)
    page.context.clear_cookies()
    page.reload()
    expect_changes(page, 0)


def test_a_double_click_fixes_once_and_a_typed_name_stays_with_its_article(page, app, lab, title):
    lab.save("Doubled", f"[[File:{SMEATON}|thumb|400px|the third tower.]]")
    page.goto(f"{app}?article=Doubled")
    # The drafts bring a line that moves the findings down.
    expect(page.locator("#wa-subject")).to_contain_text("machine translation")
    place = page.locator("[data-action=fix]").first.bounding_box()
    page.mouse.move(place["x"] + place["width"] - 9, place["y"] + 9)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect_changes(page, 1)
    page.keyboard.press("Alt+i")
    field(page, SEARCH).fill("Red disc.png")
    expect_changes(page, 1)
    type_in_the_box(page, title)
    expect(page.locator(".wa-title a")).to_have_text(title)  # both articles have this picture
    expect_selected(page, SMEATON)
    page.keyboard.press("Alt+i")
    expect(field(page, SEARCH)).to_have_value("")


def test_on_a_phone_a_tapped_name_shows_its_source_and_results_come_into_view(page, app, title):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{app}?article={title}")
    field(page, "Caption").fill("Half a th")
    page.locator("#wa-drafts mark").first.click()
    expect(page.get_by_role("tooltip")).to_contain_text("The file's description")
    page.reload()
    expect(field(page, "Caption")).to_have_value("Half a th")

    page.goto(f"{app}?mode=text")
    field(page, "Who or what is in the picture").fill("A tower")
    upload(page, "A.png", encoded(lighthouse()), "Choose its picture")
    expect(page.locator("#wa-text-picture img")).to_be_visible()
    expect(field(page, "Who or what is in the picture")).to_have_value("A tower")
    button(page, "Caption it").click()
    expect(page.locator("#wa-text-drafts .wa-draft").first).to_be_in_viewport()
