"""From a section to an image in the real MediaWiki's diff, in Chromium."""

import re

from playwright.sync_api import expect

from tests.lab import NEVER_OFFERED, TOPIC
from tests.ui.test_reviewing import SMEATON, hand_off

DUSK = "Eddystone Lighthouse at dusk.png"


def result(page, file):
    return page.locator("#find-results").get_by_role("article", name=file)


def find(page, app, title):
    page.goto(f"{app}?article={title}")
    page.get_by_role("tab", name="Find an image").click()


def test_an_image_is_found_captioned_and_inserted(page, app, lab):
    lab.save("Lighthouse", TOPIC)
    find(page, app, "Lighthouse")
    page.get_by_label("Illustrate").click()
    page.get_by_role("option", name="Smeaton's Tower").click()
    page.get_by_role("button", name="Find images").click()
    card = result(page, SMEATON)
    expect(card).to_contain_text(re.compile("CC0.*wiki-assist.*name has.*Written by", re.S))
    for file in (*NEVER_OFFERED, DUSK):
        expect(page.locator("#find-results")).not_to_contain_text(file)
    expect(page.locator("#find-status")).to_contain_text("1 non-free")
    caption = card.locator(".wa-text").inner_text()
    card.get_by_role("button", name="Insert").click()
    expect(page.locator("#pending-edit")).to_contain_text("Your edit: 1 change")
    page.get_by_label("Alt text of the new image").fill("A striped tower")
    page.get_by_role("button", name="Put it in my edit").click()
    expect(page.locator("#pending-edit ins")).to_contain_text("alt=A striped tower")

    page.reload()
    wiki = hand_off(page)
    link = f"[[File:{SMEATON}|thumb|alt=A striped tower|{caption}]]"
    assert wiki.locator("#wpTextbox1").input_value() == TOPIC.replace(
        "}}\nThe", f"}}}}\n{link}\nThe"
    )
    expect(wiki.locator(".diff-addedline")).to_have_count(1)
    assert wiki.locator("#wpSummary").input_value().startswith("Add 1 image with wiki-assist")


def test_a_stubs_infobox_is_filled_under_its_template_data_names(page, app, lab):
    data = '{"params": {"name": {}, "photo": {}, "photo_caption": {}}}'
    lab.save(
        "Template:Infobox beacon", f"<noinclude><templatedata>{data}</templatedata></noinclude>"
    )
    stub = "{{Infobox beacon\n| name = Smeaton's Tower\n}}\nA lighthouse on Plymouth Hoe.\n"
    lab.save("Smeaton's Tower (stub)", stub)
    find(page, app, "Smeaton's Tower (stub)")
    page.get_by_role("button", name="Find images").click()
    caption = result(page, SMEATON).locator(".wa-text").inner_text()
    result(page, SMEATON).get_by_role("button", name="Insert").click()
    expect(page.locator("#placement")).to_contain_text("In the field “photo”")
    filled = stub.replace("\n}}", f"\n| photo = {SMEATON}\n| photo_caption = {caption}\n}}}}")
    assert hand_off(page).locator("#wpTextbox1").input_value() == filled


def test_an_image_is_replaced_and_its_comment_is_shown_and_kept(page, app, lab):
    box = (
        "{{{{Infobox tower\n| image = {} <!-- Do not change -->\n| alt = {}\n| caption = {}\n}}}}\n"
    )
    lead = "Smeaton's Tower is a red and white lighthouse on Plymouth Hoe.\n"
    lab.save("Smeaton's Tower (old)", box.format("Red disc.png", "A disc", "Old") + lead)
    page.goto(f"{app}?article=Smeaton's Tower (old)")
    page.get_by_role("tab", name="Review the article").click()
    page.get_by_role("button", name="Replace Red disc.png").click()
    result(page, SMEATON).get_by_role("button", name="Use instead").click()
    placement = page.locator("#placement")
    expect(placement).to_contain_text(
        re.compile("Now: Red disc.*New: Smeaton.*Do not change", re.S)
    )
    expect(placement.locator("img")).to_have_count(2)
    expect(page.locator("#pending-edit")).to_contain_text("Your edit: 0 changes")
    expect(page.get_by_label("Caption of the new image")).to_have_value("")
    page.get_by_label("Caption of the new image").fill("The tower")
    page.get_by_label("Alt text of the new image").fill("Stripes")
    page.get_by_role("button", name="Put it in my edit").click()
    expected = box.format(SMEATON, "Stripes", "The tower") + lead
    assert hand_off(page).locator("#wpTextbox1").input_value() == expected


def test_the_review_points_out_a_long_section_and_nothing_suitable_is_an_answer(page, app, lab):
    lab.save("Levy", "A levy.\n== Rates ==\n" + "Income tax is paid on wages each year. " * 40)
    page.goto(f"{app}?article=Levy")
    page.get_by_role("tab", name="Review the article").click()
    page.get_by_role("button", name="Find an image for Rates").click()
    expect(page.locator("#find-status")).to_contain_text("Nothing suitable for “Rates”")
    page.get_by_label("Search words").fill("blue disc")
    page.get_by_label("Search words").press("Enter")
    result(page, "Blue disc.jpg").get_by_role("button", name="More like this").click()
    expect(result(page, "Blue disc.jpg")).to_contain_text("much alike")
