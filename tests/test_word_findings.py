"""One phrase is one finding, masking leaves none, and some words always lean."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

from faintpraise import Dataset, simulate
from faintpraise.analysis import themes, words
from faintpraise.gaps.scopes import behind
from faintpraise.gaps.terms import common_terms, term_gaps
from faintpraise.stats.presence import presence_gaps

FILLER = [
    "calm",
    "careful",
    "steady",
    "tidy",
    "slow",
    "quick",
    "good",
    "notes",
    "plan",
    "exam",
    "team",
    "day",
]


def dataset(*planted, seed=0):
    """Each planted sentence ends a third of the group's comments, and 1 in 20 of the others'."""
    rows = simulate.scores(seed, rows=1500, subjects=1500)[["group", "rating"]]
    random = np.random.default_rng(seed)
    text = pd.Series(
        [", ".join(random.choice(FILLER, random.integers(2, 40))) + "." for _ in rows.index]
    )
    for sentence in planted:
        text += np.where(
            random.random(1500) < np.where(rows["group"] == 1, 0.33, 0.05), f" {sentence}.", ""
        )
    return Dataset.from_frame(rows.assign(text=text), group="group", text="text", reference="0")


def study(*planted):
    return words.test(dataset(*planted))


def test_a_finding_has_its_own_words_values_and_no_table_of_all_words_is_made():
    data = dataset("arrived early")
    (gap,) = (gap for gap in words.test(data).gaps if gap.gap > 0)
    scope, values = behind(gap, data)
    assert list(values) == list(data.table["masked"].str.contains("arrived early"))
    assert list(scope.values(gap.declared)) == ["arrived early"]


def test_a_phrase_is_one_finding_and_two_phrases_are_two():
    found = study("with a patient's parent", "arrived early")
    assert {"parent", "patient's", "a patient's"} <= set(found.table["word"])
    more = [gap.outcome for gap in found.gaps if gap.gap > 0]
    assert sorted(more) == ["arrived early", "patient's parent"]
    assert "“parent”" not in repr(found)
    drawn = [
        label.get_text().removeprefix("Wording ").strip("“”")
        for label in found.plot().axes[0].get_yticklabels()
    ]
    assert (set(more) <= set(drawn), "parent" in drawn) == (True, False)


def test_a_processors_rounding_does_not_choose_among_words_that_mark_the_same_comments(monkeypatch):
    data = dataset("arrived early every morning")
    random = np.random.default_rng(0)
    listed = words.test(data).table[["word", "part_of"]]

    def rounded_otherwise(*arguments):
        gaps = presence_gaps(*arguments)
        return gaps.assign(p=gaps["p"] * random.normal(1, 1e-14, len(gaps)))

    monkeypatch.setattr("faintpraise.gaps.terms.presence_gaps", rounded_otherwise)
    assert len(listed) >= 7
    pd.testing.assert_frame_equal(words.test(data).table[["word", "part_of"]], listed)


def test_words_are_corrected_by_benjamini_and_hochbergs_method():
    data = dataset("arrived early every morning")
    gaps = term_gaps(data, *common_terms(data, phrases=True))
    assert list(gaps["q"]) == pytest.approx(multipletests(gaps["p"], method="fdr_bh")[1])


def test_what_masking_writes_is_never_a_finding():
    found = study("they is a great x", "mx x's notes")
    listed = {
        word
        for one in [*found.table["word"], *found.charts()[-1].numbers["word"]]
        for word in one.split()
    }
    assert "great" in listed
    assert listed.isdisjoint({"they", "x", "mx", "x's"})


def test_with_no_significant_word_the_leaning_ones_are_drawn_as_exploratory():
    found = study()
    assert found.table.empty
    chart = found.plot()
    assert chart.title.startswith("Exploratory")
    assert "Exploratory" in chart.get_suptitle()
    assert "would lean this far by chance" in chart.guide
    numbers = chart.numbers
    assert set(np.sign(numbers["gap"])) == {-1, 1}
    assert ((numbers["low"] < numbers["gap"]) & (numbers["gap"] < numbers["high"])).all()


@pytest.mark.parametrize("rows", range(200, 208))
def test_a_theme_that_every_comment_has_gets_no_odds_ratio(rows):
    table = simulate.scores(rows=rows, subjects=50).assign(text="A brilliant student.")
    data = Dataset.from_frame(table, text="text", group="group", subject="subject")
    ability = themes.test(data).table.set_index("theme").loc["Ability"]
    assert ability["share_group"] == pytest.approx(1)
    assert ability[["odds_ratio", "odds_low", "odds_high"]].isna().all()
