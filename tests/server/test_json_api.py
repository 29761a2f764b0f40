"""The JSON API, as a tool's author meets it."""

import base64
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
import requests

from tests.lab import free_port
from tests.pictures import encoded, lighthouse
from wiki_assist import Answer
from wiki_assist.reports import records
from wiki_assist.server.fence import MAX_REQUEST_BYTES

ARTICLE = {"article": "Eddystone Lighthouse"}
FILE = ARTICLE | {"file": "Douglass tower drawing.png"}
TOOL = "https://tool.example"


def post(app, route, body, **options):
    return requests.post(f"{app}api/v1/{route}", json=body, **options)


def test_each_route_answers_as_its_description_says(app):
    picture = base64.b64encode(encoded(lighthouse())).decode()
    described = requests.get(f"{app}api/v1/openapi.json").json()["paths"]
    for route, body, schema, listed in [
        ("caption", FILE | {"require": ["Douglass"]}, records.Captions, "captions"),
        ("caption_text", {"text": "", "picture": picture, "description": "A tower in Dover"},
         records.Captions, "captions"),
        ("check", {"caption": "A tower in Zanzibar", "description": "A tower in Dover"},
         records.Checked, "faults"),
        ("review", ARTICLE, records.Review, "images"),
        ("suggest", {"article": "Discs", "query": "Smeaton's Tower"},
         records.SuggestedImages, "images"),
    ]:  # fmt: skip
        answer = schema.model_validate_json(post(app, route, body).text, extra="forbid")
        assert getattr(answer, listed)
        assert schema.__name__ in str(described[f"/{route}"]["post"]["responses"]["200"])
    assert "://" not in requests.get(f"{app}api/v1/docs").text
    assert requests.get(f"{app}api/v1/health").json()["status"] == "ready"


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("review", {"article": "No such page"}, 404, "There is no page"),
        ("review", {"article": "A|B"}, 400, "cannot hold"),
        ("review", {"article": "\ud800"}, 400, "cannot hold"),
        ("review", {}, 422, "article: Field required"),
        ("review", ARTICLE | {"captions": True}, 422, "captions"),
        ("review", [], 422, "JSON object"),
        ("review", {"article": "a" * MAX_REQUEST_BYTES}, 413, "too large"),
        ("caption", FILE | {"section": "Nowhere"}, 404, "no section"),
        ("caption", FILE | {"model": "/tmp"}, 400, "There is no model"),
        ("caption_text", {"text": "", "picture": "YWJj"}, 400, "not an image"),
        ("caption_text", {"text": " "}, 400, "nothing to caption"),
        ("nothing", {}, 404, "Not Found"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_an_error_is_json_with_its_cause(app, route, body, status, cause):
    reply = post(app, route, body)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text


def test_an_answer_says_that_its_link_named_an_old_revision(app, lab):
    lab.save("Old beacon", "Old.")
    old = post(app, "review", {"article": "Old beacon"}).json()
    assert "notices" not in old
    lab.save("Old beacon", "New.")
    link = {"article": f"Special:PermanentLink/{old['revision']}"}
    for route, body in [("review", link), ("caption", FILE | link), ("suggest", link)]:
        assert "old revision" in post(app, route, body).json()["notices"][0]


def test_a_renamed_file_is_captioned_for_the_section_that_has_it(app, lab, captioner, monkeypatch):
    lab.save("Renamed disc", "Lead.\n== Uses ==\n[[File:Old disc.png|thumb]]\nIt rolls.")
    asked = []
    monkeypatch.setattr(captioner, "caption", lambda batch: asked.extend(batch) or [Answer()])
    assert post(app, "caption", {"article": "Renamed disc", "file": "Old disc.png"}).ok
    assert [request.context.section_title for request in asked] == ["Uses"]


def test_logins_origins_and_a_full_queue(serve, tmp_path, captioner, monkeypatch):
    (tmp_path / "logins").write_text("zoë:loopback:only", "utf-8")
    app = serve(f"127.0.0.1:{free_port()}", logins=str(tmp_path / "logins"), origins=TOOL, queue=1)
    login = ("zoë".encode(), "loopback:only")
    assert post(app, "review", {}).status_code == 401
    assert post(app, "review", ARTICLE, auth=("zoë".encode(), "wrong")).status_code == 401
    assert requests.get(f"{app}api/v1/health").ok

    listed = post(app, "review", ARTICLE, auth=login, headers={"Origin": TOOL})
    assert (listed.status_code, listed.headers["Access-Control-Allow-Origin"]) == (502, TOOL)
    asking = {"Origin": TOOL, "Access-Control-Request-Method": "POST"}
    assert requests.options(f"{app}api/v1/review", headers=asking).ok
    other = {"Origin": "https://other.example"}
    assert post(app, "review", ARTICLE, auth=login, headers=other).status_code == 403
    screen = requests.post(f"{app}gradio_api/component_server/", json={}, headers={"Origin": TOOL})
    assert screen.status_code == 403

    go_on = threading.Event()
    monkeypatch.setattr(
        captioner, "caption", lambda asked: go_on.wait() and [Answer() for _ in asked]
    )
    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(post, app, "caption_text", {"text": "A"}, auth=login) for _ in "abc"]
        try:
            refused = next(as_completed(replies, 60)).result()
        finally:
            go_on.set()
    assert (refused.status_code, int(refused.headers["Retry-After"]) > 0) == (429, True)
