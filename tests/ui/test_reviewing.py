"""From the review to the real MediaWiki's own diff, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.lab import LIGHTHOUSE

SMEATON, DOUGLASS = "Smeaton's Tower drawing.png", "Douglass tower drawing.png"


@pytest.fixture
def title(lab, request):
    title = f"Light {request.node.name.replace('_', ' ')}"
    lab.save(title, LIGHTHOUSE)
    return title


def review(page, app, title):
    page.goto(f"{app}?article={title}")
    page.get_by_role("tab", name="Review the article").click()


def edit(page, file):
    page.get_by_role("button", name=f"Edit {file}").click()
    expect(page.locator("#review-subject")).to_contain_text(file)
    return page.get_by_label("Caption wikitext")


def accept(page, changes):
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.locator("#pending-edit")).to_contain_text(f"Your edit: {changes} change")


def hand_off(page):
    with page.expect_popup() as popup:
        page.get_by_role("button", name="Review on the wiki").click()
    expect(popup.value.locator("#wikiDiff")).to_be_visible()
    return popup.value


def test_two_captions_reach_the_wikis_diff(page, app, lab, title):
    review(page, app, title)
    expect(page.locator("#review-list")).to_contain_text("2 findings in 3 images")
    page.get_by_role("button", name="Draft captions for 2 images").click()
    expect(page.locator("#review-progress")).to_contain_text("Drafts are ready")
    expect(page.locator("#review-list .wa-best")).to_have_count(2)

    caption = edit(page, SMEATON)
    expect(caption).to_have_value("Smeaton's_Tower_drawing.png")
    page.locator("#review-drafts .wa-draft").first.get_by_role("button").click()
    expect(caption).not_to_have_value("Smeaton's_Tower_drawing.png")
    drafted = caption.input_value()
    accept(page, 1)

    old = "The [[Trinity House]] tower.<ref>A list.</ref>"
    expect(edit(page, DOUGLASS)).to_have_value(old)
    caption.fill("The fourth tower | Łódź")
    expect(page.locator("#review-checks")).to_contain_text("[[Trinity House]], <ref>A list.</ref>")
    accept(page, 2)

    page.reload()
    page.get_by_role("tab", name="Review the article").click()
    expect(page.locator("#pending-edit")).to_contain_text("Your edit: 2 changes")
    wiki = hand_off(page)
    expected = LIGHTHOUSE.replace("Smeaton's_Tower_drawing.png", drafted)
    expected = expected.replace(old, "The fourth tower &#124; Łódź")
    assert wiki.locator("#wpTextbox1").input_value() == expected
    expect(wiki.locator(".diff-addedline")).to_have_count(2)
    expect(wiki.locator(".diff-deletedline")).to_have_count(2)
    assert lab.text(title) == LIGHTHOUSE.strip()


def test_edits_made_in_between_survive(page, app, lab, title):
    review(page, app, title)
    edit(page, SMEATON).fill("The third tower")
    accept(page, 1)
    before_hand_off = f"Added first.\n{LIGHTHOUSE}"
    lab.save(title, before_hand_off)
    wiki = hand_off(page)
    expect(page.locator("#edit-message")).to_contain_text("your changes carried over")
    expect(wiki.locator(".diff-addedline")).to_have_count(1)

    after_hand_off = before_hand_off.replace("operates it", "runs it")
    lab.save(title, after_hand_off)
    wiki.locator("#wpSave").click()
    expect(wiki.locator("figcaption, .thumbcaption", has_text="The third tower")).to_be_visible()
    assert lab.text(title) == after_hand_off.strip().replace(
        "Smeaton's_Tower_drawing.png", "The third tower"
    )

    review(page, app, title)
    expect(page.locator("#pending-edit")).to_contain_text("Your edit: 0 changes")


def test_a_conflict_is_shown_and_nothing_is_handed_off(page, app, lab, title):
    review(page, app, title)
    edit(page, SMEATON).fill("Mine")
    accept(page, 1)
    lab.save(title, LIGHTHOUSE.replace("Smeaton's_Tower_drawing.png", "Theirs"))
    with page.expect_popup() as popup:
        page.get_by_role("button", name="Review on the wiki").click()
    pending = page.locator("#pending-edit")
    expect(pending).to_contain_text(re.compile("changed it to “Theirs”.*Yours was Mine", re.S))
    page.get_by_role("button", name="Drop my change").click()
    expect(pending).not_to_contain_text("Conflict")
    assert popup.value.is_closed()


def test_drafting_stops_and_a_good_caption_gets_drafts_only_on_request(page, app, lab):
    lab.save("Many lights", "[[File:Red disc.png|thumb|A disc]]" + f"[[File:{SMEATON}|thumb]]" * 30)
    review(page, app, "Many lights")
    page.get_by_role("button", name="Draft captions for 30 images").click()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#review-progress")).to_contain_text("Stopped")
    edit(page, "Red disc.png")
    page.get_by_role("button", name="Draft captions for this image").click()
    expect(page.locator("#review-drafts")).to_contain_text("Written by people, in the article")
    expect(page.locator("#review-progress")).to_contain_text("Stopped")
