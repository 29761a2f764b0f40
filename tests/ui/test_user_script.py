"""The user script, installed in an editor's common.js, with the app on another origin."""

import pytest
import requests
from playwright.sync_api import expect

from tests.lab import LIGHTHOUSE, PASSWORD, free_port
from tests.ui.editor import DUSK, SMEATON, button, expect_changes, field, select

LABEL = "Images and captions"


@pytest.fixture
def install(page, lab):
    def install(script):
        lab.save("User:Editor/common.js", script)
        page.goto(f"{lab.url}/w/index.php?title=Special:UserLogin")
        page.locator("#wpName1").fill("Editor")
        page.locator("#wpPassword1").fill(PASSWORD)
        page.locator("#wpLoginAttempt").click()
        expect(page.locator("#pt-logout").first).to_be_attached()

    return install


def test_unsaved_text_goes_to_the_app_and_changes_come_back(page, app, lab, title, install):
    page.goto(app.replace("127.0.0.1", "localhost") + "user-script")
    button(page, "Copy the script").click()
    install(page.evaluate("navigator.clipboard.readText()"))
    page.goto(f"{lab.url}/w/index.php?title={title}")
    with page.expect_popup() as reading:
        page.get_by_role("link", name=LABEL).click()
    expect(reading.value.locator(".wa-title a")).to_have_text(title)
    reading.value.close()

    page.goto(f"{lab.url}/w/index.php?title={title}&action=edit")
    box = page.locator("#wpTextbox1")
    box.fill(unsaved := f"Not saved yet.\n{LIGHTHOUSE}")
    page.locator("#wpSummary").fill("Expand")
    with page.expect_popup() as editing:
        page.locator("#wikiEditor-ui-toolbar").get_by_role("button", name=LABEL).click()
    screen = editing.value
    expect(screen.locator("#wa-article")).to_contain_text("Not saved yet.")
    for file, caption in ((DUSK, "Mine"), (SMEATON, "The third tower")):
        select(screen, file)
        field(screen, "Caption").fill(caption)
        screen.keyboard.press("Enter")
    expect_changes(screen, 2)

    box.fill(changed := unsaved.replace("The light at dusk", "Changed meanwhile") + "\nMore.")
    button(screen, "Send to the edit box").click()
    expect(screen.locator("#wa-edit")).to_contain_text("“Changed meanwhile”")
    button(screen.locator("#wa-edit"), "Drop my change").click()
    screen.keyboard.press("Escape")
    button(screen, "Send to the edit box").click()
    expect(box).to_have_value(changed.replace("Smeaton's_Tower_drawing.png", "The third tower"))
    summary = "Expand; Edit 1 image caption with wiki-assist"
    expect(page.locator("#wpSummary")).to_have_value(summary)
    assert lab.text(title) == LIGHTHOUSE.strip()


def test_each_side_checks_the_other_and_a_stopped_app_is_explained(page, app, lab, title, install):
    stopped = f"http://127.0.0.1:{free_port()}/"
    install(requests.get(f"{app}user-script.js").text.replace(app, stopped))
    page.goto(f"{lab.url}/w/index.php?title={title}&action=edit")
    page.evaluate("const real = open; window.open = (url) => (window.opened = real(url)); 0")
    with page.expect_popup() as popup:
        page.get_by_role("link", name=LABEL).click()
    expect(page.locator(".mw-notification")).to_contain_text("start it with the command")

    # The script's own window, now at another origin than the one that it trusts.
    page.evaluate(f"void (opened.location = '{app}?mode=edit-box')")
    expect(popup.value.get_by_role("alert")).to_contain_text("does not answer")

    # A page that is not the wiki's, and that answers as the script would.
    page.goto(app.replace("127.0.0.1", "localhost") + "user-script")
    answer = "{wikiAssist: 1, type: 'text', title: 'Mill', text: 'Words'}"
    page.evaluate(f"void (onmessage = (event) => event.source.postMessage({answer}, '*'))")
    with page.expect_popup() as stranger:
        page.evaluate(f"void open('{app}?mode=edit-box')")
    expect(stranger.value.get_by_role("alert")).to_contain_text("localhost")
    expect(stranger.value.locator("#wa-panes")).to_be_hidden()
