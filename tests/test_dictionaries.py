import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from faintpraise import InputError, tag
from faintpraise.themes import read_dictionary

DIC = "%\n1\tEffort\n2\tKind words\n%\ntireless*\t1\nhard working\t1\nkind\t2\ngoes abov* and\t1\t2\n"
TEXTS = ["Tireless all night.", "hard-working", "hard working", "Kind.", "kindly, hardly working", "goes above and on"]
EXPECTED = {"Effort": [1, 1, 1, 0, 0, 1], "Kind words": [0, 0, 0, 1, 0, 1]}
DICX = "DicTerm,Effort,Kind words\ntireless*,X,\nhard working,X,\nkind,,X\ngoes abov* and,X,X\n"
PLAIN = (
    'Theme;Word\nEffort;tireless*\nEffort;"hard-working, goes abov* and"\nKind words;kind\nKind words;goes abov* and\n'
)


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
    assert not tag(["Saw chest pain, trauma and septic shock in the emergency department."])["Affect"].any()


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
        dictionary = read_dictionary(tmp_path / "a")
    except InputError as error:
        assert str(error).startswith(f"a: Line {number} ")
    else:
        assert dictionary.skipped == [number]
        assert {theme for theme, _ in dictionary.matches("goes above and")} == {"Effort", "Kind words"}
        assert list(dictionary.matches("kind")) == [("Kind words", "kind")]


@pytest.mark.parametrize("source", [DIC, DICX, PLAIN])
def test_a_file_cut_short_is_refused_by_name_or_keeps_its_whole_entries(tmp_path, source):
    first_entry_ends = source.index("\n", source.index("tireless*"))
    for end in range(source.index("tireless*")):
        (tmp_path / "a").write_text(source[:end])
        with pytest.raises(InputError, match=r"^a: "):
            read_dictionary(tmp_path / "a")
    for end in range(first_entry_ends, source.index("hard")):
        (tmp_path / "a").write_text(source[:end].removesuffix('"'))
        assert list(read_dictionary(tmp_path / "a").matches("tirelessly kind")) == [("Effort", "tirelessly")]
