import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from faintpraise import InputError, tag
from faintpraise.settings import Settings
from faintpraise.themes import builtin, load, skipped_note

DIC = (
    "%\n1\tEffort\n2\tKind words\n%\ntireless*\t1\nhard working\t1\nkind\t2\ngoes abov* and\t1\t2\n"
)
TEXTS = [
    "Tireless all night.",
    "hard-working",
    "hard working",
    "Kind.",
    "kindly, hardly working",
    "goes above and on",
]
EXPECTED = {"Effort": [1, 1, 1, 0, 0, 1], "Kind words": [0, 0, 0, 1, 0, 1]}
DICX = "DicTerm,Effort,Kind words\ntireless*,X,\nhard working,X,\nkind,,X\ngoes abov* and,X,X\n"
PLAIN = """Theme;Word
Effort;tireless*
Effort;"hard-working, goes abov* and"
Kind words;kind
Kind words;goes abov* and
"""


@pytest.mark.parametrize(
    "content",
    [
        DIC.encode(),
        DIC.replace("\t", "\t\t").encode(),
        DIC.replace("\t", "  ").encode(),
        DIC.encode("utf-8-sig"),
        DIC.encode("utf-16"),
        DIC.replace("\n", "\r\n").encode(),
        DIC.replace("\n", "\r").encode(),
        DIC.replace("\n", "\t\t\n").encode(),
        DICX.encode("utf-8-sig"),
        PLAIN.encode(),
    ],
)
def test_every_form_gives_the_same_matches(tmp_path, content):
    (tmp_path / "themes").write_bytes(content)
    assert tag(TEXTS, tmp_path / "themes").to_dict("list") == EXPECTED


def test_a_conditional_entry_is_reported_as_skipped(tmp_path):
    (tmp_path / "a.dic").write_text(DIC + "sort\t<of>2/1\nlike\t(2 1)2/1\n")
    with pytest.warns(UserWarning, match="skipped: lines 9, 10"):
        assert tag(TEXTS, tmp_path / "a.dic").to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (DIC + "odd\t9\n", "Line 9"),
        ("%\n1\tA\nword\t1\n", "only %"),
        ("a,b\n1,2\n", "not a dictionary"),
        ("%\n1\tA\n%\n", "no usable"),
    ],
)
def test_a_broken_dictionary_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.dic").write_text(content)
    with pytest.raises(InputError, match=f"a.dic: .*{cause}"):
        tag(TEXTS, tmp_path / "a.dic")


def test_a_series_keeps_its_index():
    assert tag(pd.Series(["brilliant", None], index=[7, 3]))["Standout"].to_dict() == {7: 1, 3: 0}


def test_clinical_words_are_not_emotions():
    assert not tag(["Saw chest pain, trauma and septic shock in the emergency department."])[
        "Affect"
    ].any()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.sampled_from([DIC, DICX, PLAIN]),
    st.integers(0, 8),
    st.integers(0, 8),
    st.text("%*\t ,;?+1a", max_size=4),
)
def test_a_damaged_entry_is_named_and_costs_no_other_entry(tmp_path, source, start, length, junk):
    lines = source.splitlines()
    number = next(number for number, line in enumerate(lines, 1) if "tireless*" in line)
    damaged = "tireless"[:start] + "<" + junk + "tireless*"[start + length :]
    (tmp_path / "a").write_text(source.replace("tireless*", damaged))
    try:
        dictionary = load(tmp_path / "a")
    except InputError as error:
        assert str(error).startswith(f"a: Line {number} ")
    else:
        assert dictionary.skipped == [number]
        assert {theme for theme, _ in dictionary.matches("goes above and")} == {
            "Effort",
            "Kind words",
        }
        assert list(dictionary.matches("kind")) == [("Kind words", "kind")]


@pytest.mark.parametrize("source", [DIC, DICX, PLAIN])
def test_a_file_cut_short_is_refused_by_name_or_keeps_its_whole_entries(tmp_path, source):
    first_entry_ends = source.index("\n", source.index("tireless*"))
    for end in range(source.index("tireless*")):
        (tmp_path / "a").write_text(source[:end])
        with pytest.raises(InputError, match=r"^a: "):
            load(tmp_path / "a")
    for end in range(first_entry_ends, source.index("hard")):
        (tmp_path / "a").write_text(source[:end].removesuffix('"'))
        assert list(load(tmp_path / "a").matches("tirelessly kind")) == [("Effort", "tirelessly")]


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "a").write_text(text, "utf-8")
        return load(tmp_path / "a")

    return write


def a_theme_each(entries):
    """A .dic in which each entry's theme has the entry's own name."""
    categories = "".join(f"{number}\t{entry}\n" for number, entry in enumerate(entries, 1))
    return f"%\n{categories}%\n" + "".join(
        f"{entry}\t{number}\n" for number, entry in enumerate(entries, 1)
    )


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("TRUE", "FALSE"),
        ("yes", "No"),
        ("Y", "N"),
        ("1.0", "0.0"),
        ("0.25", '"0,0"'),
        ("x", "-"),
        ("✓", "NA"),
    ],
)
def test_only_a_mark_puts_a_word_in_a_theme(written, yes, no):
    dictionary = written(f"word,Effort,Talent\ntoil,{yes},{no}\ngifted,{no},{yes}\n")
    assert list(dictionary.matches("toil, gifted")) == [("Effort", "toil"), ("Talent", "gifted")]


