"""What has differed between releases of pandas. .ci/run runs this under the old and the newest."""

import pandas as pd
import pytest

from conftest import checked
from faintpraise.reading.levels import is_data

OPTIONS = ["--text", "comment", "--rating", "rating", "--group", "gender", "--subject", "student"]


def evaluations():
    """Three evaluations each of twenty students."""
    return pd.DataFrame(
        {
            "student": [f"S{row // 3}" for row in range(60)],
            "gender": ["F"] * 30 + ["M"] * 30,
            "rating": [str(1 + row % 5) for row in range(60)],
            "comment": [f"Saw {row} patients and wrote clear notes." for row in range(60)],
        }
    )


@pytest.mark.parametrize(
    ("blank", "reason"),
    [("gender", "missing_group"), ("student", "missing_subject"), ("rating", "missing_rating")],
)
def test_a_table_with_excluded_rows_is_read(save, blank, reason):
    table = evaluations()
    table.loc[table["student"] == "S0", blank] = ""
    found = checked(save(table), *OPTIONS)
    assert (found["rows_used"], found["excluded"]) == (57, {reason: 3})


def test_a_row_with_two_faults_is_excluded_for_the_first(save):
    """The second reason then applies to no row."""
    table = evaluations()
    table.loc[table["student"] == "S0", ["gender", "rating"]] = ""
    assert checked(save(table), *OPTIONS)["excluded"] == {"missing_group": 3}


def test_names_in_another_alphabet_are_not_kept_as_data():
    names = pd.Series([f"Наталья {letter}." for letter in "БГДЖЗИЛПФЦЧШ"])
    assert not is_data(names)
