"""Simulated letters hold what was planted in them, and nothing else that differs by gender."""

import pytest

from faintpraise import simulate
from faintpraise.themes.builtin import builtin


@pytest.fixture(scope="module")
def planted():
    table = simulate.letters(doubt=(0.4, 0.06), standout=(0.6, 1.2), longer=0.25, rated=True)
    return table.assign(words=table["body"].str.split().str.len())


def test_a_seed_gives_the_same_letters():
    first, again, other = (simulate.letters(seed, applicants=4) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first["body"].equals(other["body"])
    assert "rating" not in first


def test_each_applicant_has_three_writers_who_recur(planted):
    assert (planted.groupby("applicant_name")["writer_id"].nunique() == 3).all()
    assert planted["applicant_name"].nunique() == 100
    assert planted["writer_id"].value_counts().max() > 8
    assert planted["body"].is_unique
    assert not planted["body"].str.contains(r"[{}]|  |\ba [aeio]").any()


def test_the_planted_doubts_are_in_the_letters(planted):
    raised = planted[planted["doubt_raiser"] != ""]
    assert raised["gender"].value_counts().to_dict() == {"F": 60, "M": 9}
    assert all(row.doubt_raiser in row.body for row in raised.itertuples())


def test_the_planted_length_and_standout_words_are_in_the_letters(planted):
    def standouts(text):
        return sum(theme == "Standout" for theme, _ in builtin().matches(text))

    counted = planted.assign(standouts=planted["body"].map(standouts))
    means = counted.groupby("gender")[["words", "standouts"]].mean()
    assert means["words"].tolist() == pytest.approx([500, 400], rel=0.05)
    rates = 100 * means["standouts"] / means["words"]
    assert rates.tolist() == pytest.approx([0.6, 1.2], rel=0.12)
    assert counted["standouts"].min() >= 1


def test_too_many_people_are_refused():
    with pytest.raises(ValueError, match="at most 4,000"):
        simulate.letters(applicants=5000)
