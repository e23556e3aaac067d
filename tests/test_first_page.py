"""The committee's page."""

import re

import numpy as np
import pandas as pd
import pytest

from conftest import BASIC, analysed, call, page_text, results_of
from faintpraise import Dataset, simulate
from faintpraise.analysis import by, checks
from faintpraise.report import document, manuscript, overview, plain
from faintpraise.report.gaps import gaps
from faintpraise.runs import prepare
from faintpraise.settings import Settings

ROLES = {"group": "group", "subject": "subject", "assessor": "assessor"}
JARGON = re.compile(
    r"--\w|\b(?:envelope|residuals?|AUC|Holm|[pqr] [=<]|regression|covariates?|instrument\w*|standard deviations?|"
    r"placebo|leakage|held-out|singular|confounded|ngram|encoder|significan\w+|bias\w*|prove[ns]?|nan|None\b(?! shown))"
)


def study(seed=0, **design):
    table = simulate.scores(seed, rows=1200, subjects=300, assessors=40, **design)
    table["group"] = table["group"].map({0: "M", 1: "F"})
    return table[["subject", "assessor", "group", "rating", "prediction", "length"]]


def rows_of(table, *more, **roles):
    results = analysed(Dataset.from_frame(table, reference="group=M", **ROLES | roles), *more)
    return results, [one for one in document.first_page(results) if getattr(one, "verdict", "")]


def test_a_finding_has_one_estimate_one_range_a_felt_size_its_challenge_and_a_next_step():
    results, (first, *_) = rows_of(study(writing_penalty=0.4))
    answer = results["audit"]["comparisons"][0]["answer"]
    assert first.verdict == "mismatch"
    assert re.findall(r"\d\.\d+", repr(first)) == [f"{answer[key]:.2f}" for key in ("gap", "low", "high")]
    assert f"worse than those about M (likely {answer['low']:.2f} to" in first.text
    assert f"as if 1 in {round(1 / answer['gap'])} read a whole point worse. It survived every challenge." in first.text
    assert first.advice.startswith("Next: ")


def test_a_null_says_which_way_each_end_lies_what_could_be_missed_and_what_to_collect():
    results, (first, *_) = rows_of(study().assign(subject=range(1200)), checks)
    answer, page = results["audit"]["comparisons"][0]["answer"], repr(document.first_page(results))
    assert f"anything from {-answer['low']:.2f} better to {answer['high']:.2f} worse fits the data" in first.text
    assert f"often miss a gap under {results['audit']['checks'][0]['detectable']:.2f} points" in page
    assert "Next time, collect several evaluations of each person" in page


@pytest.mark.parametrize("roles", [{}, {"rating": None}], ids=["rated", "unrated"])
def test_a_page_claims_challenges_only_where_it_has_a_finding(roles):
    table = study().assign(site=lambda rows: rows["subject"] % 3)
    shorter = table.assign(length=table["length"] - 8 * (table["group"] == "F"))
    pages = [repr(document.first_page(rows_of(one, **roles)[0])) for one in (table, shorter)]
    assert [("Found" in page, "challenged" in page) for page in pages] == [(False, False), (True, True)]


def test_a_gap_in_length_is_as_easy_to_see_as_a_mismatch_and_comes_before_the_nulls():
    table = study()
    table["length"] -= 8 * (table["group"] == "F")
    results, (first, second, *rest) = rows_of(table)
    assert (first.verdict, second.verdict, {one.verdict for one in rest} - {"undetermined"}) == (
        "none_shown",
        "found",
        {"none_shown"},
    )
    ours, theirs, gap = map(float, re.findall(r"\d+\.\d", second.text)[:3])
    assert (theirs - ours, gap) == pytest.approx((gap, -results["audit"]["outcomes"][1]["gap"]), abs=0.101)
    assert document.headline(results)[-1] == "Differences are found in length."
    assert any("are shorter" in line for line in document.headline(results))


