"""Times the product beside plain `transformers`, in turns, on the same rows, with cold caches."""

import argparse
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

import torch
from transformers import AutoImageProcessor, AutoModel

from benchmarks.machine import NO_WIKI, cold_cache, cpu_name
from wiki_assist import Assistant
from wiki_assist.captions.captioner import Captioner
from wiki_assist.captions.request import CaptionRequest
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.model import Batch
from wiki_assist.models.pytorch.t5pp import T5PlusPlus
from wiki_assist.rows import Row, read_rows
from wiki_assist.vision.decode import decode_image

SINGLES, ARTICLE = 12, 30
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


def seconds(work: Callable[[Sequence[Row]], object], rows: Sequence[Row]) -> float:
    started = time.perf_counter()
    work(rows)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.caption_speed", description=__doc__)
    parser.add_argument("rows", type=Path, help="rows with pixels")
    found = read_rows(parser.parse_args().rows)
    rows = list({r.image_path: r for r in found if isinstance(r, Row) and r.image_path}.values())
    if len(rows) <= SINGLES + ARTICLE:
        raise InputError(f"It takes {SINGLES + ARTICLE + 1} rows with different pictures.")
    with cold_cache() as cache:
        assistant = Assistant(NO_WIKI, cache=cache)
        baseline = Baseline(assistant.captioner)
        sides: list[Callable[[Sequence[Row]], object]] = [
            lambda some: [baseline.caption(row) for row in some],
            lambda some: list(assistant.caption_rows(some)),
        ]
        for side in sides:
            side(rows[-1:])  # loads what is loaded late
        print(f"{cpu_name()}\n| | Baseline | wiki-assist | Times |")
        jobs = {
            "One caption": [[row] for row in rows[:SINGLES]],
            f"{ARTICLE} images": [rows[SINGLES : SINGLES + ARTICLE]],
        }
        for name, groups in jobs.items():
            turns = torch.tensor([[seconds(side, group) for side in sides] for group in groups])
            slow, fast = turns.mean(0).tolist()
            print(f"| {name} | {slow:.2f} s | {fast:.2f} s | {slow / fast:.1f} |", flush=True)


if __name__ == "__main__":
    run_command(main)
