"""The reduced Transform and Tell: frozen RoBERTa and ResNet, and a dynamic-convolution decoder."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel

from training.experiments.models.decoder_only import DecoderModel, Memory, losses_at, with_masks
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.model import IGNORED_LABEL, Batch, ImageProjector

_MAX_CAPTION_TOKENS = 256
_PAPERS_OPTIONS: dict[str, Any] = {"width": 1024, "heads": 16, "kernels": [3, 7, 15, 31]}


class DynamicConvolution(nn.Module):
    """Each token predicts, for each head, its weights over itself and the tokens before it."""

    def __init__(self, width: int, heads: int, kernel: int) -> None:
        super().__init__()
        self.heads, self.kernel = heads, kernel
        self.gate, self.out = nn.Linear(width, 2 * width), nn.Linear(width, width)
        self.weights = nn.Linear(width, heads * kernel)

    def forward(self, hidden: Tensor) -> Tensor:
        gated = nn.functional.glu(self.gate(hidden))
        weights = self.weights(gated).unflatten(2, (self.heads, self.kernel)).softmax(-1)
        windows = nn.functional.pad(gated, (0, 0, self.kernel - 1, 0)).unfold(1, self.kernel, 1)
        mixed = torch.einsum("bthck,bthk->bthc", windows.unflatten(2, (self.heads, -1)), weights)
        output: Tensor = self.out(mixed.flatten(2))
        return output


class _Block(nn.Module):
    def __init__(self, width: int, heads: int, kernel: int, dropout: float) -> None:
        super().__init__()
        self.convolution = DynamicConvolution(width, heads, kernel)
        self.attention = nn.MultiheadAttention(width, heads, dropout, batch_first=True)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 4 * width), nn.ReLU(), nn.Linear(4 * width, width)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.drop = nn.Dropout(dropout)

    def forward(self, hidden: Tensor, context: Tensor, absent: Tensor) -> Tensor:
        hidden = hidden + self.drop(self.convolution(self.norms[0](hidden)))
        read = self.attention(self.norms[1](hidden), context, context, absent, need_weights=False)[
            0
        ]
        hidden = hidden + self.drop(read)
        output: Tensor = hidden + self.drop(self.feed_forward(self.norms[2](hidden)))
        return output


class TransformAndTell(DecoderModel):
    """Options: `width`, `heads`, and `kernels`, one for each block.

    With `text_layers` it reads a learned mix of RoBERTa's word vectors and that many of its first
    layers. From the last layer alone, a small run cannot tell which word it reads.
    """

    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__(manifest)
        options = _PAPERS_OPTIONS | manifest.options
        width, heads = options["width"], options["heads"]
        self.roberta: Any = pretrained(
            AutoModel.from_pretrained,
            manifest.base,
            manifest.base_revision,
            add_pooling_layer=False,
        )
        self.roberta.requires_grad_(False)
        text_width = self.roberta.config.hidden_size
        self.layer_shares = None
        if layers := options.get("text_layers"):
            del self.roberta.encoder.layer[layers:]
            self.layer_shares = nn.Parameter(torch.zeros(len(self.roberta.encoder.layer) + 1))
        self.projector = ImageProjector(manifest, width)
        self.from_text, self.from_words = nn.Linear(text_width, width), nn.Linear(text_width, width)
        self.to_words = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, text_width))
        self.word_bias = nn.Parameter(torch.zeros(self.roberta.config.vocab_size))
        self.mask_vector = nn.Parameter(torch.zeros(text_width))
        self.positions = nn.Parameter(0.02 * torch.randn(_MAX_CAPTION_TOKENS, width))
        self.blocks = nn.ModuleList(_Block(width, heads, k, dropout) for k in options["kernels"])
        self._start_by_repeating()

    @torch.no_grad()
    def _start_by_repeating(self) -> None:
        """Set the first weights so that a word that is attended to is the word that is written."""
        narrowing = nn.init.orthogonal_(self.from_text.weight)
        self.from_words.weight.copy_(narrowing)
        self.get_parameter("to_words.1.weight").copy_(narrowing.T)
        last = self.blocks[-1].get_submodule("attention")
        for weight in last.get_parameter("in_proj_weight").chunk(3):
            nn.init.eye_(weight)
        nn.init.eye_(last.get_parameter("out_proj.weight"))

    def encode(self, batch: Batch) -> Memory:
        text = self._text_states(batch)
        image = self.projector(batch.images)
        present = torch.cat(
            [batch.has_image[:, None].expand(-1, image.shape[1]), batch.token_mask], 1
        )
        return torch.cat([image, self.from_text(text)], 1), present == 0

    def decode(self, memory: Memory, tokens: Tensor, last_only: bool = False) -> Tensor:
        hidden = self._states(memory, tokens)
        return self._logits(hidden[:, -1:] if last_only else hidden)

    def forward(self, batch: Batch, labels: Tensor) -> Tensor:
        hidden = self._states(self.encode(batch), self.decoder_input(batch, labels))
        real = labels != IGNORED_LABEL
        return losses_at(real, self._logits(hidden[real]), labels)

    def _text_states(self, batch: Batch) -> Tensor:
        with torch.no_grad():
            read = self.roberta.eval()(batch.token_ids, batch.token_mask, output_hidden_states=True)
        if self.layer_shares is None:
            last: Tensor = read.last_hidden_state
            return last
        layers = torch.stack(read.hidden_states, -1)
        return nn.functional.layer_norm(layers @ self.layer_shares.softmax(0), layers.shape[2:3])

    def _states(self, memory: Memory, tokens: Tensor) -> Tensor:
        words = self.roberta.get_input_embeddings()
        hidden: Tensor = self.from_words(with_masks(words, self.mask_vector, tokens))
        hidden = hidden + self.positions[: tokens.shape[1]]
        for block in self.blocks:
            hidden = block(hidden, *memory)
        return hidden

    def _logits(self, hidden: Tensor) -> Tensor:
        words = self.roberta.get_input_embeddings().weight
        return nn.functional.linear(self.to_words(hidden), words, self.word_bias)
