"""BERT's arithmetic without the waste: no padding in linear layers, and one position at the top.

These functions use a transformers model's own weights, and give its outputs and gradients.
"""

from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from faintpraise.scoring.batches import Comments, lengths_of, pad

_SHORT = 32  # Tokens.


class Block(nn.Module):
    """One encoder layer of a BERT model. The weights are shared with it, not copied.

    Attributes:
        fused: Query, key and value as one layer, where the block is frozen on a processor.
    """

    def __init__(self, layer: Any, config: Any) -> None:
        super().__init__()
        attention = layer.attention
        self.query = attention.self.query
        self.key = attention.self.key
        self.value = attention.self.value
        self.mix = attention.output.dense
        self.norm1 = attention.output.LayerNorm
        self.up = layer.intermediate.dense
        self.down = layer.output.dense
        self.norm2 = layer.output.LayerNorm

        self.fused: Any = None
        self.by_head = config.num_attention_heads, -1  # Splits a width among the heads.
        self.drop_attention = config.attention_probs_dropout_prob
        self.drop_hidden = config.hidden_dropout_prob
        self.train(layer.training)

    def packed(self, tokens: Tensor, lengths: list[int]) -> Tensor:
        """Compute every position of several texts that lie end to end.

        Args:
            tokens: The block's input, as (tokens, width).
            lengths: Each text's number of tokens. Neighbours of equal length share one call for
                their attention, so sorting by length saves time.

        Returns:
            The block's output, in the same shape.
        """
        if self.fused:
            projected = self.fused(tokens).chunk(3, dim=1)
        else:
            projected = self.query(tokens), self.key(tokens), self.value(tokens)

        runs = [list(run) for _, run in groupby(lengths)]
        sizes = [sum(run) for run in runs]
        queries, keys, values = (whole.split(sizes) for whole in projected)
        dropout = self.drop_attention if self.training else 0.0

        seen = []
        for run, *parts in zip(runs, queries, keys, values, strict=True):
            # Attention wants (texts, heads, positions, width of a head).
            shape = len(run), run[0], *self.by_head
            query, key, value = (part.view(shape).transpose(1, 2) for part in parts)
            if self.fused and run[0] <= _SHORT:
                attended = _attend_in_steps(query, key, value)
            else:
                attended = functional.scaled_dot_product_attention(query, key, value, None, dropout)
            seen.append(attended.transpose(1, 2).flatten(0, 1))
        return self._finish(tokens, torch.cat(seen))

    def first(self, states: Tensor, real: Tensor) -> Tensor:
        """Compute the first position alone.

        Its query is folded through the key weights, and the value weights are applied after
        averaging, so no other token is projected. The key bias adds the same amount to every
        score, and cancels in the softmax.

        Args:
            states: The block's input, as (comments, positions, width).
            real: False for the positions that are padding.

        Returns:
            The block's output, as (comments, width).
        """
        start = states[:, 0]
        query = self.query(start).unflatten(1, self.by_head)
        folded = torch.einsum("bhd,hdw->bhw", query, self.key.weight.unflatten(0, self.by_head))
        scores = folded @ states.mT * query.shape[-1] ** -0.5
        weights = scores.masked_fill(~real[:, None], -torch.inf).softmax(-1)
        weights = self._drop(weights, self.drop_attention)

        value_weights = self.value.weight.unflatten(0, self.by_head)
        seen = torch.einsum("bhw,hdw->bhd", weights @ states, value_weights)
        seen = seen + weights.sum(-1, keepdim=True) * self.value.bias.view(self.by_head)
        return self._finish(start, seen)

    def _finish(self, tokens: Tensor, seen: Tensor) -> Tensor:
        """All that follows attention, given what each head has `seen`."""
        tokens = self.norm1(tokens + self._drop(self.mix(seen.flatten(1)), self.drop_hidden))
        change = self.down(functional.gelu(self.up(tokens)))
        return self.norm2(tokens + self._drop(change, self.drop_hidden))

    def _drop(self, values: Tensor, share: float) -> Tensor:
        return functional.dropout(values, share, self.training)


def _attend_in_steps(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """On a processor, short sentences take a third less time this way than in torch's kernel."""
    # Otherwise a sentence that is alone at its length is multiplied, and rounded, in another way.
    query, key, value = (part.contiguous() for part in (query, key, value))
    scores = (query @ key.mT).mul_(query.shape[-1] ** -0.5)
    weights = scores.sub_(scores.amax(-1, keepdim=True)).exp_()
    return (weights @ value).div_(weights.sum(-1, keepdim=True))


def blocks_of(model: Any) -> list[Block]:
    """Wrap the layers of a standard BERT encoder.

    Args:
        model: A transformers model. The blocks are in training mode if it is.

    Returns:
        A block for each layer, or none for any other architecture.
    """
    config = model.config
    is_standard = (
        config.model_type == "bert"
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not config.is_decoder
    )
    return [Block(layer, config) for layer in model.encoder.layer] if is_standard else []


def embed(model: Any, comments: Comments) -> tuple[Tensor, list[int]]:
    """Make the input of the first block.

    Args:
        model: A BERT encoder.
        comments: The ids of each comment's tokens.

    Returns:
        The comments' embeddings laid end to end, and their lengths, as `Block.packed` takes them.
    """
    ids, real = pad(comments)
    return model.embeddings(ids)[real], lengths_of(comments)
