"""The training loop: stages, the optimiser, checkpoints and dev checks."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from tqdm import tqdm

from training.batches import Example, StageBatches, collate
from training.recipe import Recipe, Stage
from wiki_assist.errors import InputError
from wiki_assist.formats import check_version
from wiki_assist.models.pytorch.model import CaptionModel

CHECKPOINT_VERSION = 1


@dataclass
class Position:
    stage: int = 0
    step: int = 0
    seconds: float = 0.0


@torch.no_grad()
def row_losses(
    model: CaptionModel, examples: Sequence[Example], batch_size: int = 8
) -> list[float]:
    """Each example's summed loss, in the order given."""
    device = model.device
    order = sorted(range(len(examples)), key=lambda index: len(examples[index].prompt))
    losses: dict[int, float] = {}
    for start in range(0, len(order), batch_size):
        indexes = order[start : start + batch_size]
        batch, labels = collate([examples[i] for i in indexes], model.manifest.feature_dimensions)
        sums = model(batch.to(device), labels.to(device)).sum(1).tolist()
        losses.update(zip(indexes, sums, strict=True))
    return [losses[index] for index in range(len(examples))]


def rate_share(stage: Stage, step: int, steps: int) -> float:
    """A linear warm-up, then a linear fall."""
    warmup = int(stage.warmup_share * steps)
    if step < warmup:
        return (step + 1) / warmup
    return 1 - (1 - stage.final_rate_share) * (step - warmup) / (steps - warmup)


def _agrees(then: Any, now: Any) -> bool:
    """Compare settings. A key that is new since then, or was off and is gone, makes no change."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(_agrees(v, now[key]) if key in now else not v for key, v in then.items())
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(_agrees, then, now))
    return bool(then == now)


class Trainer:
    def __init__(
        self,
        recipe: Recipe,
        model: CaptionModel,
        accelerator: Accelerator,
        dev: Sequence[Example],
        out: Path,
    ) -> None:
        self.recipe = recipe
        self.model = model
        self.accelerator = accelerator
        self.dev = dev
        self.out = out
        self.position = Position()
        self._rows: list[str] = []
        trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
        optimizer = torch.optim.AdamW(trained, betas=(0.9, 0.98))
        self.parallel_model, self.optimizer = accelerator.prepare(model, optimizer)

    def run(self, stages: Sequence[StageBatches]) -> None:
        self._rows = [batches.rows.digest for batches in stages]
        self._resume()
        while self.position.stage < len(stages):
            batches = stages[self.position.stage]
            self._train(batches)
            if self.accelerator.is_main_process:
                self.model.save(self.out / batches.stage.name)
            self.position = Position(self.position.stage + 1, 0, self.position.seconds)
            self.optimizer.state.clear()
            self._save_checkpoint()

    def _train(self, batches: StageBatches) -> None:
        stage, steps, position = batches.stage, len(batches), self.position
        quiet = not self.accelerator.is_main_process
        with tqdm(desc=stage.name, total=steps, initial=position.step, disable=quiet) as progress:
            for examples in batches.starting_at(position.step):
                started = time.monotonic()
                rate = stage.learning_rate * rate_share(stage, position.step, steps)
                entry: dict[str, Any] = {"loss": round(self._step(examples, rate), 4)}
                entry["rows"] = len(examples) * self.accelerator.num_processes
                position.step += 1
                position.seconds += time.monotonic() - started
                due = position.step % self.recipe.check_every == 0 or position.step == steps
                if due and self.dev and stage.objective == "caption" and not quiet:
                    entry["dev_loss"] = round(self._dev_loss(), 4)
                    progress.write(f"dev loss {entry['dev_loss']}", file=progress.fp)
                self._log({"name": stage.name, **asdict(position), **entry})
                if position.step % self.recipe.save_every == 0:
                    self._save_checkpoint()
                progress.set_postfix(entry, refresh=False)
                progress.update()

    def _step(self, examples: Sequence[Example], rate: float) -> float:
        position, accelerator = self.position, self.accelerator
        # Seeding each step makes dropout repeat after a resume.
        identity = (self.recipe.seed, position.stage, position.step, accelerator.process_index)
        set_seed(hash(identity) % 2**32)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.model.train()
        tokens, total = sum(len(example.target) for example in examples), 0.0
        # Short targets go apart from long ones, which saves a third of the decoder's padding.
        by_length = sorted(examples, key=lambda example: len(example.target))
        middle = len(examples) * 5 // 8
        for part in filter(None, (by_length[:middle], by_length[middle:])):
            batch, labels = collate(part, self.model.manifest.feature_dimensions)
            device = accelerator.device
            loss = self.parallel_model(batch.to(device), labels.to(device)).sum() / tokens
            accelerator.backward(loss)
            total += loss.item()
        accelerator.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return total

    def _dev_loss(self) -> float:
        losses = row_losses(self.model.eval(), self.dev, self.recipe.batch_size)
        return sum(losses) / sum(len(example.target) for example in self.dev)

    def _log(self, entry: dict[str, Any]) -> None:
        if self.accelerator.is_main_process:
            with (self.out / "log.jsonl").open("a", encoding="utf-8") as log:
                log.write(json.dumps(entry) + "\n")

    def _settings_so_far(self) -> dict[str, Any]:
        """What a checkpoint depends on. Stages that it has not begun may still be changed."""
        settings = self.recipe.model_dump(mode="json", exclude={"save_every", "check_every", "dev"})
        begun = self.position.stage + bool(self.position.step)
        processes = self.accelerator.num_processes
        stages, rows = settings["stages"][:begun], self._rows[:begun]
        return {**settings, "stages": stages, "rows": rows, "processes": processes}

    def _save_checkpoint(self) -> None:
        if self.accelerator.is_main_process:
            state = {
                "format_version": CHECKPOINT_VERSION,
                "settings": self._settings_so_far(),
                "position": asdict(self.position),
                "weights": self.model.trained_weights(),
                "optimizer": self.optimizer.state_dict(),
            }
            torch.save(state, self.out / "checkpoint.partial")
            (self.out / "checkpoint.partial").replace(self.out / "checkpoint.pt")

    def _resume(self) -> None:
        path = self.out / "checkpoint.pt"
        if not path.exists():
            return
        state = torch.load(path, map_location="cpu", weights_only=True)
        check_version(state["format_version"], CHECKPOINT_VERSION, path)
        self.position = Position(**state["position"])
        now = self._settings_so_far()
        then = state["settings"]
        if changed := [key for key, value in then.items() if not _agrees(value, now.get(key))]:
            raise InputError(f"{path} was made with other {changed[0]}. Choose another --out.")
        self.model.set_trained_weights(state["weights"])
        self.optimizer.load_state_dict(state["optimizer"])
