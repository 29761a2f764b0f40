"""A picture beside pasted text, steered with both shipped models, while the wiki is down."""

from playwright.sync_api import expect

from tests.lab import free_port
from tests.pictures import encoded, lighthouse
from tests.ui.editor import button, field, type_in_the_box, upload

STORY = "Mary Anning opened a museum in Dorset. The painter William Turner came to see it."


def test_a_pasted_texts_caption_is_steered_and_copied(page, serve):
    page.goto(serve(f"127.0.0.1:{free_port()}"))
    type_in_the_box(page, "Mill")
    expect(page.get_by_role("alert")).to_contain_text("127.0.0.1")
    button(page, "Pasted text").click()
    field(page, "The text").fill(STORY)
    page.wait_for_url("**/?mode=text")
    page.reload()
    expect(field(page, "The text")).to_have_value(STORY)
    upload(page, "IMG_0042.png", encoded(lighthouse()), "Choose its picture")
    expect(page.locator("#wa-text-picture img")).to_be_visible()
    field(page, "Who or what is in the picture").fill("Mary Anning and William Turner in Dorset")
    button(page, "Caption it").click()
    drafts = page.locator("#wa-text-drafts")
    first = drafts.locator(".wa-text").first
    page.get_by_text("Steer the suggestions").click()
    for forbidden in (1, 0):  # a second press takes it back
        button(page, "Forbid Dorset").click()
        expect(page.locator(".wa-forbidden")).to_have_count(forbidden)
    page.get_by_role("textbox", name="Another name").fill("dorset")
    page.get_by_role("button", name="Forbid", exact=True).click()
    expect(page.locator(".wa-forbidden")).to_contain_text("Dorset")
    expect(first).not_to_contain_text("Dorset")
    button(page, "Start over").click()

    page.get_by_label("Model").select_option("Model: rule-driven")
    roles = page.get_by_role("form", name="The rule").get_by_role("textbox")
    roles.nth(1).fill("Turner", timeout=600_000)  # the model may have to be downloaded
    button(page, "Follow this rule").click()
    expect(page.locator(".wa-required")).to_contain_text("Turner")
    expect(first).to_contain_text("Turner")
    button(drafts, "Copy").first.click()
    assert page.evaluate("navigator.clipboard.readText()") == first.inner_text()
    expect(page.locator("#wa-text-page")).not_to_contain_text("Wikipedia")


def test_with_no_words_one_press_on_a_subject_gives_a_caption(page, serve):
    page.goto(serve(f"127.0.0.1:{free_port()}") + "?mode=text")
    field(page, "The text").fill(f"{STORY} A storm had damaged the lighthouse, which is old.")
    upload(page, "IMG_0042.png", encoded(lighthouse()), "Choose its picture")
    expect(page.locator("#wa-text-picture img")).to_be_visible()
    button(page, "Caption it").click()
    subjects = page.get_by_role("group", name="Who or what is in it?")
    expect(subjects.get_by_role("button").first).to_have_text("lighthouse")
    expect(page.locator("#wa-text-drafts .wa-draft")).to_have_count(0)
    button(subjects, "Mary Anning").click()
    expect(page.locator("#wa-text-drafts .wa-text").first).to_contain_text("Mary Anning")
    expect(field(page, "Who or what is in the picture")).to_have_value("Mary Anning")
