"""Run a token tagger over texts. The masking code uses this where spaCy's model is not installed."""

from typing import Any

import torch

from faintpraise.plumbing.progress import progress
from faintpraise.scoring.blocks import pad
from faintpraise.scoring.hardware import by_length, device

_WINDOW, _OVERLAP = 128, 32


def tagged_spans(tokenizer: Any, model: Any, texts: list[str]) -> list[list[tuple[int, int]]]:
    """The character spans of each text's entities. Long texts are read in overlapping windows."""
    # The windows are cut here: a tokenizer's own overflow can stop short of a long text's end.
    coded = tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    windows = [
        (text, at, [tokenizer.cls_token_id, *ids[at : at + _WINDOW], tokenizer.sep_token_id])
        for text, ids in enumerate(coded["input_ids"])
        for at in range(0, max(1, len(ids) - _OVERLAP), _WINDOW - _OVERLAP)
    ]
    model = model.to(device()).eval()
    spans: list[list[tuple[int, int]]] = [[] for _ in texts]
    with torch.inference_mode():
        for batch in progress(by_length([len(ids) for _, _, ids in windows]), "Finding names"):
            ids, real = pad([torch.tensor(windows[i][2], device=device()) for i in batch])
            labels = model(input_ids=ids, attention_mask=real).logits.argmax(-1).tolist()
            for (text, at, _), row in zip((windows[i] for i in batch), labels, strict=True):
                found = spans[text]
                for (start, end), label in zip(coded["offset_mapping"][text][at : at + _WINDOW], row[1:], strict=False):
                    tag = model.config.id2label[label]
                    if tag.startswith("I-") and found and 0 <= start - found[-1][1] <= 1:
                        found[-1] = (found[-1][0], end)
                    elif tag != "O":
                        found.append((start, end))
    return spans
