"""The running app, as `gradio_client` and a careless visitor meet it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from gradio import processing_utils
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from tests.lab import free_port
from tests.pictures import encoded, lighthouse
from wiki_assist.server.fence import MAX_REQUEST_BYTES


def client(url, **options):
    return Client(url, verbose=False, analytics_enabled=False, **options)


def test_the_named_endpoints_answer(app):
    visitor = client(app)
    names = visitor.view_api(return_format="dict")["named_endpoints"]
    assert set(names) == {"/caption", "/caption_text", "/review", "/suggest"}
    found = visitor.predict(
        "Eddystone Lighthouse", "Douglass tower drawing.png", api_name="/caption"
    )
    assert found["captions"][0]["text"]
    assert len(visitor.predict("Eddystone Lighthouse", api_name="/review")["images"]) == 3
    assert "images" in visitor.predict("Eddystone Lighthouse", api_name="/suggest")
    with pytest.raises(AppError, match="There is no model '/tmp'"):
        visitor.predict("A text", model="/tmp", api_name="/caption_text")


def test_editors_at_once_each_get_their_own_captions(app, tmp_path):
    towns = ["Dover", "Leeds", "Bristol", "Glasgow"]
    (tmp_path / "a.png").write_bytes(encoded(lighthouse()))

    def named_towns(town):
        picture = handle_file(tmp_path / "a.png")
        found = client(app).predict(
            "", picture, town, f"A tower in {town}", api_name="/caption_text"
        )
        return [name for name in towns if name in json.dumps(found)]

    assert list(ThreadPoolExecutor(4).map(named_towns, towns)) == [[town] for town in towns]


@pytest.mark.parametrize("kind", ["address", "local file"])
def test_a_file_input_takes_only_uploads(app, tmp_path, monkeypatch, kind):
    fetched = []
    for name in ("async_ssrf_protected_download", "ssrf_protected_download"):
        monkeypatch.setattr(processing_utils, name, lambda url, *a, **k: fetched.append(url))
    (tmp_path / "secret.png").write_bytes(encoded(lighthouse()))
    path = f"{app}a.png" if kind == "address" else str(tmp_path / "secret.png")
    file = {"path": path, "url": path, "meta": {"_type": "gradio.FileData"}}
    config = requests.get(f"{app}config").json()
    assert len(config["dependencies"]) == 4
    for event in config["dependencies"]:
        session = {"session_hash": f"{kind[0]}{event['id']}"}
        job = {"data": [file] * len(event["inputs"]), "fn_index": event["id"], **session}
        requests.post(f"{app}gradio_api/queue/join", json=job).raise_for_status()
        assert "fetches no address" in requests.get(f"{app}gradio_api/queue/data", session).text
    message = {"tab": kind, "is_new": True, "action": "text-picture"}
    (screen,) = (part["id"] for part in config["components"] if part["type"] == "html")
    call = {"data": message | {"value": path}, "component_id": screen, "fn_name": "answer"}
    reply = requests.post(f"{app}gradio_api/component_server/", json=call | {"session_hash": "a"})
    assert "was not uploaded" in reply.json()["regions"]["message"]
    for route in ("file", "proxy"):
        assert requests.get(f"{app}gradio_api/{route}={path}").status_code == 403
    assert fetched == []


def test_a_local_app_answers_only_its_own_machines_names_and_pages(app):
    def status(**headers):
        return requests.get(f"{app}config", headers=headers).status_code

    assert status(Host="localhost:7860") == 200
    assert status(Host="tool.example", Origin="http://tool.example") == 403
    assert status(Origin="https://tool.example") == 403


def test_an_endless_request_is_refused(app):
    reply = requests.post(f"{app}gradio_api/queue/join", json={"data": "a" * MAX_REQUEST_BYTES})
    assert reply.status_code == 413


def test_a_login_guards_the_endpoints(serve, tmp_path):
    (tmp_path / "logins").write_text("# the team\neditor:loopback:only\n")
    url = serve(f"127.0.0.1:{free_port()}", logins=str(tmp_path / "logins"))
    assert requests.post(f"{url}gradio_api/queue/join", json={"data": []}).status_code == 401
    member = client(url, auth=("editor", "loopback:only"))
    assert "captions" in member.predict("A mill.", title="Mill", api_name="/caption_text")
