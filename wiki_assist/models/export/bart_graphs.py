"""The rule-driven BART laid out for export, with the same inputs and outputs as T5's graphs."""

from typing import Any

import torch
from torch import Tensor, nn

from wiki_assist.models.export.t5_graphs import attend
from wiki_assist.models.pytorch.rule_bart import RuleBart


def _by_head(states: Tensor, attention: Any) -> Tensor:
    """Go from (rows, tokens, all heads) to (rows, heads, tokens, one head)."""
    heads = (attention.num_heads, attention.head_dim)
    return states.reshape(states.shape[0], -1, *heads).transpose(1, 2)


class RulePromptGraph(nn.Module):
    """A prompt's embeddings and features to the keys and values that the decoder attends to."""

    def __init__(self, model: RuleBart) -> None:
        super().__init__()
        self.model = model

    def forward(self, text: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        hidden, mask = self.model.encode_embedded(text, torch.ones_like(text[..., 0]), features)
        present = hidden.index_select(1, mask[0].nonzero()[:, 0])
        readers = [layer.encoder_attn for layer in self.model.seq2seq.model.decoder.layers]
        return tuple(_by_head(part(present), r) for r in readers for part in (r.k_proj, r.v_proj))


class RuleStepGraph(nn.Module):
    """The newest token of each beam, as (prompts, beams, width), to the scores of the next."""

    def __init__(self, model: RuleBart) -> None:
        super().__init__()
        self.bart = model.seq2seq

    def forward(
        self, hidden: Tensor, parents: Tensor, padding: Tensor, *caches: Tensor
    ) -> tuple[Tensor, ...]:
        """`caches` has the prompts' keys and values for each layer, then the beams' own."""
        read, written = caches[: len(caches) // 2], caches[len(caches) // 2 :]
        decoder = self.bart.model.decoder
        positions = decoder.embed_positions
        place = torch.arange(written[0].shape[2] + 1)[-1:] + positions.offset
        hidden = decoder.layernorm_embedding(hidden + positions.weight[place])
        grown = []
        for index, layer in enumerate(decoder.layers):
            own, cross = layer.self_attn, layer.encoder_attn
            q, k, v = (
                part(hidden).reshape(-1, own.num_heads, 1, own.head_dim)
                for part in (own.q_proj, own.k_proj, own.v_proj)
            )
            keys = torch.cat([written[2 * index].index_select(0, parents), k], 2)
            values = torch.cat([written[2 * index + 1].index_select(0, parents), v], 2)
            grown += [keys, values]
            attended = attend(q * own.scaling, keys, values, torch.zeros(1))
            attended = attended.reshape(hidden.shape[0], hidden.shape[1], -1)
            hidden = layer.self_attn_layer_norm(hidden + own.out_proj(attended))
            q = _by_head(cross.q_proj(hidden), cross) * cross.scaling
            attended = attend(q, read[2 * index], read[2 * index + 1], padding)
            hidden = layer.encoder_attn_layer_norm(hidden + cross.out_proj(attended))
            fed = layer.fc2(layer.activation_fn(layer.fc1(hidden)))
            hidden = layer.final_layer_norm(hidden + fed)
        logits = self.bart.lm_head(hidden) + self.bart.final_logits_bias
        return logits.log_softmax(-1), *grown
