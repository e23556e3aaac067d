import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import faintpraise
from conftest import ROOT
from faintpraise import InputError, mask, measures
from faintpraise.measures import encoder, heads
from faintpraise.measures.sentences import split
from faintpraise.plumbing import hub
from faintpraise.scoring import frozen
from faintpraise.scoring.fast import TopBlockTuner
from faintpraise.scoring.task import Task

DOUBT = ROOT / "docs" / "examples" / "doubt_raisers.csv"
# Model-written, and none is among the examples.
SHOWN = {
    "suggestion": "Next shift, try to call the lab sooner.",
    "criticism": "The handouts were sloppy and full of mistakes.",
    "personality": "She is a cheerful, friendly soul.",
    "agency": "He took the lead and drove the project to completion.",
}
PASSIVE = "She gave up and waited for others to act."
ORDINARY = [
    "She spent eight weeks with us last autumn.",
    "The unit has forty beds and serves a rural area.",
    "She attended the morning rounds and the afternoon clinics.",
    "Her histories were accurate and her notes were complete.",
    "She presented two cases at the weekly conference.",
    "The rotation includes four night shifts.",
    "She assisted at several operations and closed the skin.",
    "Her examination score was in the top quarter of the year.",
    "She also took part in an audit of waiting times.",
    "The results were shown at a regional meeting.",
]
TEXTS = [*SHOWN.values(), PASSIVE, "", " ".join(ORDINARY[:3])]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return measures.read(TEXTS, tmp_path_factory.mktemp("cache"))


@pytest.fixture
def encoded(monkeypatch, stored):
    """The texts that go through the encoder from now on."""
    seen, original = [], frozen.LowerBlocks.read
    tokenizer = encoder.encoder_in(hub.locate(hub.FAST)).tokenizer

    def read(self, comments):
        seen.extend(tokenizer.decode(ids, skip_special_tokens=True) for ids in comments)
        return original(self, comments)

    monkeypatch.setattr(frozen.LowerBlocks, "read", read)
    return seen


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Li saw him, e.g. twice. Good!Read more", ["dr. li saw they, e.g. twice.", "good!", "read more"]),
        ("1. Gave 2.5 mg; fine. :) 10/10", ["1. gave 2.5 mg;", "fine. :) 10/10"]),
        ("Strengths:\n- quick\n- well-read", ["strengths:", "- quick", "- well-read"]),
        ("word " * 120, [" ".join(["word"] * 40)] * 3),
        (" ... 5 ", []),
    ],
)
def test_sentences(text, expected):
    assert split(text) == expected


def test_each_measure_finds_its_own_sentence(stored):
    scores = stored.scores()
    assert list(scores) == list(measures.BUILTIN)
    for row, name in enumerate(SHOWN):
        assert scores[name].idxmax() == row
        assert scores[name][row] > 0.7
    assert scores["agency"][4] < 0.2


def test_a_series_keeps_its_index_and_empty_texts_say_nothing():
    scores = faintpraise.measure(pd.Series([None, "", " ?! ", np.nan, SHOWN["criticism"]], index=[9, 9, 3, 1, 0]))
    assert list(scores.index) == [9, 9, 3, 1, 0]
    assert scores.iloc[:4].to_numpy().tolist() == [[0, 0, 0, 0.5]] * 4
    assert scores["criticism"][0] > 0.7
    assert faintpraise.measure([]).shape == (0, 4)
    with pytest.raises(InputError, match="brackets"):
        faintpraise.measure("One comment.")


def test_a_score_does_not_depend_on_the_other_comments(stored):
    alone = pd.concat([faintpraise.measure([text]) for text in (TEXTS[0], TEXTS[6])])
    np.testing.assert_allclose(alone, stored.scores().iloc[[0, 6]], atol=1e-4)


def test_he_she_and_masked_versions_score_the_same():
    he = "He is a nice man. His notes are late, and I told him so. The chairman should push himself."
    she = "She is a nice woman. Her notes are late, and I told her so. The chairwoman should push herself."
    scores = faintpraise.measure([he, she, *mask([she])])
    assert (scores.max() - scores.min()).max() < 1e-12  # A matrix product's last bit can depend on the row's place.


def test_a_long_letter_is_read_to_the_end_and_is_not_high_for_being_long():
    random = np.random.default_rng(0)
    fives = [" ".join(random.permutation(ORDINARY)[:5]) for _ in range(10)]
    letter = " ".join(fives * 2)
    assert len(letter.split()) > 800
    reading = measures.read([letter, f"{letter} {SHOWN['suggestion']}", *fives])
    scores = reading.scores()
    assert scores.iloc[0, :3].max() < 0.3
    np.testing.assert_allclose(scores.iloc[0], scores[2:].mean(), atol=0.06)
    assert scores["suggestion"][1] > scores["suggestion"][0] + 0.02
    highest = reading.sentences("suggestion").nlargest(1, "score").iloc[0]
    assert (highest["position"], highest["sentence"]) == (1, SHOWN["suggestion"].lower())


