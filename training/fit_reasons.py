"""Learns the chance that a drafted reason is sound, from the labelled drafts."""

import argparse
import json
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from training.written import read_written
from wiki_assist.captions.ranking.reasons import WEIGHTS, reason_features
from wiki_assist.command import run_command
from wiki_assist.evidence.evidence import Evidence
from wiki_assist.evidence.passages import Passage


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit_reasons", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    rows, are_sound = [], []
    for written in read_written("checks", arguments.data):
        caption, shown, sentence = map(written.text, ("caption", "shown", "sentence"))
        likelihood = written.line.get("log_probability")
        if shown and (likelihood is not None or caption == sentence):  # no written pairs
            evidence = Evidence((Passage("title", written.row.context.page_title),))
            rows.append(reason_features(caption, shown, sentence, evidence, likelihood))
            are_sound.append(written.line["verdict"] == "sound")
    fitted = LogisticRegression(C=0.5, fit_intercept=False, max_iter=500)
    fitted.fit([list(row.values()) for row in rows], are_sound)
    weights = dict(zip(rows[0], fitted.coef_[0].round(4).tolist(), strict=True))
    arguments.out.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    run_command(main)
