"""A shared server's logins, its names, and whose contact goes with which request."""

import asyncio
import io
import os
import socket
import time

import pytest
import requests
from gradio_client import Client

from tests.lab import free_port
from wiki_assist import Assistant, InputError
from wiki_assist.cli import run
from wiki_assist.server import logins
from wiki_assist.server.logins import Logins, add_login
from wiki_assist.server.serving import Server
from wiki_assist.ui.uploads import UPLOAD_SECONDS
from wiki_assist.wiki.transport import Transport


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(logins, "WRONG_PASSWORD_SECONDS", 0)
    (tmp_path / "logins").write_bytes(b"# the team\r\nann:old:one\r\nbo:second\r\n")
    return tmp_path / "logins"


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Starts a server with no models, whose wiki does not answer."""
    monkeypatch.setattr(Assistant, "load_models", lambda *_: None)
    monkeypatch.setenv("GRADIO_TEMP_DIR", "")
    servers = []

    def start(**settings):
        own = {"cache": str(tmp_path), "work": str(tmp_path / "work")}
        servers.append(Server(Assistant(f"127.0.0.1:{free_port()}", **own, **settings)))
        start.server = servers[-1]
        return servers[-1].launch("127.0.0.1", free_port())

    yield start
    for server in servers:
        server.close()


def logged_in(url, name, password):
    browser = requests.Session()
    browser.post(f"{url}login", {"username": name, "password": password}).raise_for_status()
    return browser


def press(browser, url, action, **fields):
    (screen,) = (
        c["id"] for c in browser.get(f"{url}config").json()["components"] if c["type"] == "html"
    )
    message = {"tab": "one", "is_new": True, "action": action, "fields": fields}
    call = {"data": message, "component_id": screen, "fn_name": "answer", "session_hash": "a"}
    return browser.post(f"{url}gradio_api/component_server/", json=call).json()["regions"]


def test_adding_a_login_hashes_every_password_and_keeps_the_others(path, monkeypatch):
    def passes(*tries):
        return [asyncio.run(Logins(path).check(*one)) for one in tries]

    assert passes(("ann", "old:one"), ("ann", "second"), ("nobody", "")) == [True, False, False]
    monkeypatch.setattr("sys.stdin", io.StringIO("a new wörd\n"))
    assert run(["add-login", "bo", "--logins", str(path)]) == 0
    comment, *lines = path.read_text().splitlines()
    assert (comment, [line.partition("id$")[0] for line in lines]) == (
        "# the team",
        ["ann:$argon2", "bo:$argon2"],
    )
    assert passes(("ann", "old:one"), ("bo", "a new wörd")) == [True, True]
    assert passes(("bo", "second"), tuple(lines[0].split(":"))) == [False, False]


@pytest.mark.parametrize(
    ("name", "password"), [("a:b", "x"), ("#a", "x"), ("a\nb", "x"), ("a", "")]
)
def test_what_is_no_login(tmp_path, name, password):
    with pytest.raises(InputError):
        add_login(tmp_path / "logins", name, password)
    assert not (tmp_path / "logins").exists()


def test_wrong_passwords_wait_in_turn_are_logged_and_hold_up_no_other_name(
    path, monkeypatch, caplog
):
    monkeypatch.setattr(logins, "WRONG_PASSWORD_SECONDS", 3600)
    monkeypatch.setattr(logins, "LONGEST_WAIT_SECONDS", 0.05)

    async def guess():
        known = Logins(path)
        first = asyncio.create_task(known.check("ann", "a typo"))
        while "failed" not in caplog.text:
            await asyncio.sleep(0.01)
        with pytest.raises(logins.HTTPException, match="429"):
            await known.check("ann", "old:one")
        assert (await known.check("bo", "second"), first.done()) == (True, False)

    asyncio.run(guess())
    assert ("'ann'" in caplog.text, "a typo" in caplog.text) == (True, False)


def test_each_login_sends_its_own_contact_also_after_a_restart_and_can_log_out(
    start, path, monkeypatch
):
    sent = []

    def note(transport, *_, **__):
        sent.append("User%3AAnn" in transport.agent)
        raise InputError("The wiki is away.")

    monkeypatch.setattr(Transport, "api", note)
    monkeypatch.setattr("wiki_assist.wiki.transport.is_wikimedia", lambda host: True)
    url = start(logins=str(path))
    ann, bo = logged_in(url, "ann", "old:one"), logged_in(url, "bo", "second")
    assert "Use this name" not in press(ann, url, "identify", user="Ann")["banners"]
    screen = press(bo, url, "refresh")
    assert ("Use this name" in screen["banners"], 'href="logout"' in screen["progress"]) == (
        True,
        True,
    )
    ann.get(f"{url}logout")
    assert ann.get(f"{url}config").status_code == 401

    url = start(logins=str(path))
    for login, is_ann in ((("ann", "old:one"), True), (("bo", "second"), False)):
        sent.clear()
        requests.post(f"{url}api/v1/review", json={"article": "Mill"}, auth=login)
        client = Client(url, auth=login, verbose=False, analytics_enabled=False)
        client.submit("Mill", api_name="/review").exception()
        press(logged_in(url, *login), url, "go", article="Mill")
        deadline = time.monotonic() + 60
        while len(sent) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)
        assert sent == [is_ann] * 3


def test_a_server_behind_a_proxy_answers_only_to_its_own_names(start):
    url = start(root_path="https://tools.example/assist")
    hosts = {"Tools.example": 200, "localhost:80": 200, "192.0.2.1": 200, "other.example": 403}
    assert {
        host: requests.get(f"{url}config", headers={"Host": host}).status_code for host in hosts
    } == hosts
    elsewhere = {"Origin": "https://other.example"}
    upload = requests.post(f"{url}gradio_api/upload", files={"files": b"a"}, headers=elsewhere)
    assert upload.status_code == 403


def test_logins_make_no_foreign_name_the_servers_own(start, path):
    url = start(logins=str(path))
    hosts = {"localhost": 200, f"{socket.gethostname()}:7860": 200, "localhost.example": 403}
    assert {
        host: requests.get(f"{url}api/v1/health", headers={"Host": host}).status_code
        for host in hosts
    } == hosts
    login = {"username": "ann", "password": "old:one"}
    refused = requests.post(f"{url}login", login, headers={"Host": "other.example"})
    assert (refused.status_code, "root_path" in refused.json()["error"]) == (403, True)


def test_a_start_sweeps_old_uploads_and_replies_are_sent_without_delay(start, tmp_path):
    (old := tmp_path / "uploads" / "old.png").parent.mkdir()
    old.touch()
    os.utime(old, (time.time() - UPLOAD_SECONDS - 60,) * 2)
    url = start()
    with requests.Session() as kept_alive:
        kept_alive.get(f"{url}api/v1/health")
        (connection,) = start.server._server.server_state.connections
        accepted = connection.transport.get_extra_info("socket")
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    assert not old.exists()
