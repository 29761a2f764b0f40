"""The screen below the browser: messages go straight to the tabs, with drafts made by hand."""

import json
import os
import re
import threading
import time
from dataclasses import replace
from html import unescape
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.lab import LIGHTHOUSE, free_port
from tests.pictures import encoded, lighthouse
from tests.ui.drafts import FAILED, PEOPLES, REASONED, SENTENCE
from tests.ui.editor import DOUGLASS, DUSK, SMEATON
from wiki_assist import Answer, Assistant
from wiki_assist.editing.browser_entries import KEYSTROKES
from wiki_assist.editing.worklist import MAX_READ_AHEAD
from wiki_assist.ui import tabs
from wiki_assist.ui.jobs import ModelLoading
from wiki_assist.ui.offers import Drafts, Subject
from wiki_assist.ui.uploads import UPLOAD_SECONDS, sweep_uploads, upload_advice

pytestmark = pytest.mark.usefixtures("no_drafts")


@pytest.fixture(autouse=True)
def uploads(monkeypatch, tmp_path):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))


class Screen:
    """Does a browser's part: keeps the regions, the address and the form."""

    def __init__(self, wiki, place=None, **settings):
        assistant = Assistant(wiki, **settings)
        self.tabs = tabs.Tabs(assistant, ModelLoading(assistant))
        self.place, self.regions, self.orders = place or {}, {}, {}
        self.reload()

    def reload(self):
        self.send("go", is_new=True, **self.place)

    def send(self, action, value="", is_new=False, entries=(), dialog="", **fields):
        """Send an action, and wait for all that it starts."""
        message = tabs.Message(
            tab="one", is_new=is_new, action=action, value=value, fields=fields, dialog=dialog
        )
        message.entries, message.place = dict(entries), self.place
        if (reply := self.tabs.answer(message, "")).get("forgotten"):
            return self.send(action, value, True, entries, dialog, **fields)
        self.regions |= reply["regions"]
        self.orders |= reply
        self.place = self.place if reply["place"] is None else reply["place"]
        tab = self.tabs._tabs["", "one"]
        if tab.task or tab.jobs.is_waiting:
            self.tabs.wait("one", "")
            self.send("refresh", dialog=dialog)

    def type(self, **texts):
        for name, text in texts.items():
            field = self.orders["form"]["fields"][name]
            keys = {"stamp": field["stamp"], "was": field["text"], "text": text}
            self.send("refresh", entries={KEYSTROKES: json.dumps(keys)})

    def field(self, name):
        return self.orders["form"]["fields"][name]["text"]

    def __getitem__(self, region):
        return " ".join(unescape(re.sub("<[^>]*>", " ", self.regions[region])).split())

    def offered(self):
        return re.findall(r'data-action="take"[^>]*data-value="(.*?)"', self.regions["drafts"])


@pytest.fixture
def screen(lab, title):
    return Screen(lab.url, {"article": title, "image": DUSK})


def test_a_reason_is_marked_with_its_sentence_and_one_press_cites_it(screen):
    assert screen.offered() == [REASONED.text, PEOPLES.text]
    marked = re.findall(r'wa-reason"[^>]*>([^<]*)', screen.regions["drafts"])
    assert marked == ["on a reef marked since 1698"]
    assert SENTENCE in screen["drafts"]
    screen.send("cite", REASONED.text)
    assert screen.field("caption") == f"{REASONED.text}<ref>A pilot book.</ref>"
    assert screen["gap"] == "The file page says little."
    assert "A machine translation of the file's description: A tower" in screen["subject"]
    assert "1 draft failed the checks Zanzibar at dusk No source." in screen["drafts"]
    screen.send("take", FAILED.text)
    assert "Zanzibar" not in screen.field("caption")


def test_another_articles_caption_has_highlights(lab):
    lab.upload({"Twice used.png": (lighthouse("#321"), "A tower")})
    lab.save("First use", "[[File:Twice used.png|thumb|Ann at the tower]]")
    lab.save("Second use", "[[File:Twice used.png|thumb]]")
    screen = Screen(lab.url, {"article": "Second use"})
    assert screen.offered()[2] == "Ann at the tower"
    assert re.search(r'<mark class="wa-person">Ann<', screen.regions["drafts"])