def test_a_comments_score_is_the_mean_over_every_five_of_its_sentences():
    scores = np.random.default_rng(0).random(11) ** 3
    picks = [1 - np.prod(1 - np.array(five)) for five in itertools.combinations(scores[2:], 5)]
    expected = [1 - np.prod(1 - scores[:2]), 0, np.mean(picks)]
    assert heads.comment_scores(scores, np.array([2, 0, 9]), "criticism") == pytest.approx(expected)


def test_junk_of_any_length_is_scored():
    scores = faintpraise.measure(["ab" + "\\x9f" * 400, "ab " + "!" * 600, "好" * 2000, "z" * 5000, "ok \ud800"])
    assert ((scores >= 0) & (scores <= 1)).all(axis=None)


def test_the_worked_example_teaches_a_measure_and_leaves_the_others_alone():
    texts = ["He could possibly become an acceptable colleague, although I am unsure.", "He is a superb colleague."]
    reading = measures.read([*texts, " ".join(ORDINARY)])
    scores = reading.scores(DOUBT)
    assert scores["doubt"][0] > 0.5 > 0.25 > scores["doubt"][1:].max()
    pd.testing.assert_frame_equal(scores.drop(columns="doubt"), reading.scores())
    np.testing.assert_allclose(reading.scores(pd.read_csv(DOUBT)[::-1]), scores, atol=1e-5)
    with pytest.raises(InputError, match="Did you mean 'doubt'"):
        reading.sentences("doubts", DOUBT)


def test_examples_extend_a_built_in_measure_without_reading_the_comments_again(stored, encoded):
    more = pd.DataFrame({"measure": ["Criticism"], "sentence": ["Her handouts were sloppy."], "present": [0]})
    before, after = stored.scores(), stored.scores(more)
    assert after["criticism"][1] < before["criticism"][1] - 0.005
    pd.testing.assert_frame_equal(after.drop(columns="criticism"), before.drop(columns="criticism"))
    assert set(encoded) == {"they handouts were sloppy."}


def test_a_reading_is_reused_until_the_texts_or_the_encoder_change(stored, encoded, monkeypatch):
    again = measures.read(TEXTS, stored.file.parent)
    assert not encoded
    pd.testing.assert_frame_equal(again.sentences("agency"), stored.sentences("agency"))
    assert measures.Reader(TEXTS[::-1], stored.file.parent).file != stored.file
    monkeypatch.setattr(hub, "revision", lambda _: "another")
    assert measures.Reader(TEXTS, stored.file.parent).file != stored.file
    with pytest.raises(InputError, match="another version"):
        stored.scores(DOUBT)


@pytest.mark.parametrize("damage", [lambda data: data[:-500], lambda data: data[:2000] + b"\xff" * 8 + data[2008:]])
def test_a_damaged_reading_is_refused_by_load_and_rebuilt_by_read(stored, tmp_path, damage):
    file = tmp_path / stored.file.name
    file.write_bytes(damage(stored.file.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        measures.load(file)
    measures.read(TEXTS, tmp_path)
    np.testing.assert_array_equal(measures.load(file).vectors, stored.vectors)


def test_a_stored_reading_and_a_table_of_examples_need_no_torch(stored):
    code = "import sys; from faintpraise import measures as m; m.read_examples(sys.argv[1]); "
    code += "print(m.load(sys.argv[2]).scores()['criticism'].idxmax(), 'torch' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, DOUBT, stored.file], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["1", "False"]


def test_sharing_the_rating_models_pass_gives_the_same_scores_and_reads_only_what_is_left(encoded, tmp_path):
    texts = [*mask(TEXTS), *mask([" ".join(ORDINARY * 6)])]
    alone, reader = measures.read(texts).scores(), measures.Reader(texts)
    task = Task(texts[1:], np.arange(len(texts) - 1.0), np.empty((len(texts) - 1, 0)), 0)
    assert TopBlockTuner(task, hub.locate(hub.FAST), tmp_path, 1, 2, reader.hear).truncated == 1
    encoded.clear()
    np.testing.assert_allclose(reader.finish().scores(), alone, atol=1e-4)
    assert encoded[0] == texts[0]
    assert not set(encoded) & set(texts[1:])
