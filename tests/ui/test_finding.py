"""Adding and replacing images, in Chromium, up to the real MediaWiki's diff."""

import re

from PIL import Image
from playwright.sync_api import expect

from tests.lab import FILES, NEVER_OFFERED, TOPIC
from tests.pictures import encoded, lighthouse
from tests.ui.editor import (
    DOUGLASS,
    DUSK,
    SMEATON,
    button,
    expect_changes,
    expect_selected,
    field,
    hand_off,
    select,
    upload,
)

SEARCH = "Search words, or a file's name or link"


def result(page, file):
    return page.locator("#wa-results").get_by_role("article", name=file)


def name_a_file(page, file):
    field(page, SEARCH).fill(f"File:{file}")
    field(page, SEARCH).press("Enter")
    expect_selected(page, file)


def test_an_image_is_found_captioned_and_inserted_in_the_section_shown(page, app, lab):
    lab.save("Lighthouse", TOPIC)
    page.goto(f"{app}?article=Lighthouse")
    button(page, "Add an image to Smeaton's Tower").click()
    expect(result(page, SMEATON)).to_contain_text(
        re.compile(r"red and white.*\d+ × \d+.*CC0", re.S)
    )
    for file in (*NEVER_OFFERED, DUSK):
        expect(result(page, file)).to_have_count(0)
    button(result(page, SMEATON), "Reject").click()
    expect(result(page, SMEATON)).to_have_count(0)
    page.reload()
    button(page, "Search").click()
    expect(page.locator("#wa-results")).to_contain_text("Left out")
    expect(result(page, SMEATON)).to_have_count(0)
    button(page, "Allow them again").click()
    button(result(page, SMEATON), "Choose").click()
    expect(page.locator("#wa-findings")).to_contain_text("Not in your edit yet")
    field(page, "Caption").fill("First words")
    page.reload()
    expect(field(page, "Caption")).to_have_value("First words")
    page.keyboard.press("Enter")
    expect(page.locator("#wa-article figure", has_text="First words")).to_be_visible()

    select(page, DUSK)
    select(page, SMEATON)
    field(page, "Caption").fill("The tower")
    field(page, "Alt text").fill("Stripes")
    page.keyboard.press("Enter")
    link = f"[[File:{SMEATON}|thumb|alt=Stripes|The tower]]"
    wiki = hand_off(page)
    assert wiki.locator("#wpTextbox1").input_value() == TOPIC.replace("}}\n", f"}}}}\n{link}\n")
    assert wiki.locator("#wpSummary").input_value() == "Add 1 image with wiki-assist"


def test_an_infobox_is_filled_and_a_second_lead_image_goes_below_it(page, app, lab):
    data = '{"params": {"name": {}, "photo": {}, "photo_caption": {}}}'
    lab.save(
        "Template:Infobox beacon", f"<noinclude><templatedata>{data}</templatedata></noinclude>"
    )
    lab.save("Beacon", "{{Infobox beacon\n| name = Beacon\n}}\nA lighthouse.\n")
    page.goto(f"{app}?article=Beacon")
    for number, (file, place) in enumerate([(SMEATON, "field “photo”"), (DUSK, "below it")], 1):
        button(page, "Add an image to Lead").click()
        name_a_file(page, file)
        expect(page.locator("#wa-findings")).to_contain_text(place)
        field(page, "Caption").fill(f"Number {number}")
        page.keyboard.press("Enter")
        expect_changes(page, number)
    assert hand_off(page).locator("#wpTextbox1").input_value() == (
        "{{Infobox beacon\n| name = Beacon\n"
        f"| photo = {SMEATON}\n| photo_caption = Number 1\n}}}}\n"
        f"[[File:{DUSK}|thumb|Number 2]]\nA lighthouse.\n"
    )


