"""A table of codes has a row for each drawn comment, measure and coder. Its `code` is 1, 0, or NaN where skipped."""

import pandas as pd

from faintpraise.small_cells import enough

NO_CODING = pd.DataFrame(columns=["row", "item", "measure", "coder", "code"])
SETTLED = 0  # The `coder` of a code that was agreed afterwards. It overrules the others, and is no part of alpha.
UNEVEN = "The skipped comments fall mostly on one group, which can bias the corrected gap. Have them coded."


def by_coder(coding: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A column for each coder, with the codes as they were first given."""
    own = coding[(coding["measure"] == measure) & (coding["coder"] != SETTLED)]
    return own.pivot(index="row", columns="coder", values="code")


def by_measure(coding: pd.DataFrame | None) -> dict[str, pd.Series]:
    """One code for each drawn comment: the settled one, or else the majority's. An even split counts half."""
    codes = {}
    for measure, own in () if coding is None else coding.groupby("measure", sort=False):
        share = by_coder(own, measure).mean(axis=1)
        settled = own[own["coder"] == SETTLED].groupby("row")["code"].last()
        codes[measure] = settled.combine_first(share.where(share == 0.5, share.round()))
    return codes


def skips_are_uneven(code: pd.Series, rows: pd.DataFrame, groups: list[str]) -> bool:
    """Whether some group's comments were skipped more often than the rest, beyond chance."""
    from scipy.stats import fisher_exact

    drawn, skipped = rows.loc[code.index], code.isna()
    sides = [
        drawn[column] == level for column in groups for level in drawn[column].dropna().unique()
    ]
    tables = [pd.crosstab(side, skipped) for side in sides if enough(drawn[side & skipped])]
    return any(
        table.shape == (2, 2) and fisher_exact(table, "greater").pvalue < 0.05 / len(sides)
        for table in tables
    )


def disagreements(coding: pd.DataFrame, masked: pd.Series) -> pd.DataFrame:
    """A sheet of the comments on which coders differ, with a blank column per measure in which to settle them."""
    given = (
        coding[coding["coder"] != SETTLED]
        .groupby(["row", "item", "measure"])["code"]
        .agg(["sum", "count"])
    )
    rows = []
    for (row, item), split in given.query("0 < sum < count").groupby(["row", "item"]):
        said = [
            f"{measure}: {yes:.0f} of {coders} said yes"
            for (*_, measure), yes, coders in split.itertuples()
        ]
        rows.append([item, masked[row], "; ".join(said)])
    return pd.DataFrame(rows, columns=["item", "comment", "disputed"]).assign(
        **dict.fromkeys(coding["measure"], "")
    )
