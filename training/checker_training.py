"""The checker's training loop, on examples that are ready."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from tqdm import tqdm

from wiki_assist.formats import check_version
from wiki_assist.models.checker_settings import TAGS, VERDICTS
from wiki_assist.models.pytorch.checker import CheckerNetwork
from wiki_assist.models.pytorch.device import inference_type
from wiki_assist.models.pytorch.model import IGNORED_LABEL, pad

CHECKPOINT_VERSION = 1


@dataclass(frozen=True)
class Options:
    batch_size: int = 16
    learning_rate: float = 7e-4
    warmup_share: float = 0.04
    passes: int = 1
    save_every: int = 20


@dataclass(frozen=True)
class Example:
    task: str
    """`shown`, `reason`, `sentence`, `claim` or `names`."""
    source: str
    text: str
    verdict: str = ""
    """One of `VERDICTS`, or "unsound" where it may be any of the last three."""
    spans: Sequence[Sequence[Any]] = ()
    """The start and end of the words at fault; or the start, end and label of each name."""
    is_labelled: bool = False
    """Whether it is a text such as the app meets, with a label of its own."""
    is_held_out: bool = False


@dataclass(frozen=True)
class Encoded:
    example: Example
    token_ids: list[int]
    labels: list[int]
    """Each token's tag or, for a check, whether it is at fault."""


def encoded(network: CheckerNetwork, examples: Sequence[Example]) -> list[Encoded]:
    tokens = network.tokenizer.core.encode_batch([(own.source, own.text) for own in examples])
    return [Encoded(e, t.ids, _token_labels(e, t)) for e, t in zip(examples, tokens, strict=True)]


def _token_labels(example: Example, tokens: Any) -> list[int]:
    is_check = example.task != "names"
    labels, previous = [], None
    for side, (start, end) in zip(tokens.sequence_ids, tokens.offsets, strict=True):
        if side != 1 or (is_check and not example.spans):
            labels.append(IGNORED_LABEL)
            continue
        span = next((s for s in example.spans if start < s[1] and s[0] < end), None)
        if is_check or not span:
            labels.append(int(bool(span)))
        else:
            labels.append(TAGS.index(f"{'I' if span is previous else 'B'}-{span[2]}"))
        previous = span
    return labels


def batches_of(rows: Sequence[Encoded], size: int, seed: int) -> list[list[Encoded]]:
    """Shuffle rows into batches of like length. Names go in batches of their own."""
    random, batches = Random(seed), []
    for is_names in (False, True):
        own = [row for row in rows if (row.example.task == "names") == is_names]
        own.sort(key=lambda row: len(row.token_ids) + random.uniform(0, 2))
        batches += [own[start : start + size] for start in range(0, len(own), size)]
    random.shuffle(batches)
    return batches


def _narrow_positions(encoder: Any, length: int) -> None:
    """Keep DeBERTa from scoring distances that a batch lacks, which is a third of its work."""
    if table := getattr(encoder, "rel_embeddings", None):
        middle = table.num_embeddings // 2
        reach = min(length, middle)
        positions = encoder.LayerNorm(table.weight[middle - reach : middle + reach])
        encoder.get_rel_embedding = lambda: positions
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = reach


def outputs_of(network: CheckerNetwork, batch: list[Encoded]) -> tuple[Tensor, Tensor]:
    """Give the scores of each pair, and those of each token."""
    device = network.device
    token_ids = pad([row.token_ids for row in batch], 0).to(device)
    mask = pad([[1] * len(row.token_ids) for row in batch], 0).to(device)
    _narrow_positions(network.pair.base_model.encoder, token_ids.shape[1])
    with torch.autocast(device.type, torch.bfloat16, inference_type(device) == torch.bfloat16):
        whole, tokens = network(token_ids, mask)
    return whole.float(), tokens.float()


def loss_of(network: CheckerNetwork, batch: list[Encoded]) -> Tensor:
    whole, tokens = outputs_of(network, batch)
    labels = pad([row.labels for row in batch], IGNORED_LABEL).to(whole.device)
    if batch[0].example.task == "names":
        return cross_entropy(tokens[..., :-1].transpose(1, 2), labels)
    right = whole.new_tensor([_right_verdicts(row.example.verdict) for row in batch]).bool()
    wrong = -whole.log_softmax(1).masked_fill(~right, -1e4).logsumexp(1).mean()
    is_known = labels != IGNORED_LABEL
    scores, at_fault = tokens[..., -1][is_known], labels[is_known].float()
    blame = binary_cross_entropy_with_logits(scores, at_fault, reduction="sum")
    return wrong + 0.5 * blame / max(1, len(scores))


def _right_verdicts(verdict: str) -> list[bool]:
    return [own == verdict or (verdict == "unsound" and own != "sound") for own in VERDICTS]


def fit(network: CheckerNetwork, examples: list[Example], options: Options, out: Path) -> None:
    """Train the network, going on from the checkpoint in `out` if there is one."""
    optimizer = torch.optim.AdamW([p for p in network.parameters() if p.requires_grad])
    rows, size = encoded(network, examples), options.batch_size
    batches = [batch for seed in range(options.passes) for batch in batches_of(rows, size, seed)]
    path = out / "checkpoint.pt"
    done = _resume(path, network, optimizer)
    for step in tqdm(range(done, len(batches)), initial=done, total=len(batches), mininterval=10):
        share = (step + 1) / len(batches)
        rate = min(share / options.warmup_share, 1 - step / len(batches))
        optimizer.param_groups[0]["lr"] = options.learning_rate * rate
        loss_of(network, batches[step]).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if (step + 1) % options.save_every == 0 or share == 1:
            _save_checkpoint(path, network, optimizer, step + 1)
    network.save_weights(out, torch.float16)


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
