"""The file of work, and what earlier releases left in a browser."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.editing.conftest import History, write
from tests.lab import LIGHTHOUSE
from wiki_assist.editing.browser_entries import KEYSTROKES, take_entries
from wiki_assist.editing.images import UploadedImage
from wiki_assist.editing.store import Store, StoreError, Unreadable
from wiki_assist.editing.work import Keystrokes, Preferences, Shown
from wiki_assist.editing.worklist import Worklists
from wiki_assist.errors import InputError

# Chromium's localStorage after some work in release 0.1.0. It is never made again.
ENTRIES = json.loads(Path(__file__).with_name("browser-0.1.0.json").read_text("utf-8"))
HOST = "127.0.0.1:55041"
STORED = Path(__file__).parents[1] / "release" / "stored"


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as file, file:
        file.execute(statement)


def set_aside(store):
    return [store.read(Unreadable, key).text for key in store.keys(Unreadable)]


def test_writers_at_once_lose_nothing_and_owners_share_nothing(tmp_path):
    def note(number):
        with Store(tmp_path / "work", "ann").change(Preferences) as preferences:
            preferences.read_notices.append(str(number))

    Store(tmp_path / "work")
    list(ThreadPoolExecutor(8).map(note, range(40)))
    assert len(Store(tmp_path / "work", "ann").read(Preferences).read_notices) == 40
    assert Store(tmp_path / "work", "tom").read(Preferences) == Preferences()


def test_a_failed_action_changes_nothing_and_a_full_disk_is_got_over(session):
    with pytest.raises(ZeroDivisionError), session.store.transaction():
        write(session, "Mill.jpg", caption="Mine")
        print(1 / 0)
    assert not session.work.is_unfinished
    session.store._run("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        write(session, "Mill.jpg", caption="Long " * 3000)
    session.store._run("PRAGMA max_page_count = 1000")
    write(session, "Mill.jpg", caption="Long " * 3000)
    assert session.resolution.count == 1


def test_an_unreadable_record_is_set_aside_and_a_newer_file_is_refused(wiki, session):
    run_sql(wiki.path, 'UPDATE records SET body = \'{"typed": "Cut sho\'')
    write(wiki.open(), "Mill.jpg", caption="Mine")
    assert set_aside(session.store) == ['{"typed": "Cut sho']
    run_sql(wiki.path, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer wiki-assist"):
        wiki.open()


def test_keystrokes_keep_what_another_tab_typed_and_stay_with_their_login(wiki, session):
    stamp = session.image("Mill.jpg").stamp("caption")
    for text in ("First tab", "Second tab"):
        keys = {KEYSTROKES: Keystrokes(stamp=stamp, was="The mill.", text=text).model_dump_json()}
        assert take_entries(Store(wiki.path, "another login"), keys) == []
        assert take_entries(session.store, keys) == [KEYSTROKES]
    assert session.image("Mill.jpg").text("caption") == "Second tab"
    assert session.history[0].change.new == "First tab"


def test_the_last_releases_entries_are_imported_whole_and_once(tmp_path):
    wiki = History(tmp_path / "work", LIGHTHOUSE, HOST, "Old light")
    store = Store(wiki.path)
    assert take_entries(store, ENTRIES) == list(ENTRIES)
    session = wiki.open()
    for words in ("|right|The tower in Łódź]]", "[[File:Red disc.png|thumb|A red disc]]"):
        assert words in session.resolution.wikitext
    assert session.resolution.has_model_text
    assert session.work.dismissed == ["full-stop|Douglass tower drawing.png"]
    dusk, _, _, douglass = session.images
    assert (dusk.text("caption"), dusk.words) == ("Half a th", "A light at sunset")
    upload = UploadedImage(session, "259b24658c5adb020936ab41d1f16e338291df0e", "Own.png", 0)
    assert upload.text("caption") == "My own picture"
    # Nothing says what the typed texts began from, so only an empty field is safe to write over.
    douglass.accept()
    assert "alt=Grey sto" in session.resolution.wikitext
    with pytest.raises(InputError, match="It now says “The light at dusk”"):
        dusk.accept()

    states = [entry.state for entry in Worklists(store, HOST).current.entries]
    assert states == ["handed off", "to do", "to do"]
    assert store.read(Preferences, HOST).read_notices == ["model text"]
    assert len(store.read(Shown).wordings) == ENTRIES["wiki-assist-shown"].count('"text"')
    assert [text[-7:] for text in set_aside(store)] == ["Cut sho"]

    session.drop("image|Red disc.png")
    take_entries(store, ENTRIES)
    assert (session.image("Red disc.png"), len(set_aside(store))) == (None, 1)


def test_an_edit_that_the_last_release_handed_off_is_not_put_back(tmp_path):
    wiki = History(tmp_path / "work", LIGHTHOUSE, HOST, "Sent light")
    published = LIGHTHOUSE.replace("Smeaton's_Tower_drawing.png", "Sent words")
    for text in [*[LIGHTHOUSE] * 9, published, LIGHTHOUSE]:
        wiki.save(text)
    take_entries(Store(wiki.path), ENTRIES)
    session = wiki.open()
    assert (len(session.news.reverted), session.resolution.count) == (1, 0)


@pytest.mark.parametrize(("version", "count"), [(1, 2), (2, 4)])
def test_the_first_releases_edits_follow_a_move_past_unreadable_entries(tmp_path, version, count):
    wiki = History(tmp_path / "work", (STORED / "page.wikitext").read_text("utf-8"))
    entries = {
        "wiki-assist-notes|wiki|Other": "{",
        "wiki-assist-notes|wiki|Mill": '{"format_version": 99}',
        "wiki-assist|wiki|Old name": (STORED / f"pending-{version}.json").read_text("utf-8"),
    }
    take_entries(store := Store(wiki.path), entries)
    assert wiki.open(asked="Old name").resolution.count == count
    assert len(set_aside(store)) == 2
