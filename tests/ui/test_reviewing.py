"""Fixes, layout, licences and alt text, in Chromium, up to the real MediaWiki's diff."""

from playwright.sync_api import expect

from tests.lab import LIGHTHOUSE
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
)

UNTIDY = f"""\
[[File:{DUSK}|thumb|The [[light]] at dusk.]]
[[File:{SMEATON}|thumb|400px|The third tower.]]
== Later ==
[[File:{DOUGLASS}|thumb|The fourth tower.]]
== Discs ==
[[File:Red disc.png|thumb|A red disc.]]
"""

# Gives each visible text whose contrast with its ground is under WCAG's 4.5.
FAINT_TEXTS = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3)
    .map((value) => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? ground(element.parentElement) : colour;
  };
  return [...document.querySelectorAll("#wa-app *")]
    .filter((one) => one.checkVisibility() && !one.closest(":disabled"))
    .filter((one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .filter((one) => {
      const ratio = luminance(getComputedStyle(one).color) / luminance(ground(one));
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map((one) => one.textContent);
}"""


def test_findings_are_fixed_or_dismissed_and_images_are_arranged(page, app, lab):
    lab.save("Untidy", UNTIDY)
    page.goto(f"{app}?article=Untidy&image={DOUGLASS}")
    findings = page.locator("#wa-findings")
    findings.locator("[data-action=dismiss][data-value=full-stop]").click()
    expect(findings).to_contain_text("Dismissed")
    page.reload()
    select(page, SMEATON)
    findings.locator("[data-action=fix][data-value=fixed-size]").click()
    expect(findings.locator(".wa-done")).to_have_text("✓ Fixed: Sized in pixels, not with upright")
    button(page, "Fix all 3").click()
    expect(page.locator("#wa-edit tr")).to_have_count(4)
    page.keyboard.press("Escape")
    expect(field(page, "Caption")).to_have_value("The third tower")

    page.get_by_label("Side", exact=True).select_option("left")
    expect(page.locator("#wa-article .mw-halign-left img.wa-chosen")).to_be_visible()
    select(page, DUSK)
    page.get_by_label("Move to the section").select_option("Later")
    expect_changes(page, 6)
    select(page, "Red disc.png")
    button(page, "Remove").click()
    expect(page.locator("#wa-article img")).to_have_count(3)
    page.keyboard.press("z")
    expect(page.locator("#wa-article img")).to_have_count(4)
    page.keyboard.press("Alt+y")
    expect(findings).to_contain_text("Your edit removes this image")

    button(page, "Licences and review").click()
    expect(page.locator(".wa-licences tr", has_text=SMEATON)).to_contain_text("CC0")
    button(page, "Copy the review as wikitext").click()
    assert SMEATON in page.evaluate("navigator.clipboard.readText()")
    expect(button(page, "Copied")).to_be_hidden()
    expect(button(page, "Copy the review as wikitext")).to_be_visible()
    page.keyboard.press("Escape")
    assert hand_off(page).locator("#wpTextbox1").input_value().strip().split("\n") == [
        f"[[File:{SMEATON}|thumb|left|upright=1.6|The third tower]]",
        "== Later ==",
        f"[[File:{DUSK}|thumb|The [[light]] at dusk]]",
        f"[[File:{DOUGLASS}|thumb|The fourth tower.]]",
        "== Discs ==",
    ]


def test_text_with_no_room_between_two_images_starts_below_them(page, app, lab):
    lab.save("Squeezed", f"[[File:{DUSK}|thumb|left]][[File:{SMEATON}|thumb]]\nUnbroken.")
    page.goto(f"{app}?article=Squeezed")
    paragraph = page.locator("#wa-article p", has_text="Unbroken")
    lines = paragraph.evaluate("""(paragraph) => {
      const pane = paragraph.parentElement, range = new Range();
      const widths = [...pane.querySelectorAll("figure")].map((figure) => figure.offsetWidth);
      pane.style.width = `${widths[0] + widths[1] + 50}px`;
      range.selectNodeContents(paragraph);
      return range.getClientRects().length;
    }""")
    assert lines == 1


def test_alt_text_for_the_next_image_takes_only_typing_and_enter(page, app, title):
    page.goto(f"{app}?article={title}")
    button(page, "Alt 3").click()
    expect(field(page, "Alt text")).to_be_focused()
    expect(page.locator("#wa-alt-prompt")).not_to_be_empty()
    # With no pause, so that the next text begins while the last is being accepted.
    page.keyboard.type("Stripes\nGrey stone\n")
    expect_changes(page, 2)
    expect(button(page, "Alt 1")).to_be_visible()
    expected = LIGHTHOUSE.replace("|Smeaton's_", "|alt=Stripes|Smeaton's_")
    expected = expected.replace("left|The [[", "left|alt=Grey stone|The [[")
    assert hand_off(page).locator("#wpTextbox1").input_value() == expected


def test_the_screen_fits_a_phone_and_has_aa_contrast_in_both_modes(page, app, title):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{app}?article={title}")
    expect_selected(page, SMEATON)
    page.locator("#wa-drafts .wa-draft").first.click()
    expect(page.locator("#wa-checks")).to_contain_text("Not accepted yet")
    expect(button(page, "Review on the wiki")).to_be_in_viewport(ratio=1)
    for part in ("#wa-app", "#wa-panes", "#wa-panel"):
        assert page.locator(part).evaluate("part => part.scrollWidth") <= 390
    assert page.evaluate(FAINT_TEXTS) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator("#wa-app")).to_have_css("color-scheme", "dark")
    assert page.evaluate(FAINT_TEXTS) == []
    button(page, "Licences and review").click()
    expect(page.locator(".wa-licences")).to_be_visible()
    assert page.locator(".wa-licences").bounding_box()["width"] < 390
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