def test_the_picture_has_every_estimate_of_the_page_in_its_order():
    table = study(writing_penalty=0.4)
    results, _ = rows_of(table)
    numbers = overview.chart(results)[0].numbers
    assert list(numbers["label"]) == ["Comments read worse", "Rating", "Length"]
    spreads = [table["rating"].std(), table["rating"].std(), table["length"].std()]
    assert list(numbers["standardised_gap"]) == pytest.approx(list(numbers["gap"] / spreads))


def test_nine_comparisons_get_a_row_each():
    table = study()
    _, rows = rows_of(table.assign(group=np.array(list("MABCDEFGHI"))[table["subject"] % 10]))
    assert sorted(re.search(r"(\w) vs M", one.lead)[1] for one in rows[:9]) == list("ABCDEFGHI")
    assert all(len(re.findall(r"\d\.\d+", one.text)) == 3 for one in rows[:9])


def test_a_gap_at_one_site_is_a_finding_that_was_not_challenged():
    table = study()
    table["site"] = np.array(["A", "B", "C"])[table["assessor"] % 3]
    table["length"] += 25 * ((table["site"] == "B") & (table["group"] == "F"))
    results, rows = rows_of(table, by, by="site")
    said, overall = sorted(one.text for one in rows if one.verdict == "found" and "site" in one.text)
    assert overall.endswith("But it differs by site.")
    assert "this was not challenged. Comments about F are" in manuscript.results_paragraph(results)
    size = re.fullmatch(r"By site. Set against M, comments about F are (.*) words longer at B than elsewhere .*", said)
    assert (float(size[1]), said.endswith("were not tried.")) == (pytest.approx(25, abs=6), True)


@pytest.mark.parametrize(("p", "tag"), [(0.004, "Found."), (0.006, "Found, narrowly.")])
def test_a_finding_that_would_not_pass_among_all_the_questions_is_narrow(p, tag):
    results, _ = rows_of(study(writing_penalty=0.4))
    results["audit"]["outcomes"][1]["p_holm"] = results["audit"]["comparisons"][0]["answer"]["p_holm"] = p
    page = repr(document.first_page(results))
    assert ("better? Found. Comments" in page, f"shorter comments? {tag} Comments" in page) == (True, True)
    assert ("narrowly in length" in page) == (p > 0.005)


def test_a_finding_that_a_challenge_leaves_unclear_says_so():
    results, _ = rows_of(study(writing_penalty=0.4))
    (challenge,) = (one for one in results["audit"]["robustness"] if one["outcome"] == "mismatch")
    challenge |= {"by": "site", "gap": 0.6 * challenge["before"], "low": -0.01}
    assert "survived every challenge, though it is unclear when site is held equal." in repr(
        document.first_page(results)
    )


@pytest.mark.parametrize(
    ("scale", "size", "said"),
    [
        ((1, 5, 1), 0.2, "as if 1 in 5 read a whole point worse"),
        ((1, 5, 1), -0.7, "as if 7 in 10 read a whole point better"),
        ((0, 100, 20), 1.57, "as if 1 in 13 read 20 points worse"),
        ((1, 5, 1), 1.2, "30% of the whole scale"),
    ],
)
def test_a_size_is_felt_in_the_scales_own_terms(scale, size, said):
    assert (
        plain.felt(size, {"sample": {"rating_scale": dict(zip(["low", "high", "step"], scale, strict=True))}}) == said
    )


