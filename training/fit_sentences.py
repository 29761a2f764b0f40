"""Learns which sentence of a section is about the thing pictured."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from training.sources import matching_files, read_captioned
from training.written import read_written
from wiki_assist.command import run_command
from wiki_assist.evidence.evidence import Evidence, gather_evidence
from wiki_assist.evidence.reasons import WEIGHTS, sentence_features, sentences_of
from wiki_assist.text.style import without_citation_marks
from wiki_assist.text.words import stems_of

EDITORS_ROWS = 2000
EDITORS_WEIGHT = 0.3
"""Their sentence is inferred from shared words, and a file's name stands for what is shown."""
TESTED_ONE_IN = 8


@dataclass(frozen=True)
class Section:
    features: list[dict[str, float]]
    cited: list[int]
    """The sentences that give a reason, best first."""
    weight: float = 1.0


def written_sections(data: Path) -> Iterator[Section]:
    for written in read_written("reasons", data):
        evidence = gather_evidence(written.row.context)
        sentences, listed = _sentences(evidence), written.line["sentences"]
        cited = (without_citation_marks(written.resolve(listed[n])) for n in written.line["cited"])
        features = sentence_features(written.text("shown"), evidence, sentences)
        yield Section(features, [sentences.index(text) for text in cited if text in sentences])


def editors_sections(data: Path) -> Iterator[Section]:
    """Yield sections whose editor's caption names the file's subject and draws on a sentence."""
    for row in read_captioned(matching_files(data, "captions-train.jsonl*")[0]):
        evidence = gather_evidence(replace(row.context, section=""))
        name, caption = evidence.text("file name"), stems_of(row.caption)
        added = set(caption).difference(stems_of(f"{name} {row.context.page_title}"))
        if evidence.is_lead or len(added) < 4 or len(set(caption[:4]) & set(stems_of(name))) < 2:
            continue
        sentences = _sentences(gather_evidence(row.context))
        shared = [len(added.intersection(stems_of(sentence))) for sentence in sentences]
        if max(shared, default=0) >= 0.6 * len(added):
            features = sentence_features(name, evidence, sentences)
            yield Section(features, [int(np.argmax(shared))], EDITORS_WEIGHT)


def _sentences(evidence: Evidence) -> list[str]:
    return [s.text for passage in evidence.of_kind("section") for s in sentences_of(passage)]


def fit(sections: list[Section]) -> dict[str, float]:
    """Fit a logistic regression. A section's best sentence counts double."""
    rows = [(own, place, row) for own in sections for place, row in enumerate(own.features)]
    fitted = LogisticRegression(C=3, fit_intercept=False, max_iter=500).fit(
        [list(row.values()) for _, _, row in rows],
        [place in own.cited for own, place, _ in rows],
        [own.weight * (1 + (own.cited[:1] == [place])) for own, place, _ in rows],
    )
    return dict(zip(rows[0][2], fitted.coef_[0].round(4).tolist(), strict=True))


def report(weights: dict[str, float], sections: list[Section]) -> str:
    serves, has_best = [], []
    for section in (section for section in sections if section.cited):
        scores = [sum(weights[name] * v for name, v in row.items()) for row in section.features]
        order = np.argsort(scores)[::-1]
        serves.append(order[0] in section.cited)
        has_best.append(section.cited[0] in order[:3])
    return (
        f"In {len(serves)} held-out sections with a reason, the first sentence gives one in "
        f"{np.mean(serves):.0%}, and the best is among the first three in {np.mean(has_best):.0%}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit_sentences", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    written = list(written_sections(arguments.data))
    trained = [section for place, section in enumerate(written) if place % TESTED_ONE_IN]
    weights = fit([*trained, *islice(editors_sections(arguments.data), EDITORS_ROWS)])
    arguments.out.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    print(report(weights, written[::TESTED_ONE_IN]))


if __name__ == "__main__":
    run_command(main)
