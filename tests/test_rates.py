"""In long text, themes and topics are tested as rates."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from faintpraise import Dataset, every_gap, simulate, tag
from faintpraise.analysis import copies, theme_shares, themes, topics
from faintpraise.dataset import LONG_TEXT
from faintpraise.themes import Dictionary
from faintpraise.topics import matching

ROLES = {"text": "body", "group": "gender", "subject": "applicant_id", "rating": None}


def dataset(table, **more):
    return Dataset.from_frame(table, reference="gender=M", **ROLES, **more)


def standout(finding):
    return next(gap for gap in finding.gaps if gap.outcome == "Standout")


@pytest.fixture(scope="module")
def doubled():
    return dataset(simulate.letters(applicants=60, words=300, standout=(0.8, 1.6), longer=0.2))


def test_twice_the_rate_is_found_where_every_letter_has_the_theme(doubled):
    found = every_gap(doubled).query("kind == 'themes' and outcome == 'Standout'").iloc[0]
    assert (found["state"], found["unit"], found["scale"]) == ("found", "words in 100", 1)
    assert found["low"] < -0.8 < found["high"]


def test_the_gap_is_that_of_least_squares_with_length_held_equal(doubled):
    rows = doubled.table
    listed = r"\b(?:outstanding|exceptional|excellent|superb|remarkable|extraordinary|exemplary"
    words = rows["masked"].str.count(listed + r"|stellar|phenomenal)\b")
    rows = rows.assign(rate=100 * words / rows["length"], size=np.log(rows["length"]))
    fit = ols("rate ~ I(1 * (gender == 'F')) + size + I(size**2)", rows).fit()
    assert standout(themes.test(doubled)).gap == pytest.approx(fit.params.iloc[1])


def test_the_stored_gap_and_the_papers_table_are_still_of_presence(doubled):
    stored = themes.test(doubled).to_dict()["audit"]["themes"]
    entry = next(one for one in stored if one["theme"] == "Standout")
    assert (entry["share_group"], entry["gap"]) == pytest.approx((1, 0))
    assert entry["rate"]["gap"] < -0.5
    paper = theme_shares.test(doubled).table.set_index("theme")
    assert paper.loc["Standout", ["percent_group", "percent_reference"]].tolist() == [100, 100]


@pytest.mark.parametrize(
    ("words", "unit"), [(LONG_TEXT - 1, "percentage points"), (LONG_TEXT, "words in 100")]
)
def test_length_alone_chooses_the_rate(words, unit):
    table = pd.DataFrame({"applicant_id": range(40), "gender": ["F", "M"] * 20})
    praise = np.arange(40) % 3
    table["body"] = ["superb " * some + "so " * (words - some) for some in praise]
    assert standout(themes.test(dataset(table))).unit.name == unit


def test_a_sure_gap_of_under_a_twentieth_of_the_rate_is_too_small():
    table = pd.DataFrame({"applicant_id": range(60), "gender": ["F", "M"] * 30})
    praise = 50 + (table["gender"] == "F") + (table.index % 10 < 2)
    table["body"] = ["superb " * some + "so " * (200 - some) for some in praise]
    assert standout(themes.test(dataset(table))).too_small


def test_a_column_of_rates_is_a_rate_and_one_of_ones_and_zeros_is_not():
    table = simulate.letters(applicants=20, words=200)
    table = table.assign(**{"theme:achieve": table.index % 7 / 2, "theme:ticked": table.index % 2})
    gaps = themes.test(dataset(table, theme_columns=["achieve", "ticked"])).gaps
    assert [gap.unit.name for gap in gaps] == ["words in 100", "percentage points"]


def test_matches_that_overlap_count_once_and_repeats_count_again():
    dictionary = Dictionary(["Effort"], "")
    for entry in ("hard work*", "work ethic", "hard", "har*"):
        dictionary.add(entry, ["Effort"])
    assert dictionary.counts("A hard work ethic. Hard, hard work.") == {"Effort": 3}


@pytest.mark.parametrize(
    "denied",
    [
        "I have no doubt that she will do it.",
        "Without a doubt.",
        "Beyond a shadow of a doubt.",
        "I do not have any doubts.",
        "There is little doubt of it.",
        "She has no real weaknesses, and never once failed to come.",
        "Without the slightest difficulty.",
    ],
)
def test_a_fault_that_is_denied_is_no_negative_emotion(denied):
    meant = "No, I doubt it."
    assert list(tag([meant, denied])["Negative Emotion"]) == [1, 0]


def test_a_letters_formulas_are_no_praise():
    formulas = "A letter of support. Thank you for your consideration. Best regards. Sincerely, x"
    assert not tag([formulas]).loc[0, ["Positive Emotion", "Standout"]].any()


def test_a_topics_rate_counts_each_sentence_by_its_score():
    scores = pd.DataFrame({"warmth": [0.9, 0.4]}, ["kind", "quick"])
    comments = [["kind", "quick", "quick", "kind"], ["quick"], []]
    assert matching.rates(scores, comments)["warmth"].tolist() == pytest.approx([65, 40, 0])


def test_a_topic_in_every_letter_is_compared_and_drawn_as_a_rate(doubled):
    rows = doubled.table
    rate = 5 + 5 * (rows["gender"] == "F") + np.random.default_rng(0).normal(size=len(rows))
    data = doubled.with_topics(pd.DataFrame({"warmth": 0.9}, rows.index), rate.to_frame("warmth"))
    finding = topics.test(data)
    (gap,) = finding.gaps
    assert (gap.unit.name, gap.state, gap.low < 5 < gap.high) == ("sentences in 100", "found", True)
    assert sorted(finding.plot().numbers["score"]) == pytest.approx([5, 10], abs=0.3)
    assert "their number in 100" in " ".join(finding.methods())


def test_a_rate_that_differs_only_with_length_held_equal_is_no_finding():
    """Within each group a longer text is thinner. Women's are the same texts, written twice."""
    filler = np.random.default_rng(0).integers(150, 450, 100)
    texts = ["superb " * 5 + "so " * words for words in filler]
    table = pd.DataFrame({"body": texts + [2 * text for text in texts]})
    table = table.assign(applicant_id=table.index, gender=np.repeat(["M", "F"], 100))
    gap = standout(themes.test(dataset(table)))
    assert (gap.gap > 0.5, gap.state) == (True, "none_shown")


def test_longer_letters_are_not_pasted_more_for_having_more_passages():
    data = dataset(simulate.letters(applicants=60, words=200, longer=1.5))
    finding = copies.test(data)
    shares = finding.table.set_index("outcome").loc["copied"]
    assert shares["share_group"] > shares["share_reference"] + 0.2
    assert not any(gap.differs for gap in finding.gaps)
