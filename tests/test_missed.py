"""Clusters of what no topic covers: what they find, what they never show, and keeping a topic."""

from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pandas as pd
import pytest

from faintpraise import Dataset, missed, open_run, pipeline
from faintpraise.errors import InputError
from faintpraise.settings import Settings
from faintpraise.topics import sets

DAYS = ["monday", "tuesday", "friday", "the weekend", "most days", "the last day"]
PARKING = ["parking was hard to find", "the parking lot was full", "parking cost too much"]
PARKING += ["there was no parking for my car"]
FOOD = ["the canteen served pea soup", "lunch at the canteen was tasty", "the canteen ran out"]
FOOD += ["we ate sandwiches in the canteen"]
MINE = pd.DataFrame(
    {"topic": "cars", "phrase": ["nowhere to park", "the car park", "parking fees"]}
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """48 people. All are kind, half speak of parking, and half of those name Zqname."""
    strays = [f"{what} on {day}" for what, day in product(PARKING + FOOD, DAYS)]
    strays[:12] = [f"{stray} for zqname" for stray in strays[:12]]
    frame = pd.DataFrame({"text": [f"a kind, warm and caring person. {one}." for one in strays]})
    frame = frame.assign(group=["F", "M"] * 24, rating=[1, 2, 3] * 16)
    topics = tmp_path_factory.mktemp("missed") / "topics.csv"
    topics.write_text("topic,phrase\nmanner,kind and caring\nmanner,a warm person\n")
    data = Dataset.from_frame(frame, text="text", group="group", topics=topics)
    return SimpleNamespace(data=data, cache=pipeline.Cache())


@pytest.mark.slow
def test_two_subjects_that_no_topic_covers_are_two_clusters(study, capsys):
    found = missed.clusters(study)
    assert repr(found) == "The topics cover 50% of the sentences. The rest make 2 clusters."
    clustered = found.sentences.dropna(subset="cluster")
    about_parking = clustered["sentence"].str.contains("parking")
    assert sorted(about_parking.groupby(clustered["cluster"]).sum()) == [0, 24]
    assert len(clustered) == 48

    found.show()
    words = capsys.readouterr().out
    assert ("| parking" in words, "| canteen" in words, "zqname" in words) == (True, True, False)
    assert "“" not in words
    found.show(2)
    assert capsys.readouterr().out.count("“") == 4

    found.try_topic(MINE, 1)
    parking = clustered["cluster"][about_parking].iloc[0]
    tried = capsys.readouterr().out
    assert "“cars” is in 50% of comments" in tried
    assert f"It takes in 100% of cluster {parking}." in tried


@pytest.mark.slow
def test_clusters_are_blind_to_the_group_and_the_rating(study):
    rows = study.data.rows.assign(group=["F"] * 24 + ["M"] * 24, rating=[1] * 24 + [3] * 24)
    regrouped = SimpleNamespace(data=replace(study.data, rows=rows), cache=study.cache)
    assert missed.clusters(regrouped).sentences.equals(missed.clusters(study).sentences)


@pytest.mark.slow
def test_a_batch_run_lists_nothing(study, capsys, monkeypatch):
    monkeypatch.setattr("faintpraise.plumbing.kernel.interactive", lambda: False)
    found = missed.clusters(study)
    found.show(3)
    found.try_topic(MINE, 3)
    (said,) = set(capsys.readouterr().out.splitlines())
    assert said.endswith("never in a batch run.")


@pytest.mark.slow
@pytest.mark.parametrize("few", ["sentences", "people"])
def test_too_few_make_no_cluster_and_no_topic(study, few, capsys):
    rows = study.data.rows
    rows = rows.tail(12) if few == "sentences" else rows.assign(subject=rows.index % 4)
    found = missed.clusters(SimpleNamespace(data=replace(study.data, rows=rows), cache=study.cache))
    assert repr(found).startswith("Too few")
    found.show(3)
    found.try_topic(MINE)
    assert capsys.readouterr().out.startswith("“cars” is found for fewer than five people")


def test_kept_topics_join_the_studys_own_and_no_file_is_overwritten(stored_run):
    run = open_run(stored_run)
    first = run.keep_topics(run.data, MINE)
    written = first.read_bytes()
    second = run.keep_topics(run.data, pd.DataFrame({"topic": ["Warmth"], "phrase": ["=kind"]}))
    assert (first.read_bytes(), second.name) == (written, "run-topics-2.csv")

    expected = pd.concat([sets.shipped(None), MINE.assign(present=1)], ignore_index=True)
    assert sets.of_study(Settings(topics=str(first))).to_dict("list") == expected.to_dict("list")
    phrases = sets.read(second).groupby("topic")["phrase"].count()
    assert (phrases["Warmth"], phrases["cars"], "warmth" in phrases) == (1, 3, False)

    too_many = pd.DataFrame({"topic": [f"t{at}" for at in range(40)], "phrase": "some words"})
    with pytest.raises(InputError, match="at most 40"):
        run.keep_topics(run.data, too_many)
    assert len(list(stored_run.parent.glob("run-topics*"))) == 2
