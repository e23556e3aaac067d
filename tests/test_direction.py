"""A scale on which lower is better stops the run, and a sound one never does."""

import numpy as np
import pandas as pd
import pytest

from conftest import BASIC, ROOT, call, checked, page_text, refused, results_of
from faintpraise import InputError, direction, simulate
from faintpraise.reading.sample import Sample
from faintpraise.settings import Settings
from faintpraise.simulate.comments import LEVELS

DATA = ROOT.parent / "shared" / "data"


@pytest.fixture(scope="module")
def one_is_best():
    """Women are rated better, and written about worse."""
    table = simulate.study(
        2, rows=900, subjects=220, assessors=40, performance_gap=0.4, writing_penalty=0.5
    )
    table["rating"] = 4 - table["rating"].map(LEVELS.index)
    return table[["student_id", "assessor_id", "student_gender", "rating", "comment"]]


def test_a_run_stops_before_anything_is_written_and_check_says_so(one_is_best, save, tmp_path):
    file = save(one_is_best)
    said = refused("run", file, *BASIC, "--model", "ngram", "--out", tmp_path / "run")
    assert "seems to run the other way" in said
    assert "--levels 4 3 2 1" in said
    assert not (tmp_path / "run").exists()
    assert "This cannot be run yet. The comments get worse" in call("check", file, *BASIC)[1]


def test_the_remedy_gives_the_right_answer_and_page_one_says_which_end_is_best(
    one_is_best, save, tmp_path, bare
):
    options = [*BASIC, "--model", "ngram", "--reference", "M", "--levels", 4, 3, 2, 1]
    assert call("run", save(one_is_best), *options, "--out", tmp_path / "run")[0] == 0
    assert "rated from 4 to 1, where 1 is best" in page_text(tmp_path / "run", first=True)
    audit = results_of(tmp_path / "run")["audit"]
    assert audit["comparisons"][0]["answer"]["gap"] > 0
    assert audit["outcomes"][0]["gap"] > 0


def test_rising_numbers_are_the_users_word_but_labels_in_the_wrong_order_are_not(one_is_best, save):
    assert (
        "cannot be run" not in call("check", save(one_is_best), *BASIC, "--levels", 1, 2, 3, 4)[1]
    )
    lettered = save(one_is_best.assign(rating=one_is_best["rating"].map(dict(enumerate("-ABCD")))))
    assert '--levels "D" "C" "B" "A".' in call("check", lettered, *BASIC, "--levels", *"ABCD")[1]
    assert "cannot be run" not in call("check", lettered, *BASIC, "--levels", *"DCBA")[1]


def test_each_of_several_ratings_is_turned_round(one_is_best, save):
    file = save(one_is_best.assign(skill=one_is_best["rating"]))
    options = [*BASIC, "--rating", "skill"]
    assert (
        '--levels "rating:" 4 3 2 1 --levels "skill:" 4 3 2 1' in call("check", file, *options)[1]
    )
    for scale in ([4, 3, 2, 1], [1, 2, 3, 4]):
        assert (
            "cannot be run"
            not in call("check", file, *options, "--levels", "rating:", *scale, "skill:", *scale)[1]
        )


def test_a_scale_of_half_points_keeps_its_size_when_turned_round(one_is_best, save):
    halves = one_is_best.assign(rating=one_is_best["rating"] / 2)
    assert '--levels "rating:" 2 1.5 1 0.5 ' in call("check", save(halves), *BASIC)[1]
    groups = checked(save(halves), *BASIC, "--levels", "rating:", 2, 1.5, 1, 0.5)["groups"][
        "student_gender"
    ]
    assert groups["F"]["mean_rating"] == pytest.approx(
        2.5 - halves.query("student_gender == 'F'")["rating"].mean()
    )


def stops(table, *, with_encoder):
    sample = Sample(table.assign(reason=""), "", settings=Settings(rating=("rating",)))
    try:
        direction.require_higher_is_better(sample, with_encoder=with_encoder)
    except InputError:
        return True
    return False


def test_ratings_that_have_nothing_to_do_with_the_comments_do_not_stop(one_is_best):
    table = one_is_best.head(150)
    shuffles = (np.random.default_rng(seed).permutation(table["rating"]) for seed in range(40))
    assert not any(stops(table.assign(rating=ratings), with_encoder=False) for ratings in shuffles)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "with_encoder"),
    [
        ("resident_feedback.csv", True),
        ("teaching_reviews.csv", True),
        ("teaching_reviews.csv", False),
    ],
)
def test_real_ratings_stop_when_reversed_and_never_when_sound(file, with_encoder):
    if not (DATA / file).exists():
        pytest.skip(f"../shared/data/{file} is not beside this checkout")
    whole = pd.read_csv(DATA / file).dropna(subset=["comment", "rating"])
    for table in [whole, *(whole.sample(200, random_state=seed) for seed in range(20))]:
        assert not stops(table, with_encoder=with_encoder)
        assert stops(table.assign(rating=6 - table["rating"]), with_encoder=with_encoder)