@pytest.mark.parametrize("seed", range(6))
def test_any_design_gives_a_page_without_jargon_or_a_claim_about_bias(seed):
    """Small, lopsided and crowded studies, with every kind of finding, and every gap worded whatever its standing."""
    random = np.random.default_rng(seed)
    rows = [60, 400, 900][seed % 3]
    table = simulate.scores(seed, rows=rows, subjects=rows // 3, assessors=12, writing_penalty=0.5)
    group, writer = table["group"] == 1, table["assessor_group"] == 1
    table = table.drop(columns=["performance", "judgement", "tone"])
    table["good"] = np.where(
        group & (random.random(rows) < 0.5), "a kind and caring student who came to work on time", ""
    )
    table["good"] += np.where(writer, " a very brilliant day", " fine")
    table["bad"] = np.where(random.random(rows) < 0.2 + 0.4 * group, "", "read much more")
    table["skill"], table["own"] = table["rating"] - group * 1.0, (random.random(rows) < 0.2 + 0.4 * group) * 1.0
    table["race"] = np.array(["a", "b", "b", "c"])[table["subject"] % 4 * (table["subject"] > 3 * seed)]
    table["track"] = np.where(group ^ (table["subject"] % 7 == 0), "one", "two")
    table["prediction"] *= seed != 4
    roles = ROLES | {"assessor_group": "assessor_group", "text": ["good", "bad"], "code": "own", "by": "track"}
    roles |= {"group": ["group", "race"]} if seed > 2 else {}
    data = Dataset.from_frame(table, rating=["rating", "skill"] if seed % 5 else None, **roles)
    data = data.measured((0.5 * random.random(rows) + 0.3 * group).to_frame("suggestion"))
    results = analysed(data, by, checks)
    page = repr(document.first_page(results))
    assert JARGON.findall(page) == []
    assert page.count("Next") > 0
    for gap in (gap for gap in gaps(results) if gap.state != "undetermined"):
        assert JARGON.findall(plain.found(gap, results) + plain.not_shown(gap)) == []


def test_a_real_runs_page_has_no_jargon_and_names_its_rows_and_what_was_held_equal(export, save, quick, tmp_path):
    options = ["--where", "site=Site B", "--where", "site=Site A", "--where", "date>=2021-06-01", "--adjust", "site"]
    assert call("run", save(export), *BASIC, *options, "--model", "ngram", "--out", tmp_path / "run")[0] == 0
    page, used = page_text(tmp_path / "run", first=True), results_of(tmp_path / "run")["data"]["rows_used"]
    assert f"Which rows. {used} comments, rated from 0 (Lower third) to 3 (Top 10%)" in page
    assert "only rows where site is Site B or Site A, and date is 2021-06-01 or later" in page
    assert "Held equal. The rating (for comments) and site; for themes" in page
    assert JARGON.findall(page) == []
    whole = page_text(tmp_path / "run")
    for undone in ("Devlin", "BERT", "Krippendorff", "People", "repeated people", "by subject"):
        assert undone not in whole


@pytest.mark.parametrize(
    ("where", "named"),
    [
        ("student_id!={student_id}", False),
        ("student_name!={student_name}", False),
        ("assessor_id!={assessor_id}", False),
        ("supervisor=Zqname", False),
        ("signed=Dr. Zqname", False),
        ("to_improve!={to_improve}", False),
        ("badge!=70003", False),
        ("assessor_gender=F", True),
        ("age>=24", True),
        ("site!=Site C", True),
    ],
)
def test_a_filters_value_is_named_unless_it_could_be_a_person(export, save, where, named):
    number = export["student_id"].str[1:].astype(int)
    table = export.assign(age=22 + number % 9, badge=70_000 + number)
    table["supervisor"], table["signed"] = (
        np.where(number % 2, "Zqname", "Zqother"),
        np.where(number % 2, "Dr. Zqname", "-"),
    )
    where = where.format(**pd.Series(table.bfill().iloc[0]))
    roles = {"text": "comment", "group": "student_gender", "subject": "student_id", "assessor_group": "assessor_gender"}
    (clause,) = prepare.read(Settings().changed(roles | {"data": save(table), "where": where})).selection
    column, value = re.split("[!>]?=", where, maxsplit=1)
    assert (clause.startswith(column), clause.endswith(value), "not shown" in clause) == (True, named, not named)
