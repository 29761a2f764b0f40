"""A token classifier from transformers."""

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForTokenClassification

from wiki_assist.models.pytorch.hub import load_tokenizer, pretrained


class TorchClassifier(torch.nn.Module):
    def __init__(self, name: str, device: torch.device) -> None:
        super().__init__()
        load = AutoModelForTokenClassification.from_pretrained
        self.model = pretrained(load, name, attn_implementation="eager").to(device)
        self.tokenizer = load_tokenizer(name)
        self.labels = [label for _, label in sorted(self.model.config.id2label.items())]

    def forward(self, token_ids: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.model(token_ids).logits
        return logits

    @torch.inference_mode()
    def logits(self, token_ids: list[int]) -> NDArray[np.float32]:
        return self.forward(torch.tensor([token_ids], device=self.model.device))[0].cpu().numpy()
