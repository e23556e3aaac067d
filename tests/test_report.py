import copy
import html
import re

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from conftest import results_of
from faintpraise import Dataset, simulate
from faintpraise.analysis import mismatch
from faintpraise.report import sentences
from faintpraise.report.document import cautions


def test_the_terminal_ends_with_the_verdict_and_the_path(marked):
    run, done = marked
    tested, small = results_of(run)["audit"]["comparisons"]
    *_, first, second, limit, _, path = done.stdout.splitlines()
    assert first.startswith(f"=1+1 <b>$F$</b> vs M: {tested['verdict'].replace('_', ' ')}.")
    assert all(f"{abs(end):.2f}" in first for end in tested["envelope"])
    assert second.startswith("Non-binary vs M: undetermined. No answer can be given: too small to test")
    assert (small["group"], f"larger than {tested['ruled_out']:.2f} rating points" in limit) == ("Non-binary", True)
    assert path == f"Open {run / 'report/report.html'}"


def test_a_figures_checksum_sees_a_flipped_sign_and_swapped_rows():
    chart = mismatch.test(Dataset.from_frame(simulate.scores(), group="group", subject="subject")).plot()
    numbers, seen = chart.numbers, {repr(chart)}
    for changed in (numbers.assign(gap=-numbers["gap"]), numbers[::-1]):
        chart.numbers = changed
        seen.add(repr(chart))
    assert len(seen) == 3


def test_the_docx_says_what_the_page_says(marked):
    page = (marked[0] / "report/report.html").read_text("utf-8").partition("<main>")[2]
    document = docx.Document(marked[0] / "report/report.docx")
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    written = " ".join([*(paragraph.text for paragraph in document.paragraphs), *cells])
    assert sorted(html.unescape(re.sub("<[^>]+>", " ", page)).split()) == sorted(written.split())
    assert len(document.inline_shapes) == page.count("<img alt=") >= 5


def test_each_figure_has_a_png_an_svg_and_its_numbers(marked):
    report = marked[0] / "report"
    figures = list(report.glob("figures/*.png"))
    assert len(figures) >= 6
    for png in figures:
        assert Image.open(png).info["dpi"] == pytest.approx((300, 300), abs=0.1)
        assert "<svg" in png.with_suffix(".svg").read_text("utf-8")
        assert len(pd.read_csv(report / "tables" / f"{png.stem}.csv"))
    for _, curve in pd.read_csv(report / "tables/residual_densities.csv").groupby(["rating", "group"]):
        assert np.trapezoid(curve["density"], curve["residual"]) == pytest.approx(1)


@pytest.fixture
def results(marked):
    found = copy.deepcopy(results_of(marked[0]))
    del found["audit"]["comparisons"][1:]
    return found


@pytest.mark.parametrize(("envelope", "said"), [([0.1, 0.4], "read worse"), ([-0.4, -0.1], "read better")])
def test_a_mismatch_is_worded_in_its_direction(results, envelope, said):
    results["audit"]["comparisons"][0] |= {"verdict": "mismatch", "envelope": envelope, "group": "F"}
    assert f"about F {said} than comments about M, by 0.10 to 0.40" in sentences.verdicts(results)[0].text


@pytest.mark.parametrize(
    ("verdict", "reverse", "p", "said"),
    [
        ("mismatch", 0.3, 0.01, "the audit agrees"),
        ("mismatch", 0.3, 0.5, "but the audit finds a mismatch"),
        ("none_shown", -0.3, 0.01, "shrink to the mean"),
        ("none_shown", 0.3, 0.01, "every row as independent"),
        ("none_shown", 0.3, 0.5, "no mismatch either"),
    ],
)
def test_disagreement_with_the_paper_is_explained(results, verdict, reverse, p, said):
    results["audit"]["comparisons"][0] |= {
        "verdict": verdict,
        "forward": {"gap": 0.1},
        "reverse": {"gap": reverse},
        "reason": None,
    }
    results["paper"]["residual"] = {"difference": 0.1, "p": p}
    assert said in sentences.paper_against_audit(results)


def test_leakage_and_a_poor_model_are_warned_of(results):
    for auc, r, expected in ((0.69, 0.31, False), (0.70, 0.29, True)):
        results["leakage"][0]["auc_after"], results["model"]["r"] = auc, r
        warnings = " ".join(cautions(results))
        assert ("Leakage" in warnings, "poorly" in warnings) == (expected, expected)
