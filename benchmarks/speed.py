"""Prints the table of speed and size, with everything on and the models converted already."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import torch
from huggingface_hub import scan_cache_dir
from playwright.sync_api import Browser, sync_playwright
from transformers import AutoImageProcessor, AutoModel

from benchmarks.machine import NO_WIKI, cold_cache, cpu_name
from benchmarks.screen import SCREEN, first_suggestions
from benchmarks.serving import COMMAND, running_app, wait_for_page
from wiki_assist import Assistant
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.models.checker import SHIPPED_CHECKER
from wiki_assist.models.onnx.store import conversion_folder
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.t5pp import T5PlusPlus
from wiki_assist.rows import Row, read_rows
from wiki_assist.vision.decode import decode_image

ARTICLE, TURNS = 30, 3
ROW = "page_title,description\nLudlow,The keep of Ludlow Castle in winter\n"
IMPORT = "from transformers import SiglipVisionModel, T5ForConditionalGeneration"
BASELINE_BEAMS, BASELINE_TOKENS_IN, BASELINE_TOKENS_OUT = 4, 160, 14


class Baseline:
    """The same merged weights in fp32, with one `generate` of a fixed size for each image."""

    def __init__(self, captioner: Captioner) -> None:
        self._reader, name = captioner.reader, captioner.manifest.encoder
        self._model = T5PlusPlus.load(captioner.folder)
        self._encoder = pretrained(AutoModel.from_pretrained, name)
        self._processor = pretrained(AutoImageProcessor.from_pretrained, name)

    @torch.inference_mode()
    def caption(self, row: Row) -> list[str]:
        picture = decode_image(Path(row.image_path or "").read_bytes())
        pixels = self._processor(images=[picture], return_tensors="pt")
        image = self._encoder.get_image_features(**pixels).pooler_output[0]
        read = self._reader.read(
            CaptionRequest(row.context, embedding=(image / image.norm()).numpy())
        )
        prompt = list(islice(cycle(read.prompt.token_ids), BASELINE_TOKENS_IN))
        batch = Batch.of([prompt], [read.features], len(image))
        embeddings, mask = self._model.embed(batch)
        found = self._model.t5.generate(
            inputs_embeds=embeddings,
            attention_mask=mask,
            num_beams=BASELINE_BEAMS,
            min_new_tokens=BASELINE_TOKENS_OUT,
            max_new_tokens=BASELINE_TOKENS_OUT,
        )
        return list(map(self._model.tokenizer.decode, found.tolist()))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def new_images(assistant: Assistant, rows: list[Row]) -> str:
    """Time the product beside plain `transformers`. Both embed each picture afresh."""
    assistant.load_models()
    baseline, (first, *rest) = Baseline(assistant.captioner), rows[: ARTICLE + 1]
    baseline.caption(first)
    list(assistant.caption_rows([first]))
    slow = seconds(lambda: [baseline.caption(row) for row in rest])
    fast = seconds(lambda: list(assistant.caption_rows(rest)))
    return f"{fast:.1f} s, against {slow:.1f} s: {slow / fast:.1f} times as fast"


def one_row(wiki: str) -> str:
    def process(*command: str | Path) -> float:
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    with tempfile.TemporaryDirectory() as folder:
        (rows := Path(folder, "rows.csv")).write_text(ROW, "utf-8")
        command = [*COMMAND, "caption", "--wiki", wiki]
        turns = [
            (process(*command, "--rows", rows), process(sys.executable, "-c", IMPORT))
            for _ in range(TURNS)
        ]
    caption, importing = (median(side) for side in zip(*turns, strict=True))
    return f"{caption:.1f} s, against {importing:.1f} s: {caption / importing:.2f} of it"


def on_the_screen(browser: Browser, cache: str, wiki: str, article: str, port: int) -> None:
    """Start the app a few times, as an editor does after the first day."""
    starts, waits = [], []
    for turn in range(1, TURNS + 1):
        started = time.perf_counter()
        with running_app(cache, wiki, port) as server, browser.new_page(viewport=SCREEN) as page:
            wait_for_page(page, server, port)
            starts.append(time.perf_counter() - started)
            if article and turn == TURNS:
                waits = first_suggestions(page, f"http://127.0.0.1:{port}/", article)
    print(f"| The page takes typing | {median(starts):.1f} s |")
    if waits:
        each = ", ".join(f"{wait:.0f}" for wait in waits)
        print(f"| From a selection to its first suggestion | {median(waits):.0f} ms ({each}) |")


def on_the_disk(assistant: Assistant) -> str:
    captioner, cache = assistant.captioner, assistant.captions.backend.cache
    manifest = captioner.manifest
    names = (manifest.base, manifest.encoder, assistant.captions.checker.settings.base)
    downloads = sum(repo.size_on_disk for repo in scan_cache_dir().repos if repo.repo_id in names)
    folders = [
        conversion_folder(manifest.architecture, str(captioner.folder), cache),
        conversion_folder("encoder", manifest.encoder, cache, manifest.encoder_revision),
        conversion_folder("checker", str(SHIPPED_CHECKER), cache),
    ]
    converted = sum(path.stat().st_size for folder in folders for path in folder.glob("*"))
    return f"{downloads / 1e9:.2f} GB and {converted / 1e9:.2f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("rows", type=Path, help="rows with pixels")
    parser.add_argument("--wiki", default=NO_WIKI, help="a wiki on loopback")
    parser.add_argument("--article", default="", help="one of its articles with many images")
    parser.add_argument("--port", type=int, default=7871)
    arguments = parser.parse_args()
    found = read_rows(arguments.rows)
    rows = list({r.image_path: r for r in found if isinstance(r, Row) and r.image_path}.values())
    if len(rows) <= ARTICLE:
        raise InputError(f"It takes {ARTICLE + 1} rows with different pictures.")
    print(f"{cpu_name()}\n| Measure | Result |\n|---|---|")
    wiki = arguments.wiki
    with cold_cache() as cache, sync_playwright() as playwright:
        assistant = Assistant(wiki, cache=cache)
        print(f"| {ARTICLE} new images | {new_images(assistant, rows)} |", flush=True)
        print(f"| Downloads, and converted models | {on_the_disk(assistant)} |")
        print(f"| A one-row `caption`, and the baseline's import | {one_row(wiki)} |", flush=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        on_the_screen(browser, cache, wiki, arguments.article, arguments.port)


if __name__ == "__main__":
    run_command(main)
