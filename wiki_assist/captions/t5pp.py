"""T5++: T5 that reads projected image tokens before its text; saving and loading its weights."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration
from transformers.activations import NewGELUActivation

from wiki_assist.captions.inputs import Prompter
from wiki_assist.captions.manifest import Manifest
from wiki_assist.errors import ModelError
from wiki_assist.hub import pretrained
from wiki_assist.vision.encoder import Embeddings

WEIGHTS_FILE = "weights.safetensors"
IGNORED_LABEL = -100


@dataclass(frozen=True)
class Batch:
    token_ids: Tensor
    token_mask: Tensor
    images: Tensor
    has_image: Tensor

    @classmethod
    def of(
        cls, prompts: Sequence[list[int]], images: Sequence[Embeddings | None], dimensions: int
    ) -> "Batch":
        blank = torch.zeros(dimensions)
        return cls(
            pad(prompts, 0),
            pad([[1] * len(prompt) for prompt in prompts], 0),
            torch.stack([blank if image is None else torch.tensor(image) for image in images]),
            torch.tensor([int(image is not None) for image in images]),
        )

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))


def pad(sequences: Sequence[list[int]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(s) for s in sequences], batch_first=True, padding_value=value)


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


class T5PlusPlus(nn.Module):
    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        """The base model with a fresh projector and, if the manifest has one, a fresh adapter."""
        super().__init__()
        self.manifest = manifest
        self.prompter = Prompter(
            pretrained(AutoTokenizer.from_pretrained, manifest.base), manifest.limits
        )
        self.t5: Any = pretrained(
            T5ForConditionalGeneration.from_pretrained, manifest.base, dropout_rate=dropout
        )
        for name, module in list(self.t5.named_modules()):
            if isinstance(module, NewGELUActivation):  # the same function in one kernel, not eight
                self.t5.set_submodule(name, nn.GELU(approximate="tanh"))
        if adapter := manifest.adapter:
            config = LoraConfig(
                r=adapter.rank, lora_alpha=adapter.alpha, target_modules=adapter.modules
            )
            inject_adapter_in_model(config, self.t5)
        self.projector = ImageProjector(manifest, self.t5.config.d_model)

    def embed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The encoder's input and mask. Positions are relative, so a masked image is no image."""
        text = self.t5.get_input_embeddings()(batch.token_ids)
        image = self.projector(batch.images.to(text.dtype)).to(text.dtype)
        image_mask = batch.has_image[:, None].expand(-1, image.shape[1])
        return torch.cat([image, text], 1), torch.cat([image_mask, batch.token_mask], 1)

    def forward(self, batch: Batch, labels: Tensor) -> Tensor:
        """The loss of each target token; zero at padding."""
        embeddings, mask = self.embed(batch)
        logits = self.t5(
            inputs_embeds=embeddings,
            attention_mask=mask,
            decoder_input_ids=self.t5.prepare_decoder_input_ids_from_labels(labels),
            use_cache=False,
        ).logits
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), labels.flatten(), reduction="none"
        )
        return losses.view_as(labels)

    def trained_weights(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def set_trained_weights(self, weights: dict[str, Tensor]) -> None:
        shapes = {name: weight.shape for name, weight in self.trained_weights().items()}
        if {name: weight.shape for name, weight in weights.items()} != shapes:
            raise ModelError("The weights do not fit the model that their manifest describes.")
        self.load_state_dict(weights, strict=False)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # Adapter weights are small numbers and ship in the wheel; T5's own overflow in fp16.
        dtype = torch.float16 if self.manifest.adapter else torch.float32
        weights = {name: w.to("cpu", dtype) for name, w in self.trained_weights().items()}
        save_file(weights, folder / WEIGHTS_FILE)
        self.manifest.write(folder)

    @classmethod
    def load(cls, folder: Path) -> "T5PlusPlus":
        """The model ready for inference, with its adapter merged into the base weights."""
        manifest = Manifest.read(folder)
        try:
            weights = load_file(folder / WEIGHTS_FILE)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"Could not read {folder / WEIGHTS_FILE}: {error}") from error
        model = cls(manifest)
        model.set_trained_weights(weights)
        for name, module in list(model.named_modules()):
            if isinstance(module, LoraLayer):
                module.merge()
                model.set_submodule(name, module.get_base_layer())
        return model.eval().requires_grad_(False)
