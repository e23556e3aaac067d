"""The one pass: what it stores for the rating model, and what else it gives."""

from contextlib import closing, nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from faintpraise import Dataset, pipeline
from faintpraise.pipeline import Cache
from faintpraise.plumbing import hub
from faintpraise.scoring import frozen, meaning, states
from faintpraise.scoring.batches import load

SENTENCES = ["good work", "a clear plan for the patient", "late again", "read more"]


@pytest.mark.parametrize("in_memory", [0, 2**20])
def test_stored_states_are_the_stock_encoders(tiny, tmp_path, monkeypatch, in_memory):
    monkeypatch.setattr(states, "_IN_MEMORY", in_memory)
    monkeypatch.setattr(frozen, "_TOKENS_AT_ONCE", 12)
    with closing(states.States(tmp_path)) as stored:
        meaning.meanings(SENTENCES, str(tiny), stored)
        lines = stored.lines
        found, real = stored.batch([np.r_[lines[3], lines[1]], np.r_[lines[2]]])
    assert not list(tmp_path.iterdir())

    tokenizer, stock = load(tiny)
    outputs = [stock(**tokenizer(one, return_tensors="pt")).last_hidden_state for one in SENTENCES]
    expected = torch.cat([outputs[place][0, 1:-1] for place in (3, 1, 2)])
    assert torch.cosine_similarity(found[real].float(), expected).min() > 0.995
    assert not found[~real].any()


@pytest.fixture
def data(export):
    rows = export[:60].assign(rating=np.arange(60) % 3)
    data = Dataset.from_frame(rows, text="comment", group="student_gender", rating="rating")
    return replace(data, settings=data.settings.changed({"epochs": 1, "folds": 2}))


@pytest.fixture
def passes(monkeypatch):
    """How many sentences each pass through an encoder reads."""
    original, counts = frozen.LowerBlocks.read, []

    def counted(blocks, sentences, *rest):
        counts.append(len(sentences))
        return original(blocks, sentences, *rest)

    monkeypatch.setattr(frozen.LowerBlocks, "read", counted)
    return counts


def test_the_ratings_and_the_measures_share_one_pass(data, tmp_path, passes):
    predictions = pipeline.score(data, Cache(tmp_path, nullcontext)).predictions
    shared = Cache(tmp_path).measure(data).measures
    assert len(passes) == 1
    pd.testing.assert_frame_equal(shared, Cache().measure(data).measures)

    # A user's examples change a measure, and leave the ratings' model alone.
    sentences = [f"They saw {number} patients." for number in range(20)]
    sentences += [f"They read {number} books." for number in range(20)]
    examples = pd.DataFrame(
        {"measure": "criticism", "sentence": sentences, "present": [1] * 20 + [0] * 20}
    )
    cache = Cache()
    assert not cache.measure(data, examples).measures.equals(shared)
    np.testing.assert_array_equal(pipeline.score(data, cache).predictions, predictions)


def test_another_encoder_shares_its_pass_with_the_meanings(data, tiny, tmp_path, passes):
    cache = Cache(tmp_path, nullcontext)
    assert pipeline.score(data, cache).encoder == hub.ENCODERS["fast"]
    sentences = cache.reading(data, str(tiny)).comments[0]
    shared = Cache(tmp_path).meanings(sentences, str(tiny))
    assert len(passes) == 1
    assert shared == pytest.approx(meaning.meanings(sentences, str(tiny)), abs=2e-3)
