import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import sparse, stats
from statsmodels.sandbox.regression.gmm import IV2SLS
from statsmodels.stats.multitest import multipletests

from conftest import REFERENCE
from designs import ROLES, outcome_gap, random_themes
from faintpraise import Dataset, InputError, compare, simulate
from faintpraise.analysis.themes import THEME
from faintpraise.gaps.estimate import estimate
from faintpraise.stats.answer import Bracket
from faintpraise.stats.clustered import Model
from faintpraise.stats.contrasts import Columns, Contrast, holm
from faintpraise.stats.design import Design
from faintpraise.stats.outcomes import assessor_interactions
from faintpraise.stats.presence import presence_gaps

NAMES = {
    "rating": "rating",
    "prediction": "prediction",
    "group": "group",
    "subject": "subject",
    "assessor": "assessor",
}
PAIR, COLUMNS = Contrast("group", 1, 0), Columns("rating", "subject", "assessor")


@pytest.fixture
def table():
    found = simulate.scores(3, rows=600, subjects=120, assessors=25, writing_penalty=0.4)
    random = np.random.default_rng(0)
    return found.assign(age=random.normal(size=600), site=random.choice(list("abc"), 600))


@pytest.mark.parametrize("case", json.loads((REFERENCE / "audit_example.json").read_text()))
def test_reproduces_the_worked_example(case):
    rows = pd.read_csv(REFERENCE / "audit_example.csv").query("table == @case['table']")
    names = NAMES | {"assessor": "assessor" if case["use_assessor"] else None}
    (found,) = compare(rows, **names, reference=next(iter(set(rows["group"]) - {"focal"})))
    for field in set(case) - {"table", "use_assessor"}:
        ours = found.to_dict()[field]
        ours = {key: ours[key] for key in case[field]} if field == "answer" else ours
        assert ours == pytest.approx(case[field], abs=1e-8), field


def test_point_estimates_agree_with_statsmodels(table):
    (found,) = compare(table, **NAMES, reference=0, adjust=["age", "site"])
    forward = smf.ols("rating ~ prediction + group + age + site + C(assessor)", table).fit()
    assert [found.forward.beta, found.forward.gap] == pytest.approx(
        list(forward.params[["prediction", "group"]])
    )
    x = pd.DataFrame(forward.model.exog, columns=forward.params.index)
    reverse = IV2SLS(table["rating"], x, x.assign(prediction=table["rating"])).fit()
    assert [found.reverse.beta, found.reverse.gap] == pytest.approx(
        list(reverse.params[["prediction", "group"]])
    )


def refitted_variance(table, formula, cluster):
    model, ids = smf.ols(formula, table), table[cluster].to_numpy()

    def gap(rows):
        return np.linalg.lstsq(model.exog[rows], model.endog[rows])[0][
            model.exog_names.index("group")
        ]

    moves = np.array([gap(ids != left_out) for left_out in np.unique(ids)]) - gap(slice(None))
    return (1 - 1 / len(moves)) * moves @ moves


def test_errors_equal_refitting_without_each_subject(table):
    (found,) = compare(table, **NAMES | {"assessor": None}, reference=0, adjust="age")
    assert found.forward.se**2 == pytest.approx(
        refitted_variance(table, "rating ~ prediction + group + age", "subject")
    )


@pytest.mark.parametrize("dominant", [False, True])
def test_with_assessor_effects_errors_are_close_to_exact_refits(table, dominant):
    if dominant:
        table.loc[::2, ["subject", "group"]] = 999, 1
        table.loc[::2, "rating"] += 1
    design = PAIR.design(table, COLUMNS)
    model = Model(design, design.g)
    residuals = design.centre(table["rating"].to_numpy(float))
    residuals -= model.x[:, 0] * (model.x[:, 0] @ residuals)
    ours = np.array(model.jackknife(residuals)) / model.lengths[0] ** 2
    exact = [
        refitted_variance(table, "rating ~ group + C(assessor)", name)
        for name in ("subject", "assessor")
    ]
    assert design.assessor_effects
    assert design.inflation * ours[0] == pytest.approx(exact[0], rel=0.08)
    assert ours[1] == pytest.approx(exact[1])


