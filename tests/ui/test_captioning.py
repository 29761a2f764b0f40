"""From a worklist to a published caption, in Chromium, with the real MediaWiki and model."""

import re

from gradio.context import Context
from playwright.sync_api import expect

from tests.lab import LIGHTHOUSE, free_port
from tests.ui.editor import (
    DOUGLASS,
    DUSK,
    SMEATON,
    button,
    come_back,
    expect_changes,
    expect_selected,
    field,
    hand_off,
    publish,
    select,
    type_in_the_box,
)
from wiki_assist import Assistant
from wiki_assist.server.serving import Server


def test_an_article_of_a_worklist_takes_three_keys_up_to_the_wikis_diff(page, app, lab):
    texts = {
        "Backlog A": f"Clean.\n[[File:{DUSK}|thumb|The light at dusk]]",
        "Backlog B": f"The third tower stands on Plymouth Hoe.\n[[File:{SMEATON}|thumb]]",
        "Backlog C": f"Clean too.\n[[File:{DUSK}|thumb|The light at dusk]]",
        "Backlog D": f"The fourth tower.\n[[File:{DOUGLASS}|thumb]]",
    }
    for title, text in texts.items():
        lab.save(title, f"{text}\n[[Category:Backlog]]")
    page.goto(app)
    type_in_the_box(page, "Category:Backlog")
    expect_selected(page, SMEATON)
    first = page.locator("#wa-drafts .wa-draft").first
    expect(first).to_be_visible()
    expect(field(page, "Caption")).to_have_value("")
    suggested = first.locator(".wa-text").inner_text()

    page.keyboard.press("Alt+1")
    page.keyboard.press("Enter")
    expect_changes(page, 1)
    wiki = hand_off(page)
    assert f"|thumb|{suggested}]]" in wiki.locator("#wpTextbox1").input_value()
    assert suggested not in lab.text("Backlog B")
    publish(wiki)
    come_back(page)
    expect(page.locator("#wa-message")).to_contain_text("The wiki now has your change")
    expect_changes(page, 0)

    page.keyboard.press("Alt+n")
    expect_selected(page, DOUGLASS)
    page.reload()
    button(page, "Worklist: 4 of 4").click()
    expect(page.locator(".wa-entries .wa-item")).to_have_text(
        [re.compile(s, re.S) for s in ("clean", "published", "clean", "1 without a caption")]
    )
    field(page, "From pasted titles").fill("* [[No such light]]\n* [[Backlog D]] – needs a caption")
    button(page, "List the titles").click()
    button(page, "Worklist: 2 of 2").click()
    field(page, "From a search").fill("dovetailed")
    button(page, "List the results").click()
    expect_selected(page, SMEATON)


def test_nothing_typed_is_lost_and_nothing_is_left_out(page, lab, title, captioner, monkeypatch):
    port = free_port()

    def start():
        monkeypatch.setattr(Context, "id", 0)  # as in a new process
        server = Server(Assistant(lab.url, captioners={"t5pp": captioner}))
        return server, server.launch("127.0.0.1", port)

    server, url = start()
    page.goto(url)
    field(page, "Article, link, category or list").press_sequentially(title[:20])
    button(page, title).click()
    page.locator("#wa-article img[src*=Douglass]").click()
    expect_selected(page, DOUGLASS)
    old = "The [[Trinity House]] tower.<ref>A list.</ref>"
    expect(caption := field(page, "Caption")).to_have_value(old)
    caption.fill(typed := "The tower | of James Douglass in Zanzibar")
    expect(page.locator("#wa-checks")).to_contain_text("Drops <ref>A list.</ref>")
    expect(page.locator("#wa-checks .wa-faulty").last).to_contain_text("Zanzibar")
    expect(page.locator("#wa-article .wa-unconfirmed")).to_have_text(typed)
    page.locator("#wa-checks mark", has_text="Douglass").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("granite tower built by James Douglass")

    select(page, DUSK)
    page.go_back()
    expect(caption).to_have_value(typed)
    lab.save(title, f"Added first.\n{LIGHTHOUSE}")
    page.reload()
    expect(caption).to_have_value(typed)
    select(page, DUSK)
    with page.expect_popup() as refused:
        button(page, "Review on the wiki").click()
    expect(page.get_by_role("alert")).to_contain_text("is not in your edit yet")
    expect_selected(page, DOUGLASS)

    server.close()
    server, _ = start()
    caption.press("Enter")
    expect_changes(page, 1)
    assert refused.value.is_closed()
    lab.save(title, latest := f"Added last.\n{LIGHTHOUSE}")
    wiki = hand_off(page)
    expect(page.locator("#wa-message")).to_contain_text("carried over")
    written = latest.replace(old, typed.replace("|", "&#124;"))
    assert wiki.locator("#wpTextbox1").input_value() == written
    assert wiki.locator("#wpSummary").input_value() == "Edit 1 image caption with wiki-assist"

    publish(wiki)
    lab.save(title, latest)
    page.reload()
    expect(page.locator("#wa-message")).to_contain_text("has since been reverted")
    expect_changes(page, 0)
    server.close()


def test_a_conflict_stops_the_hand_off_until_it_is_settled(page, app, lab, title):
    page.goto(f"{app}?article={title}&image={SMEATON}")
    expect_selected(page, SMEATON)
    field(page, "Caption").fill("Mine")
    page.keyboard.press("Enter")
    expect_changes(page, 1)
    lab.save(title, LIGHTHOUSE.replace("Smeaton's_Tower_drawing.png", "Theirs"))
    page.keyboard.press("Control+Enter")
    expect(page.locator("#wa-edit")).to_contain_text(re.compile("“Theirs”.*Yours was.*Mine", re.S))
    button(page.locator("#wa-edit"), "Keep mine").click()
    expect(page.locator("#wa-edit tr del")).to_have_text("Theirs")
    page.keyboard.press("Escape")
    assert "|left|Mine]]" in hand_off(page).locator("#wpTextbox1").input_value()


def test_a_wikis_text_stays_text_and_reference_only_drafts_cannot_be_taken(page, serve, lab):
    lab.save("Scripted", '<span class="wa-add">${window.hacked=1}</span>[[File:Script.png|thumb]]')
    page.goto(serve(lab.url, model_text="reference-only") + "?article=Scripted")
    expect(page.locator("#wa-subject")).to_contain_text("<script>window.hacked=1</script>")
    expect(page.locator("#wa-article")).to_contain_text("${window.hacked=1}")
    expect(page.locator("#wa-drafts .wa-draft").first).to_be_visible()
    assert page.locator(".wa-draft[data-action]:has(.wa-by-model)").count() == 0
    assert page.evaluate("window.hacked") is None
    type_in_the_box(page, "Disc uses")
    expect(page.locator("#wa-banners")).to_contain_text("redirects to “Discs”, at “Uses”")
    type_in_the_box(page, "No such page")
    expect(page.get_by_role("alert")).to_contain_text("There is no page “No such page”")
