"""BERT's arithmetic without the waste: no padding in the linear layers, and one position in the last block.

These functions use a transformers model's own weights, and give its outputs and gradients.
"""

from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Block(nn.Module):
    """One encoder layer of a BERT model. The weights are shared with it, not copied."""

    def __init__(self, layer: Any, config: Any) -> None:
        super().__init__()
        self.heads = config.num_attention_heads
        self.random: Any = (
            None  # A generator for `first`'s dropout, where several blocks are trained at once.
        )
        self.fused: Any = None  # Query, key and value as one layer, where the block is frozen.
        part = layer.attention.self
        self.query, self.key, self.value, self.mix = (
            part.query,
            part.key,
            part.value,
            layer.attention.output.dense,
        )
        self.norm1, self.norm2 = layer.attention.output.LayerNorm, layer.output.LayerNorm
        self.up, self.down = layer.intermediate.dense, layer.output.dense
        self.drop_attention = config.attention_probs_dropout_prob
        self.drop_hidden = config.hidden_dropout_prob

    def packed(self, tokens: Tensor, lengths: list[int]) -> Tensor:
        """All positions of several texts laid end to end: (tokens, width) to (tokens, width).

        Neighbours of equal length share one call for their attention, so sorting by length saves time.
        """
        shapes = [(len(list(run)), length) for length, run in groupby(lengths)]
        sizes = [count * length for count, length in shapes]
        if self.fused:
            projected = self.fused(tokens).chunk(3, dim=1)
        else:
            projected = [layer(tokens) for layer in (self.query, self.key, self.value)]
        drop = self.drop_attention if self.training else 0.0
        seen = []
        for shape, *parts in zip(shapes, *(whole.split(sizes) for whole in projected), strict=True):
            query, key, value = (
                part.view(*shape, self.heads, -1).transpose(1, 2) for part in parts
            )
            attended = functional.scaled_dot_product_attention(query, key, value, dropout_p=drop)
            seen.append(attended.transpose(1, 2).flatten(0, 1))
        return self._finish(tokens, torch.cat(seen).flatten(1))

    def first(self, states: Tensor, real: Tensor) -> Tensor:
        """The first position alone: (comments, positions, width) to (comments, width).

        Its query is folded through the key weights, and the value weights are applied after averaging, so no other
        token is projected. The key bias adds the same amount to every score, and cancels in the softmax.
        """
        start = states[:, 0]
        query = self.query(start).unflatten(1, (self.heads, -1))
        folded = torch.einsum("bhd,hdw->bhw", query, self.key.weight.unflatten(0, (self.heads, -1)))
        scores = folded @ states.transpose(1, 2) * query.shape[-1] ** -0.5
        weights = scores.masked_fill(~real[:, None], -torch.inf).softmax(-1)
        weights = self._drop(weights, self.drop_attention)
        seen = torch.einsum(
            "bhw,hdw->bhd", weights @ states, self.value.weight.unflatten(0, (self.heads, -1))
        )
        seen = seen + weights.sum(-1, keepdim=True) * self.value.bias.unflatten(0, (self.heads, -1))
        return self._finish(start, seen.flatten(1))

    def _finish(self, tokens: Tensor, seen: Tensor) -> Tensor:
        tokens = self.norm1(tokens + self._drop(self.mix(seen), self.drop_hidden))
        change = self.down(functional.gelu(self.up(tokens)))
        return self.norm2(tokens + self._drop(change, self.drop_hidden))

    def _drop(self, values: Tensor, share: float) -> Tensor:
        if self.random is None or not self.training:
            return functional.dropout(values, share, self.training)
        kept = torch.rand(values.shape, generator=self.random, device=values.device) >= share
        return values * kept / (1 - share)


def blocks_of(model: Any) -> list[Block]:
    """The layers of a standard BERT encoder; none for any other architecture."""
    config = model.config
    absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    if (
        config.model_type == "bert"
        and config.hidden_act == "gelu"
        and absolute
        and not config.is_decoder
    ):
        return [Block(layer, config) for layer in model.encoder.layer]
    return []


def pad(rows: list[Tensor], fill: int = 0) -> tuple[Tensor, Tensor]:
    """Rows of unequal length as one tensor, and the mask of its real positions."""
    padded = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=fill)
    lengths = torch.tensor([len(row) for row in rows], device=padded.device)
    return padded, torch.arange(padded.shape[1], device=padded.device) < lengths[:, None]


def embed(model: Any, comments: list[Tensor]) -> Tensor:
    """The input embeddings of several comments, laid end to end."""
    ids, real = pad(comments)
    return model.embeddings(input_ids=ids)[real]


def tokenize(tokenizer: Any, model: Any, texts: list[str], device: Any) -> tuple[list[Tensor], int]:
    """Token ids for each text, and the number of texts cut at the model's limit."""
    limit = min(
        tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 512), 512
    )
    ids, truncated = [], 0
    for start in range(0, len(texts), 2000):
        coded = tokenizer(texts[start : start + 2000], truncation=True, max_length=limit)[
            "input_ids"
        ]
        ids += [torch.tensor(row, device=device) for row in coded]
    for text, row in zip(texts, ids, strict=True):
        truncated += len(row) == limit and len(tokenizer(text, verbose=False)["input_ids"]) > limit
    return ids, truncated
