import copy
import html
import io
import re
from datetime import UTC, datetime, timedelta

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from conftest import results_of
from faintpraise import Dataset, simulate
from faintpraise.analysis import mismatch
from faintpraise.report import sentences
from faintpraise.report.document import blocks, cautions, first_page
from faintpraise.report.first_page import TAGS


def test_the_terminal_ends_with_the_answers_and_the_path(marked):
    run, done = marked
    answer, lines = results_of(run)["audit"]["comparisons"][0]["answer"], done.stdout.partition("\n\n")[2].splitlines()
    assert f"better? =1+1 <b>$F$</b> vs M: {TAGS[answer['verdict'].replace('mismatch', 'found')]}" in lines[0]
    numbers = [float(one) for one in re.findall(r"\d\.\d+", lines[0])]
    assert numbers[0] == pytest.approx(abs(answer["gap"]), abs=0.005)
    assert sorted(numbers[1:]) == pytest.approx(sorted(abs(answer[end]) for end in ("low", "high")), abs=0.005)
    assert lines[1].startswith("Non-binary vs M: Not tested. Too small to test")
    assert lines[-1] == f"Open {run / 'report/report.html'}"


def test_a_figures_checksum_sees_a_flipped_sign_and_swapped_rows():
    chart = mismatch.test(Dataset.from_frame(simulate.scores(), group="group", subject="subject")).charts()[1]
    numbers, seen = chart.numbers, {repr(chart)}
    for changed in (numbers.assign(gap=-numbers["gap"]), numbers[::-1]):
        chart.numbers = changed
        seen.add(repr(chart))
    assert len(seen) == 3


def test_the_docx_says_what_the_page_says(marked):
    page = (marked[0] / "report/report.html").read_text("utf-8").partition("<main>")[2]
    page = re.sub('<p class="downloads">.*?</p>', "", page)
    document = docx.Document(marked[0] / "report/report.docx")
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    written = " ".join([*(paragraph.text for paragraph in document.paragraphs), *cells])
    assert sorted(html.unescape(re.sub("<[^>]+>", " ", page)).split()) == sorted(written.split())
    assert len(document.inline_shapes) == page.count('class="for-desk"') >= 5
    body = document.element.body
    assert set(body.xpath(".//w:hyperlink/@w:anchor")) == set(body.xpath(".//w:bookmarkStart/@w:name"))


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


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (("mismatch", 0.2, 0.1, 0.4, 0.01), "worse than comments about M, by 0.20 rating points (95% interval 0.10"),
        (("mismatch", -0.2, -0.4, -0.1, 0.01), "better than comments about M, by 0.20 rating points"),
        (("none_shown", -0.1, -0.3, 0.1, 0.4), "from 0.30 better to 0.10 worse. No difference at all fits"),
        (("none_shown", 0.2, 0.1, 0.3, 0.04), "from 0.10 worse to 0.30 worse. That is not clear enough"),
    ],
)
def test_an_answer_is_worded_in_its_direction(results, answer, said):
    results["audit"]["comparisons"][0]["answer"] |= zip(["verdict", "gap", "low", "high", "p"], answer, strict=True)
    assert said in sentences.verdicts(results)[0].text


@pytest.mark.parametrize(
    ("basis", "said"), [("people", "It assumes that"), ("rows", "A few evaluations of each person")]
)
def test_the_report_says_what_the_answer_rests_on(results, basis, said):
    results["audit"]["comparisons"][0]["answer"]["basis"] = basis
    assert said in repr(blocks(results, []))
    assert ("several evaluations of each person" in repr(first_page(results))) == (basis == "rows")


@pytest.mark.parametrize(
    ("second", "said"),
    [
        ({"gap": 0.1, "p_holm": 0.01}, "differ at the same length, rating and performance"),
        ({"gap": -0.1, "p_holm": 0.01}, "are no finding"),
        ({"gap": 0.1, "p_holm": 0.2}, "are no finding"),
        (None, "may follow performance"),
    ],
)
def test_a_theme_is_a_finding_only_at_the_same_performance_too(results, second, said):
    results["audit"]["themes"] = [
        results["audit"]["themes"][0] | {"gap": 0.1, "p_holm": 0.01, "at_performance": second}
    ]
    assert said in sentences.themes(results)


@pytest.mark.parametrize(
    ("verdict", "reverse", "p", "said"),
    [
        ("mismatch", 0.3, 0.01, "the audit agrees"),
        ("mismatch", 0.3, 0.5, "but the audit finds a mismatch"),
        ("none_shown", -0.3, 0.01, "shrink to the mean"),
        ("none_shown", 0.3, 0.01, "overlooks repeated people and the assessors"),
        ("none_shown", 0.3, 0.5, "no mismatch either"),
    ],
)
def test_disagreement_with_the_paper_is_explained(results, verdict, reverse, p, said):
    results["audit"]["comparisons"][0] |= {
        "answer": {"verdict": verdict, "gap": 0.1, "p": 0.5},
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
        assert ("gives the group away" in warnings, "poorly" in warnings) == (expected, expected)


def test_the_docx_is_dated_today_and_is_not_in_compatibility_mode(marked):
    document = docx.Document(marked[0] / "report/report.docx")
    assert datetime.now(UTC) - document.core_properties.created < timedelta(days=1)
    assert document.settings.element.xpath('.//w:compatSetting[@w:name="compatibilityMode"]/@w:val') == ["15"]


def test_a_forest_of_hundreds_of_comparisons_can_be_saved(results):
    results["audit"]["comparisons"] *= 600
    chart = mismatch.forest(results)[0]
    assert chart.get_figheight() * 300 < 2**16
    assert len(chart.numbers) == 600
    assert Image.open(io.BytesIO(chart.rendered("png", 20))).size[0] == 140
