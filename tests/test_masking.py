import gc
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faintpraise import InputError, mask, simulate, tag
from faintpraise.masking import finders
from faintpraise.masking.comment import Word
from masking import gender_auc, mentions, share_removed


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.slow) for name in ("spacy", "bert")])
def finder(request, monkeypatch):
    """Runs a test once with each name finder."""
    if request.param == "bert":
        monkeypatch.setattr(finders, "SPACY_MODEL", "not_installed")
    elif not finders.available().startswith("spaCy"):
        pytest.skip("spaCy's model is not installed")
    return request.param


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (
            "velmira sutured well. VELMIRA's notes were late.",
            "Velmira",
            "x sutured well. x's notes were late.",
        ),
        ("Tavrenko handed Oshiwale the chart.", "Tavrenko Oshiwale", "x handed x the chart."),
        ("Will will do well.", "Will", "x will do well."),
        ("I hope Hope stays.", "Hope", "i hope x stays."),
        ("grace did well, with grace.", "Grace", "x did well, with grace."),
        ("Zoe and O’Néill agreed.", "Zoë O'Neill", "x and x agreed."),
        ("Wells used the Wells score.", "Ann Wells", "x used the wells score."),
        ("Dr. Wells agreed.", None, "dr. x agreed."),
        ("dr.tavrenko agreed", None, "dr.x agreed"),
        ("saw jessica, MICHAEL and Priya", None, "saw x, x and x"),
        ("Mark did well. Do not mark the chart.", None, "x did well. do not mark the chart."),
        ("Came from Harrowgate General Hospital.", None, "came from x."),
        ("Write to a.b@example.org or call (617) 555-0134.", None, "write to x or call x."),
        ("Call +44 20 7946 0958, MRN 12345678.", None, "call x, mrn x."),
        ("Spoke to her mother and his father.", None, "spoke to they parent and they parent."),
    ],
)
def test_masks(text, name, expected):
    assert mask([text], names=[name]) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Placed a Foley, used the Wells score, gave a clear DDx.",
        "The sheet is here.",
        "Good HPI and ROS in the Emergency Department. Knows ACLS, POCUS and the Ottawa rules.",
        "A strong MS4 who knew about MS and HER2, and did not miss a BP of 120/80.",
        "Great job. Excellent work. Best student this year.",
    ],
)
def test_leaves_alone(text):
    assert mask([text]) == [text.lower()]


@pytest.mark.parametrize(
    "pair",
    [
        (
            "I gave her feedback on her notes.",
            "I gave him feedback on his notes.",
            "I gave them feedback on their notes.",
        ),
        (
            "Ms. Oshiwale is a bright young woman",
            "Mr. Oshiwale is a bright young man",
            "Miss Oshiwale is a bright young lady",
        ),
        ("Jane Tavrenko was late.", "Peter was late."),
    ],
)
def test_versions_are_identical(pair):
    assert len({mask([text])[0] for text in pair}) == 1


PAIRS = """
    he/she him/her his/her his/hers himself/herself he's/she's man/woman men/women father/mother
    son/daughter Mr./Ms. Mr/Mrs guy/lady husband/wife brother/sister male/female
    chairman/chairwoman sir/ma'am superman/superwoman alumnus/alumna hero/heroine king/queen
    paternity/maternity he’ll/she’ll
"""
FILLERS = """
    did well saw the patient Tavrenko Boston Dr. Foley will Will ICU sutured and Very 12 Thanks
    white de K
"""


@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                [pair.split("/") for pair in PAIRS.split()]
                + [[word, word] for word in FILLERS.split()]
            ),
            st.sampled_from([str, str.lower, str.capitalize]),
            st.sampled_from([" ", " ", ", ", ". ", "-", "/", "\n", " ("]),
        ),
        max_size=12,
    )
)
def test_he_and_she_versions_mask_to_the_same_text(parts):
    he, she = ("".join(case(pair[side]) + gap for pair, case, gap in parts) for side in (0, 1))
    assert mask([he]) == mask([she])


def test_a_found_name_is_masked_in_all_of_that_persons_comments():
    texts = ["Dr. Quillfeather was kind.", "ask quillfeather anything", "a quillfeather pen"]
    assert mask(texts, subjects=["a", "a", "b"])[1:] == ["ask x anything", "a quillfeather pen"]


def test_the_roster_covers_other_peoples_comments():
    assert mask(["helped oshiwale"], roster=["Ade Oshiwale"]) == ["helped x"]


def test_users_can_keep_and_mask_words():
    found = mask(
        ["Saw Jessica on the blue team with her mother."],
        keep=["jessica", "mother"],
        hide=["Blue Team"],
    )
    assert found == ["saw jessica on the x with they mother."]


def test_a_kept_word_may_have_accents():
    assert mask(["The fiancée met a protégée."], keep=["Fiancée"]) == ["the fiancée met a protege."]


def test_a_phrase_to_mask_that_is_only_markup_masks_nothing():
    assert mask(["Good, and on time."], hide=["<b>", "late"]) == ["good, and on time."]


def test_every_entity_is_the_papers_masking(finder):
    texts = [
        "Her mother met Mr. Tavrenko at the Emergency Department of Ottawa.",
        "He came on Monday.",
    ]
    ours, papers = mask(texts), mask(texts, every_entity=True)
    assert ours == [
        "they parent met mx x at the emergency department of ottawa.",
        "they came on monday.",
    ]
    assert papers[0].startswith("they mother met mr. x at ")
    assert papers[0].endswith(" x.")
    assert papers[1] == {"spacy": "they came on x.", "bert": "they came on monday."}[finder]


