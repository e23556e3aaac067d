"""A manuscript's Table 1: each group's counts, spread and missing values. Nothing is adjusted."""

from collections.abc import Iterator

import pandas as pd

from faintpraise.display.blocks import Table
from faintpraise.display.phrases import DASH, column_name, number, percent
from faintpraise.results import Results
from faintpraise.results.record import Row
from faintpraise.results.study import Sample

_UNRATED = ("missing_rating", "missing_code", "not_rated", "damaged_rating")
_UNWRITTEN = ("empty_comment", "damaged_comment")
_MOST_ACROSS = 5


def tidy(results: Results) -> pd.DataFrame:
    """Table 1's numbers.

    Args:
        results: The study's.

    Returns:
        A row for each group. One with fewer than five people has no figures.
    """
    sample = results.sample
    spreads = {(spread["column"], spread["level"]): spread for spread in sample.spread}
    rows = []
    for group in sample.levels:
        row = group.row() | spreads.get((group.column, group.level), {})
        row |= {f"unknown:{name}": rows for name, rows in row.pop("unknown", {}).items()}
        reasons = results.data.excluded_by_group.get(group.column, {}).get(group.level)
        if reasons is not None and group.comments:
            row |= _excluded(reasons, sample)
        if not sample.subjects:
            row["subjects"] = None
        rows.append(row)
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def _excluded(reasons: dict[str, int], sample: Sample) -> Row:
    unwritten = sum(reasons.get(why, 0) for why in _UNWRITTEN)
    unrated = sum(reasons.get(why, 0) for why in _UNRATED)
    lost = sum(reasons.values()) - reasons.get("not_selected", 0)
    return {
        "excluded_no_comment": unwritten,
        "excluded_other": lost - unwritten - unrated,
        "excluded_no_rating": unrated if sample.has_rating else None,
    }


def tables(results: Results) -> list[Table]:
    """Lay out Table 1, with the groups as columns.

    Args:
        results: The study's.

    Returns:
        A part for each column of groups, or several for one with many levels.
    """
    parts: list[Table] = []
    for column, groups in _groups_across(results):
        cells = pd.DataFrame(dict(_cells(group, results.sample)) for group in groups).fillna(DASH)
        rows = [[name, *row] for name, row in cells.items() if set(row) - {DASH, "0"}]

        continued = " (continued)" if parts else ""
        caption = f"Table 1{continued}. The sample by {column_name(column)}, unadjusted."
        has_a_dash = any(DASH in cell for row in rows for cell in row)
        if has_a_dash or any(pd.isna(group.get("comments")) for group in groups):
            caption += (
                " A dash, or a missing group, stands for figures withheld to protect fewer than "
                "five people."
            )
        if rows:
            parts.append(
                Table(caption, ["", *(group["level"] or "Total" for group in groups)], rows)
            )
    return parts


def _groups_across(results: Results) -> Iterator[tuple[str, list[Row]]]:
    """As many groups as fit across the page. A column that is no intersection ends in a total."""
    total = results.sample.total
    for column, table in tidy(results).groupby("column", sort=False):
        groups = table.to_dict("records")
        if total and column in results.data.groups:
            excluded = _excluded(results.data.excluded, results.sample)
            groups.append(total | excluded | {"column": column, "level": None})
        for start in range(0, len(groups), _MOST_ACROSS):
            yield column, groups[start : start + _MOST_ACROSS]


def _cells(group: Row, sample: Sample) -> Iterator[tuple[str, str]]:
    """Each row's name, and this group's cell in it."""

    def figure(key: str, digits: int = 0) -> str:
        return number(group.get(key), digits)

    digits = sample.rating_digits
    yield "Comments, n", figure("comments")
    yield "People evaluated, n", figure("subjects")
    yield "Writers, n", figure("assessors")
    rating = _beside(figure("mean_rating", digits), figure("sd_rating", digits - 1))
    yield "Rating, mean (SD)", rating
    yield "Words, mean (SD)", _beside(figure("mean_words", 1), figure("sd_words", 1))
    quartiles = f"{figure('q1_words')} to {figure('q3_words')}"
    yield "Words, median (quartiles)", _beside(figure("median_words"), quartiles)

    for split in sample.splits:
        if split["column"] != group["column"] or split["level"] != group["level"]:
            continue
        if "category" in split:
            share = percent(split["comments"] / group["comments"])
            yield f"{split['by']}: {split['category']}, n (%)", f"{split['comments']:,} ({share})"
        else:
            amount = _beside(number(split["mean"], 1), number(split["sd"], 1))
            yield f"{split['by']}, mean (SD)", amount

    yield "Excluded for no rating, n", figure("excluded_no_rating")
    yield "Excluded for no comment, n", figure("excluded_no_comment")
    yield "Other exclusions, n", figure("excluded_other")


def _beside(first: str, second: str) -> str:
    return DASH if first == DASH else f"{first} ({second})"
