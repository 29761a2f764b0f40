"""A wiki that misbehaves, played by a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.lab import free_port
from wiki_assist import Assistant
from wiki_assist.errors import WikiError
from wiki_assist.rows import read_records
from wiki_assist.wiki import transport
from wiki_assist.wiki.file_info import from_reply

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
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Scripted)
    server.seen, server.waits, server.released = [], [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.assistant = Assistant(server.url, contact="User:Example\r\nX-Evil: ü")
    monkeypatch.setattr(transport, "sleep", server.waits.append)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


def test_retry_after_is_obeyed_and_requests_are_identified(server):
    server.replies = [(429, {"Retry-After": "7"}, ""), TITLES]
    assert server.assistant.wiki.suggest_titles("Mi") == ["Mill"]
    assert server.assistant.wiki.suggest_titles("Mi") == ["Mill"]
    assert len(server.seen) == 2
    assert 6 < server.waits[-1] <= 7
    agent = server.seen[0].headers["User-Agent"]
    assert agent.startswith("wiki-assist/")
    assert "(User:Example X-Evil: %C3%BC) mwclient/" in agent


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        ((503, {}, "down"), "HTTP 503", 3),
        ((429, {"Retry-After": "600"}, ""), "Try again in 600 seconds", 1),
        ((404, {}, ""), "HTTP 404", 1),
        ((200, {}, "<html>Log in</html>"), "did not answer as a wiki", 1),
        ((200, {}, "[]"), "did not answer as a wiki", 1),
        ((200, {}, "{}"), "is not a page of", 1),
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


def test_a_dead_wiki():
    with pytest.raises(WikiError, match="Could not reach"):
        Assistant(f"127.0.0.1:{free_port()}").open("Mill")


def test_a_download_that_drops_is_tried_again(server):
    server.replies = [(200, {"Content-Length": 999}, "half"), (200, {}, "whole")]
    assert server.assistant.wiki.transport.download(f"{server.url}/a.png") == b"whole"


def test_a_redirect_to_another_host_is_not_followed(server):
    # The same server under another name, so that nothing else is ever addressed.
    server.replies = [(302, {"Location": f"http://localhost:{server.server_port}/"}, "")]
    with pytest.raises(WikiError, match="not one of its own hosts"):
        server.assistant.wiki.transport.download(f"{server.url}/a.png")
    assert len(server.seen) == 1


def test_the_structured_caption_stands_in_for_a_description(server):
    info = {"extmetadata": {"LicenseShortName": {"value": "CC0"}}, "thumburl": "javascript:x"}
    page = {"title": "File:A.jpg", "imagerepository": "shared", "imageinfo": [info]}
    replies = [
        {"pages": [page]},
        {"general": {}, "repos": [{"local": False, "scriptDirUrl": f"{server.url}/commons"}]},
        {"pages": [{"title": "File:A.jpg", "entityterms": {"label": ["A mill"]}}]},
    ]
    server.replies = [(200, {}, json.dumps({"query": reply})) for reply in replies]
    file = server.assistant.files.info(["A.jpg"])["A.jpg"]
    assert (file.description, file.licence, file.thumb_url) == ("A mill", "CC0", "")
    assert server.seen[-1].path.startswith("/commons/api.php")


def test_recorded_commons_replies_read_as_plain_text(shared_data):
    pages = [record["page"] for record in read_records(shared_data / "imageinfo-replies.jsonl")]
    files = [file for page in pages if (file := from_reply(page))]
    assert len(files) == sum("imageinfo" in page for page in pages)
    assert not any("</" in file.description + file.author for file in files)
    assert sum(bool(file.licence) for file in files) > len(files) / 2
