"""Blind coding sheets, and reading them back.

Every comment has the same chance of being drawn, so a sheet says nothing of a score, and outlives any model. An item
gives the seed, the sample's size, and a ticket: a hash of its comment and of all the others, which coders do not have.
The lowest tickets are drawn, so the sample can be drawn again from the table and checked.
"""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from faintpraise import annotations
from faintpraise.coding.votes import COLUMNS, DISPUTED, NO_CODING, SETTLED
from faintpraise.errors import InputError, did_you_mean, rows_named
from faintpraise.measures import BUILTIN, VALIDITY, read_examples
from faintpraise.plumbing.atomic import write_text
from faintpraise.reading.sample import Sample
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import NOT_RATED, canonical, header_key
from faintpraise.settings import Settings

SIZE = 300
_ITEM = rf"^{annotations.CODING_ITEM}(\d{{1,10}})-(\d{{1,7}})-[0-9a-f]{{12}}$"
_CODES = dict.fromkeys(["1", "1.0", "1.00", "1,0", "1,00", "yes", "y", "true"], 1.0)
_CODES |= dict.fromkeys(["0", "0.0", "0.00", "0,0", "0,00", "no", "n", "false"], 0.0)
_CODEBOOK = """\
{banner}Open your own annotator file. In each column, type 1 (or yes) if any part of the comment fits, and 0 (or no)
if none does. Judge what is written, and not what may have been meant.
Names are shown as "x", and pronouns as "they".

{definitions}

Work alone, from the top. A blank means that you skipped it, never "no". Leave the item and comment columns as they are.

The comments are still confidential: masking can miss a name, and a story can identify someone.
"""


def definitions(settings: Settings) -> dict[str, str]:
    """Each measure that can be coded. One of the user's own is defined by its first examples."""
    known = {name: VALIDITY[name]["definition"] for name in BUILTIN}
    if settings.examples:
        for name, own in read_examples(settings.examples, settings.encoding).groupby("measure"):
            shown = own.groupby("present").head(4).sort_values("present", ascending=False, kind="stable")
            lines = [f"    {row.present}: {row.sentence}" for row in shown.itertuples()]
            known.setdefault(name, "\n".join(["Says something like the examples marked 1.", *lines]))
    return known


def chosen(names: Sequence[str], settings: Settings) -> dict[str, str]:
    """The definitions of these measures, under their own spellings."""
    known = definitions(settings)
    spellings = {header_key(name): name for name in known}
    for name in names:
        if header_key(name) not in spellings:
            hint = did_you_mean(name, known) or f" There are {', '.join(known)}, and those that --examples teaches."
            raise InputError(f"There is no measure '{name}'.{hint}")
    return {name: known[name] for name in (spellings[header_key(name)] for name in names)}


def draw(sample: Sample, seed: int, size: int) -> pd.Series:
    """The items of the sample, by the table's row. Neither the rows' order nor the comments' spacing matters."""
    letters = sample.used["comment"].map(lambda comment: re.sub(r"\W+", "", comment).casefold())
    secret = _hash(" ".join(sorted(letters)))
    repeats = letters.groupby(letters).cumcount().astype(str)
    tickets = (f"{secret} {seed} " + repeats + " " + letters).map(_hash).sort_values()
    return f"{annotations.CODING_ITEM}{seed}-{size}-" + tickets.head(size).str[-12:].rename("item")


def write(sheet: pd.DataFrame, measures: dict[str, str], settings: Settings, out: Path, coders: int) -> None:
    annotations.write_copies(sheet.assign(**dict.fromkeys(measures, "")), settings, out, coders)
    meanings = "\n\n".join(f"{name}: {definition}" for name, definition in measures.items())
    write_text(out / "codebook.txt", _CODEBOOK.format(banner=annotations.banner(settings), definitions=meanings))


def read(sample: Sample, settings: Settings) -> pd.DataFrame:
    """A row for each drawn comment, measure and coder, as `votes` describes. It may add to the sample's notes."""
    if settings.demo and not settings.annotations and settings.model != "ngram":
        from faintpraise.simulate.coders import CODED, advice_codes

        items = draw(sample, settings.seed, CODED)
        return advice_codes(sample.used["comment"][items.index]).join(items, on="row")[COLUMNS]
    parts: list[pd.DataFrame] = []
    paths = [Path(path) for path in settings.annotations if annotations.is_for_coding(Path(path))]
    for number, path in enumerate(paths, 1):
        with naming(path):
            parts += _read_sheet(path, number, sample, list(definitions(settings)))
    coding = pd.concat(parts, ignore_index=True)[COLUMNS] if parts else NO_CODING
    if paths and (coding["coder"] == SETTLED).all():
        raise InputError("Give the coders' own sheets to --annotations too, beside the settled disagreements.")
    return coding


def _read_sheet(path: Path, coder: int, sample: Sample, measures: list[str]) -> list[pd.DataFrame]:
    table = read_table(path, ["item", "comment"])
    drawn, rows = _sample_of(table, sample)
    settles, parts = table.find(DISPUTED) is not None, []
    for name in (name for name in measures if table.find(name) is not None):
        typed = table.codes(name).str.casefold().str.lstrip("'")
        codes = typed.map(_CODES).astype(float)
        if (odd := codes.isna() & ~typed.map(canonical).isin(NOT_RATED - {"none"})).any():
            raise InputError(
                f"'{name}' is not 1, 0, yes or no in {rows_named(typed.index[odd])}. Mend it, or leave it blank."
            )
        if codes.min() == 1 and codes.isna().any() and not settles:
            blank = rows_named(typed.index[codes.isna()])
            raise InputError(f"'{name}' is never 0, and is blank in {blank}. A blank is a skip: type 0 for no.")
        if codes.notna().any():
            own = pd.DataFrame({"item": drawn, "code": codes.set_axis(rows).reindex(drawn.index)})
            parts.append(own.reset_index(names="row").assign(measure=name, coder=SETTLED if settles else coder))
    if not parts:
        raise InputError("It holds no codes. Give the sheet that was filled in, and --examples for your own measures.")
    used = {table.find(name) for name in ("item", "comment", "note", DISPUTED, *measures)}
    if others := [name for place, name in enumerate(table.names) if place not in used and name]:
        sample.notes.append(f"{path.name}: the column '{others[0]}' is no measure of this study, and was not read.")
    return parts


def _sample_of(table: Table, sample: Sample) -> tuple[pd.Series, list[int]]:
    """The sample that a sheet was drawn as, and the table's row for each of its own."""
    items = table.codes("item")
    designs = items.str.extract(_ITEM).dropna().value_counts()
    drawn = draw(sample, *map(int, designs.index[0] if len(designs) else (0, 0)))
    rows = items.map(dict(zip(drawn, drawn.index, strict=True)))
    if rows.isna().any():
        raise InputError(
            f"The item in {rows_named(items.index[rows.isna()])} is not in the sample that this table gives. Leave "
            "items as they were, and give the table, the --text columns and the rows that the sheets were made from."
        )
    annotations.check_items(table, rows, sample, "Copy it back from a fresh sheet, and sort only whole rows.")
    return drawn, list(rows)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
