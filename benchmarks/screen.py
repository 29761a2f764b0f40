"""Times, in Chromium, how long the panel takes to show an image that is selected."""

import argparse
import shutil
import time
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Page, ViewportSize, sync_playwright

from benchmarks.machine import cold_cache, cpu_name
from wiki_assist import Assistant
from wiki_assist.command import run_command
from wiki_assist.server.serving import Server

# From the click to the end of the first frame whose panel is about that image.
SELECT = """async (number) => {
  const item = document.querySelectorAll("#wa-images [data-action=select]")[number];
  const shown = () => document.querySelector("#wa-subject h2").textContent.trim();
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const [file, started] = [item.title, performance.now()];
  item.click();
  do await frame(); while (shown() !== file);
  return performance.now() - started;
}"""

# The same, up to the first frame with a suggestion. Null where there is none to give.
SUGGEST = f"""async (number) => {{
  const started = performance.now();
  await ({SELECT})(number);
  const has = (selector) => document.querySelector(`#wa-drafts ${{selector}}`);
  while (!has(".wa-draft") && has(".wa-busy")) await new Promise(requestAnimationFrame);
  return has(".wa-draft") && performance.now() - started;
}}"""
SUGGESTED = 7
SCREEN = ViewportSize(width=1366, height=900)


def open_article(page: Page, url: str, article: str) -> int:
    """Open an article once the models are ready, and count its images."""
    page.set_default_timeout(600_000)
    page.goto(f"{url}?{urlencode({'article': article})}")
    page.locator("#wa-app[data-models=ready] .wa-chosen").wait_for()
    return page.locator("#wa-images [data-action=select]").count()


def first_suggestions(page: Page, url: str, article: str) -> list[float]:
    """Time every third image, in milliseconds. Only the image after the last is drafted ahead."""
    waits = []
    for number in range(3, open_article(page, url, article), 3)[:SUGGESTED]:
        read_suggestions(page)
        waits.append(page.evaluate(SUGGEST, number))
    return [wait for wait in waits if wait]


def read_suggestions(page: Page) -> None:
    page.locator("#wa-drafts .wa-busy").wait_for(state="detached")
    time.sleep(2)


def select(page: Page, number: int, reads: bool) -> float:
    """Give the milliseconds that one selection takes."""
    if reads:
        read_suggestions(page)
    else:
        time.sleep(0.5)
    return float(page.evaluate(SELECT, number))


def report(name: str, waits: list[float]) -> None:
    median, high = np.percentile(waits, [50, 95])
    print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.screen", description=__doc__)
    parser.add_argument("wiki", help="a wiki on loopback, such as that of tests/wiki-up.sh")
    parser.add_argument("article", help="one with many images")
    parser.add_argument("--port", type=int, default=7871)
    arguments = parser.parse_args()
    with cold_cache() as cache, sync_playwright() as playwright:
        server = Server(Assistant(arguments.wiki, cache=cache, work=f"{cache}/work.sqlite"))
        url = server.launch("127.0.0.1", arguments.port)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=SCREEN)
        count = open_article(page, url, arguments.article)
        print(f"{cpu_name()}\n{count} images")
        reading = (select(page, n, reads=True) for n in range(3, count, 4))
        report("Every fourth, after reading the last one's suggestions", list(reading))
        hurried = (select(page, n, reads=False) for n in range(count))
        report("Each, two a second, while the model drafts", list(hurried))
        read_suggestions(page)
        browser.close()
        server.close()


if __name__ == "__main__":
    run_command(main)