def test_the_answer_agrees_with_statsmodels(table):
    (found,) = compare(table, **NAMES, reference=0, adjust="age")
    forward = smf.ols("rating ~ prediction + group + age + C(assessor)", table).fit()
    x = pd.DataFrame(forward.model.exog, columns=forward.params.index)
    gaps = [
        IV2SLS(table["rating"], x, x.assign(prediction=others(table, name))).fit().params["group"]
        for name in ("prediction", "rating")
    ]
    answer = found.answer
    assert answer.basis == "people"
    assert answer.verdict == "mismatch"
    assert answer.gap == pytest.approx(np.mean(gaps))
    assert found.envelope[1] - found.envelope[0] > answer.high - answer.low


def others(table, name):
    """The instrument, row by row."""
    people = table[["subject", "assessor"]].to_numpy()
    theirs = (people[:, :1] == people[:, 0]) & (people[:, 1:] != people[:, 1])
    k = pd.Series(theirs.sum(1))
    means = theirs @ table[name].to_numpy() / k
    return (means - means.groupby(table["group"]).transform("mean")).fillna(0) * k / (k + 2)


def theme_gaps(table, themes, **roles):
    data = Dataset.from_frame(table, **ROLES | roles)
    gaps = estimate(data, [replace(THEME, values=lambda _: themes)])
    return pd.DataFrame(gap.row() for gap in gaps).set_index("outcome")


def test_a_theme_at_the_same_performance_agrees_with_statsmodels(table):
    themes = random_themes(table)
    found = theme_gaps(table, themes).loc["theme 12", "at_performance"]
    fit = smf.ols(
        "age ~ group + rating + np.log(length) + I(np.log(length) ** 2) + C(assessor)", table
    ).fit()
    x = pd.DataFrame(fit.model.exog, columns=fit.params.index)
    expected = IV2SLS(themes["theme 12"], x, x.assign(rating=others(table, "rating"))).fit()
    assert found["gap"] == pytest.approx(expected.params["group"])
    assert set(found) == {"gap", "se", "low", "high", "p", "p_holm"}
    assert theme_gaps(table, themes, subject=None, assessor=None)["at_performance"].isna().all()


def test_the_answers_p_is_the_level_at_which_its_interval_meets_zero():
    found = Bracket(20, np.array([-0.3, -0.2]), np.array([0.1, 0.05]), allowance=0.04)
    assert found.interval(1 - found.p)[1] == pytest.approx(0, abs=1e-9)
    assert Bracket(20, np.array([0.3, 0.03]), np.array([0.01, 0.001]), allowance=0.04).p == 1


def test_without_repeated_people_the_answer_is_the_envelope(table):
    (found,) = compare(table, **NAMES | {"subject": None}, reference=0)
    assert (found.answer.basis, (found.answer.low, found.answer.high)) == ("rows", found.envelope)
    assert (found.answer.p, found.answer.verdict) == (found.p, found.verdict)


def test_leakage_widens_each_estimate_by_its_own_beta(table):
    plain, leaky = (compare(table, **NAMES, reference=0, probe_auc=auc)[0] for auc in (None, 0.9))
    share = table["group"].mean()
    for name in ("forward", "reverse", "corrected"):
        one = getattr(plain, name)
        extra = (
            (one.beta * plain.forward.se) ** 2 * share * (1 - share) * 2 * stats.norm.ppf(0.9) ** 2
        )
        assert getattr(leaky, name).se ** 2 == pytest.approx(one.se**2 + extra)
    assert compare(table, **NAMES, reference=0, probe_auc=0.3)[0].forward == plain.forward


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda t: t.assign(prediction=1.7), "learned nothing"),
        (lambda t: t.assign(prediction=-t["prediction"]), "do not track"),
        (lambda t: t.assign(prediction=t["rating"]), "not held out"),
        (lambda t: t.assign(group=(t["subject"] < 4).astype(int)), "too small"),
        (lambda t: t.assign(site=t["group"]), "singular"),
        (lambda t: t.assign(assessor=t["group"]), "confounded"),
        (lambda t: t.assign(rating=2), "do not track"),
    ],
)
def test_undetermined_gives_its_reason(table, change, reason):
    (found,) = compare(change(table), **NAMES, adjust="site")
    assert (found.verdict, found.ruled_out) == ("undetermined", None)
    assert reason in found.reason
    json.dumps(found.to_dict(), allow_nan=False)


