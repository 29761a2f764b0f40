"""Starts the app, times its start in Chromium, and keeps it busy with `gradio_client` users."""

import argparse
import itertools
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import time
import timeit
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
from gradio_client import Client, handle_file
from playwright.sync_api import Page, sync_playwright

from benchmarks.machine import NO_WIKI, cold_cache, cpu_name
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.rows import Row, read_rows

COMMAND = [sys.executable, "-m", "wiki_assist"]
MEMORY_ALLOWED_MB = 200
_marks = itertools.count(1000)


def user(url: str, rows: list[Row], until: float, every: float) -> list[tuple[float, str]]:
    """Each request's wait and outcome. Its description has a number that no other's has."""
    client, results = Client(url, verbose=False, analytics_enabled=False), []
    time.sleep(random.uniform(0, every))
    while (started := time.monotonic()) < until:
        row = rows[(mark := next(_marks)) % len(rows)]
        title, picture = row.context.page_title, handle_file(row.image_path or "")
        try:
            asked = (row.context.section, picture, title, f"Plate 70{mark} of the atlas")
            found = client.predict(*asked, api_name="/caption_text")["captions"]
            outcome = _outcome(f"70{mark}", found)
        except Exception as error:
            outcome = f"error: {error}"
        results.append((time.monotonic() - started, outcome))
        time.sleep(max(0, min(started + every, until) - time.monotonic()))
    return results


def _outcome(own: str, captions: list[dict[str, Any]]) -> str:
    """Any other outcome than "right" holds the captions, so that its cause can be read."""
    texts = [caption["text"] for caption in captions]
    marks = set(re.findall(r"\b70\d{4,}\b", " ".join(texts)))
    kind = "another number" if marks - {own} else "no number"
    return "right" if marks == {own} else f"{kind} for {own}: {texts}"


def load(
    url: str, server: psutil.Process, rows: list[Row], users: int, seconds: float, every: float
) -> None:
    started, memory = time.monotonic(), []
    with ThreadPoolExecutor(users) as pool:
        jobs = [pool.submit(user, url, rows, started + seconds, every) for _ in range(users)]
        while wait(jobs, 0.5).not_done:
            memory.append(server.memory_info().rss / 2**20)
    waits, outcomes = zip(*(result for job in jobs for result in job.result()), strict=True)
    print(f"{users} users: {json.dumps({o: outcomes.count(o) for o in set(outcomes)})}")
    print(f"Captions a second: {len(waits) / (time.monotonic() - started):.2f}")
    print("Wait: median {:.1f} s, 95th percentile {:.1f} s".format(*np.percentile(waits, [50, 95])))
    print("Peak MB in each fifth:", *(f"{part.max():.0f}" for part in np.array_split(memory, 5)))


def abandon_tabs(url: str, server: psutil.Process, count: int, article: str, picture: Path) -> None:
    """Send what so many new tabs would, every tenth with an upload, and watch the memory."""
    parts = requests.get(f"{url}/config").json()["components"]
    (screen,) = (part["id"] for part in parts if part["type"] == "html")

    def send(tab: str, action: str, value: str = "", **fields: str) -> bool:
        message = {"tab": tab, "is_new": action == "go", "action": action, "value": value}
        call = {"component_id": screen, "fn_name": "answer", "session_hash": tab}
        data = {**call, "data": {**message, "fields": fields}}
        return bool(requests.post(f"{url}/gradio_api/component_server/", json=data).json()["busy"])

    def abandon(number: int) -> float:
        is_busy = send(tab := str(number), "go", article=article)
        while is_busy:
            time.sleep(0.2)
            is_busy = send(tab, "refresh")
        if number % 10 == 0:
            with picture.open("rb") as file:
                sent = requests.post(f"{url}/gradio_api/upload", files={"files": file})
            send(tab, "text-picture", sent.json()[0], name=picture.name)
        return megabytes()

    def megabytes() -> float:
        return server.memory_info().rss / 2**20

    abandon(-1)
    while server.cpu_percent(5) > 12:  # the article's first pictures are being embedded
        pass
    print(f"Idle with one tab: {(idle := megabytes()):.0f} MB", flush=True)
    with ThreadPoolExecutor(4) as browsers:
        started, peak = time.monotonic(), max(browsers.map(abandon, range(count)))
    print(f"{count} tabs in {time.monotonic() - started:.0f} s: {peak:.0f} MB at most", flush=True)
    for minutes in range(12):
        print(f"{minutes} minutes later: {(now := megabytes()):.0f} MB", flush=True)
        if now < idle + MEMORY_ALLOWED_MB:
            return
        time.sleep(60)
    raise InputError(f"Memory stayed more than {MEMORY_ALLOWED_MB} MB above idle.")


@contextmanager
def running_app(cache: str, wiki: str, port: int) -> Iterator[psutil.Popen]:
    options = ["--wiki", wiki, "--cache", cache, "--port", str(port)]
    own = os.environ | {"WIKI_ASSIST_WORK": str(Path(cache, "work.sqlite"))}
    with psutil.Popen([*COMMAND, *options], env=own) as server:
        try:
            yield server
        finally:
            server.kill()


def wait_for_page(page: Page, server: psutil.Popen, port: int) -> None:
    while server.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            page.set_default_timeout(600_000)
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_placeholder("Article, link").fill("M")
            return
        time.sleep(0.05)
    raise InputError("The app did not start.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serving", description=__doc__)
    parser.add_argument("rows", type=Path, help="rows with pixels")
    parser.add_argument("--users", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--every", type=float, default=0, help="seconds between a user's requests")
    parser.add_argument("--port", type=int, default=7871)
    parser.add_argument("--tabs", type=int, default=0, help="tabs to abandon, in place of users")
    parser.add_argument("--wiki", default=NO_WIKI, help="a wiki on loopback, for the tabs")
    parser.add_argument("--article", default="", help="the one that they open")
    arguments = parser.parse_args()
    rows = [row for row in read_rows(arguments.rows) if isinstance(row, Row) and row.image_path]
    helps = timeit.repeat(lambda: subprocess.check_output([*COMMAND, "--help"]), number=1)
    print(f"{cpu_name()}\n--help: {np.median(helps):.2f} s")
    with cold_cache() as cache, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, started = browser.new_page(), time.monotonic()
        with running_app(cache, arguments.wiki, arguments.port) as server:
            wait_for_page(page, server, arguments.port)
            print(f"The page takes typing after {time.monotonic() - started:.1f} s")
            page.locator("#wa-app[data-models=ready]").wait_for(timeout=600_000)
            print(f"The models are ready after {time.monotonic() - started:.1f} s", flush=True)
            url = f"http://127.0.0.1:{arguments.port}"
            browser.close()
            if arguments.tabs:
                picture = Path(rows[0].image_path or "")
                abandon_tabs(url, server, arguments.tabs, arguments.article, picture)
            elif arguments.seconds:
                load(url, server, rows, arguments.users, arguments.seconds, arguments.every)


if __name__ == "__main__":
    run_command(main)
