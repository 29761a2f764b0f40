"""BART that follows a rule: equations 6 to 13 of *Rule-driven News Captioning*."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import BartForConditionalGeneration

from wiki_assist.errors import ModelError
from wiki_assist.models.manifest import Manifest, RuleOptions
from wiki_assist.models.pytorch.engine import EncoderDecoder
from wiki_assist.models.pytorch.hub import pretrained
from wiki_assist.models.pytorch.model import Batch, ImageProjector


class RuleBart(EncoderDecoder):
    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__(manifest)
        options = RuleOptions.of(manifest)
        rates = dict.fromkeys(["dropout", "attention_dropout", "activation_dropout"], dropout)
        load = BartForConditionalGeneration.from_pretrained
        self.seq2seq = pretrained(load, manifest.base, manifest.base_revision, **rates)
        self.adapt(self.seq2seq.requires_grad_(False))
        config = self.seq2seq.config
        depth, width = config.encoder_layers, config.d_model
        if not all(0 < abs(layer) <= depth for layer in options.layers):
            raise ModelError(f"{manifest.base} has the encoder layers 1 to {depth} only.")
        self.rule_layers = {n - 1 if n > 0 else depth + n for n in options.layers}
        self.projector = ImageProjector(manifest, width)
        self.rule_linear = nn.Linear(manifest.image_dimensions, width)
        self.prefixes = nn.Parameter(0.02 * torch.randn(depth, 2, options.prefix_length, width))
        self.lead_in = [config.decoder_start_token_id, config.bos_token_id]

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        text = self.seq2seq.model.encoder.embed_tokens(batch.token_ids)
        return self.encode_embedded(text, batch.token_mask, batch.images)

    def encode_embedded(
        self, text: Tensor, text_mask: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Run the encoder (equation 8). An absent rule or image moves no text's position."""
        encoder = self.seq2seq.model.encoder
        text = text + encoder.embed_positions(text)
        image, rule = features.to(text.dtype).chunk(2, dim=1)
        seen = self.projector(image).to(text.dtype)
        told = self.rule_linear(rule)[:, None].to(text.dtype)
        # Exported, `any` alone would round each number down to a whole one.
        has_rule, has_image = ((own != 0).any(1, keepdim=True) for own in (rule, image))
        mask = torch.cat([has_rule, has_image.expand(-1, seen.shape[1]), text_mask.bool()], 1)
        hidden = encoder.layernorm_embedding(torch.cat([told, seen, text], 1))
        for index, layer in enumerate(encoder.layers):
            injected = told if index in self.rule_layers else None
            hidden = _layer(layer, hidden, mask, self.prefixes[index], injected)
        return hidden, mask.long()


def _layer(layer: Any, hidden: Tensor, mask: Tensor, prefix: Tensor, rule: Tensor | None) -> Tensor:
    """Run one layer (equations 9 to 12). The rule has no residual, so it is only attended to."""
    attention, rows = layer.self_attn, hidden.shape[0]
    source = hidden
    if rule is not None:  # it also stands first in `hidden`, so its mask is known
        source, mask = torch.cat([rule, hidden], 1), torch.cat([mask[:, :1], mask], 1)
    mask = torch.cat([mask.new_ones(rows, prefix.shape[1]), mask], 1)
    keys, values = (
        torch.cat([own.expand(rows, -1, -1), project(source)], 1)
        for own, project in zip(prefix, (attention.k_proj, attention.v_proj), strict=True)
    )
    q, k, v = (
        states.reshape(rows, -1, attention.num_heads, attention.head_dim).transpose(1, 2)
        for states in (attention.q_proj(hidden), keys, values)
    )
    attended = nn.functional.scaled_dot_product_attention(q, k, v, mask[:, None, None])

    def dropped(states: Tensor) -> Tensor:
        return nn.functional.dropout(states, layer.dropout, layer.training)

    hidden = layer.self_attn_layer_norm(
        hidden + dropped(attention.out_proj(attended.transpose(1, 2).flatten(2)))
    )
    output: Tensor = layer.final_layer_norm(
        hidden + dropped(layer.fc2(layer.activation_fn(layer.fc1(hidden))))
    )
    return output
