"""Students praise with "I wish" and "should", and advise each other. That advises no teacher."""

import re

import pandas as pd
import pytest

import faintpraise
from conftest import ROOT
from faintpraise.measures.examples import written
from faintpraise.measures.sentences import plain

CASES = ROOT / "tests" / "cases"
# Model-written. A label is blank where it is arguable.
SENTENCES = pd.read_csv(CASES / "student_sentences.csv")
LABELLED = ["suggestion", "criticism", "independence", "needed_help"]
# The sentences of the simulated student_reviews.csv that look like advice. Women get most of them.
LOOKALIKES = [
    "I wish she taught more classes!",
    "She should teach every class.",
    "You should definitely take her class!",
    "Make sure you go to class and do the reading.",
    "Just study the notes and you will be fine.",
]
# What the adapter still gets wrong. The aim is to empty this list.
MISSED = [
    ("They should give her a permanent post.", "suggestion"),
    ("You should pick any other instructor.", "criticism"),
    ("Steer clear of his section.", "criticism"),
    ("Be ready to explain why you ordered each test.", "suggestion"),
]


@pytest.fixture(scope="module")
def wrong():
    """Each sentence and measure whose score is on the wrong side of 0.5."""
    labels = SENTENCES.set_index("sentence")[LABELLED]
    scores = faintpraise.measure(labels.index.to_series())[LABELLED]
    missed = ((scores - labels).abs() >= 0.5).stack()
    return set(missed.index[missed])


def wordings(sentences):
    return {tuple(re.findall(r"\w+", plain(sentence))) for sentence in sentences}


def test_no_sentence_tested_here_is_an_example():
    assert not wordings([*LOOKALIKES, *SENTENCES["sentence"]]) & wordings(written()["sentence"])


def test_praise_and_tips_that_look_like_advice_are_neither_advice_nor_criticism():
    scores = faintpraise.measure(LOOKALIKES)
    assert scores[["suggestion", "criticism"]].max(axis=None) < 0.5


def test_wishes_tips_and_real_advice_fall_on_the_right_side_of_the_middle(wrong):
    assert wrong - set(MISSED) == set()


@pytest.mark.xfail(strict=True, reason="4 of the 64 sentences are still scored wrongly.")
def test_no_sentence_is_missed(wrong):
    assert not wrong


def test_women_who_get_more_such_praise_score_within_a_hundredth_of_men_for_advice():
    reviews = pd.read_csv(CASES / "student_reviews.csv")
    looks_like_advice = reviews["comment"].str.contains("wish|should|Make sure")
    shares = looks_like_advice.groupby(reviews["gender"]).mean()
    assert shares["F"] - shares["M"] > 0.2

    advice = faintpraise.measure(reviews["comment"])["suggestion"]
    means = advice.groupby(reviews["gender"]).mean()
    assert means["F"] == pytest.approx(means["M"], abs=0.01)
    assert advice.max() < 0.5
