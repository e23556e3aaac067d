"""Blind coding sheets, and reading them back.

Every comment has the same chance of being drawn, so a sheet says nothing of a score, and outlives any model. An item
gives the seed, the sample's size, and a ticket: a hash of its comment. The lowest tickets are drawn, so the sample can
be drawn again from the table and checked.
"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from faintpraise.coding import rating_sheets, votes
from faintpraise.errors import InputError, rows_named
from faintpraise.measures import VALIDITY, read_examples
from faintpraise.plumbing import hashing
from faintpraise.plumbing.atomic import write_text
from faintpraise.reading.sample import Sample
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import NOT_RATED, canonical
from faintpraise.settings import Settings
from faintpraise.simulate import coders

SIZE = 300
_ITEM = rf"^{rating_sheets.CODING_ITEM}(\d{{1,10}})-(\d{{1,7}})-"
_YES, _NO = r"1([.,]0+)?|y|yes|true", r"0([.,]0+)?|n|no|false"
_CODEBOOK = """\
{banner}Open your own annotator file. In each column, type 1 (or yes) if any part of the comment fits, and 0 (or no)
if none does. Judge what is written. {masking}

{definitions}

Work alone, from the top. A blank means that you skipped it, never "no". Leave the item and comment columns as they are,
and save as CSV or xlsx.

The comments are still confidential: masking can miss a name, and a story can identify someone.
"""


def definitions(settings: Settings, names: Sequence[str] = ()) -> dict[str, str]:
    """Of these measures, or else of all that can be coded. One of the user's own is defined by its first examples."""
    known = {name: about["definition"] for name, about in VALIDITY.items()}
    if settings.examples:
        for name, own in read_examples(settings.examples, settings.encoding).groupby("measure"):
            lines = [
                f"\n    {row.present}: {row.sentence}"
                for row in own.groupby("present").head(4).itertuples()
            ]
            known.setdefault(name, "Says something like the examples marked 1." + "".join(lines))
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"There is no measure '{unknown[0]}'. There are {', '.join(known)}; --examples adds others."
        )
    return {name: known[name] for name in names or known}


def write(
    sample: Sample,
    masked: pd.Series,
    settings: Settings,
    out: Path,
    people: int,
    measures: dict[str, str],
    size: int,
) -> int:
    """The same sheet for each coder, and a codebook with the `measures`' definitions. Returns the sample's size."""
    sheet = (
        draw(sample, settings.seed, size)
        .to_frame()
        .assign(comment=masked, **dict.fromkeys(measures, ""))
    )
    rating_sheets.write_copies(sheet, settings, out, people)
    meanings = "\n\n".join(f"{name}: {definition}" for name, definition in measures.items())
    about = {"banner": rating_sheets.banner(settings), "masking": rating_sheets.how_masked(sample)}
    write_text(out / "codebook.txt", _CODEBOOK.format(definitions=meanings, **about))
    return len(sheet)


def draw(sample: Sample, seed: int, size: int) -> pd.Series:
    """The items of the sample, by the table's row."""
    items = _in_order_of_drawing(sample, seed, size)
    return items[items.index.isin(sample.used.index)].head(size)


def read(sample: Sample, settings: Settings) -> pd.DataFrame:
    """A table of codes, as `votes` describes it. The demo's coders are simulated. It adds to the sample's notes."""
    if settings.demo and not settings.annotations and settings.model != "ngram":
        items = draw(sample, settings.seed, coders.CODED)
        return coders.advice_codes(sample.used["comment"][items.index]).join(items, on="row")
    paths = [path for path in map(Path, settings.annotations) if rating_sheets.is_for_coding(path)]
    if len({path.with_suffix("") for path in paths}) < len(paths):
        raise InputError("--annotations lists one sheet in two formats. Give each coder's once.")
    parts = []
    for number, path in enumerate(paths, 1):
        with naming(path):
            parts += _read_sheet(path, number, sample, list(definitions(settings)))
    coding = pd.concat(parts, ignore_index=True) if parts else votes.NO_CODING
    if paths and (coding["coder"] == votes.SETTLED).all():
        raise InputError(
            "Give the coders' own sheets to --annotations too, beside the settled disagreements."
        )
    for name, code in votes.by_measure(coding).items():
        sample.notes.append(
            f"For {name}, {code.count():,} comments are coded and {code.isna().sum():,} skipped."
        )
        if votes.skips_are_uneven(
            code, sample.used, [f"group:{group}" for group in sample.references]
        ):
            sample.notes.append(votes.UNEVEN)
    return coding