def test_neutral_nouns_keep_their_theme():
    assert tag(mask(["Met the mother.", "Met the son.", "Met the wife."]))["Social-communal"].all()


def test_the_finder_catches_what_no_rule_does(finder, monkeypatch):
    text = f"We think {'the shift went on, ' * 80}and they came from the Ljubljana office."
    assert mask([text])[0].endswith("from the x office.")
    monkeypatch.setattr(finders, "find", lambda texts, **_: iter([[]] * len(texts)))
    assert mask([text])[0].endswith("from the ljubljana office.")


def test_the_finder_reads_to_the_end_of_the_longest_piece(finder):
    text = f"We think {'a. ' * 120}we met them in Ljubljana"
    assert finders.pieces(text) == [(0, len(text))]
    (spans,) = finders.find([text])
    assert spans[-1][1] == len(text)


def test_missing_texts_and_bad_arguments():
    assert mask([None, float("nan"), ""]) == ["", "", ""]
    for bad in (lambda: mask("one text"), lambda: mask(["a"], names=["b", "c"])):
        with pytest.raises(InputError):
            bad()


def test_masking_leaves_no_words_in_memory_and_garbage_collection_as_it_was():
    gc.collect()
    mask(["They did well."] * 5000)
    # Words that had aged into a later generation would wait for a rare full collection.
    gc.collect(0)
    assert sum(type(thing) is Word for thing in gc.get_objects()) <= 1
    assert gc.isenabled()


def test_real_reviews(reviews):
    comments, names = reviews["comment"], reviews["name"]
    masked = mask(comments, subjects=reviews["person_id"])
    assert mentions(masked, names) <= 0.02 * mentions(comments, names)
    assert share_removed(comments, masked) <= 0.02
    assert round(gender_auc(reviews, masked), 3) <= 0.577
    assert gender_auc(reviews, comments) > 0.95


def test_real_reviews_of_some_teachers_with_either_finder(reviews, finder):
    """BERT would take a quarter of a minute over them all."""
    some = reviews[
        reviews["person_id"].isin(reviews["person_id"].drop_duplicates().sample(40, random_state=0))
    ]
    comments, names = some["comment"], some["name"]
    masked = mask(comments, subjects=some["person_id"])
    assert mentions(comments, names) > 50
    assert mentions(masked, names) <= 0.02 * mentions(comments, names)
    assert share_removed(comments, masked) <= 0.02


def test_real_reviews_lose_every_name_that_is_given(reviews):
    masked = mask(reviews["comment"], subjects=reviews["person_id"], names=reviews["name"])
    assert mentions(masked, reviews["name"]) == 0


def test_real_clinical_feedback_keeps_its_words(finder):
    path = Path(__file__).parents[2] / "shared" / "data" / "resident_feedback.csv"
    if not path.exists():
        pytest.skip(
            "../shared/data/resident_feedback.csv, the real comments, is not beside this checkout"
        )
    comments = pd.read_csv(path)["comment"]
    masked = mask(comments)
    assert 0 < share_removed(comments, masked) <= 0.0025
    for term in ("bmv", "ctas", "ppe", "ceftriaxone"):
        pattern = rf"(?i)\b{term}\b"
        assert pd.Series(masked).str.count(pattern).sum() == comments.str.count(pattern).sum() > 0


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[1]) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory from /proc")
def test_the_longest_comments_need_little_memory(finder, monkeypatch):
    mask(["We met the Tavrenko twins."])  # The model is loaded.
    asked, find = [], finders.find
    monkeypatch.setattr(
        finders, "find", lambda texts, **options: asked.extend(texts) or find(texts, **options)
    )
    texts = [
        f"{'the shift went on and ' * 2226}we met the {number} Tavrenko twins"
        for number in range(4)
    ]
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from what is in use.
    before = peak_megabytes()
    assert min(map(len, mask(texts))) > 48_900
    assert peak_megabytes() - before < 70
    assert len(asked) == 4
    assert max(map(len, asked)) <= 400


@given(
    st.lists(
        st.sampled_from(["word ", "Dr. ", "Dr." * 200, ". ", "!", "a" * 450, "and so on " * 60]),
        max_size=12,
    )
)
def test_the_finder_reads_all_of_a_text_in_short_pieces(parts):
    text = "".join(parts)
    pieces = [text[start:end] for start, end in finders.pieces(text)]
    assert "".join(pieces) == text
    assert all(len(piece) <= 510 for piece in pieces)


def test_the_demo_masks_alike_with_any_finder(monkeypatch):
    """nbval compares the same outputs on both routes, so no finder may have a say in the demo."""
    asked = []
    monkeypatch.setattr(
        finders, "find", lambda texts, **_: asked.extend(texts) or iter([[]] * len(texts))
    )
    demo = simulate.study()
    mask(demo["comment"], subjects=demo["student_id"], names=demo["student_name"])
    assert asked == []


@given(
    st.text(st.sampled_from("ab IOKM.,-/'(x2â€™ß\u0301ﬁ"), max_size=20),
    st.sampled_from(["", "Kara Mott", "O'B", "2"]),
)
def test_any_text_can_be_masked(text, name):
    (masked,) = mask([f"Dr. de {text}"], names=[name])
    assert masked.startswith("dr. ")
    assert mask([text], names=[name])[0] == mask([text + " "], names=[name])[0]
