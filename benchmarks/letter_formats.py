"""Read simulated letters from files: do all formats agree, and how long do 1,000 PDFs take?

    python benchmarks/letter_formats.py agree [--letters 300]
    python benchmarks/letter_formats.py speed [--letters 1000]

`agree` writes the same letters as PDF, Word, text and a table, and has LibreOffice make further
PDFs. It compares their bodies and their gaps with those of the bare bodies. `speed` times one
default run on PDFs, which a table names so that there is a rating for the model to learn.
"""

import argparse
import calendar
import re
import sys
import tempfile
from pathlib import Path

import pandas as pd
from numpy.random import default_rng

import letter_files
import timing
from faintpraise import every_gap, pipeline, simulate
from faintpraise.settings import Settings

ROLES = {"subject": "applicant_id", "group": "gender", "adjust": "exam_score"}
SENTENCE = r"[^.\n]{20,}(?<!\b[DM][rs])\."


def with_roster(letters: pd.DataFrame, home: Path) -> Path:
    roster = letters[["applicant_id", "applicant_name", "gender", "exam_score", "interview"]]
    roster.drop_duplicates().to_csv(home / "roster.csv", index=False)
    return home / "roster.csv"


def write_folder(letters: pd.DataFrame, folder: Path, ending: str) -> list[Path]:
    folder.mkdir()
    paths = []
    for letter in letters.itertuples():
        name = f"{letter.applicant_id}_{letter.Index:04}_{letter.writer_name}.{ending}"
        letter_files.WRITERS[ending](letter, letter.Index, folder / name)
        paths.append(folder / name)
    return paths


def agree(count: int, home: Path) -> None:
    letters = simulate.letters(0, applicants=count // 3, words=500, standout=(0.6, 1.2))
    for ending in letter_files.WRITERS:
        write_folder(letters, home / ending, ending)
    letter_files.by_libreoffice(sorted((home / "docx").iterdir()), home / "libreoffice")
    pasted = [letter_files.as_text(letter, letter.Index) for letter in letters.itertuples()]
    for name, texts in {"bodies.csv": letters["body"], "pasted.csv": pasted}.items():
        letters[["applicant_id"]].assign(letter=texts).to_csv(home / name, index=False)

    options = {"roster": with_roster(letters, home), "text": "letter", "genre": "letters"}
    settings = Settings().changed(ROLES | options | {"names": "applicant_name", "model": "ngram"})
    rows = []
    twin = None
    for name in ["bodies.csv", "pasted.csv", *letter_files.WRITERS, "libreoffice"]:
        sample = pipeline.read(settings.changed({"data": home / name}))
        data = pipeline.mask(sample)
        bodies = sample.used["comment"].to_numpy()
        masked = data.rows["masked"].to_numpy()
        gaps = every_gap(data).set_index(["kind", "outcome"])
        twin = twin or (bodies, masked, gaps)
        rows.append(
            {
                "input": name,
                "letters": len(bodies),
                "same bodies": (bodies == twin[0]).sum(),
                "same masked": (masked == twin[1]).sum(),
                "gaps": len(gaps),
                "found": (gaps["state"] == "found").sum(),
                "same states": (gaps["state"] == twin[2]["state"].reindex_like(gaps)).sum(),
                "largest difference": (gaps["gap"] - twin[2]["gap"]).abs().max(),
            }
        )
    print(pd.DataFrame(rows).to_string(index=False))


def without_repeats(bodies: pd.Series) -> pd.Series:
    """Real letters share few sentences, and a run encodes a repeated one only once."""
    random = default_rng(0)
    seen = set()

    def made_new(found: re.Match[str]) -> str:
        sentence = found[0]
        while sentence.strip() in seen:
            month = calendar.month_name[int(random.integers(1, 13))]
            sentence = f"{found[0][:-1]}, as on {month} {random.integers(1, 29)}"
            sentence += f", {random.integers(2019, 2026)}."
        seen.add(sentence.strip())
        return sentence

    return bodies.map(lambda body: re.sub(SENTENCE, made_new, body))


def speed(count: int, home: Path) -> None:
    letters = simulate.letters(
        0, applicants=count // 2, each=2, writers=count // 4, words=390, rated=True
    )
    letters["body"] = without_repeats(letters["body"])
    sentences = letters["body"].str.findall(SENTENCE).explode().str.strip()
    letters["file"] = write_folder(letters, home / "letters", "pdf")
    letters[["applicant_id", "writer_id", "rating", "file"]].to_csv(home / "index.csv", index=False)
    print(
        f"{len(letters):,} letters of {letters['body'].str.split().str.len().mean():.0f} words, "
        f"with {len(sentences):,} sentences, of which {sentences.nunique():,} differ"
    )

    command = [sys.executable, "-m", "faintpraise", "run", str(home / "index.csv")]
    options = {"text": "file", "rating": "rating", "assessor": "writer_id", "genre": "letters"}
    options |= {"decision": "interview", "roster": str(with_roster(letters, home))}
    for option, value in (ROLES | options | {"out": str(home / "run")}).items():
        command += [f"--{option}", value]
    print(timing.timed(command))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["agree", "speed"])
    parser.add_argument("--letters", type=int)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.keep or Path(scratch)
        home.mkdir(exist_ok=True)
        if options.what == "agree":
            agree(options.letters or 300, home)
        else:
            speed(options.letters or 1000, home)


if __name__ == "__main__":
    main()
