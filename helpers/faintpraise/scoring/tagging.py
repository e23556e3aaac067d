"""Run a token tagger over texts. The masking code uses this where spaCy's model is not installed."""

from typing import Any

import torch

from faintpraise.progress import progress
from faintpraise.scoring.blocks import pad
from faintpraise.scoring.hardware import by_length, device


def tagged_spans(tokenizer: Any, model: Any, texts: list[str]) -> list[list[tuple[int, int]]]:
    """The character spans of each text's entities. Long texts are read in overlapping windows."""
    coded = tokenizer(
        texts, truncation=True, max_length=256, stride=32, return_overflowing_tokens=True, return_offsets_mapping=True
    )
    model = model.to(device()).eval()
    spans: list[list[tuple[int, int]]] = [[] for _ in texts]
    with torch.inference_mode():
        for batch in progress(by_length([len(ids) for ids in coded["input_ids"]]), "Finding names"):
            ids, real = pad([torch.tensor(coded["input_ids"][i], device=device()) for i in batch])
            labels = model(input_ids=ids, attention_mask=real).logits.argmax(-1).tolist()
            for window, row in zip(batch, labels, strict=True):
                found = spans[coded["overflow_to_sample_mapping"][window]]
                for (start, end), label in zip(coded["offset_mapping"][window], row, strict=False):
                    tag = model.config.id2label[label]
                    if tag.startswith("I-") and found and 0 <= start - found[-1][1] <= 1:
                        found[-1] = (found[-1][0], end)
                    elif tag != "O" and end > start:
                        found.append((start, end))
    return spans
