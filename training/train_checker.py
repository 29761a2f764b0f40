"""Trains the checker. Run the same command again to resume."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from training.checker_examples import checker_examples
from training.checker_training import Example, Options, fit
from training.precision import has_int8, use_int8_kernels
from training.train import hub_commit
from wiki_assist.command import run_command
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import Checker
from wiki_assist.models.checker_settings import CheckerSettings
from wiki_assist.models.pytorch.checker import CheckerNetwork
from wiki_assist.models.pytorch.device import choose_device

REFUSED_SOUND_SHARE = 0.1
"""The threshold for what is shown refuses this share of the held-out sound captions."""
REFUSED_REASON_SHARE = 0.2
"""The same for reasons, where a false one does more harm than a missing one."""


def with_thresholds(checker: Checker, examples: list[Example]) -> CheckerSettings:
    """Set the chances that a caption needs, from the labelled drafts that were held out."""

    def least(task: str, refused_share: float) -> float:
        own = [e for e in examples if e.task == task and e.is_held_out and e.is_labelled]
        chances = np.array([checker.judge(e.source, e.text).soundness for e in own])
        is_sound = np.array([example.verdict == "sound" for example in own])
        found = round(float(np.quantile(chances[is_sound], refused_share)), 3)
        print(f"{task}: {found} catches {np.mean(chances[~is_sound] < found):.0%} of the bad.")
        return found

    return replace(
        checker.settings,
        least_for_shown=least("shown", REFUSED_SOUND_SHARE),
        least_for_reason=least("reason", REFUSED_REASON_SHARE),
    )


def train(base: str, data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    settings = CheckerSettings(base, hub_commit(base) or "")
    network = CheckerNetwork(settings).to(choose_device("auto")).eval()
    if has_int8():
        use_int8_kernels(network)
    examples = checker_examples(data)
    fit(network, [example for example in examples if not example.is_held_out], Options(), out)
    settings.write(out)
    with_thresholds(Checker(Backend(), out), examples).write(out)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.train_checker", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--out", type=Path, default=Path("runs/checker"))
    parser.add_argument("--base", default="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")
    arguments = parser.parse_args()
    train(arguments.base, arguments.data, arguments.out)


if __name__ == "__main__":
    run_command(main)
