import pytest

from faintpraise.plumbing import hashing

LITTER = [
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "Desktop.ini",
    "._a.py",
    "~$report.docx",
    ".~lock.themes.csv#",
]


@pytest.mark.parametrize(
    "name", ["report.docx", ".gitignore", "_a.py", "a~$b", "my desktop.ini", "lock.csv"]
)
def test_a_users_file_is_not_litter(name):
    assert not hashing.is_litter(name)


@pytest.mark.parametrize("name", LITTER)
def test_litter_changes_no_key(tmp_path, monkeypatch, name):
    def keys():
        return hashing.code_version.__wrapped__("**/*"), hashing.folder_hashes(tmp_path)

    monkeypatch.setattr(hashing, "PACKAGE", tmp_path)
    (tmp_path / "a.py").write_text("1")
    code, model = keys()
    (tmp_path / name).write_text("litter")
    assert hashing.is_litter(name)
    assert keys() == (code, model)

    (tmp_path / "a.py").write_text("2")
    assert keys()[0] != code
    assert keys()[1] != model
