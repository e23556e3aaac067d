import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import measures as benchmark
from conftest import ROOT
from faintpraise.measures import BUILTIN, VALIDITY

DATA = ROOT.parent / "shared" / "data"
# The least agreement that a new adapter may have, for each of a measure's checks: people's labels come first.
FLOORS = {
    "suggestion": [0.89, 0.94],
    "criticism": [0.91, 0.93],
    "personality": [0.86, 0.94],
    "agency": [0.78],
    "independence": [0.94],
    "needed_help": [0.90],
}


def test_the_reported_figures_are_good_enough():
    for name, floors in FLOORS.items():
        for check, floor in zip(VALIDITY[name]["checks"], floors, strict=True):
            assert check["value"] >= floor, name
    assert VALIDITY["criticism"]["checks"][1]["average_precision"] >= 0.5


def test_the_benchmark_still_gives_the_reported_figures():
    if not all((DATA / file).exists() for file in benchmark.FILES):
        pytest.skip("../shared/data, with the labelled files, is not beside this checkout")
    found = benchmark.agreement(benchmark.scored(DATA))
    assert list(found) == list(VALIDITY) == list(BUILTIN)
    for name, reported in VALIDITY.items():
        assert set(reported) == {"definition", *found[name]}
        for stored, fresh in zip(reported["checks"], found[name]["checks"], strict=True):
            # Processors and name finders differ a little, which moves a few comments across 0.5.
            for key, figure in stored.items():
                tolerance = 0.06 if key in ("precision", "recall", "average_precision") else 0.01
                assert figure == pytest.approx(fresh[key], abs=tolerance), (name, key)


def test_the_benchmarks_statistics_agree_with_other_routes():
    random = np.random.default_rng(0)
    labels, tone, noise = random.integers(2, size=200), *random.normal(size=(2, 200))
    scores = np.round(labels + tone + noise)
    assert benchmark.auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    inverse = np.linalg.inv(np.corrcoef([labels, scores, tone]))
    partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    assert benchmark.correlation(labels, scores, tone) == pytest.approx(partial)
