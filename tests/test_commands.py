"""The commands that are printed can be pasted, and the lab takes the user's own names."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

from conftest import ROOT, call, refused
from faintpraise import Dataset, InputError, cli, explore, mask, pipeline
from faintpraise.errors import command_line
from faintpraise.settings import Settings, load


@pytest.fixture
def started(monkeypatch):
    """The rows of each `run`, which reads all its inputs and stops before the notebooks."""
    runs = []
    monkeypatch.setattr(
        "faintpraise.runs.batch.run", lambda one, _: runs.append((one, pipeline.read_all(one).used))
    )
    return runs


@pytest.fixture(scope="module")
def data(export, tmp_path_factory):
    home = tmp_path_factory.mktemp("lab") / "my study"
    (home / "run/private").mkdir(parents=True)
    table = export.rename(columns={"assessor_gender": "Writer sex", "rating": "Overall"})
    table.assign(concern=table.index % 3 // 2).to_csv(home / "table.csv", index=False)
    roles = {
        "text": "comment",
        "rating": "Overall",
        "group": "student_gender",
        "subject": "student_id",
    }
    roles |= {"assessor_group": "Writer sex", "code": "concern", "data": "table.csv", "out": "run"}
    settings = Settings().changed(roles, home)
    (home / "run/private/study.toml").write_text(settings.to_toml())
    return pipeline.dataset(settings)


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        (r"--out=C:\runs\a", r"--out=C:\runs\a"),
        ("Writer's sex", '"Writer\'s sex"'),
        ("--where=rating>=4", '"--where=rating>=4"'),
        ("R&D", '"R&D"'),
        ('the "best"', '"the ""best"""'),
        ("C:\\my runs\\", '"C:\\my runs\\\\"'),
        ("", '""'),
    ],
)
def test_words_are_quoted_for_the_platform(monkeypatch, word, on_windows):
    monkeypatch.setattr("sys.platform", "linux")
    assert shlex.split(command_line(["run", word])) == ["run", word]
    monkeypatch.setattr("sys.platform", "win32")
    assert command_line(["run", word]) == f"run {on_windows}"


