"""A wiki that misbehaves, played by a server on loopback."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pytest

from tests.lab import free_port
from wiki_assist import Assistant
from wiki_assist.errors import WikiError
from wiki_assist.rows import read_records
from wiki_assist.wiki import transport
from wiki_assist.wiki.contact import Visitor, download_pool, working_for
from wiki_assist.wiki.file_info import from_reply
from wiki_assist.wiki.replies import PageReply

TITLES = (200, {}, json.dumps({"query": {"prefixsearch": [{"title": "Mill"}]}}))


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self)
        status, headers, body = self.server.replies[
            min(len(self.server.seen), len(self.server.replies)) - 1
        ]
        if not status:
            self.server.released.wait(10)
            return
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):  # the client may have given up
            if "X-Drip" not in headers:
                self.wfile.write(body if isinstance(body, bytes) else body.encode())
            while "X-Drip" in headers and not self.server.released.wait(0.02):
                self.wfile.write(b" ")

    def do_POST(self):
        self.form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(clock):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Scripted)
    server.seen, server.released = [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.assistant = Assistant(server.url, contact="User:Example\r\nX-Evil: ü")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


def test_retry_after_is_obeyed_and_requests_are_identified(server, clock):
    server.replies = [(429, {"Retry-After": "7"}, ""), TITLES]
    assert server.assistant.site.wiki.suggest_titles("Mi") == {"Mill": False}
    assert server.assistant.site.wiki.suggest_titles("Mi") == {"Mill": False}
    assert len(server.seen) == 2
    assert clock.now == 7
    agent = server.seen[0].headers["User-Agent"]
    assert agent.startswith("wiki-assist/")
    assert f"({server.url}/wiki/User%3AExample_X-Evil%3A_%C3%BC) mwclient/" in agent


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        ((503, {}, "down"), "HTTP 503", 3),
        ((429, {"Retry-After": "600"}, ""), "Try again in 600 seconds", 1),
        ((404, {}, ""), "HTTP 404", 1),
        ((200, {}, "<html>Log in</html>"), "did not answer as a wiki", 1),
        ((200, {}, "[]"), "did not answer as a wiki", 1),
        ((200, {}, "{}"), "is not a page of", 1),
        ((200, {}, '{"query": {"pages": {"1": {"title": "Mill"}}}}'), "did not answer as", 1),
        ((200, {}, '{"query": {"pages": [{"revisions": [{}]}]}}'), "did not answer as", 1),
        ((200, {}, "[" * 100_000), "did not answer as a wiki", 1),
        ((200, {}, '{"continue": {"imcontinue": "A"}}'), "does not end", 2),
        ((200, {}, '{"error": {"info": "No reading"}}'), "No reading", 1),
        ((200, {"Content-Length": 999}, "{"), "Could not reach", 3),
        ((0, {}, ""), "too long", 1),
    ],
)
def test_each_fault_gives_one_message_after_few_tries(server, monkeypatch, reply, cause, requests):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", (4, 4 if reply[0] else 0.5))
    server.replies = [reply]
    with pytest.raises(WikiError, match=cause):
        server.assistant.open("Mill")
    assert len(server.seen) == requests


def test_a_reply_that_drips_ends_at_the_deadline_and_frees_the_turn(server, monkeypatch):
    server.replies = [(200, {"Content-Length": 10**6, "X-Drip": "yes"}, ""), TITLES]
    with monkeypatch.context() as patch:
        patch.setattr(transport, "DEADLINE_SECONDS", 0.3)
        with pytest.raises(WikiError, match="too long"):
            server.assistant.open("Mill")
    assert server.assistant.site.wiki.suggest_titles("Mi") == {"Mill": False}


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_huge_reply_is_refused(server, is_packed):
    body = b" " * (transport.MAX_REPLY_BYTES + 2**17)
    packed = (200, {"Content-Encoding": "gzip"}, gzip.compress(body, 1))
    server.replies = [packed if is_packed else (200, {}, body)]
    with pytest.raises(WikiError, match="over 20 MB"):
        server.assistant.open("Mill")
    assert len(server.seen) == 1


def test_a_continuation_cannot_choose_the_action(server):
    position = {"continue": {"cmcontinue": "A", "action": "edit", "text": "x"}}
    server.replies = [(200, {}, json.dumps(position)), TITLES]
    wiki = server.assistant.site.wiki
    list(wiki.query(wiki.address, list="categorymembers"))
    asked = server.seen[1].path
    assert ("cmcontinue=A" in asked, "action=query" in asked, "text=" in asked) == (1, 1, 0)


def test_hidden_characters_leave_all_text_but_the_wikitext(server):
    description = {"value": "A\0 &#x202e;mill\u202e\ud800"}
    info = {"extmetadata": {"ImageDescription": description}, "thumburl": "javascript:x"}
    wikitext = "[[File:A.jpg|thumb]]\u202e"
    revision = {"revid": 1, "slots": {"main": {"contentmodel": "wikitext", "content": wikitext}}}
    replies = [
        {"pages": [{"title": "Mi\u202ell", "revisions": [revision]}]},
        {"general": {"articlepath": "/wiki/$1", "case": "first-letter"}},
        {"pages": [{"title": "File:A.jpg", "imageinfo": [info]}]},
    ]
    server.replies = [(200, {}, json.dumps({"query": reply})) for reply in replies]
    article = server.assistant.open("Mill")
    assert (article.title, article.page.wikitext) == ("Mill", wikitext)
    assert (article.files["A.jpg"].description, article.files["A.jpg"].thumb_url) == ("A mill", "")


@pytest.mark.parametrize("subject", [{}, {"revision": 1}])
def test_a_slow_render_holds_up_no_other_request(server, subject):
    wiki = server.assistant.site.wiki
    server.replies = [(200, {"Content-Length": 10**6, "X-Drip": 1}, ""), TITLES]
    with ThreadPoolExecutor() as pool:
        render = pool.submit(wiki.render, "Mill", **subject)
        while not server.seen:
            server.released.wait(0.01)
        assert (wiki.suggest_titles("Mi"), render.done()) == ({"Mill": False}, False)
        assert ["/api.php" in seen.path for seen in server.seen] == [False, True]
        server.released.set()


def preview_beside_titles(server, visitor):
    """Start a visitor's preview that never ends, and ask for titles. Say if it was still out."""
    wiki = server.assistant.site.wiki
    server.replies = [(0, {}, ""), TITLES]
    with working_for(visitor), download_pool() as pool:
        preview = pool.submit(wiki.render, "Mill", "Unsaved")
        while not server.seen:
            server.released.wait(0.01)
        with working_for(Visitor()):
            assert wiki.suggest_titles("Mi") == {"Mill": False}
        was_out = not preview.done()
        server.released.set()
    return was_out, preview.exception()


