"""GPT-2++: GPT-2 with the projected image and the text as its prefix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import GPT2LMHeadModel

from training.experiments.models.decoder_only import DecoderModel, Memory, with_masks
from wiki_assist.models.interfaces import Engine, Vector
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.model import Batch, ImageProjector

_EMBEDDING_SCALE = 0.1  # of GPT-2's word embeddings, which LayerNorm's output would drown


class Gpt2PlusPlus(DecoderModel):
    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__(manifest)
        rates = dict.fromkeys(["resid_pdrop", "embd_pdrop", "attn_pdrop"], dropout)
        self.gpt2: Any = pretrained(
            GPT2LMHeadModel.from_pretrained, manifest.base, manifest.base_revision, **rates
        )
        self.adapt(self.gpt2)
        self.projector = ImageProjector(manifest, self.gpt2.config.n_embd)
        self.mask_vector = nn.Parameter(torch.zeros(self.gpt2.config.n_embd))
        # GPT-2's one special token would tell it that a new document begins.
        self.start_token: int = self.tokenizer.encode("\n")[0]

    def encode(self, batch: Batch) -> Memory:
        text = self.gpt2.transformer.wte(batch.token_ids)
        image = _EMBEDDING_SCALE * self.projector(batch.images).to(text.dtype)
        image_mask = batch.has_image[:, None].expand(-1, image.shape[1])
        return torch.cat([image, text], 1), torch.cat([image_mask, batch.token_mask], 1)

    def decoder_input(self, batch: Batch, labels: Tensor) -> Tensor:
        tokens = super().decoder_input(batch, labels)
        tokens[:, 0] = self.start_token
        return tokens

    def decode(self, memory: Memory, tokens: Tensor, last_only: bool = False) -> Tensor:
        caption = with_masks(self.gpt2.transformer.wte, self.mask_vector, tokens)
        mask = torch.cat([memory[1], torch.ones_like(tokens)], 1)
        hidden = self.run(torch.cat([memory[0], caption], 1), mask).last_hidden_state
        logits: Tensor = self.gpt2.lm_head(hidden[:, -tokens.shape[1] :])
        return logits

    def run(self, embeddings: Tensor, mask: Tensor, cache: Any = None) -> Any:
        """Positions count only what is there, so padding moves nothing."""
        return self.gpt2.transformer(
            inputs_embeds=embeddings,
            attention_mask=mask,
            position_ids=(mask.cumsum(1) - 1).clamp(min=0)[:, -embeddings.shape[1] :],
            cache=cache,
            use_cache=not self.training,
        )

    def engine(self, device: torch.device) -> Engine:
        return _CachedEngine(self.to(device))


@dataclass
class _State:
    cache: Any
    mask: Tensor


class _CachedEngine:
    def __init__(self, model: Gpt2PlusPlus) -> None:
        self._model = model
        self.start_token, self.end_token = model.start_token, model.end_token

    @torch.inference_mode()
    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> _State:
        batch = Batch.of(prompts, images, self._model.manifest.feature_dimensions)
        prefix, mask = self._model.encode(batch.to(self._model.device))
        return _State(self._model.run(prefix, mask).cache, mask)

    @torch.inference_mode()
    def step(self, state: _State, parents: list[int], tokens: list[int]) -> Vector:
        gpt2 = self._model.gpt2
        if parents != list(range(len(state.mask))):
            state.cache.reorder_cache(state.mask.new_tensor(parents))
        state.mask = nn.functional.pad(state.mask[parents], (0, 1), value=1)
        newest = gpt2.transformer.wte(state.mask.new_tensor(tokens)[:, None])
        hidden = self._model.run(newest, state.mask, state.cache).last_hidden_state[:, -1]
        scores: Vector = gpt2.lm_head(hidden).float().log_softmax(-1).cpu().numpy()
        return scores
