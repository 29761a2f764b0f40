"""An editor steers a caption, in Chromium, with both shipped models."""

import re

from playwright.sync_api import expect

from tests.lab import free_port
from tests.pictures import encoded, lighthouse

STORY = "Mary Anning opened a museum in Dorset. The painter William Turner came to see it."


def test_a_pasted_texts_caption_follows_the_rules_agent(page, serve):
    page.goto(serve(f"127.0.0.1:{free_port()}"))
    page.get_by_role("tab", name="Pasted text").click()
    page.get_by_role("textbox", name="Pasted text").fill(STORY)
    file = {"name": "IMG_0042.png", "mimeType": "image/png", "buffer": encoded(lighthouse())}
    page.locator("#text-upload input[type=file]").set_input_files(file)
    expect(page.locator("#text-upload")).to_contain_text("KB")
    page.get_by_role("button", name="Caption it").click()
    expect(page.locator("#text-drafts")).to_contain_text("too little to go on")
    page.get_by_role("button", name="Steer the caption").click()
    page.get_by_role("radio", name="Rule-driven").check()
    first = page.locator("#text-drafts .wa-text").first
    for name, other in (("Mary Anning", "Turner"), ("William Turner", "Anning")):
        page.locator("#text-rule").get_by_label("Agent").fill(name)
        page.get_by_role("button", name="Follow this rule").click()
        expect(page.locator("#text-chips .wa-required")).to_contain_text([name])
        expect(first).to_contain_text(name)
        expect(first).not_to_contain_text(other)
    expect(page.locator("#text-drafts")).to_contain_text(re.compile(r"confidence \d+%"))


def test_chips_require_and_forbid_a_name(page, app):
    page.goto(f"{app}?article=Eddystone Lighthouse")
    page.get_by_role("button", name="Douglass tower drawing.png").click()
    page.get_by_role("button", name="Steer the caption").click()
    page.get_by_role("button", name="Forbid James Douglass").click()
    expect(page.locator(".wa-forbidden")).to_have_count(1)
    page.get_by_role("button", name="Require Trinity House").click()
    expect(page.locator(".wa-required")).to_have_count(1)
    expect(page.get_by_label("Your caption")).to_have_value(re.compile("Trinity House"))
    expect(page.locator("#caption-drafts")).not_to_contain_text("James Douglass")
