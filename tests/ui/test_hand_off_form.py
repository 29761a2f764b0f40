"""What posting the hand-off's form does to a logged-in editor, from the same site and another."""

from html import escape

import pytest
from playwright.sync_api import expect

from tests.lab import PASSWORD
from wiki_assist.wiki.handoff import diff_form


@pytest.fixture(scope="module")
def prompted(lab):
    """The editor has asked to be prompted for a blank summary."""
    token = lab.site.get_token("csrf")
    lab.site.post("options", change="forceeditsummary=1|watchdefault=0", token=token)
    yield
    lab.site.post("options", change="forceeditsummary|watchdefault", token=token)


def post(page, app_url, form):
    fields = "".join(f'<input type=hidden name={n} value="{escape(v)}">' for n, v in form.fields)
    markup = f'<form method=post action="{escape(form.action)}">{fields}<button>Go</button></form>'
    page.route(app_url, lambda route: route.fulfill(body=markup, content_type="text/html"))
    page.goto(app_url)
    page.get_by_role("button", name="Go").click()


@pytest.mark.parametrize("app_host", ["127.0.0.1:7860", "localhost:7860"])
def test_the_editor_stays_logged_in_and_watching_and_publishes_at_once(
    page, lab, assistant, prompted, app_host
):
    title = f"Watched from {app_host.partition(':')[0]}"
    lab.save(title, "Old.")
    lab.site.post("watch", titles=title, token=lab.site.get_token("watch"))
    page.goto(f"{lab.url}/wiki/Special:UserLogin")
    page.fill("#wpName1", "Editor")
    page.fill("#wpPassword1", PASSWORD)
    page.click("#wpLoginAttempt")
    expect(page.locator("#pt-logout")).to_be_attached()
    # Chromium makes a cookie Lax by itself, but only once it is two minutes old.
    page.context.add_cookies([cookie | {"sameSite": "Lax"} for cookie in page.context.cookies()])

    form = diff_form(assistant.site.wiki, assistant.open(title), "New.", "Reword", app_host)
    post(page, f"http://{app_host}/", form)
    expect(page.locator(".diff-addedline")).to_contain_text("New")
    assert bool(form.notice) == app_host.startswith("localhost")
    if form.notice:
        expect(page.locator("#pt-logout")).not_to_be_attached()
        page.click("#wpDiff")
        page.check("#wpWatchthis")
    expect(page.locator("#pt-logout")).to_be_attached()
    page.click("#wpSave")
    page.wait_for_url("**/wiki/Watched*")

    reply = lab.site.get("query", titles=title, prop="info|revisions", inprop="watched")
    (saved,) = reply["query"]["pages"].values()
    assert (saved["revisions"][0]["user"], saved["revisions"][0]["comment"]) == ("Editor", "Reword")
    assert "watched" in saved
