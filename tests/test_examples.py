"""private/examples.html: the comments behind each finding."""

import numpy as np
import pandas as pd
import pytest
from lxml import html

import faintpraise
from conftest import analysed, call, judged
from faintpraise import Dataset, simulate
from faintpraise.measures import VALIDITY
from faintpraise.measures.sentences import split
from faintpraise.report import examples

ADVICE = "read more widely."


@pytest.fixture(scope="module")
def study():
    rows, random = (
        simulate.scores(rows=900, subjects=900)[["group", "rating"]],
        np.random.default_rng(0),
    )
    women = rows["group"] == 1
    harsh = (
        random.random(900) < 0.5 - 0.15 * (rows["rating"] - rows["rating"].mean()) + 0.25 * women
    )
    advised = random.random(900) < 0.7 - 0.4 * women
    rows["text"] = [
        f"case {one} was {'sloppy' if bad else 'tidy'}." for one, bad in enumerate(harsh)
    ]
    rows["text"] += [" <b>so</b>" * size + "." for size in random.integers(1, 20, 900)]
    rows["text"] += np.where(random.random(900) < 0.5 - 0.4 * women, " a brilliant mind.", "")
    rows["text"] += np.where(advised, f" {ADVICE}", "")
    rows["prediction"] = 0.3 * rows["rating"] + 1 - harsh + random.normal(0, 0.1, 900)
    rows["group"] = np.where(women, "F", "M")
    data = Dataset.from_frame(rows, group="group", text="text", reference="M")
    data = data.measured(
        pd.DataFrame({"suggestion": 0.1 + 0.7 * advised + 0.1 * random.random(900)})
    )

    def sentences(measure, chosen, box):
        found = [
            (row, one, 0.9 * (one == ADVICE)) for row in chosen for one in split(rows["text"][row])
        ]
        return pd.DataFrame(found, columns=["row", "sentence", "score"])

    results = judged(analysed(data))
    return rows, results, html.fromstring(examples.page(data, results, sentences))


def excerpts(page, heading):
    """For each group: each excerpt's kind, row, text and marks."""
    (section,) = page.xpath("//section[contains(h2, $name)]", name=heading)
    found = []
    for quote in section.xpath(".//blockquote"):
        about, text = quote.xpath("p")
        row = int(about.text_content().partition("row ")[2].partition(",")[0])
        marks = [mark.text_content() for mark in text.xpath("mark")]
        found.append(
            (
                quote.getparent().findtext("h3"),
                about.findtext("strong"),
                row,
                text.text_content(),
                marks,
            )
        )
    return pd.DataFrame(found, columns=["group", "kind", "row", "text", "marks"])


def test_it_says_that_it_is_confidential_and_has_a_section_for_each_finding(study):
    _, results, page = study
    assert page.xpath("//header")[0].text_content().startswith("Confidential.")
    assert (
        len(page.xpath("//section"))
        == sum(gap.state in ("found", "unconfirmed", "lead", "explained") for gap in results.gaps)
        >= 5
    )
    assert page.xpath("//b | //script | //img") == []
    assert VALIDITY["suggestion"]["definition"] in page.text_content()


@pytest.mark.parametrize(
    ("heading", "marked"),
    [
        ("Theme “Ability”", "brilliant"),
        ("brilliant mind", "brilliant mind"),
        ("Advice", "read more widely"),
    ],
)
def test_each_groups_own_comments_are_shown_with_what_counted_marked(study, heading, marked):
    rows, _, page = study
    shown = excerpts(page, heading)
    assert list(shown["text"]) == list(rows["text"][shown["row"]])
    assert list(shown["group"]) == list(rows["group"][shown["row"]])
    assert (
        shown.groupby("group")["kind"]
        .agg(lambda kinds: "Typical" in set(kinds) and kinds.nunique() > 1)
        .sum()
        == 2
    )
    assert list(shown["marks"]) == [[marked] if marked in text else [] for text in shown["text"]]
    assert shown["marks"].map(bool).any()


def test_the_mismatch_shows_typical_comments_at_one_rating_and_both_extremes(study):
    rows, _, page = study
    shown, residual = excerpts(page, "Mismatch"), rows["rating"] - rows["prediction"]
    assert set(rows["rating"][shown.query("kind == 'Typical'")["row"]]) == set(
        rows["rating"].mode()
    )
    for level, own in shown.groupby("group"):
        worst, best = (
            own[own["kind"].str.contains(end)].iloc[0] for end in ("negative", "positive")
        )
        theirs = residual[rows["group"] == level]
        assert (worst["row"], best["row"]) == (theirs.idxmax(), theirs.idxmin())
        assert ("sloppy" in worst["marks"], "tidy" in best["marks"]) == (True, True)


def test_a_deleted_page_comes_back_and_never_reaches_the_report(stored_run, bare):
    path = stored_run / "private/examples.html"
    page = path.read_text("utf-8")
    path.unlink()
    status, out, _ = call("run", "--config", stored_run / "private/study.toml")
    assert (status, str(path) in out, path.read_text("utf-8")) == (0, True, page)
    assert [path.name for path in (stored_run / "report").rglob("*.html")] == ["report.html"]
    comments = set(faintpraise.open_run(stored_run).rows["masked"])
    assert {
        quote.text_content() for quote in html.fromstring(page).xpath("//blockquote/p[2]")
    } & comments
