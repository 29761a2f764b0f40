"""The networks laid out for export. A captioner is a pass over one prompt, and a step for many.

Unlike in `transformers`, the beams of a prompt share one copy of their keys and values.
"""

from typing import Any

import torch
from torch import Tensor, nn


class Attention:
    """One step's attention, layer after layer. `onnx.engine` describes the arguments."""

    def __init__(self, grid: Tensor, cells: Tensor, padding: Tensor, *caches: Tensor) -> None:
        self.grid, self._cells, self._padding = grid, cells, padding
        half, self._heads = len(caches) // 2, int(caches[0].shape[1])
        self._read, self._written = iter(caches[:half]), iter(caches[half:])
        self.grown: list[Tensor] = []

    def to_itself(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
        self.grown += [torch.cat([next(self._written), self._by_head(new)], 2) for new in (k, v)]
        return self._attend(q, self.grown[-2], self.grown[-1], bias)

    def to_prompt(self, q: Tensor) -> Tensor:
        return self._attend(q, next(self._read), next(self._read), self._padding)

    def _attend(self, q: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        found = (self._by_head(q) @ keys.transpose(2, 3) + bias).softmax(-1) @ values
        return found.transpose(1, 2).reshape(-1, int(q.shape[1])).index_select(0, self._cells)

    def _by_head(self, states: Tensor) -> Tensor:
        """Go from (sequences, all heads) to (prompts, heads, beams, one head)."""
        by_head = states.reshape(-1, self._heads, int(states.shape[1]) // self._heads)
        return by_head[self.grid].transpose(1, 2)


class CaptionGraphs:
    def __init__(self, model: Any) -> None:
        self.model, self.seq2seq = model, model.seq2seq

    def prompt(self, text: Tensor, features: Tensor) -> list[Tensor]:
        """Turn a prompt's embeddings into the keys and values that the decoder attends to."""
        heads = self.seq2seq.config.num_attention_heads
        found = self._encode(text[None], features[None])
        return [part.reshape(part.shape[1], heads, -1).transpose(0, 1) for part in found]

    def step(self, hidden: Tensor, behind: Tensor, *layout: Tensor) -> list[Tensor]:
        """Score what follows each sequence's newest token, and give the longer caches."""
        attend = Attention(*layout)
        mask = torch.where(behind[attend.grid] < 0, -torch.inf, 0.0)[:, None]
        return [self._decode(hidden, behind, mask, attend).log_softmax(-1), *attend.grown]

    def _encode(self, text: Tensor, features: Tensor) -> list[Tensor]:
        raise NotImplementedError

    def _decode(self, hidden: Tensor, behind: Tensor, mask: Tensor, attend: Attention) -> Any:
        raise NotImplementedError


class T5Graphs(CaptionGraphs):
    def _encode(self, text: Tensor, features: Tensor) -> list[Tensor]:
        image = self.model.projector(features)
        seen = image[:, : (features != 0).any().long() * image.shape[1]]
        hidden = self.seq2seq.encoder(inputs_embeds=torch.cat([seen, text], 1))[0]
        readers = [block.layer[1].EncDecAttention for block in self.seq2seq.decoder.block]
        return [part(hidden) for reader in readers for part in (reader.k, reader.v)]

    def _decode(self, hidden: Tensor, behind: Tensor, mask: Tensor, attend: Attention) -> Any:
        decoder, config = self.seq2seq.decoder, self.seq2seq.config
        first = decoder.block[0].layer[0].SelfAttention
        sizes = (config.relative_attention_num_buckets, config.relative_attention_max_distance)
        buckets = first._relative_position_bucket(-behind[attend.grid], False, *sizes)
        bias = first.relative_attention_bias(buckets).permute(0, 3, 1, 2) + mask
        for own, cross, feed_forward in (block.layer for block in decoder.block):
            net, normed = own.SelfAttention, own.layer_norm(hidden)
            attended = attend.to_itself(net.q(normed), net.k(normed), net.v(normed), bias)
            hidden = hidden + net.o(attended)
            net, normed = cross.EncDecAttention, cross.layer_norm(hidden)
            hidden = feed_forward(hidden + net.o(attend.to_prompt(net.q(normed))))
        scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
        return self.seq2seq.lm_head(decoder.final_layer_norm(hidden) * scale)


class BartGraphs(CaptionGraphs):
    def _encode(self, text: Tensor, features: Tensor) -> list[Tensor]:
        hidden, mask = self.model.encode_embedded(text, torch.ones_like(text[..., 0]), features)
        present = hidden.index_select(1, mask[0].nonzero()[:, 0])
        readers = [layer.encoder_attn for layer in self.seq2seq.model.decoder.layers]
        return [part(present) for reader in readers for part in (reader.k_proj, reader.v_proj)]

    def _decode(self, hidden: Tensor, behind: Tensor, mask: Tensor, attend: Attention) -> Any:
        decoder = self.seq2seq.model.decoder
        places = behind.amax(1) + decoder.embed_positions.offset
        hidden = decoder.layernorm_embedding(hidden + decoder.embed_positions.weight[places])
        for layer in decoder.layers:
            own, cross = layer.self_attn, layer.encoder_attn
            q, k, v = own.q_proj(hidden) * own.scaling, own.k_proj(hidden), own.v_proj(hidden)
            attended = attend.to_itself(q, k, v, mask)
            hidden = layer.self_attn_layer_norm(hidden + own.out_proj(attended))
            attended = attend.to_prompt(cross.q_proj(hidden) * cross.scaling)
            hidden = layer.encoder_attn_layer_norm(hidden + cross.out_proj(attended))
            fed = layer.fc2(layer.activation_fn(layer.fc1(hidden)))
            hidden = layer.final_layer_norm(hidden + fed)
        return self.seq2seq.lm_head(hidden) + self.seq2seq.final_logits_bias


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
