"""Nothing that a user made is replaced unasked."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import faintpraise
from conftest import FULL, call, results_of
from faintpraise.errors import RunError
from faintpraise.measures import read_examples
from faintpraise.runs import earlier
from faintpraise.settings import Settings

OPTIONS = [*FULL, "--model", "ngram"]


@pytest.fixture
def years(export, tmp_path, monkeypatch):
    """2023/export.csv with 200 rows, and 2024/export.csv with 150."""
    monkeypatch.chdir(tmp_path)
    for year, rows in (("2023", export[:200]), ("2024", export[250:])):
        Path(year).mkdir()
        rows.to_csv(f"{year}/export.csv", index=False)


def rows_read(folder):
    return results_of(Path(folder))["data"]["rows_read"]


def test_two_exports_of_one_name_each_get_a_folder_and_find_it_again(years, bare):
    for year in ("2023", "2024"):
        assert call("run", f"{year}/export.csv", *OPTIONS)[0] == 0
    assert (rows_read("runs/export"), rows_read("runs/export-2")) == (200, 150)

    shutil.move("2023", "archive")
    for home, folder in (("2024", "export-2"), ("archive", "export")):
        settings = earlier.with_a_folder_of_its_own(
            Settings().changed({"data": f"{home}/export.csv"})
        )
        assert Path(settings.out).name == folder


def test_a_study_of_other_data_in_the_same_folder_is_kept_whole_even_if_the_new_one_stops(
    years, bare, monkeypatch
):
    assert call("run", "2023/export.csv", *OPTIONS)[0] == 0
    run = Path("runs/export")
    lists = {path: path.read_bytes() for path in run.glob("private/*.csv")}
    shutil.copy("2024/export.csv", "2023/export.csv")

    def fail(*_):
        raise RunError("No room.")

    with monkeypatch.context() as patch:
        patch.setattr("faintpraise.analysis.themes.test", fail)
        status, said, _ = call("run", "2023/export.csv", *OPTIONS)
    assert (status, "earlier-1" in said, rows_read(run)) == (1, True, 200)
    assert {path: path.read_bytes() for path in run.glob("private/*.csv")} == lists

    assert call("run", "2023/export.csv", *OPTIONS)[0] == 0
    assert (rows_read(run), len(pd.read_csv(run / "private/predictions.csv")) <= 150) == (150, True)
    (kept,) = run.glob("private/earlier-*")
    assert (rows_read(kept), len(faintpraise.open_run(kept).rows) > 150) == (200, True)
    assert (kept / "private/examples.html").exists()


def test_keeping_a_second_measure_keeps_the_first(stored_run):
    def examples(measure, word):
        sentences = [f"{start} {word} number {n}." for start in ("Very", "Never") for n in "abcde"]
        return pd.DataFrame(
            {"measure": measure, "sentence": sentences, "present": [1] * 5 + [0] * 5}
        )

    first = faintpraise.open_run(stored_run).keep_examples(examples("doubt", "unsure"))
    before = first.read_bytes()
    faintpraise.open_run(stored_run).keep_examples(examples("warmth", "kind"))
    last = read_examples(
        faintpraise.open_run(stored_run).keep_examples(examples("doubt", "hesitant"))
    )
    assert first.read_bytes() == before
    assert last.groupby("measure")["sentence"].first().to_dict() == {
        "doubt": "Very hesitant number a.",
        "warmth": "Very kind number a.",
    }