def test_every_command_that_check_prints_runs(export, save, started, tmp_path):
    women = export["student_gender"] == "F"
    table = export.rename(columns={"student_id": "Student's ID", "site": "Site (main)"})
    table["Notes on Quillon Vexmoor"] = table["Night & day"] = np.where(
        women ^ (table.index % 5 == 0), "yes", "no"
    )
    table["Program director"] = np.where(women, "Susan Jones", "David Garcia")
    table["Weakness"] = np.where(table.index % 2, "Read more", "Too slow")
    path = save(table)
    _, shown, written = call("check", path, "--write-config", tmp_path / "my study.toml")
    suggested = shlex.split(shown.partition("guesses:\n")[2].splitlines()[0])
    further = re.findall(r": (--.*)", shown.replace("YYYY-MM-DD", "2023-07-01"))
    assert {line.split()[0] for line in further} == {"--rating", "--text", "--by", "--adjust"}
    for flags in further:
        assert call("run", path, *suggested, *shlex.split(flags))[::2] == (0, ""), flags
    assert call(*shlex.split(written.partition("Run it with: faintpraise")[2]))[0] == 0
    assert [len(rows) for _, rows in started] == [len(started[0][1])] * (len(further) + 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_settings_are_read_as_utf_8_with_or_without_a_mark(tmp_path, encoding):
    (tmp_path / "study.toml").write_bytes('text = "Évaluation \ufffd"\r\n'.encode(encoding))
    assert load(tmp_path / "study.toml").text == ("Évaluation \ufffd",)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_settings_in_another_encoding_are_refused_with_the_cause(tmp_path, encoding):
    (tmp_path / "study.toml").write_text('text = "Évaluation"', encoding)
    assert "'study.toml' is not in UTF-8" in refused("check", "--config", tmp_path / "study.toml")


@pytest.mark.parametrize("port", [0, 65536])
def test_an_impossible_port_is_refused_in_one_short_line(port):
    assert refused("start", "--port", port) == "faintpraise: --port must be between 1 and 65535.\n"


def test_the_manuals_recipe_for_360_degree_reviews_runs(export, save, started):
    role = np.array(["Self", "Manager", "Peer", "Peer"])[export.index % 4]
    table = export.assign(
        Relationship=role, assessor_id=export["assessor_id"].where(role == "Manager", "Anonymous")
    )
    names = {"student_gender": "Gender", "student_id": "Employee ID", "assessor_id": "Reviewer ID"}
    manual = (ROOT / "docs/forms.md").read_text("utf-8")
    recipe = manual.partition("run reviews.xlsx")[2].partition("```")[0].replace("\\\n", "")
    assert call("run", save(table.rename(columns=names)), *shlex.split(recipe))[0] == 0
    rows = started[0][1]
    assert set(zip(rows["by:Relationship"], rows["assessor"] == "", strict=True)) == {
        ("Manager", False),
        ("Peer", True),
    }


@pytest.mark.parametrize("where", ["Overall>=2", "concern=1", "Writer sex=F", "history>=3"])
def test_a_filter_takes_the_users_names_and_its_command_makes_a_new_run(
    data, started, capsys, where
):
    narrowed = data.change(where=where)
    assert 0 < len(narrowed.rows) < len(data.rows)
    narrowed.command()
    assert cli.main(shlex.split(capsys.readouterr().out)[1:]) == 0
    settings, rows = started[0]
    assert settings.out == f"{data.settings.out}-2"
    assert list(rows.index) == list(narrowed.commented.index)


def test_only_a_command_on_the_same_rows_keeps_the_folder(data, capsys):
    for changed, ending in ((data.change(adjust="site"), ""), (data.filter("length > 5"), "-2")):
        changed.command()
        assert f"--out={data.settings.out}{ending}" in shlex.split(
            capsys.readouterr().out, comments=True
        )


def test_ratings_are_selected_by_number(data):
    assert data.change(where="Overall>=2").rows.equals(data.filter("Overall >= 2").rows)
    assert set(data.change(where="Overall>=2").rows["rating"]) == set(
        data.rows["rating"][data.rows["rating"] >= 2]
    )
    assert set(
        data.change(where=["Overall>=2", "Overall<4", f"Overall!={data.labels[3]}"]).rows["rating"]
    ) == {2}
    frame = pd.DataFrame(
        {"a": [1, 2, 4, 5] * 10, "b": [5, 4, 4, 1] * 10, "g": list("FFFFMMMM") * 5}
    )
    one = Dataset.from_frame(frame, rating="a", group="g")
    both = Dataset.from_frame(frame, rating=["a", "b"], group="g")
    assert set(one.change(where="a>=4").rows["a"]) == {4, 5}
    assert set(both.change(where="b>4").rows["a"]) == {1}


def test_a_miss_lists_the_columns_or_levels(data):
    assert set(data.filter("`Writer sex` == 'F'").rows["assessor_group"]) == {"F"}
    for miss, listed in [
        (lambda: data.filter("ward == 'F'"), "columns are: .*Writer sex"),
        (lambda: data.change(where="ward=F"), "They have: .*Overall"),
        (lambda: data.filter("site == 'A'"), "'site' holds: Site A, Site B, Site C"),
        (lambda: data.change(where="site=A"), "'site' holds: Site A, Site B, Site C"),
        (lambda: data.change(group="Overall"), "cannot be a group"),
        (lambda: data.change(where="student_id=A"), r"that the run used\.$"),
    ]:
        with pytest.raises(InputError, match=listed):
            miss()


def test_comments_with_several_words(data):
    either = data.table["masked"].str.contains(r"\b(?:thorough|superb)\b").sum()
    assert explore.comments_with(data, word="thorough, superb").caption.startswith(
        f"From {either} matching"
    )
    assert either > data.table["masked"].str.contains("thorough").sum()
    with pytest.raises(InputError, match="with commas between"):
        explore.comments_with(data, word="thorough|superb")


def test_mask_takes_subjects_and_names_by_position():
    assert mask(["Ask the sparrow. Sparrow did well."], ["S1"], ["Sparrow"]) == [
        "ask the sparrow. x did well."
    ]


def test_a_frames_lengths_are_a_runs(save):
    boxes = {
        "a": "read  widely",
        "b": ["", None, "N/A", "read widely", "slow"] * 4,
        "c": "good notes",
    }
    frame = pd.DataFrame(boxes | {"g": ["F", "M"] * 10})
    run = pipeline.dataset(
        Settings().changed({"data": save(frame), "text": list(boxes), "group": "g"})
    )
    columns = ["length", "masked", "words:a", "words:b"]
    found = Dataset.from_frame(frame, rating=None, text=list(boxes), group="g").rows[columns]
    assert found.to_numpy().tolist() == run.rows[columns].to_numpy().tolist()
    assert list(found["length"][:5]) == [4, 4, 4, 4, 5]
