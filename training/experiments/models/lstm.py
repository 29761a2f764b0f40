"""The four LSTM baselines: plain, with attention, with a pointer, and with coverage too."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from training.experiments.models.decoder_only import DecoderModel, Memory, losses_at, with_masks
from wiki_assist.errors import ModelError
from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.model import IGNORED_LABEL, Batch, ImageProjector

KINDS = ("plain", "attention", "pointer", "coverage")


class Seq2Seq(DecoderModel):
    """Options: `kind`, `width` and `tied`. Of the base model it takes the tokenizer alone.

    With `tied`, one table of words serves the input and the output, and a norm stands before the
    output. Without it a tanh stands there, which saturates in the first steps and stops learning.
    """

    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__(manifest)
        self.kind, width = manifest.options.get("kind"), manifest.options.get("width", 128)
        if self.kind not in KINDS:
            raise ModelError(f"An LSTM's kind is one of {', '.join(KINDS)}.")
        self.is_tied = bool(manifest.options.get("tied"))
        self.words = nn.Embedding(len(self.tokenizer), width)
        self.mask_vector = nn.Parameter(torch.zeros(width))
        self.projector = ImageProjector(manifest, width)
        self.reader = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.writer = nn.LSTM(width, 2 * width, batch_first=True)
        self.query = nn.Linear(2 * width, 2 * width)
        if self.is_tied:  # it starts by looking for the word that follows the last one written
            nn.init.eye_(self.query.weight)
        self.coverage_weight = nn.Parameter(torch.tensor(-1.0))
        squash = nn.LayerNorm(width) if self.is_tied else nn.Tanh()
        self.mix = nn.Sequential(nn.Linear(4 * width, width), squash, nn.Dropout(dropout))
        self.vocabulary = nn.Linear(width, self.words.num_embeddings)
        if self.is_tied:
            self.words.weight = nn.Parameter(torch.randn_like(self.words.weight) / width**0.5)
            self.vocabulary.weight = self.words.weight
        self.switch = nn.Linear(4 * width, 1)

    def encode(self, batch: Batch) -> Memory:
        image = self.projector(batch.images) * batch.has_image[:, None, None]
        words = self._embed(batch.token_ids)
        inputs = torch.cat([image, words], 1)
        lengths = image.shape[1] + batch.token_mask.sum(1).cpu()
        packed, (final, _) = self.reader(pack_padded_sequence(inputs, lengths, True, False))
        states = pad_packed_sequence(packed, batch_first=True)[0][:, image.shape[1] :]
        if self.is_tied:  # a way round the LSTM, by which attention can find and repeat a word
            states = states + torch.cat([nn.functional.pad(words, (0, 0, 1, -1)), words], -1)
        return states, batch.token_mask, batch.token_ids, final.transpose(0, 1).flatten(1)

    def decode(self, memory: Memory, tokens: Tensor, last_only: bool = False) -> Tensor:
        both, attention = self._read(memory, tokens)
        if last_only:
            both, attention = both[:, -1:], attention[:, -1:]
        return self._logits(both, attention, memory[2][:, None].expand_as(attention))

    def forward(self, batch: Batch, labels: Tensor) -> Tensor:
        both, attention = self._read(self.encode(batch), self.decoder_input(batch, labels))
        source = batch.token_ids[:, None].expand_as(attention)
        real = labels != IGNORED_LABEL
        losses = losses_at(real, self._logits(both[real], attention[real], source[real]), labels)
        if self.kind == "coverage" and self.training:  # See, Liu and Manning's loss on rereading
            reread = torch.minimum(attention, attention.cumsum(1) - attention).sum(-1)
            losses = losses + reread * real
        return losses

    def _embed(self, tokens: Tensor) -> Tensor:
        words = with_masks(self.words, self.mask_vector, tokens)
        return words * words.shape[-1] ** 0.5 if self.is_tied else words

    def _read(self, memory: Memory, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Give each step's state beside what it read of the input, and its attention."""
        states, mask, _, summary = memory
        words = self._embed(tokens)
        written = self.writer(words, (summary[None].contiguous(),) * 2)[0]
        if self.is_tied:
            written = written + nn.functional.pad(words, (0, words.shape[-1]))
        attention = self._attention(written, states, mask)
        read = summary[:, None].expand_as(written) if self.kind == "plain" else attention @ states
        return torch.cat([written, read], -1), attention

    def _logits(self, both: Tensor, attention: Tensor, source: Tensor) -> Tensor:
        logits: Tensor = self.vocabulary(self.mix(both))
        if self.kind not in ("pointer", "coverage"):
            return logits
        generate = self.switch(both).sigmoid()
        generated: Tensor = generate * logits.softmax(-1)
        mixed = generated.scatter_add(-1, source, (1 - generate) * attention)
        return mixed.clamp(min=1e-12).log()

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
