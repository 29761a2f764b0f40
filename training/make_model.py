"""Makes the default captioner from its base model. Run it again to resume."""

import argparse
import subprocess
import sys
from pathlib import Path

from wiki_assist.command import run_command
from wiki_assist.errors import ModelError

RECIPE = Path(__file__).with_name("recipes") / "t5pp.toml"
ROWS, RUN = "runs/rows", "runs/t5pp"
MODEL = f"{RUN}/captions"
UNSEEN_CAPTIONS_FROM = 38700


def commands(data: Path) -> list[list[str]]:
    """List each step as a module with its arguments."""
    ranker = ["training.fit_ranker", "--model", MODEL, "--out", MODEL]
    undescribed = ["--undescribed", "--skip", str(UNSEEN_CAPTIONS_FROM)]
    return [
        ["training.prepare", "--data", str(data), "--out", ROWS],
        ["training.train", str(RECIPE), "--data", ROWS, "--out", RUN],
        [*ranker, str(data / "wit-train.jsonl")],
        [*ranker, str(data / "captions-train.jsonl.xz"), *undescribed],
        ["training.evaluate", str(data / "wit-dev.jsonl"), "--model", MODEL],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.make_model", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the row files")
    for command in commands(parser.parse_args().data):
        if subprocess.call([sys.executable, "-m", *command]):
            raise ModelError(f"This step failed: python -m {' '.join(command)}")
    print(MODEL)


if __name__ == "__main__":
    run_command(main)
