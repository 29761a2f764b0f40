"""Trains a captioner from a recipe. Run the same command again to resume."""

import argparse
import pkgutil
from collections.abc import Sequence
from pathlib import Path

from accelerate import Accelerator
from accelerate.utils import set_seed
from huggingface_hub import hf_hub_download

from training.architectures import TRAINABLE
from training.batches import StageBatches, captioned
from training.features import FeatureCache
from training.precision import has_bf16, has_int8, use_bf16_kernels, use_int8_kernels, use_onednn
from training.recipe import Recipe, RowSource, Stage, read_recipe
from training.row_store import RowStore, prepare_rows
from training.sources import matching_files
from training.trainer import Trainer
from wiki_assist.captions.rules.builder import reader_for
from wiki_assist.command import run_command
from wiki_assist.errors import InputError
from wiki_assist.models.backend import OPEN_CLIP_PREFIX, Backend
from wiki_assist.models.manifest import Manifest, find_model
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.model import CaptionModel, read_weights
from wiki_assist.models.pytorch.t5pp import T5PlusPlus
from wiki_assist.vision.embedder import shared_embedder


def train(recipe: Recipe, data: Path, out: Path, cache: Path) -> Path:
    """Run every stage, and return the folder of the last one's model."""
    out.mkdir(parents=True, exist_ok=True)
    cache.mkdir(parents=True, exist_ok=True)
    accelerator = Accelerator(mixed_precision=_precision(recipe))

    def prepared(sources: Sequence[RowSource], stage: Stage | None = None) -> RowStore:
        labels = stage.needed_entities if stage else []
        rows = prepare_rows(sources, data, out, reader.prompter, labels)
        if accelerator.is_main_process:
            patterns = {source.images for source in sources if source.images}
            features.fill(rows.images(), [f for p in patterns for f in matching_files(data, p)])
        return rows

    with accelerator.main_process_first():
        backend = Backend(str(accelerator.device))
        features = FeatureCache(cache, shared_embedder(recipe.encoder, backend))
        manifest = _manifest(recipe, features.dimensions())
        set_seed(recipe.seed)
        model = pkgutil.resolve_name(TRAINABLE[recipe.architecture])(manifest, recipe.dropout)
        reader = reader_for(manifest, model.tokenizer, backend, as_written=True)
        if recipe.start_from:
            _start_from(model, find_model(recipe.start_from))
        stores = [prepared(stage.sources, stage) for stage in recipe.stages]
        dev_store = prepared([recipe.dev]) if recipe.dev else None

    if accelerator.device.type == "cpu":
        if recipe.precision == "int8" and has_int8():
            use_int8_kernels(model)
        elif accelerator.mixed_precision == "no":
            use_onednn(model)
        elif isinstance(model, T5PlusPlus):
            use_bf16_kernels(model)
    share = (accelerator.process_index, accelerator.num_processes)
    stages = [
        StageBatches(recipe, stage, rows, features, reader, *share)
        for stage, rows in zip(recipe.stages, stores, strict=True)
    ]
    dev_rows = [dev_store[index][0] for index in range(len(dev_store))] if dev_store else []
    dev = [
        captioned(stages[0].read(row), row.caption, reader.prompter, recipe.caption_tokens)
        for row in dev_rows
    ]
    Trainer(recipe, model, accelerator, dev, out).run(stages)
    accelerator.end_training()
    return out / recipe.stages[-1].name


def _start_from(model: CaptionModel, folder: Path) -> None:
    """Copy a model's weights. Adapters that it lacks stay fresh, which changes no output."""
    old, new = Manifest.read(folder).adapter, model.manifest.adapter
    if old and not (new and old.rank == new.rank and set(old.modules) <= set(new.modules)):
        wanted = f"rank {old.rank} on {', '.join(old.modules)}"
        raise InputError(f"To start from {folder}, the recipe needs an adapter of {wanted}.")
    fresh = {name: w for name, w in model.trained_weights().items() if ".lora_" in name}
    model.set_trained_weights(fresh | read_weights(folder))


def _manifest(recipe: Recipe, image_dimensions: int) -> Manifest:
    return Manifest(
        base=recipe.base,
        encoder=recipe.encoder,
        image_dimensions=image_dimensions,
        image_tokens=recipe.image_tokens,
        projector_width=recipe.projector_width,
        adapter=recipe.adapter,
        limits=recipe.limits,
        recipe=recipe.model_dump(mode="json", exclude_defaults=True),
        architecture=recipe.architecture,
        options=recipe.options,
        writes_reasons=recipe.writes_reasons,
        hidden_inputs=list(recipe.hidden_inputs),
        revisions={
            name: commit for name in (recipe.base, recipe.encoder) if (commit := hub_commit(name))
        },
    )


def hub_commit(name: str) -> str | None:
    """Give the hub's commit at which a model loads. A folder has none."""
    if name.startswith(OPEN_CLIP_PREFIX) or Path(name).is_dir():
        return None
    return Path(pretrained(hf_hub_download, name, filename="config.json")).parent.name


def _precision(recipe: Recipe) -> str:
    """Choose bf16 where the hardware has it. Never fp16: flan-t5 overflows in it."""
    if recipe.precision == "int8" and has_int8():
        return "no"
    if recipe.precision in ("no", "bf16"):
        return recipe.precision
    return "bf16" if has_bf16() else "no"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.train", description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the recipe's files")
    parser.add_argument("--out", type=Path, required=True, help="for checkpoints and models")
    parser.add_argument("--cache", type=Path, default=Path("runs/cache"), help="image features")
    arguments = parser.parse_args()
    print(train(read_recipe(arguments.recipe), arguments.data, arguments.out, arguments.cache))


if __name__ == "__main__":
    run_command(main)