def test_drafts_for_reference_take_no_number_and_the_switch_is_kept(lab, title):
    screen = Screen(lab.url, {"article": title, "image": DUSK}, model_text="reference-only")
    assert screen.offered() == [PEOPLES.text]
    assert f"for reference only {REASONED.text}" in screen["drafts"]
    screen.type(caption=REASONED.text)
    screen.send("accept")
    assert "Whose words are they?" in screen["checks"]
    screen.send("state-author", "model")
    assert (screen.field("caption"), screen["bottom"][:9]) == (REASONED.text, "0 changes")
    screen.send("state-author", "own")
    assert screen["bottom"].startswith("1 change")

    screen.send("choose-model-text", "off")
    screen.reload()
    assert "reef" not in screen["drafts"] and "Zanzibar" not in screen["drafts"]
    screen.send("choose-model-text", "warn")
    screen.reload()
    assert screen.offered()[0] == REASONED.text


def test_steering_the_model_and_search_words_outlast_a_reload(screen):
    screen.send("steer", "forbid:Plymouth")
    screen.send("choose-model", "1")
    screen.reload()
    assert "wa-forbidden" in screen.regions["steering"]
    assert 'value="1" selected' in screen.regions["steering"]
    screen.send("find", "1")
    screen.send("search", query="red tower")
    screen.reload()
    assert "for “red tower”" in screen["results"]


def test_a_dropped_tab_is_rebuilt_and_shows_a_conflict_in_its_panel(
    screen, lab, title, monkeypatch
):
    screen.type(caption="Mine")
    monkeypatch.setattr(tabs, "IDLE_LIMITS", ((0, 0),))
    screen.tabs.drop_idle()
    assert not screen.tabs._tabs
    lab.save(title, LIGHTHOUSE.replace("The light at dusk", "Theirs"))
    screen.send("accept")
    assert re.search("Conflict.*“Theirs”.*You typed Mine.*Keep mine", screen["findings"])
    assert screen["bottom"].startswith("0 changes 1 conflict")


def test_the_first_suggestion_is_shown_while_its_reason_is_drafted(lab, title, monkeypatch):
    go_on, seen, reply = threading.Event(), [], tabs._reply

    def draft(subject, steering, model, job):
        job.share(Drafts(Answer([PEOPLES])), "Drafting more…")
        go_on.wait(60)
        return Drafts(Answer([PEOPLES, REASONED]))

    def watch(tab, dialog):
        if texts := [caption.text for caption in tab.offers.usable]:
            seen.append((texts, tab.loading.waiting_for(tab.offers.job, "Drafting")))
            go_on.set()
        return reply(tab, dialog)

    monkeypatch.setattr(Subject, "draft", draft)
    monkeypatch.setattr(tabs, "_reply", watch)
    Screen(lab.url, {"article": title})
    assert seen[0] == ([PEOPLES.text], "Drafting more…")
    assert seen[-1][0][:2] == [PEOPLES.text, REASONED.text]


def test_abandoned_tabs_are_dropped_by_number_and_by_age(monkeypatch):
    screen, now = Screen(f"127.0.0.1:{free_port()}"), time.monotonic()
    for name in range(160):
        screen.tabs._tab("", str(name), is_new=True)
    assert len(screen.tabs._tabs) <= 65
    for idle, left in ((0, 32), (200, 16), (800, 0)):
        with monkeypatch.context() as later:
            later.setattr(
                tabs, "time", SimpleNamespace(monotonic=lambda idle=idle: now + 60 + idle)
            )
            screen.tabs.drop_idle()
        assert len(screen.tabs._tabs) == left


