"""Trains the checker, a round of labels at a time. Run the same command again to resume."""

import argparse
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from tqdm import tqdm

from training.precision import has_int8, use_int8_kernels
from training.sources import captioned_row, matching_files
from training.train import hub_commit
from training.written import Written, read_written
from wiki_assist.captions.checks.meaning import reason_source, shown_source
from wiki_assist.command import run_command
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.formats import check_version
from wiki_assist.models.checker_settings import TAGS, VERDICTS, CheckerSettings
from wiki_assist.models.pytorch.checker import CheckerNetwork
from wiki_assist.models.pytorch.device import choose_device
from wiki_assist.models.pytorch.model import IGNORED_LABEL, pad, read_weights
from wiki_assist.rows import read_records
from wiki_assist.text.lexicon import is_ordinary_word
from wiki_assist.text.names import find_names
from wiki_assist.text.words import MONTHS, stems_of

CHECKPOINT_VERSION = 1


@dataclass(frozen=True)
class Options:
    batch_size: int = 16
    learning_rates: tuple[float, ...] = (6e-4, 6e-4, 9e-4)
    """For each round. The last serves any further ones."""
    save_every: int = 25
    held_out_one_in: int = 12
    """One source row in this many is kept out of training, and sets the thresholds."""
    written_checks: int = 1400
    claims: int = 200
    """How many pairs of these files join the first round. More would cost more time."""
    repeated_checks: int = 400
    """How many earlier examples join each later round, so that they are not forgotten."""
    repeated_reasons: int = 1500
    """The same for the latest reasons, which are the hardest part."""
    swapped_round: int = 4
    first_names: int = 3600
    later_names: int = 900
    refused_sound_share: float = 0.1
    """The threshold for what is shown refuses this share of the held-out sound captions."""
    refused_reason_share: float = 0.3
    """The same for reasons, where a false one does more harm than a missing one."""


OPTIONS = Options()


@dataclass(frozen=True)
class Example:
    source: str
    text: str
    verdict: str = ""
    """One of `VERDICTS`, or "unsound" where it may be any of the last three. Empty for names."""
    spans: Sequence[Sequence[Any]] = ()
    """The start and end of the words at fault; or the start, end and label of each name."""
    is_reason: bool = False
    round: int = 1
    is_held_out: bool = False


def check_example(written: Written) -> Example:
    """Make an example of one labelled draft."""
    line, context, text = written.line, written.row.context, written.text("caption")
    if shown := written.text("shown"):
        source = reason_source(shown, context.page_title, written.text("sentence"))
    else:
        source = shown_source(gather_evidence(context), text)
    spans = [line.get("span", (0, len(text)))] if line["verdict"] in ("false", "garbled") else []
    is_held_out = zlib.crc32(line["row"].encode()) % OPTIONS.held_out_one_in == 0
    return Example(
        source, text, line["verdict"], spans, bool(shown), line.get("round", 1), is_held_out
    )


def public_examples(data: Path) -> Iterator[Example]:
    """Yield some pairs of `written-checks`, and some short ones of `claims`."""
    path = matching_files(data, "written-checks.jsonl*")[0]
    for record in Random(0).sample(_records(path), OPTIONS.written_checks):
        row = captioned_row(record, path)
        source = shown_source(gather_evidence(row.context), row.caption)
        yield Example(source, row.caption, "sound" if record["sound"] else "unsound")
    claims = _records(matching_files(data, "claims.jsonl*")[0])
    short = [claim for claim in claims if len(claim["evidence"].split()) < 40]
    for claim in Random(0).sample(short, OPTIONS.claims):
        yield Example(claim["evidence"], claim["claim"], "sound" if claim["supported"] else "false")


def swapped_examples(data: Path) -> Iterator[Example]:
    """Yield written reasons, each with a false twin that gives it to another name."""
    for written in read_written("more-reasons", data):
        title, caption = written.row.context.page_title, written.text("caption")
        sentence, reason = written.resolve(written.line["sentences"][0]), caption.partition(", ")[2]
        taken = set(stems_of(f"{written.text('shown')} {caption}"))
        others = [
            name[0]
            for name in find_names(sentence)
            if taken.isdisjoint(stems_of(name[0]))
            and not (is_ordinary_word(name[0]) or name[0] in MONTHS)
            and f"and {name[0]}" not in sentence  # it may share the reason
            and f"{name[0]} and" not in sentence
        ]
        if reason and others:
            example = partial(Example, is_reason=True, round=OPTIONS.swapped_round)
            yield example(reason_source(written.text("shown"), title, sentence), caption, "sound")
            other = max(others, key=len)
            source, spans = reason_source(other, title, sentence), [(0, len(other))]
            yield example(source, f"{other}, {reason}", "false", spans)


