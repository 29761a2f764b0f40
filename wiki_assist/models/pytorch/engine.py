"""Runs a PyTorch encoder-decoder for the beam search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from wiki_assist.models.interfaces import Vector
from wiki_assist.models.pytorch.device import inference_type, use_onednn
from wiki_assist.models.pytorch.model import Batch, CaptionModel


@dataclass
class _TorchState:
    hidden: torch.Tensor
    mask: torch.Tensor
    rows: list[int]
    cache: Any = None


class TorchEngine:
    """For a model with an `encode` of its own, and a `seq2seq` from `transformers` that decodes."""

    def __init__(
        self, model: CaptionModel, device: torch.device, lead_in: Sequence[int] = ()
    ) -> None:
        """`lead_in` is what the decoder reads first, where that is more than one token."""
        self._model: Any = model.to(device, inference_type(device))
        self._device = device
        self._lead_in = list(lead_in)
        use_onednn(model)
        seq2seq: Any = model.seq2seq
        self.start_token: int = seq2seq.config.decoder_start_token_id
        self.end_token: int = seq2seq.config.eos_token_id

    @torch.inference_mode()
    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> _TorchState:
        batch = Batch.of(prompts, images, self._model.manifest.feature_dimensions)
        hidden, mask = self._model.encode(batch.to(self._device))
        return _TorchState(hidden, mask, list(range(len(prompts))))

    @torch.inference_mode()
    def step(self, state: _TorchState, parents: list[int], tokens: list[int]) -> torch.Tensor:
        order = torch.tensor(parents, device=self._device)
        rows = [state.rows[parent] for parent in parents]
        if state.cache is not None:
            state.cache.self_attention_cache.reorder_cache(order)
        if rows != state.rows:  # the beams of one row share the encoder's side
            state.hidden, state.mask, state.rows = state.hidden[order], state.mask[order], rows
            if state.cache is not None:
                state.cache.cross_attention_cache.reorder_cache(order)
        first = state.cache is None and self._lead_in
        output = self._model.seq2seq(
            encoder_outputs=(state.hidden,),
            attention_mask=state.mask,
            decoder_input_ids=order.new_tensor([first or [token] for token in tokens]),
            cache=state.cache,
            use_cache=True,
        )
        state.cache = output.cache
        scores: torch.Tensor = output.logits[:, -1].float().log_softmax(-1)
        return scores