def test_an_edit_published_after_many_others_and_reverted_is_in_the_history(screen, lab, title):
    screen.type(caption="Mine")
    screen.send("accept")
    screen.send("hand-off")
    sent = dict(screen.orders["hand_off"]["fields"])["wpTextbox1"]
    for text in (f"{LIGHTHOUSE}More.", f"{sent}\nMore.", LIGHTHOUSE):
        lab.save(title, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wiki_assist.wiki.site.MAX_REVISIONS", 2)
        screen.send("come-back", dialog="edit")
    assert "has since been reverted" in screen["message"]
    assert re.search("Your edit is empty.*History.*Mine.*Put back", screen["edit"])


@pytest.mark.parametrize("fate", ["been deleted", "become a redirect to"])
def test_a_page_that_is_gone_says_so_and_its_work_is_on_the_start_page(screen, lab, title, fate):
    screen.type(caption="Mine")
    screen.send("accept")
    if fate == "been deleted":
        lab.admin.pages[title].delete()
    else:
        lab.save(title, "#REDIRECT [[Discs]]")
    screen.send("hand-off")
    assert f"“{title}” has {fate}" in screen["message"]
    assert "hand_off" not in screen.orders
    screen.send("go")
    assert re.search("Unfinished work.*Mine", screen["resume"])


def test_a_link_to_the_media_viewer_opens_at_its_image(lab, title):
    screen = Screen(lab.url)
    screen.send("open-typed", f"{lab.url}/wiki/{title}#/media/File:{DOUGLASS}")
    assert screen.place["image"] == DOUGLASS


def test_a_reload_while_the_wiki_is_down_keeps_the_address():
    screen = Screen(f"127.0.0.1:{free_port()}", {"article": "Mill"})
    assert screen.place == {"article": "Mill"}
    assert "Could not reach" in screen["message"]
    assert "Try to open the article again" in screen["resume"]


def test_more_like_this_keeps_a_replacement_one(screen):
    screen.send("find-replacement")
    screen.send("search", query="Red disc.png")
    screen.send("find-similar")
    screen.send("search", query="Blue disc.jpg")
    screen.send("accept")
    screen.send("find-similar")
    screen.send("search", query="Red disc.png")
    screen.send("accept")
    assert f"Replace {DUSK} with Red disc.png" in screen["findings"]
    assert screen["bottom"].startswith("1 change")


def test_an_uploads_texts_outlast_a_reload_and_follow_it_to_commons(screen, lab, tmp_path):
    picture = lighthouse("#13579b")
    picture.save(path := tmp_path / "Own.png")
    screen.send("find", "2")
    screen.send("upload", str(path), name="Own.png")
    screen.type(caption="My tower", words="A tower")
    screen.reload()
    assert screen["subject"].startswith("Own.png")
    assert (screen.field("caption"), screen.field("words")) == ("My tower", "A tower")
    lab.upload({"Own tower at last.png": (picture, "A tower")})
    screen.send("back-to-search")
    screen.send("search", query="Own tower at last.png")
    assert (screen.field("caption"), screen.field("words")) == ("My tower", "A tower")


def test_words_beside_a_pasted_text_stay_with_their_picture(lab, tmp_path):
    screen = Screen(lab.url, {"mode": "text"})

    def choose(colour, words):
        (path := tmp_path / f"{colour}.png").write_bytes(encoded(lighthouse(colour)))
        screen.orders.pop("fills", None)
        screen.send("text-picture", str(path), about=words)
        return screen.orders.get("fills", {}).get("text-words", words)

    assert choose("red", "A red sky") == "A red sky"
    screen.send("caption-text", text="A story.", about="A red sky")
    assert (choose("blue", "A red sky"), choose("red", "")) == ("", "A red sky")


def test_uploads_are_swept_by_age_and_told_what_commons_would_refuse(tmp_path):
    for name, age in (("old", UPLOAD_SECONDS + 60), ("new", 60)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.png").touch()
        os.utime(tmp_path / name / "a.png", (time.time() - age,) * 2)
    sweep_uploads(tmp_path)
    assert [path.relative_to(tmp_path) for path in tmp_path.rglob("*.png")] == [Path("new/a.png")]
    convert, rename = upload_advice("IMG_4822.HEIC")
    assert (convert.split()[0], rename.split()[0]) == ("Convert", "Rename")
    assert upload_advice("Ludlow Castle keep.jpg") == []


def test_a_worklist_that_names_an_article_twice_opens_it_once(lab):
    lab.save("Twice listed", f"[[File:{SMEATON}|thumb]]")
    lab.save("Twice redirected", "#REDIRECT [[Twice listed]]")
    lab.save("Once listed", f"[[File:{DOUGLASS}|thumb]]")
    screen = Screen(lab.url)
    titles = f"Twice listed\nTwice redirected\n{lab.url}/wiki/Twice_listed\nOnce listed"
    screen.send("list-titles", titles=titles)
    screen.send("next-article", dialog="worklist")
    assert screen.place["article"] == "Once listed"
    assert "the same article as “Twice listed”" in screen["worklist"]


def test_one_press_reads_only_so_many_clean_articles(lab, monkeypatch):
    lab.save("Clean", f"[[File:{DUSK}|thumb|The light at dusk]]")
    clean, opened = Assistant(lab.url).open("Clean"), []
    monkeypatch.setattr(Assistant, "open", lambda _, t: opened.append(t) or replace(clean, title=t))
    screen = Screen(lab.url)
    screen.send("list-titles", titles="\n".join(f"Clean {n}" for n in range(500)))
    assert "had nothing to do" in screen["message"]
    assert len(opened) == 2 * MAX_READ_AHEAD
