"""What every trainable captioner shares: its batches, and saving and loading its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from wiki_assist.errors import ModelError
from wiki_assist.models.interfaces import Engine, Vector
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.hub import load_tokenizer

WEIGHTS_FILE = "weights.safetensors"
IGNORED_LABEL = -100


@dataclass(frozen=True)
class Batch:
    token_ids: Tensor
    token_mask: Tensor
    images: Tensor
    has_image: Tensor
    shown: Tensor | None = None
    """In a decoder's masked pre-training, the caption as it reads it."""

    @classmethod
    def of(
        cls, prompts: Sequence[list[int]], images: Sequence[Vector | None], dimensions: int
    ) -> "Batch":
        blank = torch.zeros(dimensions)
        return cls(
            pad(prompts, 0),
            pad([[1] * len(prompt) for prompt in prompts], 0),
            torch.stack([blank if image is None else torch.tensor(image) for image in images]),
            torch.tensor([int(image is not None) for image in images]),
        )

    def to(self, device: torch.device) -> "Batch":
        return Batch(**{k: v.to(device) for k, v in vars(self).items() if v is not None})


def pad(sequences: Sequence[list[int]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(s) for s in sequences], batch_first=True, padding_value=value)


def read_weights(folder: Path) -> dict[str, Tensor]:
    try:
        return load_file(folder / WEIGHTS_FILE)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"Could not read {folder / WEIGHTS_FILE}: {error}") from error


class ImageProjector(nn.Module):
    def __init__(self, manifest: Manifest, model_width: int) -> None:
        super().__init__()
        self.tokens = manifest.image_tokens
        self.mlp = nn.Sequential(
            nn.Linear(manifest.image_dimensions, manifest.projector_width),
            nn.GELU(),
            nn.Linear(manifest.projector_width, self.tokens * model_width),
        )
        self.norm = nn.LayerNorm(model_width)

    def forward(self, images: Tensor) -> Tensor:
        tokens: Tensor = self.norm(self.mlp(images).unflatten(1, (self.tokens, -1)))
        return tokens


def token_losses(logits: Tensor, labels: Tensor) -> Tensor:
    losses = nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), labels.flatten(), reduction="none"
    )
    return losses.view_as(labels)


class AdaptedModel(nn.Module):
    """A base model of which only some weights are trained and saved."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @staticmethod
    def add_adapter(base: nn.Module, rank: int, alpha: int, modules: list[str] | str) -> None:
        """Freeze `base`, and adapt the modules that are listed or that match a pattern."""
        from peft import LoraConfig, inject_adapter_in_model

        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=alpha, target_modules=modules), base)

    def trained_weights(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def set_trained_weights(self, weights: dict[str, Tensor]) -> None:
        shapes = {name: weight.shape for name, weight in self.trained_weights().items()}
        if {name: weight.shape for name, weight in weights.items()} != shapes:
            raise ModelError("The weights do not fit the model that their manifest describes.")
        self.load_state_dict(weights, strict=False)

    def save_weights(self, folder: Path, dtype: torch.dtype) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: w.to("cpu", dtype) for name, w in self.trained_weights().items()}
        save_file(weights, folder / WEIGHTS_FILE)

    def merged(self, weights: dict[str, Tensor]) -> Self:
        """Take the trained weights, and merge the adapter into the base for inference."""
        from peft.tuners.lora import LoraLayer

        self.set_trained_weights(weights)
        for name, module in list(self.named_modules()):
            if isinstance(module, LoraLayer):
                module.merge()
                self.set_submodule(name, module.get_base_layer())
        return self.eval().requires_grad_(False)


class CaptionModel(AdaptedModel):
    """`forward(batch, labels)` gives the loss of each target token, and zero at padding."""

    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        """Load the base model, and give it fresh trainable weights."""
        super().__init__()
        self.manifest = manifest
        self.tokenizer = load_tokenizer(manifest.base, manifest.base_revision)

    def engine(self, device: torch.device) -> Engine:
        raise NotImplementedError

    def adapt(self, base: nn.Module) -> None:
        """Give `base` the manifest's adapter, if it names one."""
        if adapter := self.manifest.adapter:
            self.add_adapter(base, adapter.rank, adapter.alpha, adapter.modules)

    def save(self, folder: Path) -> None:
        # Adapter weights are small numbers and ship in the wheel; T5's own overflow in fp16.
        self.save_weights(folder, torch.float16 if self.manifest.adapter else torch.float32)
        self.manifest.write(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        manifest, weights = Manifest.read(folder), read_weights(folder)
        return cls(manifest).merged(weights)
