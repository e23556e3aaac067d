"""A manuscript's Table 1: each group's counts, spread and missing values, and the total. Nothing in it is adjusted."""

import pandas as pd

from faintpraise.display.blocks import Table
from faintpraise.display.phrases import (
    DASH,
    column_name,
    has_rating,
    number,
    percent,
    rating_digits,
)
from faintpraise.gaps.outcome import Results

_UNRATED = ("missing_rating", "missing_code", "not_rated", "damaged_rating")
_UNWRITTEN = ("empty_comment", "damaged_comment")
_ACCOUNTED_FOR = (*_UNRATED, *_UNWRITTEN, "not_selected")
_ACROSS = 5


def tidy(results: Results) -> pd.DataFrame:
    """A row per level. One with fewer than five people has no figures."""
    sample, rows = results["sample"], []
    spreads = {
        (spread["column"], spread["level"]): dict(spread) for spread in sample.get("spread", ())
    }
    for level in sample["levels"]:
        row = level | spreads.get((level["column"], level["level"]), {})
        row |= {f"unknown:{name}": amount for name, amount in row.pop("unknown", {}).items()}
        reasons = results["data"]["excluded_by_group"].get(level["column"], {}).get(level["level"])
        if reasons is not None and level["comments"]:
            row |= _excluded(reasons, results)
        rows.append(row if sample["subjects"] else row | {"subjects": None})
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def _excluded(reasons: dict[str, int], results: Results) -> Results:
    return {
        "excluded_no_comment": sum(reasons.get(why, 0) for why in _UNWRITTEN),
        "excluded_other": sum(rows for why, rows in reasons.items() if why not in _ACCOUNTED_FOR),
        "excluded_no_rating": sum(reasons.get(why, 0) for why in _UNRATED)
        if has_rating(results)
        else None,
    }


def tables(results: Results) -> list[Table]:
    """The groups are columns, so each attribute has its own part, and one with many levels has several."""
    parts: list[Table] = []
    total = results["sample"].get("total")
    for column, rows_of_levels in tidy(results).groupby("column", sort=False):
        levels = rows_of_levels.to_dict("records")
        if total and column in results["data"]["groups"]:
            levels.append(
                total
                | _excluded(results["data"]["excluded"], results)
                | {"column": column, "level": None}
            )
        for start in range(0, len(levels), _ACROSS):
            some = levels[start : start + _ACROSS]
            cells = [_cells(level, results) for level in some]
            names = dict.fromkeys(name for own in cells for name in own)
            rows = [[name, *(own.get(name, DASH) for own in cells)] for name in names]
            rows = [row for row in rows if not set(row[1:]) <= {DASH, "0"}]
            caption = f"Table 1{' (continued)' if parts else ''}. The sample by {column_name(column)}, unadjusted."
            if any(DASH in cell for row in rows for cell in row) or any(
                pd.isna(row.get("comments")) for row in some
            ):
                caption += " A dash, or a missing group, stands for figures withheld to protect fewer than five people."
            if rows:
                parts.append(
                    Table(caption, ["", *(level["level"] or "Total" for level in some)], rows)
                )
    return parts


def _cells(level: Results, results: Results) -> dict[str, str]:
    def figure(key: str, digits: int = 0) -> str:
        return number(level.get(key), digits)

    def beside(first: str, second: str) -> str:
        return DASH if first == DASH else f"{first} ({second})"

    digits = rating_digits(results)
    cells = {
        "Comments, n": figure("comments"),
        "People evaluated, n": figure("subjects"),
        "Writers, n": figure("assessors"),
        "Rating, mean (SD)": beside(figure("mean_rating", digits), figure("sd_rating", digits - 1)),
        "Words, mean (SD)": beside(figure("mean_words", 1), figure("sd_words", 1)),
        "Words, median (quartiles)": beside(
            figure("median_words"), f"{figure('q1_words')} to {figure('q3_words')}"
        ),
    }
    for split in results["sample"].get("splits", ()):
        if (split["column"], split["level"]) != (level["column"], level["level"]):
            continue
        if "category" in split:
            share = percent(split["comments"] / level["comments"])
            cells[f"{split['by']}: {split['category']}, n (%)"] = f"{split['comments']:,} ({share})"
        else:
            cells[f"{split['by']}, mean (SD)"] = beside(
                number(split["mean"], 1), number(split["sd"], 1)
            )
    return cells | {
        "Excluded for no rating, n": figure("excluded_no_rating"),
        "Excluded for no comment, n": figure("excluded_no_comment"),
        "Other exclusions, n": figure("excluded_other"),
    }
