"""The networks laid out for export. A captioner is a pass over one prompt, and a step for many.

Unlike in `transformers`, the beams of a prompt share one copy of its keys and values.
"""

from typing import Any

import torch
from torch import Tensor, nn

from wiki_assist.models.pytorch.rule_bart import RuleBart


class _Stack(nn.Module):
    def __init__(self, stack: Any) -> None:
        super().__init__()
        self.stack = stack
        self.heads: int = stack.config.num_heads
        self.width: int = stack.config.d_kv
        # Beyond this distance the position bias stays the same.
        self.reach: int = stack.config.relative_attention_max_distance
        attention = stack.block[0].layer[0].SelfAttention
        distances = torch.arange(-self.reach, self.reach + 1)
        buckets = attention._relative_position_bucket(
            distances,
            not attention.is_decoder,
            attention.relative_attention_num_buckets,
            self.reach,
        )
        self.biases = nn.Buffer(attention.relative_attention_bias(buckets).T.contiguous())

    def bias(self, distances: Tensor) -> Tensor:
        return self.biases[:, distances.clamp(-self.reach, self.reach) + self.reach]

    def by_head(self, states: Tensor) -> Tensor:
        """From (rows, tokens, all heads) to (rows, heads, tokens, one head)."""
        return states.reshape(states.shape[0], -1, self.heads, self.width).transpose(1, 2)


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    return ((queries @ keys.transpose(2, 3) + bias).softmax(-1) @ values).transpose(1, 2).flatten(2)


def _feed_forward(layer: Any, hidden: Tensor) -> Tensor:
    output: Tensor = hidden + layer.DenseReluDense(layer.layer_norm(hidden))
    return output


class PromptGraph(_Stack):
    """A prompt's embeddings to the keys and values that each decoder layer attends to."""

    def __init__(self, t5: Any) -> None:
        super().__init__(t5.encoder)
        self.readers = nn.ModuleList(block.layer[1].EncDecAttention for block in t5.decoder.block)

    def forward(self, hidden: Tensor) -> tuple[Tensor, ...]:
        places = torch.arange(hidden.shape[1])
        bias = self.bias(places[None] - places[:, None])
        for block in self.stack.block:
            own, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            q, k, v = (self.by_head(part(normed)) for part in (own.q, own.k, own.v))
            hidden = _feed_forward(block.layer[1], hidden + own.o(attend(q, k, v, bias)))
        hidden = self.stack.final_layer_norm(hidden)
        readers: Any = self.readers
        return tuple(self.by_head(part(hidden)) for r in readers for part in (r.k, r.v))


class StepGraph(_Stack):
    """The newest token of each beam, as (prompts, beams, width), to the scores of the next."""

    def __init__(self, t5: Any) -> None:
        super().__init__(t5.decoder)
        self.head = t5.lm_head
        self.scale: float = t5.config.d_model**-0.5 if t5.config.scale_decoder_outputs else 1.0

    def forward(
        self, hidden: Tensor, parents: Tensor, padding: Tensor, *caches: Tensor
    ) -> tuple[Tensor, ...]:
        """`caches` has the prompts' keys and values for each layer, then the beams' own."""
        read, written = caches[: len(caches) // 2], caches[len(caches) // 2 :]
        length = written[0].shape[2]
        bias = self.bias(torch.arange(length + 1)[None] - length)
        grown = []
        for index, block in enumerate(self.stack.block):
            own, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            q, k, v = (
                p(normed).reshape(-1, self.heads, 1, self.width) for p in (own.q, own.k, own.v)
            )
            keys = torch.cat([written[2 * index].index_select(0, parents), k], 2)
            values = torch.cat([written[2 * index + 1].index_select(0, parents), v], 2)
            grown += [keys, values]
            attended = attend(q, keys, values, bias).reshape(hidden.shape[0], hidden.shape[1], -1)
            hidden = hidden + own.o(attended)
            cross, normed = block.layer[1].EncDecAttention, block.layer[1].layer_norm(hidden)
            q = self.by_head(cross.q(normed))
            hidden = hidden + cross.o(attend(q, read[2 * index], read[2 * index + 1], padding))
            hidden = _feed_forward(block.layer[2], hidden)
        logits = self.head(self.stack.final_layer_norm(hidden) * self.scale)
        return logits.log_softmax(-1), *grown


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


class NearPositions(nn.Module):
    """DeBERTa's position scores for one text. The original scores all 512 distances for any."""

    def __init__(self, attention: Any, embeddings: Tensor) -> None:
        super().__init__()
        self.middle: int = attention.pos_ebd_size
        self.keys, self.queries = (
            attention.transpose_for_scores(part(embeddings[None]), attention.num_attention_heads)
            for part in (attention.key_proj, attention.query_proj)
        )

    def forward(self, q: Tensor, k: Tensor, distances: Tensor, _: Tensor, terms: int) -> Tensor:
        reach = distances.max()
        near = slice(self.middle - reach, self.middle + reach + 1)
        heads, width = self.keys.shape[0], self.keys.shape[2]
        distances = distances.expand(heads, -1, -1)
        by_query = (q @ self.keys[:, near].transpose(1, 2)).gather(2, reach + distances)
        by_key = (k @ self.queries[:, near].transpose(1, 2)).gather(2, reach - distances)
        scores: Tensor = (by_query + by_key.transpose(1, 2)) / (width * terms) ** 0.5
        return scores
