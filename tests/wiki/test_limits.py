"""Behind the stand-in for Wikimedia's gateway. The clock moves only while a request waits."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.lab import LIGHTHOUSE
from wiki_assist import Assistant, PendingEdit, WikiError
from wiki_assist.editing.attribution import Origin
from wiki_assist.reports.batch import BatchRun
from wiki_assist.review.elsewhere import texts_elsewhere
from wiki_assist.search.eligibility import objection
from wiki_assist.wiki import file_pages, files, transport
from wiki_assist.wiki.contact import Visitor, download_pool, user_agent, working_for

DISCS = ["Red disc.png", "Blue disc.jpg", "Grün & disc.png"]


@pytest.fixture
def identified(gateway, tmp_path):
    return Assistant(gateway.wiki, contact="User:Editor", index=str(tmp_path / "index"))


@pytest.fixture
def many_files(lab, monkeypatch):
    """The lab asks its commons about each file apart, which takes long on a busy machine."""
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", (4, 180))
    monkeypatch.setattr(transport, "DEADLINE_SECONDS", 180)
    lab.script("up", MWLAB_CACHE="1")
    yield
    lab.script("up")


def test_an_identified_editor_reviews_fifty_images_and_finds_one_with_no_429(
    identified, gateway, lab, clock, many_files
):
    # They are narrow, and have no description, so that every fallback is needed too.
    tiles = {f"Tile {n}.png": (Image.new("RGB", (130, 100), (n, 0, 0)), "") for n in range(50)}
    lab.upload(tiles)
    section = "\n== Smeaton's Tower ==\nJohn Smeaton built a red and white lighthouse."
    lab.save("Tiles", "".join(f"[[File:{name}|thumb]]" for name in tiles) + section)

    article = identified.open("Tiles")
    assert len(identified.review(article)) == len(article.files) == 50
    assert len(gateway.api_requests) <= 8
    assert {file.licence for file in article.files.values()} == {""}
    assert all(identified.site.files.thumbnail(file) for file in article.files.values())
    texts_elsewhere(identified.site.wiki, identified.site.files, article, article.images, "caption")
    found = identified.suggest(article, 1)
    assert (found.good + found.weak)[0].file.name == "Smeaton's Tower drawing.png"
    assert (gateway.refusals, clock.now) == ([], 0)
    assert all(request.client.endswith("User%3AEditor") for request in gateway.log)


def test_an_unidentified_editor_captions_and_hands_off_without_a_wait(
    gateway, lab, clock, with_model
):
    infobox = "{{Infobox landmark|view=Red disc.png|view_words=In {{Unknown|1}}}}"
    lab.save("Project:Item/Reef light", "Q900")
    lab.save("Reef light", f"{infobox}{LIGHTHOUSE}[[File:Absent.png|thumb]]")
    assistant = Assistant(gateway.wiki)
    assert assistant.site.wiki.needs_contact
    assert [assistant.site.wiki.suggest_titles("Reef light"[:n]) for n in range(2, 10)] == [{}] * 8

    article = assistant.open("Reef light")
    assert "Smeaton" in assistant.site.wiki.render(article.title, revision=article.revision)
    ((image, captions),) = assistant.draft(article, [article.images[2]])
    pending = PendingEdit().accept(article.page, image, "caption", captions[0].text, Origin())
    article = assistant.reopen(article)
    form = assistant.hand_off(article, pending.resolve(article.page))

    assert captions[0].text in dict(form.fields)["wpTextbox1"]
    assert len(gateway.api_requests) <= 10
    assert (gateway.refusals, clock.now) == ([], 0)


def test_requests_are_paced_with_a_count_and_a_name_ends_the_wait(gateway, clock, caplog):
    caplog.set_level("INFO", "wiki_assist")
    assistant, shown = Assistant(gateway.wiki), []
    clock.on_sleep = lambda: shown.append(assistant.site.wiki.pause.seconds)
    for _ in range(20):
        assistant.site.wiki.revision("Locked")
    assert (shown, assistant.site.wiki.pause) == (list(range(61, 0, -1)), None)
    assert caplog.messages[1] == (
        "Without a contact, Wikimedia allows 10 requests a minute. Going on in 51 s."
    )

    clock.on_sleep = lambda: assistant.identify("Editor")
    assistant.site.wiki.revision("Locked")
    assert (clock.now, assistant.site.wiki.needs_contact, gateway.refusals) == (62, False, [])


def test_each_visitor_sends_their_own_contact_and_has_their_own_count(gateway, clock):
    site = Assistant(gateway.wiki).site
    for name in ("User:Ann", "User:Bo", ""):
        with working_for(Visitor(name)), download_pool() as pool:
            for _ in range(5):
                site.wiki.revision("Locked")
                pool.submit(site.wiki.search_articles, "Locked").result()
            assert site.wiki.needs_contact == (not name)
    senders = [request.client.rpartition("%3A")[2] for request in gateway.log]
    assert (senders, clock.now) == (["Ann"] * 10 + ["Bo"] * 10 + [""] * 10, 0)


def test_requests_that_queue_behind_a_refused_one_keep_its_pause(identified, gateway, monkeypatch):
    pacer, all_queued = identified.site.wiki.transport.pacer, threading.Barrier(3)
    wait_for_turn, has_queued = pacer.wait_for_turn, threading.local()

    def queue_together(*arguments, **options):
        wait_for_turn(*arguments, **options)
        if not vars(has_queued):
            has_queued.once = True
            all_queued.wait(60)

    monkeypatch.setattr(pacer, "wait_for_turn", queue_together)
    gateway.fault = lambda *_: (429, {"Retry-After": 600}, b"")
    with ThreadPoolExecutor(3) as threads:
        calls = [threads.submit(identified.site.wiki.revision, "Locked") for _ in range(3)]
    assert all("asks for a pause" in str(call.exception()) for call in calls)
    assert len(gateway.refusals) == 1


@pytest.mark.parametrize("pause", [60, 600])
def test_a_batch_of_thirty_articles_survives_a_pause(identified, gateway, clock, pause):
    titles = [f"Locked#{number}" for number in range(30)]
    records = BatchRun(identified, with_captions=False, progress=None).records(titles)
    done = [next(records) for _ in range(10)]
    if pause == 60:
        gateway.spend(user_agent("User:Editor", identified.site.wiki.address), 200)
    else:
        gateway.fault = lambda *_: None if clock.now else (429, {"Retry-After": pause}, b"")
    done += records
    assert [record.as_json().get("error") for record in done] == [None] * 30
    assert (len(gateway.refusals), clock.now) == (1, pause)


def test_a_throttled_picture_is_captioned_from_its_words_and_pauses_no_other_host(
    gateway, clock, with_model, monkeypatch
):
    gateway.fault = lambda site, _: (429, {"Retry-After": 600}, b"") if site == "media" else None
    # No earlier test has embedded a picture under this key.
    monkeypatch.setattr("wiki_assist.FileInfo.thumbnail_key", "never downloaded")
    assistant = Assistant(gateway.wiki, contact="User:Editor")
    article = assistant.open("Eddystone Lighthouse")
    for image in article.images[:2]:
        assert assistant.caption(article, image)
    assert assistant.reopen(article).revision == article.revision
    assert (len(gateway.refusals), clock.now) == (1, 0)
    with pytest.raises(WikiError, match="600 seconds"):
        assistant.site.files.thumbnail(article.file_of(article.images[0]))


def test_a_file_of_no_size_spoils_no_other(identified, gateway):
    # The lab takes no such upload, so the gateway plays Wikimedia's replies about it.
    info = {"canonicaltitle": "File:Void.svg", "width": 0, "height": 0}
    void = {"title": "File:Void.svg", "imagerepository": "shared", "imageinfo": [info]}
    refusal = json.dumps({"error": {"code": "urlparamnormal"}}).encode()
    gateway.fault = lambda _, text: (
        (200, {}, refusal) if "Void.svg" in text and "iiurlwidth" in text else None
    )
    gateway.amend = lambda reply: [
        page.update(void) for page in reply.get("pages", []) if page["title"] == void["title"]
    ]
    found = identified.site.files.info([*DISCS, "Void.svg"])
    assert [bool(file.thumb_url) for file in found.values()] == [True, True, True, False]
    assert [found[name].licence for name in DISCS] == ["CC0"] * 3


def test_one_slow_file_page_spoils_few_others(identified, gateway, monkeypatch):
    monkeypatch.setattr(file_pages, "FILES_PER_SLOW_CALL", 2)
    gateway.fault = lambda _, text: (
        (504, {}, b"") if DISCS[2] in text and "|extmetadata" in text else None
    )
    found = identified.site.files.info(DISCS).values()
    assert [(f.licence, f.is_partial) for f in found] == [("CC0", False)] * 2 + [("", True)]
    assert all(file.thumb_url for file in found)
    assert [objection(file) for file in found] == ["", "", "page not read"]


def test_a_much_used_file_starves_no_other(identified, lab, monkeypatch):
    monkeypatch.setattr(files, "USES_PER_CALL", 2)
    lab.save("Blue things", "[[File:Blue disc.jpg]]")
    assert all(identified.site.files.usage(DISCS).values())


def test_the_bad_image_list_and_its_exceptions(assistant, lab):
    lab.upload({"Shocking.png": (Image.new("RGB", (400, 300), "pink"), "{{Cc-zero}}")})
    lab.admin.pages["MediaWiki:Bad image list"].edit("* [[:File:Shocking.png]] [[Surgery]]", "test")
    for title, is_bad in [("Surgery", False), ("Picnic", True)]:
        lab.save(title, "[[File:Shocking.png|thumb]]")
        assert assistant.open(title).files["Shocking.png"].is_bad == is_bad
    assert objection(assistant.file("Shocking.png")) == "on the bad image list"
