"""The time and peak memory of each refusal, and of ten times as many rows."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.machine import NO_WIKI
from wiki_assist.command import run_command

FEW_ROWS = 30


def measure(name: str, *arguments: str | Path) -> None:
    command = [sys.executable, "-m", "wiki_assist", *map(str, arguments)]
    environment, started = os.environ | {"WIKI_ASSIST_WIKI": NO_WIKI}, time.monotonic()
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    said = process.stderr.read().strip().rpartition("\n")[2] if process.stderr else ""
    megabytes = os.wait4(process.pid, 0)[2].ru_maxrss // 1024
    print(f"| {name} | {time.monotonic() - started:.1f} s | {megabytes} MB | {said} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.limits", description=__doc__)
    parser.add_argument("rows", type=Path, nargs="?", help="JSON lines")
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        text, picture = Path(name, "input.txt"), Path(name, "picture.png")
        text.write_text("A mill.")
        Image.new("1", (20_000, 10_000)).save(picture)
        measure("200 megapixels", "caption", "--text", text, "--image", picture)
        os.truncate(picture, 2**30)
        measure("A 1 GB picture", "caption", "--text", text, "--image", picture)
        for label, content, command in [
            ("A long text", "word " * 10**6, ["caption", "--text"]),
            ("A long article", "word " * 10**6, ["article", "--no-captions", "--wikitext"]),
            (
                "Deep nesting",
                "{{a|" * 10**5 + "}}" * 10**5,
                ["article", "--no-captions", "--wikitext"],
            ),
            ("A long row", "section\n" + "word " * 10**7, ["caption", "--rows"]),
        ]:
            text.write_text(content)
            measure(label, *command, text)
        lines = rows.read_text("utf-8").splitlines() if rows else []
        few = [line + "\n" for line in lines if '"image_path": null' in line][:FEW_ROWS]
        for some in (few[:1], few, few * 10) if few else ():
            text.write_text("".join(some), "utf-8")
            measure(f"{len(some)} rows", "caption", "--rows", text)


if __name__ == "__main__":
    run_command(main)
