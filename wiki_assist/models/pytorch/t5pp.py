"""T5++: T5 that reads projected image tokens before its text."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import T5ForConditionalGeneration
from transformers.activations import NewGELUActivation

from wiki_assist.models.manifest import Manifest
from wiki_assist.models.pytorch.engine import EncoderDecoder
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.model import Batch, ImageProjector


class T5PlusPlus(EncoderDecoder):
    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__(manifest)
        load = T5ForConditionalGeneration.from_pretrained
        self.t5: Any = pretrained(load, manifest.base, manifest.base_revision, dropout_rate=dropout)
        vars(self)["seq2seq"] = self.t5  # its weights are saved under the first name alone
        self.lead_in = [self.t5.config.decoder_start_token_id]
        for name, module in list(self.t5.named_modules()):
            if isinstance(module, NewGELUActivation):  # the same function in one kernel, not eight
                self.t5.set_submodule(name, nn.GELU(approximate="tanh"))
        self.adapt(self.t5)
        self.projector = ImageProjector(manifest, self.t5.config.d_model)

    def embed(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Build the encoder's input and mask. With relative positions, a masked image is none."""
        text = self.t5.get_input_embeddings()(batch.token_ids)
        image = self.projector(batch.images.to(text.dtype)).to(text.dtype)
        image_mask = batch.has_image[:, None].expand(-1, image.shape[1])
        return torch.cat([image, text], 1), torch.cat([image_mask, batch.token_mask], 1)

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        embeddings, mask = self.embed(batch)
        return self.t5.encoder(inputs_embeds=embeddings, attention_mask=mask)[0], mask
