"""What the screen says behind Wikimedia's limits, when parts fail, and on a German wiki."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.pictures import lighthouse
from tests.ui.editor import button, expect_changes, expect_selected, field, type_in_the_box
from tests.wiki.conftest import clock, gateway  # noqa: F401
from wiki_assist.errors import ModelError


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    (path := tmp_path / "settings.toml").write_text(f"index = '{tmp_path / 'index'}'\n")
    monkeypatch.setenv("WIKI_ASSIST_SETTINGS", str(path))
    return path


def test_an_editor_is_asked_for_a_name_and_sees_each_pause(
    page, serve, title, settings_file, request
):
    limits, time = request.getfixturevalue("gateway"), request.getfixturevalue("clock")
    page.context.route("**/index.php?*", lambda route: route.fulfill(body="The diff"))
    page.goto(serve(limits.wiki))
    type_in_the_box(page, title)
    page.locator("#wa-drafts .wa-draft").first.click()
    page.keyboard.press("Enter")
    expect_changes(page, 1)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#wa-message")).to_contain_text("diff is open")
    assert (limits.refusals, time.now) == ([], 0)

    page.get_by_label("Your user name").fill("Lamp keeper")
    button(page, "Use this name").click()
    expect(page.get_by_label("Your user name")).to_have_count(0)
    assert "Lamp" in settings_file.read_text()

    refusals, seen = [(429, {"Retry-After": 30}, b"")], threading.Event()
    limits.fault = lambda site, text: refusals.pop() if "rvprop" in text and refusals else None
    time.on_sleep = lambda: seen.wait(60)
    type_in_the_box(page, "Discs")
    expect(page.locator("#wa-message")).to_contain_text("Going on in 30 s")
    seen.set()
    expect(page.locator(".wa-title a")).to_have_text("Discs")

    limits.fault = lambda site, text: (403, {}, b"") if site == "commons" else None
    button(page, "Add an image to Lead").click()
    results = page.locator("#wa-results")
    expect(results).to_contain_text(limits.hosts[1])
    expect(results).not_to_contain_text("Nothing suitable")


def test_failed_drafts_are_called_so_and_can_be_tried_again(
    page, app, title, captioner, monkeypatch
):
    def fail(requests):
        raise ModelError("The model is out of memory.")

    with monkeypatch.context() as broken:
        broken.setattr(captioner, "caption", fail)
        page.goto(f"{app}?article={title}")
        expect(page.locator("#wa-drafts")).to_contain_text(re.compile("No drafts.*out of memory"))
    button(page, "Try again").click()
    expect(page.locator("#wa-drafts .wa-draft").first).to_be_visible()


def test_a_german_wiki_gets_peoples_words_and_english_only_on_request(page, serve, lab):
    about = "{{Information|description={{en|1=A red and white tower in Dover}}}}{{Cc-zero}}"
    lab.upload({"Turm 7.png": (lighthouse("#2a6"), about)})
    lab.save("Leuchtturm", "Ein Turm.\n[[File:Turm 7.png|thumb]]")
    lab.save("Alter Turm", "[[File:Turm 7.png|thumb|Der dritte Turm auf dem Riff]]")
    lab.script("up", MWLAB_LANGUAGE="de")
    try:
        page.goto(serve(lab.url) + "?article=Leuchtturm")
        expect_selected(page, "Turm 7.png")
        drafts = page.locator("#wa-drafts")
        expect(drafts.locator(".wa-draft").first).to_be_visible()
        expect(drafts).not_to_contain_text("red and white")
        expect(drafts.locator(".wa-by-model")).to_have_count(0)
        drafts.locator(".wa-draft", has_text="Der dritte Turm").click()
        expect(field(page, "Caption")).to_have_value("Der dritte Turm auf dem Riff")
        page.keyboard.press("Enter")
        button(page, "1 change").click()
        expect(page.locator("#wa-summary")).to_contain_text(re.compile(r"Bild.*\[\[:?Alter Turm"))
        page.keyboard.press("Escape")
        expect(page.locator("#wa-banners")).to_contain_text("not in English")
        button(page, "Got it").click()
        expect(page.locator("#wa-banners")).to_be_empty()
        button(page, "Show English drafts").click()
        expect(drafts).to_contain_text("Dover")
    finally:
        lab.script("up")
