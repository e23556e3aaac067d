import pandas as pd
import pytest

from faintpraise import InputError
from faintpraise.measures import BUILTIN, read_examples
from faintpraise.measures.examples import builtin_examples

GOOD = pd.DataFrame(
    {
        "measure": "hedge",
        "sentence": [f"Zqtext café {i}." for i in range(10)],
        "present": [1, 0] * 5,
    }
)


def changed(column, value):
    table = GOOD.astype(object)
    table.loc[2, column] = value
    return table


def test_files_and_frames_give_the_same_table(save, tmp_path):
    loose = GOOD.assign(
        measure=["hedge", *[" Hedge"] * 9],
        present=["Yes", "no", True, False, 1.0, 0.0, 1, 0, "1", 0],
    )
    loose = pd.concat([loose, loose[:2]]).assign(note="ours").rename(columns=str.title)
    loose.to_excel(tmp_path / "a.xlsx", index=False)
    loose.to_csv(tmp_path / "a.txt", sep=";", index=False, encoding="cp850")
    for source in [
        (GOOD,),
        (loose,),
        (str(save(GOOD)),),
        (tmp_path / "a.xlsx",),
        (tmp_path / "a.txt", "cp850"),
    ]:
        pd.testing.assert_frame_equal(
            read_examples(*source).astype({"measure": str, "sentence": str}), GOOD
        )


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (GOOD[:9], "'hedge' has too few examples: 5 with `present` 1 and 4 with 0"),
        (pd.concat([GOOD[:2]] * 5), "too few examples: 1 with"),
        (GOOD.assign(present=1), "only one kind"),
        (changed("present", 2), "`present` is not 1 or 0 in row {row} "),
        (changed("present", None), "`present` is not 1 or 0 in row {row} "),
        (changed("sentence", None), "no words in row {row} "),
        (changed("measure", None), "`measure` is empty"),
        (changed("sentence", "zqtext café 1."), "both 1 and 0"),
        (GOOD.rename(columns={"measure": "sentence", "sentence": "measure"}), "The measure in row"),
        (GOOD.drop(columns="present"), "no column 'present'"),
        (GOOD[:0], "no rows"),
    ],
)
def test_a_bad_table_is_refused_without_quoting_a_sentence(save, table, cause):
    for source, row in ((table, 3), (save(table), 4)):
        with pytest.raises(InputError, match=cause.format(row=row)) as error:
            read_examples(source)
        assert "zqtext" not in str(error.value).lower()


def test_a_missing_file_and_a_list_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"none\.csv"):
        read_examples(tmp_path / "none.csv")
    with pytest.raises(InputError, match="path or a DataFrame"):
        read_examples([("hedge", "Maybe.", 1)])


def test_one_example_is_enough_to_extend_a_built_in_measure():
    assert list(read_examples(GOOD[:1].assign(measure="AGENCY"))["measure"]) == ["agency"]


def test_the_built_in_examples_label_every_measure_and_no_sentence_twice():
    examples = builtin_examples()
    assert list(examples) == ["measure", "sentence", "present"]
    assert set(examples["measure"]) == set(BUILTIN)
    assert set(examples.query("measure != 'agency'")["present"]) == {0, 0.25, 0.5, 0.75, 1}
    assert not examples.duplicated(["measure", "sentence"]).any()
