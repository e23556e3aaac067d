import krippendorff
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multicomp import pairwise_tukeyhsd
from statsmodels.stats.oneway import anova_oneway
from statsmodels.stats.weightstats import ttest_ind

from conftest import REFERENCE
from faintpraise import InputError, alpha, simulate, tag
from faintpraise.stats import paper
from faintpraise.stats.agreement import LEVELS, agreement
from faintpraise.stats.contrasts import Contrast

TABLE_2 = pd.read_csv(REFERENCE / "paper_table2.csv")


def test_comments_built_to_table_2_give_its_p_values(save):
    dictionary = save({"theme": TABLE_2["theme"], "word": [f"word{i}" for i in TABLE_2.index]})
    comments = [
        " ".join(f"word{i}" for i in TABLE_2.index[TABLE_2[counts] > row])
        for counts, total in (("count_m", 1767), ("count_f", 1395))
        for row in range(total)
    ]
    table = pd.DataFrame({"gender": ["M"] * 1767 + ["F"] * 1395})
    found = paper.theme_tests(table, tag(comments, dictionary), Contrast("gender", "M", "F"), [])
    assert list(found["p_holm"]) == pytest.approx(list(TABLE_2["p_holm"]), rel=2e-3, abs=0)
    assert list(found["odds_ratio"][2:]) == pytest.approx(
        list(TABLE_2["odds_ratio_m_f"][2:]), abs=0.011
    )


def test_the_built_in_themes_hold_the_papers_example_words():
    assert [name.lower() for name in tag([])] == list(TABLE_2["theme"].str.lower())
    endings = {
        "arrogan": "t",
        "apath": "etic",
        "commun": "icate",
        "accura": "te",
        "abilit": "y",
        "talen": "t",
    }
    for theme, examples in zip(TABLE_2["theme"], TABLE_2["example_words"], strict=True):
        stems = [word.strip(" *") for word in examples.split(",")]
        assert tag([stem + endings.get(stem, "") for stem in stems])[theme].all(), theme


def test_t_test_anova_and_tukey_agree_with_statsmodels():
    table, pair = simulate.scores(2, rows=500, subjects=100, assessors=30), Contrast("group", 1, 0)
    sides = [table["rating"][table["group"] == side] for side in (1, 0)]
    assert paper.t_test(table, "rating", pair) == pytest.approx(
        {"difference": sides[0].mean() - sides[1].mean(), "p": ttest_ind(*sides)[1]}
    )
    found = paper.cell_tests(table, "rating", pair, [])
    cell = 2 * table["group"] + table["assessor_group"]
    assert found["anova_p"] == pytest.approx(
        anova_oneway(table["rating"], cell, use_var="equal").pvalue
    )
    expected = sorted(pairwise_tukeyhsd(table["rating"], cell).pvalues)
    assert sorted(one["p"] for one in found["pairs"]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("level", LEVELS)
def test_alpha_agrees_with_the_krippendorff_package(level):
    random = np.random.default_rng(0)
    for _ in range(50):
        table = random.choice([0, 1, 2, 4.5, 7], (random.integers(8, 60), random.integers(2, 6)))
        table[random.random(table.shape) < 0.25] = np.nan
        assert alpha(table, level) == pytest.approx(
            krippendorff.alpha(table.T, level_of_measurement=level)
        )


def test_alpha_of_a_worked_case():
    table = pd.DataFrame({"A": [0, 1, 1, 2, 2, 3], "B": [0, 1, 2, 2, 3, 3]})
    assert [alpha(table, level) for level in LEVELS] == pytest.approx(
        [0.5849, 0.8318, 0.8553], abs=5e-5
    )
    low, high = agreement(table, 0).interval["ordinal"]
    assert low < 0.8318 < high <= 1


def test_alpha_without_variation_is_undefined():
    found = agreement([[2, 2]] * 3, 0)
    assert (found.undefined, found.raw_agreement) == ("Undefined: no variation", 1)
    assert np.isnan(alpha([[2, 2]] * 3))


def test_alpha_takes_labels_only_when_nominal():
    assert alpha([["a", "a"], ["b", "b"], ["a", None]], "nominal") == 1
    with pytest.raises(InputError):
        alpha([["a", "a"], ["b", "b"]])
