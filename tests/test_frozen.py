import numpy as np
import pytest
import torch

from faintpraise.scoring import frozen
from faintpraise.scoring.batches import load, tokenize
from faintpraise.scoring.blocks import blocks_of


@pytest.mark.parametrize("kept", [0, 1001, -256])
def test_a_truncated_activations_file_is_rebuilt_and_a_whole_one_is_kept(
    tiny, tmp_path, monkeypatch, kept
):
    monkeypatch.setattr(frozen, "_CHUNK", 2)
    tokenizer, encoder = load(tiny)
    comments = tokenize(tokenizer, ["good work", "a clear plan", "late again", "read more"])

    def read():
        return frozen.Activations(encoder, blocks_of(encoder)[:1], comments, tmp_path)

    first = read()
    expected = first.batch(np.arange(4))[0]
    whole, damaged = first.files
    untouched = whole.stat().st_ino
    damaged.write_bytes(damaged.read_bytes()[:kept])
    assert torch.equal(read().batch(np.arange(4))[0], expected)
    assert whole.stat().st_ino == untouched
