"""The tables of example sentences that teach the measures: the built-in one, and the user's."""

import os
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.measures.sentences import has_words, plain
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.text.strings import as_texts

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

BUILTIN = ("suggestion", "criticism", "personality", "agency", "independence", "needed_help")
COLUMNS = ("measure", "sentence", "present")
FEWEST = 5  # Different sentences of each kind, for a new measure.
_LONGEST_NAME = 40
_TAKEN = ("mismatch", "rating", "length", "empty_comment")
_PRESENT = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}


def written() -> pd.DataFrame:
    """The model-written examples: a `sentence`, and a column per measure that is blank where it was not labelled."""
    paths = sorted(Path(__file__).with_name("written").glob("*.csv"))
    return pd.concat(
        [pd.read_csv(path, keep_default_na=False, na_values="") for path in paths],
        ignore_index=True,
    )


def builtin_examples() -> pd.DataFrame:
    """The same, with a row per label. `present` is 1 or 0, or a quarter between where it is arguable."""
    labels = written().melt("sentence", list(BUILTIN), var_name="measure", value_name="present")
    return labels.dropna().reset_index(drop=True)[list(COLUMNS)]


def read_examples(source: Source, encoding: str | None = None) -> pd.DataFrame:
    """The user's examples, checked, without repeats, as the columns measure, sentence and present (1 or 0).

    Rows with a built-in measure's name correct it, so there may be any number of them, of either kind.
    """
    if isinstance(source, pd.DataFrame):
        cells = pd.DataFrame(
            {place: as_texts(column) for place, (_, column) in enumerate(source.items())},
            dtype=object,
        )
        return _checked(
            Table(cells.set_axis(cells.index + 1), list(map(str, source.columns)), "DataFrame")
        )
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            "`examples` must be a path or a DataFrame, with the columns measure, sentence and present."
        )
    with naming(Path(source)):
        return _checked(read_table(Path(source), COLUMNS, encoding=encoding))


def _checked(table: Table) -> pd.DataFrame:
    """Messages give row numbers and measures' names, never a sentence: users copy their examples from comments."""
    if missing := [name for name in COLUMNS if table.find(name) is None]:
        raise InputError(
            f"The examples have no column '{missing[0]}'. They need measure, sentence and present."
        )
    if table.cells.empty:
        raise InputError("The examples have no rows. Add a row for each sentence.")
    names, sentences, marks = (table.codes(name).str.strip() for name in COLUMNS)
    present, wording = marks.str.lower().map(_PRESENT), sentences.map(plain)
    _refuse(
        present.isna(),
        "`present` is not 1 or 0",
        "Give 1 where the sentence shows the measure, and 0 where not.",
    )
    _refuse(~wording.map(has_words), "`sentence` holds no words", "Fill it in, or delete the row.")
    _refuse(
        ~names.str.len().between(1, _LONGEST_NAME),
        f"`measure` is empty or over {_LONGEST_NAME} characters",
        "Give a short name in every row.",
    )
    spellings = {name.casefold(): name for name in [*names[::-1], *BUILTIN]}
    names = names.str.casefold().map(spellings)
    _refuse(
        names.str.casefold().isin(_TAKEN),
        "`measure` is the name of another outcome",
        "Give it another name.",
    )
    _refuse(
        present.groupby([names, wording]).transform("nunique") > 1,
        "One sentence is marked both 1 and 0 for the same measure",
        "Keep one of the marks.",
    )
    examples = pd.DataFrame(
        {"measure": names, "sentence": sentences, "present": present.astype(int)}
    )
    examples = examples[~examples.assign(sentence=wording).duplicated()]
    for name, kinds in examples[~examples["measure"].isin(BUILTIN)].groupby("measure", sort=False)[
        "present"
    ]:
        shown, absent = kinds.sum(), len(kinds) - kinds.sum()
        if min(shown, absent) < FEWEST:
            fault = "too few examples" if shown and absent else "only one kind of example"
            called = f"'{name}'" if len(kinds) > 1 else f"in {rows_named(kinds.index)}"
            raise InputError(
                f"The measure {called} has {fault}: {shown} with `present` 1 and {absent} with 0. "
                f"Give at least {FEWEST} different sentences of each kind; 15 to 25 work better."
            )
    return examples.reset_index(drop=True)


def _refuse(faulty: pd.Series, fault: str, remedy: str) -> None:
    if faulty.any():
        raise InputError(f"{fault} in {rows_named(faulty.index[faulty])} of the examples. {remedy}")
