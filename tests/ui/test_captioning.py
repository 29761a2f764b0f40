"""In Chromium, against the real MediaWiki and the shipped model."""

import re

from PIL import Image
from playwright.sync_api import expect

from tests.lab import FILES, free_port
from tests.pictures import blank_png, encoded, lighthouse
from tests.ui.conftest import open_article


def upload(page, name, data):
    remove = page.locator("#upload").get_by_label("Clear")
    if remove.count():
        remove.click()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("#upload input[type=file]").set_input_files(file)


def test_from_a_title_to_wikitext(page, app):
    page.goto(app)
    expect(page.locator("#views")).to_have_css("display", "none")
    page.get_by_placeholder("Article title or link").press_sequentially("Eddy")
    page.get_by_role("button", name="Eddystone Lighthouse").click()
    page.get_by_label("Section", exact=True).click()
    page.get_by_role("option", name="Move to Plymouth Hoe").click()
    expect(page.locator("#section-text")).to_contain_text("rebuilt on Plymouth Hoe as a memorial")
    page.get_by_role("button", name="Smeaton's Tower drawing.png").press("Enter")

    drafts = page.locator("#caption-drafts .wa-draft")
    expect(drafts.first.locator("mark").first).to_be_visible()
    expect(drafts.first).to_contain_text(re.compile("Written by.*file page", re.S))
    expect(page.locator("#caption-drafts")).to_contain_text("WP:NEWLLM")
    expect(page.locator("#caption-subject")).to_contain_text(
        re.compile("Smeaton's_Tower_drawing.*red and white.*CC0.*Move to Plymouth Hoe", re.S)
    )

    wikitext = page.locator("#wikitext textarea")
    last = drafts.last.locator(".wa-text").inner_text()
    drafts.last.get_by_role("button").click()
    expect(wikitext).to_have_value(f"[[File:Smeaton's Tower drawing.png|thumb|{last}]]")
    page.get_by_label("Your caption").fill("The tower | in Zanzibar")
    ready = "[[File:Smeaton's Tower drawing.png|thumb|The tower &#124; in Zanzibar]]"
    expect(wikitext).to_have_value(ready)
    expect(page.locator("#caption-checks")).to_contain_text(
        re.compile("Zanzibar.*in neither", re.S)
    )
    expect(page.get_by_role("textbox", name="Textbox")).to_have_count(0)  # the storage's own
    page.locator("#wikitext button").click()
    assert page.evaluate("navigator.clipboard.readText()") == ready


def test_an_upload_is_captioned_after_bad_ones_are_refused(page, app):
    page.goto(app)
    open_article(page, "No such page")
    expect(page.get_by_role("alert")).to_contain_text("There is no page “No such page”")
    open_article(page, "Eddystone Lighthouse")
    page.get_by_role("tab", name="Upload").click()
    upload(page, "notes.jpg", b"plain words")
    expect(page.get_by_role("alert")).to_contain_text("not an image")
    upload(page, "huge.png", blank_png(20_000, 10_000))
    expect(page.get_by_role("alert")).to_contain_text("more than 120 megapixels")

    page.get_by_label("What it shows").fill("Smeaton's Tower seen from Plymouth Sound")
    exif = Image.Exif()
    exif[0x0112] = 6
    upload(page, "IMG_0042.jpg", encoded(lighthouse().resize((400, 200)), "JPEG", exif=exif))
    expect(page.locator("#caption-drafts .wa-draft").first).to_be_visible()
    expect(page.locator("#caption-subject")).to_contain_text("Upload Wizard")
    expect(page.locator("#caption-subject img")).to_have_js_property("naturalWidth", 200)
    expect(page.locator("#wikitext textarea")).to_have_value(re.compile(r"IMG_0042"))
    expect(page.get_by_role("alert")).to_have_count(0)

    upload(page, "copy.png", FILES["Douglass tower drawing.png"][0])
    expect(page.locator("#caption-subject")).to_contain_text("already on the wiki, as “Douglass")


def test_a_commons_description_is_text_and_reference_only_drafts_cannot_be_used(page, serve, lab):
    page.goto(serve(lab.url, model_text="reference-only") + "?article=Disc+uses")
    expect(page.locator("#article-heading")).to_contain_text("redirects to “Discs”, at “Uses”")
    page.get_by_role("tab", name="Commons").click()
    page.get_by_label("File name or URL").fill("File:Script.png")
    page.get_by_role("button", name="Caption this file").click()
    subject = page.locator("#caption-subject")
    expect(subject).to_contain_text("<script>window.hacked=1</script>")
    expect(subject).to_contain_text("${window.hacked=1} {{value}}")
    machine = page.locator(".wa-draft", has=page.get_by_text("Written by the model", exact=True))
    expect(page.locator(".wa-draft").first).to_be_visible()
    assert machine.get_by_role("button").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_dead_wiki_gives_one_message_each_time(page, serve):
    page.goto(serve(f"127.0.0.1:{free_port()}"))
    open_article(page, "Mill")
    expect(page.get_by_role("alert")).to_contain_text("Could not reach 127.0.0.1")
    open_article(page, "A|B")
    expect(page.get_by_role("alert")).to_contain_text("cannot hold the character")
