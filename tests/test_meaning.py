from contextlib import nullcontext

import numpy as np
import pytest
import torch

from faintpraise.pipeline import Cache
from faintpraise.plumbing import hub
from faintpraise.scoring import meaning

SENTENCES = ["they explain things clearly.", "often late", "explica muy bien, ¡gracias!"]


@pytest.mark.parametrize("encoder", [hub.MEANING, hub.MULTILINGUAL])
def test_meanings_are_the_stock_models_mean_token(encoder):
    tokenizer, stock = hub.load(hub.locate(encoder))
    with torch.no_grad():
        outputs = [stock(**tokenizer(one, return_tensors="pt")) for one in SENTENCES]
    means = torch.cat([output.last_hidden_state.mean(1) for output in outputs])
    expected = torch.nn.functional.normalize(means).numpy()

    found = meaning.meanings(SENTENCES, encoder)
    assert (found * expected).sum(1) == pytest.approx(1, abs=0.01)
    assert np.linalg.norm(found.astype(float), axis=1) == pytest.approx(1, abs=1e-3)
    assert meaning.meanings(SENTENCES[1:2], encoder)[0] == pytest.approx(found[1], abs=2e-3)


def test_a_run_reads_each_sentence_once(tiny, tmp_path, monkeypatch):
    original, read = meaning.meanings, []

    def counted(sentences, encoder):
        read.extend(sentences)
        return original(sentences, encoder)

    expected = original(SENTENCES, str(tiny))
    monkeypatch.setattr(meaning, "meanings", counted)
    for places in ([], [1, 0, 1], [2, 1], [0, 2]):
        found = Cache(tmp_path, nullcontext).meanings([SENTENCES[at] for at in places], str(tiny))
        assert found == pytest.approx(expected[places], abs=2e-3)
    assert sorted(read) == sorted(SENTENCES)
