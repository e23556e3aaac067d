"""Unknown writers are unknown: they are not one assessor, and their rows keep their weight."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from conftest import call
from designs import UNKNOWN_WRITERS, reviews_360
from faintpraise import Dataset, compare, simulate
from faintpraise.analysis import by, sample
from faintpraise.small_cells import enough
from faintpraise.stats.answer import Scored
from faintpraise.stats.checks import _placebos
from faintpraise.stats.design import Design
from false_alarms import assert_rare

ROLES = {"rating": "rating", "group": "group", "subject": "subject"}
PARTLY_KNOWN = [name for name in UNKNOWN_WRITERS if not name.startswith("100%")]


def compared(table, assessor="assessor"):
    return compare(table, **ROLES, prediction="prediction", assessor=assessor)[0]


@pytest.fixture(scope="module")
def table():
    return simulate.scores(0, rows=600, subjects=120, assessors=25)


@pytest.mark.parametrize(
    "unknown", ["", None, "Anonymous", "anonymous peer", "(Anon.)", "N/A", "Self"]
)
def test_known_writers_have_an_effect_each_and_the_unknown_share_one(table, unknown):
    hidden = table.index % 5 > 0
    found = compared(table.assign(assessor=table["assessor"].astype(object).mask(hidden, unknown)))
    fit = smf.ols(
        "rating ~ prediction + group + C(assessor)",
        table.assign(assessor=table["assessor"].mask(hidden, -1)),
    )
    assert found.forward.gap == pytest.approx(fit.fit().params["group"])
    assert found.forward.se == pytest.approx(compared(table, None).forward.se, rel=0.2)
    assert found.df == compared(table, None).df


def test_all_unknown_is_the_same_as_no_ids(table):
    assert compared(table.assign(assessor="Anonymous")) == compared(table, None)
    data = Dataset.from_frame(table.assign(assessor=""), **ROLES, assessor="assessor")
    assert sample.describe(data).to_dict()["sample"]["assessors"] is None


@pytest.mark.parametrize("design", PARTLY_KNOWN)
def test_giving_the_known_ids_costs_little(design):
    found = pd.DataFrame([UNKNOWN_WRITERS[design](seed) for seed in range(5)])
    assert found["width"].median() <= 1.2


@pytest.mark.slow
@pytest.mark.parametrize("design", PARTLY_KNOWN)
def test_giving_the_known_ids_keeps_the_error_rate(design):
    assert_rare(partial(UNKNOWN_WRITERS[design], with_width=False), mismatch=4.0)


def test_one_known_writer_of_most_of_a_group_still_gives_no_verdict(table):
    theirs = (table["group"] == 1) & (table.index % 8 > 0)
    styled = table.assign(
        assessor=np.where(theirs, "A1", ""), prediction=table["prediction"] - 0.3 * theirs
    )
    assert compared(styled, None).answer.verdict == "mismatch" != compared(styled).answer.verdict


def test_the_placebo_keeps_them_unknown(table):
    design = Design(table["group"], table["subject"], table["assessor"].where(table.index % 5 == 0))
    scored = Scored(design, table["rating"].to_numpy(), table["prediction"].to_numpy())
    (dealt,) = _placebos(scored, "rows", 1, 0)
    assert dealt.df == design.df > 25


def test_peers_stay_in_by_and_are_not_counted_as_an_assessor():
    table = reviews_360(0)
    table = table.assign(
        assessor=table["assessor"].mask(table["peer"]),
        role=np.where(table["peer"], "Peer", "Named"),
    )
    data = Dataset.from_frame(table, **ROLES, assessor="assessor", by="role")
    assert sample.describe(data).to_dict()["sample"]["assessors"] == table["assessor"].nunique()
    (entry,) = (one for one in by.test(data).to_dict()["audit"]["by"] if one["outcome"] == "rating")
    means = table[table["peer"]].groupby("group")["rating"].mean()
    assert (entry["levels"][0]["level"], entry["thinned"]) == ("Peer", False)
    assert entry["levels"][0]["gap"] == pytest.approx(
        means[int(entry["group"])] - means[int(entry["reference"])]
    )


def test_the_five_assessor_rule_holds_for_known_writers_alone():
    assert enough(pd.DataFrame({"assessor": [""] * 5}), ["assessor"])
    assert not enough(pd.DataFrame({"assessor": ["A", "B", "C", "D"] * 5}), ["assessor"])


def test_check_counts_them_and_questions_an_id_that_wrote_most_rows(save):
    path = Path(__file__).parent / "cases/anonymous_writers.csv"
    flags = ["--text", "comment", "--rating", "rating"]
    flags += ["--group", "gender", "--subject", "sid", "--assessor", "assessor"]
    shown = call("check", path, *flags)[1]
    assert "Assessors    7 (assessor)" in shown
    assert "The writer is unknown in 40 rows" in shown
    peers = save(pd.read_csv(path).replace("Anonymous", "Peer"))
    assert "One assessor id has 40 rows" in call("check", peers, *flags)[1]
    assert (
        "The writer is unknown in 40 rows" in call("check", peers, *flags, "--missing", "Peer")[1]
    )
