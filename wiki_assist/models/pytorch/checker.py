"""The checker's network: a pair classifier with an adapter, and a head for each token."""

from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from wiki_assist.models.checker_settings import MAX_TOKENS, TAGS, VERDICTS, CheckerSettings
from wiki_assist.models.interfaces import Vector
from wiki_assist.models.pytorch.hub import load_tokenizer, pretrained
from wiki_assist.models.pytorch.model import AdaptedModel, read_weights

_ADAPTED = r".*layer\.(?![0-4]\.).*(query|key|value|dense)(_proj)?"
"""Every linear layer above the first five blocks. Training then need not go back through those."""


class CheckerNetwork(AdaptedModel):
    def __init__(self, settings: CheckerSettings) -> None:
        """Load the base model, and give it fresh trainable weights."""
        super().__init__()
        load = AutoModelForSequenceClassification.from_pretrained
        self.pair: Any = pretrained(
            load, settings.base, settings.revision, attn_implementation="eager", dtype=torch.float32
        )
        self.tokenizer = load_tokenizer(settings.base, settings.revision)
        self.tokenizer.core.enable_truncation(MAX_TOKENS)
        self._separator = self.tokenizer.encode("")[-1]
        self.add_adapter(self.pair, settings.rank, settings.rank, _ADAPTED)
        self.pair.classifier = _verdict_head(self.pair)
        self.tagger = nn.Linear(self.pair.config.hidden_size, len(TAGS) + 1)

    def forward(self, token_ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Score the verdicts for each pair, and the tags for each token."""
        ends = (token_ids == self._separator).long()
        sides = (ends.cumsum(1) - ends).clamp(max=1)
        found = self.pair(token_ids, mask, token_type_ids=sides, output_hidden_states=True)
        return found.logits, self.tagger(found.hidden_states[-1])

    @torch.inference_mode()
    def logits(self, token_ids: list[int]) -> tuple[Vector, Vector]:
        whole, tokens = self.forward(torch.tensor([token_ids], device=self.device))
        return whole[0].cpu().numpy(), tokens[0].cpu().numpy()

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(CheckerSettings.read(folder)).merged(read_weights(folder))


@torch.no_grad()
def _verdict_head(pair: Any) -> nn.Linear:
    """Begin with what the base model knows: its score for "entailment" is the one for "sound"."""
    old = pair.classifier.weight
    head = nn.Linear(old.shape[1], len(VERDICTS))
    head.weight.zero_()
    head.weight[0] = old[pair.config.label2id.get("entailment", 0)] / 2
    return head
