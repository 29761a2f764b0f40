"""What the comparison models share: the decoder's input, and decoding without a cache."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from wiki_assist.models.interfaces import Engine, Vector
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.model import Batch, CaptionModel, token_losses

MASK = -1
"""In a decoder's input, a token that MNEM hides. Its embedding is the model's own."""
Memory = tuple[Tensor, ...]


class DecoderModel(CaptionModel):
    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__(manifest)
        self.end_token: int = self.tokenizer.end_token

    def encode(self, batch: Batch) -> Memory:
        raise NotImplementedError

    def decode(self, memory: Memory, tokens: Tensor, last_only: bool = False) -> Tensor:
        """The logits after each of `tokens`."""
        raise NotImplementedError

    def decoder_input(self, batch: Batch, labels: Tensor) -> Tensor:
        """In equation 1 the decoder reads the masked caption, and must write the whole one."""
        shown = labels.clamp(min=0) if batch.shown is None else batch.shown
        return nn.functional.pad(shown[:, :-1], (1, 0), value=self.end_token)

    def forward(self, batch: Batch, labels: Tensor) -> Tensor:
        return token_losses(
            self.decode(self.encode(batch), self.decoder_input(batch, labels)), labels
        )

    def engine(self, device: torch.device) -> Engine:
        return RerunEngine(self.to(device))


def losses_at(real: Tensor, logits: Tensor, labels: Tensor) -> Tensor:
    """Give each token's loss from logits for the `real` ones alone, which spares the padding's."""
    losses = nn.functional.cross_entropy(logits.float(), labels[real], reduction="none")
    return losses.new_zeros(labels.shape).masked_scatter(real, losses)


def with_masks(embed: nn.Module, mask_vector: Tensor, tokens: Tensor) -> Tensor:
    return torch.where((tokens == MASK)[..., None], mask_vector, embed(tokens.clamp(min=0)))


@dataclass
class _State:
    memory: Memory
    tokens: Tensor


class RerunEngine:
    """Decodes the whole caption so far at each step, which a small decoder can afford."""

    def __init__(self, model: DecoderModel) -> None:
        self._model = model
        self.start_token = self.end_token = model.end_token

    @torch.inference_mode()
    def encode(self, prompts: Sequence[list[int]], images: Sequence[Vector | None]) -> _State:
        batch = Batch.of(prompts, images, self._model.manifest.feature_dimensions).to(
            self._model.device
        )
        return _State(self._model.encode(batch), batch.token_ids[:, :0])

    @torch.inference_mode()
    def step(self, state: _State, parents: list[int], tokens: list[int]) -> Vector:
        if parents != list(range(len(state.tokens))):
            state.memory = tuple(part[parents] for part in state.memory)
        state.tokens = torch.cat(
            [state.tokens[parents], state.tokens.new_tensor(tokens)[:, None]], 1
        )
        logits = self._model.decode(state.memory, state.tokens, last_only=True)[:, -1]
        scores: Vector = logits.float().log_softmax(-1).cpu().numpy()
        return scores
