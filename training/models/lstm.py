"""The four LSTM baselines: plain, with attention, with a pointer, and with coverage too."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from training.models.decoder_only import DecoderModel, Memory, with_masks
from wiki_assist.errors import ModelError
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.model import IGNORED_LABEL, Batch, ImageProjector, token_losses

KINDS = ("plain", "attention", "pointer", "coverage")


class Seq2Seq(DecoderModel):
    """Options: `kind` and `width`. Of the base model it takes the tokenizer alone."""

    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__(manifest)
        self.kind, width = manifest.options.get("kind"), manifest.options.get("width", 128)
        if self.kind not in KINDS:
            raise ModelError(f"An LSTM's kind is one of {', '.join(KINDS)}.")
        self.words = nn.Embedding(len(self.tokenizer), width)
        self.mask_vector = nn.Parameter(torch.zeros(width))
        self.projector = ImageProjector(manifest, width)
        self.reader = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.writer = nn.LSTM(width, 2 * width, batch_first=True)
        self.query = nn.Linear(2 * width, 2 * width)
        self.coverage_weight = nn.Parameter(torch.tensor(-1.0))
        self.mix = nn.Sequential(nn.Linear(4 * width, width), nn.Tanh(), nn.Dropout(dropout))
        self.vocabulary = nn.Linear(width, self.words.num_embeddings)
        self.switch = nn.Linear(4 * width, 1)

    def encode(self, batch: Batch) -> Memory:
        image = self.projector(batch.images) * batch.has_image[:, None, None]
        inputs = torch.cat([image, self.words(batch.token_ids)], 1)
        lengths = image.shape[1] + batch.token_mask.sum(1).cpu()
        packed, (final, _) = self.reader(pack_padded_sequence(inputs, lengths, True, False))
        states = pad_packed_sequence(packed, batch_first=True)[0][:, image.shape[1] :]
        return states, batch.token_mask, batch.token_ids, final.transpose(0, 1).flatten(1)

    def decode(self, memory: Memory, tokens: Tensor, last_only: bool = False) -> Tensor:
        return self._decode(memory, tokens, last_only)[0]

    def forward(self, batch: Batch, labels: Tensor) -> Tensor:
        logits, attention = self._decode(self.encode(batch), self.decoder_input(batch, labels))
        losses = token_losses(logits, labels)
        if self.kind == "coverage" and self.training:  # See, Liu and Manning's loss on rereading
            reread = torch.minimum(attention, attention.cumsum(1) - attention).sum(-1)
            losses = losses + reread * (labels != IGNORED_LABEL)
        return losses

    def _decode(
        self, memory: Memory, tokens: Tensor, last_only: bool = False
    ) -> tuple[Tensor, Tensor]:
        states, mask, source, summary = memory
        start = (summary[None].contiguous(),) * 2
        written = self.writer(with_masks(self.words, self.mask_vector, tokens), start)[0]
        attention = self._attention(written, states, mask)
        if last_only:
            written, attention = written[:, -1:], attention[:, -1:]
        read = summary[:, None].expand_as(written) if self.kind == "plain" else attention @ states
        both = torch.cat([written, read], -1)
        logits = self.vocabulary(self.mix(both))
        if self.kind in ("pointer", "coverage"):
            generate = self.switch(both).sigmoid()
            places = source[:, None].expand_as(attention)
            mixed = (generate * logits.softmax(-1)).scatter_add(
                2, places, (1 - generate) * attention
            )
            logits = mixed.clamp(min=1e-12).log()
        return logits, attention

    def _attention(self, written: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        scores = self.query(written) @ states.transpose(1, 2) / states.shape[2] ** 0.5
        scores = scores.masked_fill(mask[:, None] == 0, -torch.inf)
        if self.kind != "coverage":
            return torch.softmax(scores, -1)
        steps, covered = [], torch.zeros_like(scores[:, 0])
        for step in scores.unbind(1):
            steps.append((step + self.coverage_weight * covered).softmax(-1))
            covered = covered + steps[-1]
        return torch.stack(steps, 1)
