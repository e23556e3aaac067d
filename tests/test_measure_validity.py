import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import measures as benchmark
from conftest import ROOT
from faintpraise.measures import VALIDITY

DATA = ROOT.parent / "shared" / "data"


def test_the_benchmark_still_gives_the_reported_figures():
    if not all((DATA / file).exists() for file, _, _ in benchmark.SETS.values()):
        pytest.skip("../shared/data, with the labelled files, is not beside this checkout")
    found = benchmark.agreement(benchmark.labelled(DATA))
    for name, reported in VALIDITY.items():
        assert set(reported) == {"definition", "data", *found[name]}
        for key, value in found[name].items():
            # Processors and name finders differ a little.
            assert reported[key] == pytest.approx(value, abs=0.01), (name, key)
        assert found[name]["value"] >= benchmark.SETS[name][1]


def test_the_benchmarks_statistics_agree_with_other_routes():
    random = np.random.default_rng(0)
    labels, tone, noise = random.integers(2, size=200), *random.normal(size=(2, 200))
    scores = np.round(labels + tone + noise)
    assert benchmark.auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    inverse = np.linalg.inv(np.corrcoef([labels, scores, tone]))
    partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    assert benchmark.correlation(labels, scores, tone) == pytest.approx(partial)
