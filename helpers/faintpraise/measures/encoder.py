"""The default model's encoder, adapted to read feedback. This is the only part of the measures that needs torch.

adapter.safetensors holds a small change to each linear layer (LoRA, Hu and others 2021) and a logit for each built-in
measure. helpers/train_measures.py makes it from the examples in written/.
"""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from faintpraise.plumbing import hub
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import blocks_of
from faintpraise.scoring.frozen import LowerBlocks

ADAPTER = Path(__file__).with_name("adapter.safetensors")
LINEAR_LAYERS = ("query", "key", "value", "mix", "up", "down")  # Of each block.
_TOPIC_BLOCK = 1  # Later blocks keep less of what the built-in measures ignore, which a user's measure may need.
_AT_ONCE = 20_000  # Sentences whose tokens are held in memory together.


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer, model = hub.load(folder)
        adapter = {name: weights.float() for name, weights in load_file(ADAPTER).items()}
        blocks = [
            block.eval()
            for number, block in enumerate(blocks_of(model))
            if f"{number}.query.a" in adapter
        ]
        for number, block in enumerate(blocks):
            for name in LINEAR_LAYERS:
                getattr(block, name).weight.data += (
                    adapter[f"{number}.{name}.b"] @ adapter[f"{number}.{name}.a"]
                )
        self.lower = LowerBlocks(model.to(hardware.device()).eval(), blocks)
        self.slopes, self.intercepts = adapter["head.weight"], adapter["head.bias"]

    def read(self, sentences: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's logits for the built-in measures, and a vector from which others can be taught."""
        measures, width = self.slopes.shape
        logits = np.empty((len(sentences), measures), np.float32)
        vectors = np.empty((len(sentences), 2 * width), np.float16)
        with progress(None, "Reading sentences", len(sentences)) as bar:
            for start in range(0, len(sentences), _AT_ONCE):
                ids = tokens(self.tokenizer, sentences[start : start + _AT_ONCE])
                order = np.argsort([len(one) for one in ids], kind="stable")
                done = 0
                for batch, states in self.lower.read([ids[place] for place in order]):
                    rows, lengths = (
                        start + order[done : done + len(batch)],
                        [len(one) for one in batch],
                    )
                    topic, last = (
                        means(states[block].float(), lengths).cpu() for block in (_TOPIC_BLOCK, -1)
                    )
                    logits[rows] = (last @ self.slopes.T + self.intercepts).numpy()
                    vectors[rows] = torch.cat([topic, last], dim=1).numpy()
                    done += len(batch)
                    bar.update(len(batch))
        return logits, vectors


@lru_cache(maxsize=1)
def encoder_in(folder: Path) -> Encoder:
    return Encoder(folder)


def tokens(tokenizer: Any, sentences: list[str]) -> list[Tensor]:
    """Bullets and full stops are left out, since many writers type none, at the end or in "PhD"."""
    undotted = [re.sub(r"\.(?!\d)|;$|^[-•*]+", "", sentence) for sentence in sentences]
    coded = tokenizer(undotted, truncation=True, max_length=512)
    return [torch.tensor(ids, device=hardware.device()) for ids in coded["input_ids"]]


def means(states: Tensor, lengths: list[int]) -> Tensor:
    """The mean token of each of several sentences that lie end to end."""
    return torch.stack([sentence.mean(0) for sentence in states.split(lengths)])