def name_examples(data: Path) -> Iterator[Example]:
    for number, written in enumerate(read_written("names", data)):
        title = written.row.context.page_title if number % 5 else ""  # it is not always known
        yield Example(title, written.text("text"), spans=written.line["names"])


def _records(path: Path) -> list[dict[str, Any]]:
    return [record for record in read_records(path) if isinstance(record, dict)]


def rounds_of(checks: list[Example], names: list[Example]) -> Iterator[list[Example]]:
    """Yield each round's examples: its own labels, and a sample of the earlier ones, and names."""
    trained = [example for example in checks if not example.is_held_out]
    for number in sorted({example.round for example in trained}):
        random = Random(number)
        own = [example for example in trained if example.round == number]
        if earlier := [example for example in trained if example.round < number]:
            shown = [example for example in earlier if not example.is_reason]
            own += random.sample(shown, min(OPTIONS.repeated_checks, len(shown)))
            reasons = [example for example in earlier if example.is_reason]
            own += reasons[-OPTIONS.repeated_reasons :]
            yield own + random.sample(names[OPTIONS.first_names :], OPTIONS.later_names)
        else:
            yield own + names[: OPTIONS.first_names]


def batches_of(examples: list[Example], seed: int) -> list[list[Example]]:
    """Shuffle examples into batches of like length. Names, being short, go two for one."""
    random, batches = Random(seed), []
    checks = [example for example in examples if example.verdict]
    names = [example for example in examples if not example.verdict]
    for own, size in ((checks, OPTIONS.batch_size), (names, 2 * OPTIONS.batch_size)):
        own.sort(key=lambda e: (len(e.source) + len(e.text)) * random.uniform(0.93, 1.07))
        batches += [own[start : start + size] for start in range(0, len(own), size)]
    random.shuffle(batches)
    return batches


def _token_labels(example: Example, encoded: Any) -> list[int]:
    """Give each token of the text its tag or, for a check, whether it is at fault."""
    labels, previous = [], None
    for side, (start, end) in zip(encoded.sequence_ids, encoded.offsets, strict=True):
        span = next((s for s in example.spans if start < s[1] and s[0] < end), None)
        if side != 1 or (example.verdict and not example.spans):
            labels.append(IGNORED_LABEL)
            continue
        if example.verdict or not span:
            labels.append(int(bool(span)))
        else:
            labels.append(TAGS.index(f"{'I' if span is previous else 'B'}-{span[2]}"))
        previous = span
    return labels


def _narrow_positions(encoder: Any, length: int) -> None:
    """Keep DeBERTa from scoring distances that a batch lacks, which is a third of its work."""
    if table := getattr(encoder, "rel_embeddings", None):
        middle = table.num_embeddings // 2
        reach = min(length, middle)
        positions = encoder.LayerNorm(table.weight[middle - reach : middle + reach])
        encoder.get_rel_embedding = lambda: positions
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = reach


