"""Makes the default model from nothing. Run it again to resume."""

import argparse
import subprocess
import sys
from pathlib import Path

from wiki_assist.command import run_command
from wiki_assist.errors import ModelError

RECIPES = Path(__file__).with_name("recipes")
RUNS = {
    "t5pp": "runs/t5pp",
    "t5pp-steering": "runs/more",
    "describer": "runs/describer",
    "t5pp-described": "runs/described",
    "t5pp-final": "runs/final",
    "t5pp-supported": "runs/supported",
}
"""Each recipe, in order, and the folder in which the later ones look for its model."""
MODEL = "runs/supported/whole"
MODEL_BEFORE_WIT = "runs/supported/supported"
"""The ranker learns from this model's drafts, since it has not just seen the WIT rows."""
UNSEEN_CAPTIONS_FROM = 38400


def commands(data: Path) -> list[list[str]]:
    """List each step as a module with its arguments."""
    trainings = [
        ["training.train", str(RECIPES / f"{recipe}.toml"), "--data", str(data), "--out", out]
        for recipe, out in RUNS.items()
    ]
    ranker = ["training.fit_ranker", "--out", MODEL]
    undescribed = ["--undescribed", "--skip", str(UNSEEN_CAPTIONS_FROM), "--model", MODEL]
    return [
        *trainings,
        [*ranker, str(data / "wit-train.jsonl"), "--model", MODEL_BEFORE_WIT],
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
