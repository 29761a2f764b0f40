"""Times a warm one-row `caption` beside the import of its two models from `transformers`."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.machine import NO_WIKI, cpu_name
from wiki_assist.command import run_command

TURNS = 5
ROW = "page_title,description\nLudlow,The keep of Ludlow Castle in winter\n"
IMPORT = "from transformers import SiglipVisionModel, T5ForConditionalGeneration"


def seconds(*arguments: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    argparse.ArgumentParser(prog="python -m benchmarks.startup", description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.csv")
        rows.write_text(ROW, "utf-8")
        command = ("-m", "wiki_assist", "caption", "--wiki", NO_WIKI, "--rows", rows)
        turns = [(seconds(*command), seconds("-c", IMPORT)) for _ in range(TURNS + 1)][1:]
    caption, importing = (median(side) for side in zip(*turns, strict=True))
    print(cpu_name())
    print(
        f"One row: {caption:.1f} s. The import: {importing:.1f} s. Ratio: {caption / importing:.2f}"
    )


if __name__ == "__main__":
    run_command(main)
