import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import measures as benchmark
from conftest import ROOT
from faintpraise.measures import BUILTIN, VALIDITY

DATA = ROOT.parent / "shared" / "data"


def test_the_benchmark_still_gives_the_reported_figures():
    if not all((DATA / file).exists() for file in benchmark.FILES):
        pytest.skip("../shared/data, with the labelled files, is not beside this checkout")
    found = benchmark.agreement(benchmark.scored(DATA))
    assert list(found) == list(VALIDITY) == list(BUILTIN)
    for name, reported in VALIDITY.items():
        assert set(reported) == {"definition", *found[name]}
        for stored, fresh in zip(reported["checks"], found[name]["checks"], strict=True):
            # Processors and name finders differ a little, which moves a few comments across 0.5.
            assert stored == pytest.approx(fresh, abs=0.06), name
            assert stored["value"] == pytest.approx(fresh["value"], abs=0.01), name


def test_the_benchmarks_statistics_agree_with_other_routes():
    random = np.random.default_rng(0)
    labels, tone, noise = random.integers(2, size=200), *random.normal(size=(2, 200))
    scores = np.round(labels + tone + noise)
    assert benchmark.auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    inverse = np.linalg.inv(np.corrcoef([labels, scores, tone]))
    partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    assert benchmark.correlation(labels, scores, tone) == pytest.approx(partial)