def protect(disagreements: Path) -> None:
    """A run writes this list afresh, which must not cost anyone the codes that they typed into it."""
    if disagreements.exists() and read_table(disagreements, ["item"]).cells.iloc[:, 3:].any(
        axis=None
    ):
        raise InputError(
            f"'{disagreements}' holds codes. Move it beside the sheets, and add it to --annotations."
        )


def _read_sheet(path: Path, coder: int, sample: Sample, measures: list[str]) -> list[pd.DataFrame]:
    table = read_table(path, ["item", "comment"])
    drawn, rows = _sample_of(table, sample)
    coder = coder if table.find("disputed") is None else votes.SETTLED
    parts = []
    for name in (name for name in measures if table.find(name) is not None):
        typed = table.codes(name).str.casefold().str.lstrip("'")
        yes, no = typed.str.fullmatch(_YES), typed.str.fullmatch(_NO)
        if (odd := ~(yes | no | typed.map(canonical).isin(NOT_RATED - {"none"}))).any():
            raise InputError(
                f"'{name}' is not 1, 0, yes or no in {rows_named(typed.index[odd])}. Mend or clear it."
            )
        if yes.any() and not (yes.all() or no.any() or coder == votes.SETTLED):
            raise InputError(
                f"'{name}' is never 0, and is blank in {rows_named(typed.index[~yes])}. Type 0 for no."
            )
        if (yes | no).any():
            own = drawn.to_frame().assign(
                measure=name, coder=coder, code=(1.0 * yes).where(yes | no).set_axis(rows)
            )
            parts.append(own.reset_index(names="row"))
    if not parts:
        raise InputError(
            "It holds no codes. Give the sheet that was filled in, and --examples for your own measures."
        )
    known = {table.find(name) for name in ("item", "comment", "note", "disputed", *measures)}
    for name in (name for place, name in enumerate(table.names) if name and place not in known):
        sample.notes.append(
            f"{path.name}: the column '{name}' is no measure of this study, and was not read."
        )
    return parts


def _sample_of(table: Table, sample: Sample) -> tuple[pd.Series, pd.Series]:
    """What was drawn of the rows that the study uses, and the table's row for each of the sheet's."""
    items = table.codes("item")
    seed, size = items.str.extract(_ITEM).fillna(0).astype(int).mode().iloc[0]
    order, drawn = _in_order_of_drawing(sample, seed, size), draw(sample, seed, size)
    rows = items.map(pd.Series(order.index, order))
    used = rows.isin(sample.used.index)
    if (foreign := rows.isna() | (used & ~rows.isin(drawn.index))).any():
        raise InputError(
            f"The item in {rows_named(items.index[foreign])} is not in the sample that this table gives. Leave "
            "items as they were, and give the table, the --text columns and the rows that the sheets were made from."
        )
    rating_sheets.check_items(
        table, rows, sample, "Copy it back from a fresh sheet, and sort only whole rows."
    )
    if (
        not used.all()
    ):  # The study has been narrowed since, and what is left of a random sample is one too.
        last = order[order.isin(items)].index[-1]
        drawn = drawn[drawn.isin(order.loc[:last])]
    return drawn, rows


def _in_order_of_drawing(sample: Sample, seed: int, size: int) -> pd.Series:
    """An item for every row of the table. Only letters count, so that a comment may be tidied differently later."""
    letters = sample.rows["comment"].str.replace(r"[\W\d]+", "", regex=True).str.casefold()
    repeats = letters.groupby(letters).cumcount().astype(str)
    secret = hashing.key(
        sorted(set(letters.str[:30]))[-8:]
    )  # Else a ticket could confirm a guess at a masked name.
    tickets = (f"{secret} {seed} " + repeats + " " + letters).map(hashing.key)
    return f"{rating_sheets.CODING_ITEM}{seed}-{size}-" + tickets.sort_values().str[-12:].rename(
        "item"
    )
