"""Captioners that a model of `transformers` decodes for, and their engine for the beam search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from wiki_assist.models.interfaces import Engine, Vector
from wiki_assist.models.pytorch.device import inference_type
from wiki_assist.models.pytorch.model import Batch, CaptionModel, token_losses


class EncoderDecoder(CaptionModel):
    seq2seq: Any
    lead_in: list[int]
    """What the decoder reads before it writes."""

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Give the states that the decoder attends to, and their mask."""
        raise NotImplementedError

    def forward(self, batch: Batch, labels: Tensor) -> Tensor:
        hidden, mask = self.encode(batch)
        lead_in = labels.new_tensor(self.lead_in).expand(len(labels), -1)
        tokens = torch.cat([lead_in, labels[:, :-1].clamp(min=0)], 1)
        logits = self.seq2seq(None, mask, tokens, encoder_outputs=(hidden,), use_cache=False).logits
        return token_losses(logits[:, len(self.lead_in) - 1 :], labels)

    def engine(self, device: torch.device) -> Engine:
        return TorchEngine(self, device)


@dataclass
class _TorchState:
    hidden: Tensor
    mask: Tensor
    rows: list[int]
    cache: Any = None


class TorchEngine:
    def __init__(self, model: EncoderDecoder, device: torch.device) -> None:
        self._model = model.to(device, inference_type(device))
        self._device = device
        self.start_token = model.lead_in[-1]
        self.end_token: int = model.seq2seq.config.eos_token_id

    @torch.inference_mode()
    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> _TorchState:
        batch = Batch.of(prompts, images, self._model.manifest.feature_dimensions)
        hidden, mask = self._model.encode(batch.to(self._device))
        return _TorchState(hidden, mask, list(range(len(prompts))))

    @torch.inference_mode()
    def step(self, state: _TorchState, parents: list[int], tokens: list[int]) -> Tensor:
        order = torch.tensor(parents, device=self._device)
        rows = [state.rows[parent] for parent in parents]
        if state.cache is not None:
            state.cache.self_attention_cache.reorder_cache(order)
        if rows != state.rows:  # the beams of one row share the encoder's side
            state.hidden, state.mask, state.rows = state.hidden[order], state.mask[order], rows
            if state.cache is not None:
                state.cache.cross_attention_cache.reorder_cache(order)
        first = state.cache is None and self._model.lead_in
        output = self._model.seq2seq(
            encoder_outputs=(state.hidden,),
            attention_mask=state.mask,
            decoder_input_ids=order.new_tensor([first or [token] for token in tokens]),
            cache=state.cache,
            use_cache=True,
        )
        state.cache = output.cache
        scores: Tensor = output.logits[:, -1].float().log_softmax(-1)
        return scores
