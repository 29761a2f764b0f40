"""What an editor does on the screen, in the words of its labels."""

from playwright.sync_api import expect

DUSK = "Eddystone Lighthouse at dusk.png"
SMEATON = "Smeaton's Tower drawing.png"
DOUGLASS = "Douglass tower drawing.png"


def button(page, name, exact=True):
    return page.get_by_role("button", name=name, exact=exact)


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def type_in_the_box(page, text):
    box = field(page, "Article, link, category or list")
    box.fill(text)
    box.press("Enter")


def expect_selected(page, file):
    expect(page.locator("#wa-subject h2")).to_have_text(file)


def select(page, file):
    page.locator("#wa-images").get_by_title(file).click()
    expect_selected(page, file)


def expect_changes(page, count):
    expect(button(page, f"{count} change{'s' * (count != 1)}")).to_be_visible()


def upload(page, name, data, label="Upload"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.get_by_label(label, exact=True).set_input_files(file)


def hand_off(page):
    """Give the tab with the wiki's diff."""
    with page.expect_popup() as popup:
        page.keyboard.press("Control+Enter")
    expect(popup.value.locator("#wikiDiff")).to_be_visible()
    return popup.value


def publish(wiki):
    wiki.locator("#wpSave").click()
    expect(wiki.locator("body.action-view")).to_be_visible()
    wiki.close()


def come_back(page):
    """A headless browser's tabs all have the focus, so it is never regained by itself."""
    page.evaluate("dispatchEvent(new Event('focus'))")