def test_the_sign_says_whose_comments_read_worse(table):
    worse, better = (compare(table, **NAMES, reference=reference)[0] for reference in (0, 1))
    assert worse.verdict == better.verdict == "mismatch"
    assert worse.envelope[0] > 0
    assert better.envelope == pytest.approx((-worse.envelope[1], -worse.envelope[0]))


def test_levels_and_intersections_share_one_correction(table):
    table["race"] = np.where(
        table["subject"] < 3, "rare", np.array(list("aab"))[table["subject"] % 3]
    )
    found = compare(table, **NAMES | {"group": ["group", "race"]})
    assert [one.column for one in found[:4]] == ["group", "race", "race", "group × race"]
    assert [one.verdict for one in found if one.group == "rare"] == ["undetermined"]
    tested = [one for one in found if one.p is not None]
    assert [one.p_holm for one in tested] == pytest.approx(
        multipletests([one.p for one in tested], method="holm")[1]
    )


def test_a_covariate_level_held_by_one_subject_changes_little(table):
    table["site"] = np.where(table["subject"] == 7, "own", "main")
    with_it, without = (compare(table, **NAMES, adjust=adjust)[0] for adjust in ("site", ()))
    assert with_it.forward.se == pytest.approx(without.forward.se, rel=0.05)


def test_assessors_who_see_one_group_are_clustered_without_effects():
    (found,) = compare(simulate.scores(0, segregation=1, writing_penalty=0.4), **NAMES)
    assert (found.assessor_effects, found.verdict) == (False, "mismatch")


@pytest.mark.parametrize("bad", [{"rating": "ratng"}, {"rating": "site"}, {"reference": 7}])
def test_bad_arguments_raise_input_error(table, bad):
    with pytest.raises(InputError):
        compare(table, **NAMES | bad)


def test_holms_correction_agrees_with_statsmodels():
    p = np.random.default_rng(0).random(40) ** 3
    assert holm([*p, np.nan])[:-1] == pytest.approx(multipletests(p, method="holm")[1])


def test_other_gaps_agree_with_statsmodels(table):
    def ols(formula, term="group"):
        return pytest.approx(smf.ols(formula + " + C(assessor)", table).fit().params[term])

    rating = outcome_gap(table, PAIR, COLUMNS, "rating", same_rating=False)
    assert rating["gap"] == ols("rating ~ group")
    length = outcome_gap(table, PAIR, COLUMNS, "length", same_rating=True)
    assert length["gap"] == ols("length ~ group + rating")
    table["assessor_group"] = (table["assessor"] < 9).astype(int)
    (crossed,) = assessor_interactions(table, PAIR, COLUMNS)
    assert crossed["gap"] == ols(
        "rating ~ prediction + group + group:assessor_group", "group:assessor_group"
    )
    themes = random_themes(table)
    table["has"] = themes["theme 12"]
    found = theme_gaps(table, themes).loc["theme 12"]
    assert found["gap"] == ols("has ~ group + rating + np.log(length) + I(np.log(length) ** 2)")
    assert found["odds_low"] < found["odds_ratio"] < found["odds_high"]


def test_odds_ratio_is_the_plain_one_when_nothing_is_adjusted():
    group, present = np.repeat([1, 0], [40, 60]), np.repeat([1, 0, 1, 0], [20, 20, 12, 48])
    found = presence_gaps(Design(group), sparse.csr_matrix(present[:, None])).iloc[0]
    assert (found["gap"], found["odds_ratio"]) == pytest.approx((0.3, 4))


def test_a_rare_theme_must_pass_fishers_test_on_subjects_too():
    subject = np.repeat(range(40), 5)
    present = sparse.csr_matrix(np.isin(subject, [0, 1, 2, 3, 4, 5, 39])[:, None])
    found = presence_gaps(Design(subject < 15, subject), present).iloc[0]
    by_the_model = 2 * stats.t.sf(found["gap"] / found["se"], 14)
    assert found["p"] == pytest.approx(
        max(by_the_model, stats.fisher_exact([[6, 9], [1, 24]]).pvalue)
    )

    four_of_twenty = sparse.csr_matrix((subject < 4)[:, None])
    found = presence_gaps(Design(subject < 20, subject), four_of_twenty).iloc[0]
    assert found["p"] == pytest.approx(stats.fisher_exact([[4, 16], [0, 20]]).pvalue)
