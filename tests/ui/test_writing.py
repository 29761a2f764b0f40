"""Links, references and the edit's dialog, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.ui.editor import DUSK, button, field


@pytest.mark.usefixtures("no_drafts")
def test_a_link_is_completed_and_a_reference_is_cited_again(page, app, lab, title, assistant):
    lab.save("Plymouth Sound", "A bay.")
    lab.save("Plym", "It may mean: __DISAMBIG__")
    assistant.open(title)  # a cold wiki is slow to draw its first thumbnails
    page.goto(f"{app}?article={title}&image={DUSK}")
    caption, options = field(page, "Caption"), page.locator("#wa-links").get_by_role("option")
    expect(caption).to_have_value("The light at dusk")
    caption.fill("The light off [[Plym")
    expect(options.filter(has_text="Plymouth Sound")).to_be_visible()
    expect(options.first).to_have_text("Plymouthlinked in this article")
    options.filter(has_text="disambiguation").click()
    expect(page.locator("#wa-links")).to_contain_text("“Plym” is a disambiguation page")

    caption.fill("The light off [[plymouth h")
    expect(options).to_have_count(1)
    page.keyboard.press("Enter")
    expect(caption).to_have_value("The light off [[Plymouth Hoe]]")
    expect(page.locator("#wa-links")).to_be_empty()

    page.get_by_text("Cite a reference of this section (1)").click()
    button(page, "A pilot book. Cited for: Four towers have marked", exact=False).click()
    expect(caption).to_have_value("The light off [[Plymouth Hoe]]<ref>A pilot book.</ref>")
    page.keyboard.press("Enter")
    button(page, "1 change").click()
    expect(page.locator("#wa-edit tr ins")).to_contain_text("off [[Plymouth Hoe]]")


@pytest.mark.usefixtures("no_drafts")
def test_the_review_key_works_before_the_first_change_has_arrived(page, app, title, assistant):
    assistant.open(title)  # a cold wiki is slow to draw its first thumbnails
    page.goto(f"{app}?article={title}&image={DUSK}")
    expect(caption := field(page, "Caption")).to_have_value("The light at dusk")
    caption.fill("The light at nightfall")
    # In one go, so that no reply can come between the two keys.
    keys = """field => [false, true].forEach(ctrlKey => field.dispatchEvent(
        new KeyboardEvent("keydown", {key: "Enter", ctrlKey, bubbles: true})))"""
    with page.expect_popup() as popup:
        caption.evaluate(keys)
    expect(popup.value.locator("#wikiDiff")).to_contain_text("nightfall")