def _run(network: CheckerNetwork, batch: list[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """Give the verdicts' scores, and the scores and labels of the tokens that have a label."""
    encoded = [network.tokenizer.core.encode(example.source, example.text) for example in batch]
    token_ids = pad([own.ids for own in encoded], 0).to(network.device)
    mask = pad([own.attention_mask for own in encoded], 0).to(network.device)
    labels = pad(list(map(_token_labels, batch, encoded)), IGNORED_LABEL).to(network.device)
    _narrow_positions(network.pair.base_model.encoder, token_ids.shape[1])
    whole, tokens = network(token_ids, mask)
    is_labelled = labels != IGNORED_LABEL
    return whole, tokens[is_labelled], labels[is_labelled]


def loss_of(network: CheckerNetwork, batch: list[Example]) -> Tensor:
    whole, tokens, labels = _run(network, batch)
    if not batch[0].verdict:
        return cross_entropy(tokens[:, :-1], labels)
    right = [
        [
            verdict == e.verdict or (e.verdict == "unsound" and verdict != "sound")
            for verdict in VERDICTS
        ]
        for e in batch
    ]
    chances = whole.log_softmax(1).masked_fill(~torch.tensor(right, device=whole.device), -1e4)
    blame = binary_cross_entropy_with_logits(tokens[:, -1], labels.float(), reduction="sum")
    return -chances.logsumexp(1).mean() + 0.5 * blame / max(1, len(labels))


@torch.no_grad()
def soundness(network: CheckerNetwork, examples: list[Example]) -> dict[int, float]:
    """Give each example's chance of being sound, under its `id`."""
    chances: dict[int, float] = {}
    for batch in batches_of(examples, 0):
        found = _run(network, batch)[0].softmax(1)[:, 0].tolist()
        chances.update(zip(map(id, batch), found, strict=True))
    return chances


def with_thresholds(
    settings: CheckerSettings, network: CheckerNetwork, held_out: list[Example]
) -> CheckerSettings:
    """Set the chances that a caption needs, from examples that it was not trained on."""
    chance = soundness(network, held_out)

    def least(is_reason: bool, refused_share: float) -> float:
        own = [example for example in held_out if example.is_reason == is_reason]
        if not (sound := [chance[id(example)] for example in own if example.verdict == "sound"]):
            return 0.5
        found = round(float(np.quantile(sound, refused_share)), 3)
        caught = [chance[id(example)] < found for example in own if example.verdict != "sound"]
        what = "A reason" if is_reason else "What is shown"
        print(f"{what} needs {found}, which catches {np.mean(caught):.0%} of the bad.")
        return found

    return replace(
        settings,
        least_for_shown=least(False, OPTIONS.refused_sound_share),
        least_for_reason=least(True, OPTIONS.refused_reason_share),
    )


def train(base: str, data: Path, out: Path, after: Path | None = None) -> None:
    """Train a checker into `out`: on every round, or on those that the checker `after` lacks."""
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    settings = (
        CheckerSettings.read(after) if after else CheckerSettings(base, hub_commit(base) or "")
    )
    network = CheckerNetwork(settings).to(choose_device("auto")).eval()
    if after:
        network.set_trained_weights(read_weights(after))
    if has_int8():
        use_int8_kernels(network)
    optimizer = torch.optim.AdamW([p for p in network.parameters() if p.requires_grad])
    labelled = map(check_example, read_written("checks", data))
    checks = [*swapped_examples(data), *labelled, *public_examples(data)]
    steps: list[tuple[list[Example], float]] = []
    rounds = list(rounds_of(checks, list(name_examples(data))))
    for number, examples in list(enumerate(rounds))[settings.rounds :]:
        batches = batches_of(examples, number)
        peak = OPTIONS.learning_rates[: number + 1][-1]
        rates = (peak * min((i + 1) / 15, 1 - i / len(batches)) for i in range(len(batches)))
        steps += zip(batches, rates, strict=True)
    done = _resume(out / "checkpoint.pt", network, optimizer)
    for batch, rate in tqdm(steps[done:], initial=done, total=len(steps)):
        optimizer.param_groups[0]["lr"] = rate
        loss_of(network, batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        done += 1
        if done % OPTIONS.save_every == 0 or done == len(steps):
            _save_checkpoint(out / "checkpoint.pt", network, optimizer, done)
    network.save_weights(out, torch.float16)
    held_out = [example for example in checks if example.is_held_out]
    with_thresholds(replace(settings, rounds=len(rounds)), network, held_out).write(out)


def _save_checkpoint(
    path: Path, network: CheckerNetwork, optimizer: torch.optim.Optimizer, steps: int
) -> None:
    state = {"weights": network.trained_weights(), "optimizer": optimizer.state_dict()}
    torch.save({"format_version": CHECKPOINT_VERSION, "steps": steps, **state}, f"{path}.partial")
    Path(f"{path}.partial").replace(path)


def _resume(path: Path, network: CheckerNetwork, optimizer: torch.optim.Optimizer) -> int:
    """Load a checkpoint if there is one, and give the number of steps that are done."""
    if not path.exists():
        return 0
    state = torch.load(path, map_location="cpu", weights_only=True)
    check_version(state["format_version"], CHECKPOINT_VERSION, path)
    network.set_trained_weights(state["weights"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["steps"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.train_checker", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the source rows")
    parser.add_argument("--out", type=Path, default=Path("runs/checker"))
    parser.add_argument("--base", default="cross-encoder/nli-deberta-v3-small")
    parser.add_argument("--after", type=Path, help="a checker to go on from, with the new rounds")
    arguments = parser.parse_args()
    train(arguments.base, arguments.data, arguments.out, arguments.after)


if __name__ == "__main__":
    run_command(main)