def test_a_slow_preview_holds_up_no_other_contact(server):
    assert preview_beside_titles(server, Visitor("User:Ann"))[0]


def test_a_slow_preview_gives_up_the_one_turn_of_a_shared_contact(server, monkeypatch):
    monkeypatch.setattr(transport, "SHARED_PREVIEW_SECONDS", 0.2)
    assert isinstance(preview_beside_titles(server, Visitor())[1], transport.SlowError)


def test_a_dead_wiki(clock):
    with pytest.raises(WikiError, match="Could not reach"):
        Assistant(f"127.0.0.1:{free_port()}").open("Mill")


def test_a_download_that_drops_is_tried_again(server):
    server.replies = [(200, {"Content-Length": 999}, "half"), (200, {}, "whole")]
    assert server.assistant.site.wiki.transport.download(f"{server.url}/a.png") == b"whole"


def test_a_redirect_to_another_host_is_not_followed(server):
    # The same server under another name, so that nothing else is ever addressed.
    server.replies = [(302, {"Location": f"http://localhost:{server.server_port}/"}, "")]
    with pytest.raises(WikiError, match="not one of its own hosts"):
        server.assistant.site.wiki.transport.download(f"{server.url}/a.png")
    assert len(server.seen) == 1


def test_recorded_commons_replies_read_as_plain_text(shared_data):
    pages = [record["page"] for record in read_records(shared_data / "imageinfo-replies.jsonl")]
    files = [file for page in pages if (file := from_reply(PageReply.model_validate(page)))]
    assert len(files) == sum("imageinfo" in page for page in pages)
    assert not any("</" in file.description + file.author for file in files)
    assert sum(bool(file.licence) for file in files) > len(files) / 2


def test_a_host_that_fails_is_not_said_to_ask_for_a_pause(server, clock):
    wiki, messages = server.assistant.site.wiki, set()
    clock.on_sleep = lambda: messages.add(wiki.pause.cause)
    server.replies = [(503, {}, "down")]
    with pytest.raises(WikiError):
        wiki.search_articles("mill")
    assert messages == {f"{wiki.address.host} does not answer."}


@pytest.fixture
def translator(server):
    translator = server.assistant.site.files.translator
    assert translator.into_english("Mühle", "de") == ""  # this wiki is not Wikimedia's
    translator.service = server.url
    return translator


def test_a_translation_is_asked_for_once_and_an_unknown_language_stops_no_other(server, translator):
    server.replies = [(404, {}, "No provider"), (200, {}, '{"contents": "<p>Mill &amp; weir</p>"}')]
    assert translator.into_english("Melin", "cy") == ""
    assert [translator.into_english("Mühle & Wehr", "de") for _ in "12"] == ["Mill & weir"] * 2
    _, asked = server.seen
    assert (asked.path, asked.form) == ("/v2/mt/de/en/MinT", {"html": ["<p>Mühle &amp; Wehr</p>"]})
    assert "User%3AExample" in asked.headers["User-Agent"]


@pytest.mark.parametrize("reply", [(503, {}, ""), (429, {"Retry-After": "300"}, ""), (0, {}, "")])
def test_a_failing_translator_is_left_alone_for_a_while(
    server, translator, clock, monkeypatch, reply
):
    monkeypatch.setattr(transport, "SERVICE_SECONDS", 1)
    server.replies = [reply, (200, {}, '{"contents": "Weir"}')]
    assert [translator.into_english(text, "de") for text in ("Mühle", "Wehr")] == ["", ""]
    assert (len(server.seen), clock.now) == (1, 0)
    clock.now += 301
    assert translator.into_english("Wehr", "de") == "Weir"
