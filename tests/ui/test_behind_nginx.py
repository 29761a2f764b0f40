"""The nginx block of docs/hosting.md, run as it is written, with logins."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect
from urllib3 import Retry

from tests.conftest import need
from tests.lab import free_port
from tests.pictures import encoded, lighthouse
from tests.ui.editor import SMEATON, button, expect_selected, upload

HOSTING = Path(__file__).parents[2] / "docs" / "hosting.md"
LOGIN = ("editor", "loopback only")


@pytest.fixture
def hosted(serve, lab, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    need(nginx, "needs nginx")
    port = free_port()
    url = f"http://127.0.0.1:{port}/assist/"
    (tmp_path / "logins").write_text(":".join(LOGIN))
    inner = serve(lab.url, logins=str(tmp_path / "logins"), root_path=url.rstrip("/"))
    block = re.search(r"```nginx\n(.*?)```", HOSTING.read_text(), re.S)[1]
    block = block.replace("http://127.0.0.1:7860/", inner)
    folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        + "".join(f"{name}_temp_path {name};" for name in folders)
        + f"server {{ listen 127.0.0.1:{port}; {block} }} }}"
    )
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            patient = requests.Session()
            retries = Retry(connect=8, backoff_factor=0.05)
            patient.mount("http://", requests.adapters.HTTPAdapter(max_retries=retries))
            assert patient.get(f"{url}api/v1/health").ok
            yield url
        finally:
            proxy.terminate()


def test_the_page_and_the_api_work_under_the_sub_path(page, hosted):
    asked = {"article": "Eddystone Lighthouse"}
    assert requests.post(f"{hosted}api/v1/review", json=asked).status_code == 401
    assert requests.post(f"{hosted}gradio_api/component_server/", json={}).status_code == 401
    reply = requests.post(f"{hosted}api/v1/review", json=asked, auth=LOGIN)
    assert len(reply.json()["images"]) == 3
    assert f'new URL("{hosted}")' in requests.get(f"{hosted}user-script.js").text

    page.goto(f"{hosted}?article=Eddystone Lighthouse")
    page.get_by_label("username").fill(LOGIN[0])
    page.get_by_label("password").fill(LOGIN[1])
    button(page, "Login").click()
    expect_selected(page, SMEATON)
    expect(page.locator("#wa-drafts .wa-draft").first).to_be_visible()
    button(page, "Add an image to Lead").click()
    upload(page, "Own tower.png", encoded(lighthouse("#654321")))
    expect_selected(page, "Own tower.png")
    assert page.url.startswith(f"{hosted}?article=")

    page.goto(f"{hosted}api/v1/docs")
    expect(page.get_by_role("heading", name="POST /api/v1/review")).to_be_visible()
    page.get_by_role("link", name="openapi.json").click()
    expect(page.locator("body")).to_contain_text('"/suggest"')