def test_a_workbooks_truth_values_are_marks(tmp_path):
    table = pd.DataFrame(
        {"word": ["toil", "gifted"], "Effort": [True, False], "Talent": [False, True]}
    )
    table.to_excel(tmp_path / "a.xlsx", index=False)
    assert tag(["toil", "gifted"], tmp_path / "a.xlsx").to_dict("list") == {
        "Effort": [1, 0],
        "Talent": [0, 1],
    }


@pytest.mark.parametrize("cell", ["FALSCH", "maybe", "-1", "?"])
def test_a_cell_that_may_or_may_not_be_a_mark_stops(written, cell):
    with pytest.raises(InputError, match="Line 3 has a cell in column 2 that is neither a mark"):
        written(f"word,Effort,Talent\ntoil,X,\ngifted,{cell},X\n")


@pytest.mark.parametrize(
    ("text", "fired"),
    [
        ("kind of slow", ["kind of"]),
        ("kind of a star", ["kind of a"]),
        ("kind offer", ["kind o*"]),
        ("kind", ["kind"]),
        ("kindly", ["kindl*"]),
        ("kinship", ["kin*"]),
        ("kind, of course", ["kind", "of"]),
        ("kind of kind", ["kind of", "kind"]),
    ],
)
def test_a_word_counts_for_the_longest_phrase_then_the_literal_then_the_longest_stem(
    written, text, fired
):
    entries = ["kin*", "kindl*", "kind", "kind o*", "kind of", "kind of a", "of"]
    for order in (entries, entries[::-1]):
        table = "theme,word\n" + "".join(f"{entry},{entry}\n" for entry in order)
        for form in (a_theme_each(order), table):
            assert [theme for theme, _ in written(form).matches(text)] == fired


def test_one_built_in_theme_takes_no_word_from_another():
    found = tag(["a team player", "works hard"])
    assert found.loc[0, ["Communal", "Social"]].all()
    assert found.loc[1, ["Grindstone", "Achieve"]].all()


@pytest.mark.parametrize(
    "between", [". ", "! ", "? ", ".", "; ", "… ", ", ", " - ", "—", ". - ", ".) ", " • "]
)
def test_a_phrase_does_not_cross_punctuation(written, between):
    text = f"The shift was hard{between}Working with them was easy."
    assert list(written(DIC).matches(text)) == []
    assert tag([text])["Grindstone"].tolist() == [0]


@pytest.mark.parametrize("between", [" ", "-", "- ", "\u2011", "\u00a0", "\n"])
def test_a_phrase_crosses_spaces_and_hyphens(written, between):
    assert list(written(DIC).matches(f"So Hard{between}working!")) == [("Effort", "hard working")]


@pytest.mark.parametrize(
    "entry",
    [
        "a+",
        ":x",
        "organi?ed",
        "c++",
        "#1",
        "100%",
        "*ing",
        "un*ed",
        "-ish",
        "e.g.",
        "(i) like",
        "a_b",
        "*",
    ],
)
def test_an_entry_with_signs_is_reported_and_matches_nothing_else(written, entry):
    text = "a x organi ed c 1 100 ing ish e g i like a b"
    for source, line in (
        (f"{DIC}{entry}\t1\n", 9),
        (f"{DICX}{entry},X,\n", 6),
        (f"{PLAIN}Effort;{entry}\n", 6),
    ):
        dictionary = written(source)
        assert skipped_note(dictionary, Settings()).endswith(f"were skipped: line {line}.")
        assert list(dictionary.matches(text)) == []


@pytest.mark.parametrize(
    ("line", "said", "not_said"),
    [
        ("number 1\t1", "number 1", "number one"),
        ("number 2  1", "number 2", "number one"),
        ("top 10\t1", "top-10", "top"),
        ("10\t1", "10", "100"),
        ("24/7\t1", "24/7", "24 7"),
        ("h&p 1", "H & P", "h p"),
        ("cafe\u0301\t1", "café", "cafe"),
        ("don’t\t1", "don't", "don"),
        ("o" * 70 + "*\t1", "o" * 80, "o" * 69),
    ],
)
def test_an_entry_matches_what_it_says(written, line, said, not_said):
    dictionary = written(f"{DIC}{line}\n")
    assert dictionary.skipped == []
    assert [theme for theme, _ in dictionary.matches(said)] == ["Effort"]
    assert list(dictionary.matches(not_said)) == []


def test_a_cell_can_hold_an_entry_on_each_line(written):
    dictionary = written('theme,word\nWarmth,"kind\ncaring"\n')
    assert list(dictionary.matches("caring")) == [("Warmth", "caring")]


def test_entries_that_masking_replaces_are_reported(written, tmp_path, recwarn):
    dictionary = written(
        "theme,word\nKin,parent\nKin,mother\nKin,Sister*\nKin,his family\nKin,manager\n"
    )
    assert "masking replaces: lines 3, 4, 5." in skipped_note(dictionary, Settings())
    assert skipped_note(dictionary, Settings(), language="other") is None
    assert "masking replaces: lines 4, 5." in skipped_note(dictionary, Settings(keep=("Mother",)))
    assert "masking replaces: line 5." in skipped_note(dictionary, Settings(entities="all"))
    assert skipped_note(written(DIC), Settings()) is None
    assert skipped_note(builtin(), Settings()) is None

    written("theme,word\nKin,mother\n")
    assert tag(["my mother"], tmp_path / "a")["Kin"].tolist() == [1]
    assert not recwarn


@pytest.mark.parametrize("source", ["%\n1\tA\n%\nżywy\t1\n", "theme,word\nA,żywy\n"])
def test_the_encoding_that_is_given_is_used(tmp_path, source):
    (tmp_path / "a").write_bytes(source.encode("cp1250"))
    assert list(load(tmp_path / "a", "cp1250").matches("żywy")) == [("A", "żywy")]
