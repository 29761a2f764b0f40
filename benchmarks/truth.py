"""Scores the checks on labelled drafts, and the kinds of picture on labelled pictures."""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from training.written import Written, read_written
from wiki_assist.captions.checks.fault import Case
from wiki_assist.captions.checks.meaning import Judgement, judge_reason, judge_shown
from wiki_assist.command import run_command
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.evidence.passages import Passage
from wiki_assist.evidence.reasons import Reason
from wiki_assist.models.backend import Backend
from wiki_assist.models.checker import SHIPPED_CHECKER, Checker
from wiki_assist.models.manifest import Manifest, find_model
from wiki_assist.settings import DEFAULT_MODEL
from wiki_assist.vision.embedder import shared_embedder
from wiki_assist.vision.kinds import picture_kinds


def judged(written: Written, checker: Checker) -> Judgement:
    """Judge a labelled draft from words alone, as its labeller did."""
    text, context = written.text("caption"), written.row.context
    if not (shown := written.text("shown")):
        return judge_shown(text, Case(gather_evidence(context), checker))
    reason = Reason(Passage("section", written.text("sentence")), (0, len(text)))
    case = Case(gather_evidence(replace(context, description=shown)), checker)
    return judge_reason(text, shown, reason, case)


def report_checks(data: Path, checker: Checker) -> None:
    totals, refused, by_rule = Counter[str](), Counter[str](), Counter[tuple[str, bool]]()
    for written in read_written("truth", data):
        line, judgement = written.line, judged(written, checker)
        is_sound = line["verdict"] == "sound"
        groups = [f"{'Reason' if 'shown' in line else 'Shown'}, {line['verdict']}"]
        if line.get("passed_word_rules"):
            groups.append(f"Passed by the word rules of 0.1.0, {'sound' if is_sound else 'bad'}")
        totals.update(groups)
        refused.update(groups if judgement.faults else [])
        if judgement.faults and not judgement.soundness:
            by_rule[judgement.faults[0].code, is_sound] += 1
    for group, total in sorted(totals.items()):
        print(f"{group}: {refused[group]} of {total} refused ({refused[group] / total:.0%})")
    for code in sorted({code for code, _ in by_rule}):
        print(f"The rule {code} refuses {by_rule[code, False]} bad and {by_rule[code, True]} sound")


def report_kinds(data: Path) -> None:
    manifest = Manifest.read(find_model(DEFAULT_MODEL))
    embedder = shared_embedder(manifest.encoder, Backend(), manifest.encoder_revision)
    pairs = Counter[tuple[str, str]]()
    for written in read_written("kinds-test", data):
        image = embedder.embed_bytes(Path(written.row.image or "").read_bytes())
        kinds = picture_kinds(image, embedder)
        kinds["map"] += kinds.pop("plan")  # the labels do not tell these apart
        kinds["painting"] += kinds.pop("painted scene")
        pairs[written.line["kind"], max(kinds, key=kinds.__getitem__)] += 1
    for kind in sorted({label for label, _ in pairs}):
        labelled, seen = (sum(n for pair, n in pairs.items() if pair[i] == kind) for i in (0, 1))
        print(f"{kind}: {pairs[kind, kind]} of {labelled} found, and {seen} called so")
    print(f"Right: {sum(n for (a, b), n in pairs.items() if a == b)} of {pairs.total()}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.truth", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--checker", type=Path, default=SHIPPED_CHECKER, help="a checker's folder")
    parser.add_argument("--kinds", action="store_true", help="score the kinds of picture")
    arguments = parser.parse_args()
    if arguments.kinds:
        report_kinds(arguments.data)
    else:
        report_checks(arguments.data, Checker(Backend(), arguments.checker))


if __name__ == "__main__":
    run_command(main)
