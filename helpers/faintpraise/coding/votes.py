"""From several coders' codes to one for each comment.

A table of codes has a row for each drawn comment, measure and coder. Its `code` is 1, 0, or NaN
where the coder skipped the comment. Where passages were coded, it has a row for each of those, with
its `text` and its `passages.NUMBERS`.
"""

import pandas as pd

from faintpraise.coding import passages
from faintpraise.small_cells import enough

NO_CODING = pd.DataFrame(columns=["row", "item", "measure", "coder", "code"])
# The `coder` of a code agreed afterwards. It overrules the others, and is no part of alpha.
SETTLED = 0
UNEVEN = (
    "The skipped comments fall mostly on one group, which can bias the corrected gap. Have them "
    "coded."
)


def by_coder(coding: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Lay one measure's codes side by side, as they were first given.

    Args:
        coding: A table of codes.
        measure: The measure's name.

    Returns:
        A row for each drawn comment, or by row and passage for each of those, and a column for each
        coder. The settled codes are left out.
    """
    own = coding[(coding["measure"] == measure) & (coding["coder"] != SETTLED)]
    return own.pivot(index=_coded_by(own), columns="coder", values="code")


def by_measure(coding: pd.DataFrame | None) -> dict[str, pd.Series]:
    """Give each drawn comment one code: the settled one, or else the majority's.

    Args:
        coding: A table of codes, or None if nothing was coded.

    Returns:
        Each measure's codes, by the table's row. An even split counts half, and a comment that
        everyone skipped is NaN. Of a letter coded in passages, it is that of the likeliest ones.
    """
    if coding is None:
        return {}

    codes = {}
    for measure, own in coding.groupby("measure", sort=False):
        codes[measure] = _of_letters(own)["likeliest"] if _in_passages(own) else _agreed(own)
    return codes


def read_whole(coding: pd.DataFrame | None, measure: str) -> pd.Series | None:
    """Give the codes of the letters of which every passage was coded.

    Args:
        coding: A table of codes, or None.
        measure: The measure's name.

    Returns:
        Their codes by the table's row, or None unless the measure was coded in passages.
    """
    own = NO_CODING if coding is None else coding[coding["measure"] == measure]
    return _of_letters(own).dropna()["whole"] if _in_passages(own) else None


def _in_passages(own: pd.DataFrame) -> bool:
    return "passage" in own and bool(own["passage"].notna().any())


def _coded_by(own: pd.DataFrame) -> list[str]:
    return ["row", "passage"] if _in_passages(own) else ["row"]


def _agreed(own: pd.DataFrame) -> pd.Series:
    """One code for each comment or passage, from the rows of one measure."""
    share = by_coder(own, own["measure"].iloc[0]).mean(axis=1)
    majority = share.where(share == 0.5, share.round())
    settled = own[own["coder"] == SETTLED].groupby(_coded_by(own))["code"].last()
    return settled.combine_first(majority)


def _of_letters(own: pd.DataFrame) -> pd.DataFrame:
    numbers = own.groupby(["row", "passage"])[["likeliest", "passages"]].max()
    return passages.by_letter(numbers.assign(code=_agreed(own)).reset_index())


def skips_are_uneven(code: pd.Series, rows: pd.DataFrame, groups: list[str]) -> bool:
    """Test whether the coders skipped some group's comments more often than the rest.

    Args:
        code: One measure's codes, as `by_measure` gives them.
        rows: The study's rows.
        groups: The columns of `rows` that hold groups.

    Returns:
        Whether they did beyond chance, for a group in which enough people's comments were skipped
        to say so.
    """
    from scipy.stats import fisher_exact

    drawn = rows.loc[code.index]
    skipped = code.isna()
    members = pd.get_dummies(drawn[groups].astype(object))  # A column for each group.
    for _, is_member in members.items():
        counts = pd.crosstab(is_member, skipped)
        can_be_tested = counts.shape == (2, 2) and enough(drawn[is_member & skipped])
        if can_be_tested and fisher_exact(counts, "greater").pvalue < 0.05 / members.shape[1]:
            return True
    return False


def disagreements(coding: pd.DataFrame, masked: pd.Series) -> pd.DataFrame:
    """Make a sheet on which to settle the comments where the coders differ.

    Args:
        coding: A table of codes.
        masked: The masked comments, by the table's row.

    Returns:
        Each such comment's `item`, the `comment`, what is `disputed`, and a blank column for each
        measure.
    """
    given = coding[coding["coder"] != SETTLED]
    counts = given.groupby(["row", "item", "measure"])["code"].agg(yes="sum", coders="count")

    passage_of = given.set_index("item")["text"].dropna().to_dict() if "text" in given else {}
    rows = []
    for (row, item), split in counts.query("0 < yes < coders").groupby(["row", "item"]):
        said = [
            f"{one.measure}: {one.yes:.0f} of {one.coders} said yes"
            for one in split.reset_index().itertuples()
        ]
        rows.append([item, passage_of.get(item, masked[row]), "; ".join(said)])

    sheet = pd.DataFrame(rows, columns=["item", "comment", "disputed"])
    return sheet.assign(**dict.fromkeys(coding["measure"], ""))