def test_uploads_are_advised_on_and_one_that_commons_has_replaces_an_image(page, app, lab):
    box = "{{{{Infobox tower\n| image = {} <!-- Do not change -->\n| caption = {}\n}}}}\nA tower.\n"
    lab.save("Old tower", box.format("Red disc.png", "The [[disc]]"))
    page.goto(f"{app}?article=Old tower")
    button(page, "Replace").click()
    upload(page, "notes.jpg", b"plain words")
    expect(page.get_by_role("alert")).to_contain_text("not an image")

    exif = Image.Exif()
    exif[0x0112] = 6
    upload(page, "IMG_4822.HEIC", encoded(lighthouse().resize((400, 200)), "JPEG", exif=exif))
    expect(page.locator("#wa-findings")).to_contain_text(re.compile("Convert.*Rename", re.S))
    expect(page.locator("#wa-subject img")).to_have_js_property("naturalWidth", 200)
    expect(page.locator("#wa-gap")).not_to_be_empty()
    words = field(page, "What it shows, in your words")
    for place in ("Plymouth", "Falmouth"):
        words.fill(f"A lighthouse near {place}")
        expect(page.locator("#wa-drafts")).to_contain_text(place)
    button(page, "Choose another").click()
    upload(page, "IMG_4823.png", encoded(lighthouse("#123456")))
    expect_selected(page, "IMG_4823.png")
    expect(words).to_have_value("")

    button(page, "Choose another").click()
    upload(page, "copy.png", FILES[DOUGLASS][0])
    expect_selected(page, DOUGLASS)
    expect(page.locator("#wa-findings")).to_contain_text("Do not change")
    expect(page.locator("#wa-checks")).to_contain_text("Drops [[disc]]")
    expect_changes(page, 0)
    field(page, "Caption").fill("The tower")
    page.keyboard.press("Enter")
    expect(page.locator("#wa-bottom")).to_contain_text("1 warning")
    assert hand_off(page).locator("#wpTextbox1").input_value() == box.format(DOUGLASS, "The tower")


def test_a_set_for_the_whole_article_is_chosen_one_by_one(page, app, lab):
    sentences = {
        "Smeaton's Tower": "Smeaton's Tower is a red and white lighthouse on Plymouth Hoe. ",
        "Douglass's tower": "James Douglass built a granite tower on the Eddystone Rocks. ",
    }
    sections = (f"== {heading} ==\n{text * 30}\n" for heading, text in sentences.items())
    lab.save("Eddystone towers", "Four towers have stood here.\n" + "".join(sections))
    page.goto(f"{app}?article=Eddystone towers")
    button(page, "Propose a set of images").click()
    proposed = page.locator("#wa-set").get_by_role("article", name=SMEATON)
    expect(proposed).to_have_count(1)
    button(proposed, "Choose").click()
    expect_selected(page, SMEATON)
    page.keyboard.press("Enter")
    expect(page.locator("#wa-findings")).to_contain_text(f"Add {SMEATON} to “Smeaton's Tower”")
    button(page, "Propose a set of images").click()
    expect(proposed).to_contain_text("In your edit")

    page.keyboard.press("Escape")
    button(page, "Add an image to Douglass's tower").click()
    name_a_file(page, "Red disc.png")
    field(page, "Caption").fill("A disc")
    page.keyboard.press("Enter")
    expect_changes(page, 2)
    button(page, "Propose a set of images").click()
    expect(page.locator("#wa-set")).to_contain_text("This section has an image now")
    expect(page.locator("#wa-set").get_by_role("article", name=DOUGLASS)).to_have_count(0)


def test_an_alternative_comes_with_its_caption_and_is_swapped_in(page, app, lab):
    text = "Smeaton's Tower is a red and white lighthouse on Plymouth Hoe in Devon."
    lab.save("Smeaton's Tower", f"[[File:Red disc.png|thumb|Zanzibar]]\n{text}\n")
    page.goto(f"{app}?article=Smeaton's Tower&image=Red disc.png")
    button(page, "Alternatives").click()
    alternative = result(page, SMEATON)
    expect(alternative.locator(".wa-text")).to_contain_text("Smeaton")
    expect(alternative).not_to_contain_text("Zanzibar")
    caption = alternative.locator(".wa-text").inner_text()
    button(alternative, "Swap in").click()
    expect(field(page, "Caption")).to_have_value(caption)
    page.keyboard.press("Enter")
    expect_changes(page, 1)
    wikitext = hand_off(page).locator("#wpTextbox1").input_value()
    assert wikitext == f"[[File:{SMEATON}|thumb|{caption}]]\n{text}\n"
