import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import measures as benchmark
from conftest import ROOT
from faintpraise.measures import BUILTIN, VALIDITY

DATA = ROOT.parent / "shared" / "data"
# The least agreement for each of a measure's checks, with people's labels first. These are
# requirements: a gap in a checked measure can be a finding without anyone reading a comment, so a
# measure must stay well clear of length alone (up to 0.84) and of tone (r = 0.6). An adapter that
# misses a floor is not shipped. A floor is never lowered to admit one.
FLOORS = {
    "suggestion": [0.90, 0.94],
    "criticism": [0.91, 0.93],
    "personality": [0.86, 0.94],
    "agency": [0.78],
    "independence": [0.94],
    "needed_help": [0.90],
    "doubt": [],
}
ROUNDING = 0.0005  # The figures are stored to three places.
# How far a stored figure may lie from a fresh one. Another processor, unrounded arithmetic or no
# name finder moved `value` by up to 0.001, an interval's end by 0.004, average precision by
# 0.005, and precision and recall by 0.014 or by one labelled comment.
TOLERANCES = {
    "low": 0.006,
    "high": 0.006,
    "average_precision": 0.01,
    "precision": 0.02,
    "recall": 0.02,
}
OTHER_TOLERANCE = 0.003


def tolerance(check, key):
    if key == "recall":
        one_comment = 1 / round(check["n"] * check["share"]) if check["share"] else 0
        return max(TOLERANCES[key], one_comment + ROUNDING)
    return TOLERANCES.get(key, OTHER_TOLERANCE)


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
            for key, figure in stored.items():
                assert figure == pytest.approx(fresh[key], abs=tolerance(stored, key)), (name, key)


def test_the_benchmarks_statistics_agree_with_other_routes():
    random = np.random.default_rng(0)
    labels, tone, noise = random.integers(2, size=200), *random.normal(size=(2, 200))
    scores = np.round(labels + tone + noise)
    assert benchmark.auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))
    inverse = np.linalg.inv(np.corrcoef([labels, scores, tone]))
    partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    assert benchmark.correlation(labels, scores, tone) == pytest.approx(partial)
