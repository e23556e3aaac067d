"""A manuscript's Table 1: each group's counts, spread and missing values. Nothing in it is adjusted."""

import numpy as np
import pandas as pd

from faintpraise.analysis.finding import Results, people
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.phrases import DASH, has_rating, number, percent, rating_digits
from faintpraise.privacy import enough, none_small

_UNRATED = ("missing_rating", "missing_code", "not_rated", "damaged_rating")
_UNWRITTEN = ("empty_comment", "damaged_comment")
_ACCOUNTED_FOR = (*_UNRATED, *_UNWRITTEN, "not_selected")
_ACROSS = 5
_ENOUGH_BLUR = 50  # Rows times their SD in steps. From there, a tenth of a step hides five people a step away.


def spread(data: Dataset) -> list[Results]:
    """What Table 1 needs besides `sample.levels`, for each level that may be shown."""
    about, found = people(data), []
    for one in about["levels"]:
        rows = data.table[data.table[one["column"]] == one["level"]]
        if enough(rows):
            figures = dict(
                zip(["q1_words", "median_words", "q3_words"], rows["length"].quantile([0.25, 0.5, 0.75]), strict=True)
            )
            figures["sd_words"] = rows["length"].std()
            figures["sd_rating"] = _sd_of_ratings(rows, about["rating_scale"]["step"]) if data.has_rating else None
            figures["unknown"] = {name: rows[f"adjust:{name}"].isna().sum() for name in data.settings.adjust}
            found.append({"column": one["column"], "level": one["level"]} | figures)
    return found


def _sd_of_ratings(rows: pd.DataFrame, step: float) -> float | None:
    """With the size and the mean, an exact SD would give away the bars of a short scale that its chart leaves out."""
    sd = rows["rating"].std()
    has_few_points = rows["rating"].nunique() <= 11
    if has_few_points and not none_small(rows, ["rating"]) and len(rows) * sd / step < _ENOUGH_BLUR:
        return None
    return round(sd, 1 - int(np.floor(np.log10(step))))


def tidy(results: Results) -> pd.DataFrame:
    """A row per level. One with fewer than five people has no figures."""
    sample, rows = results["sample"], []
    spreads = {(one["column"], one["level"]): dict(one) for one in sample.get("spread", ())}
    for one in sample["levels"]:
        row = one | spreads.get((one["column"], one["level"]), {})
        row |= {f"unknown:{name}": amount for name, amount in row.pop("unknown", {}).items()}
        reasons = results["data"]["excluded_by_group"].get(one["column"], {}).get(one["level"])
        if reasons is not None and one["comments"]:
            row["excluded_no_comment"] = sum(reasons.get(why, 0) for why in _UNWRITTEN)
            row["excluded_other"] = sum(rows for why, rows in reasons.items() if why not in _ACCOUNTED_FOR)
            if has_rating(results):
                row["excluded_no_rating"] = sum(reasons.get(why, 0) for why in _UNRATED)
        rows.append(row if sample["subjects"] else row | {"subjects": None})
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def tables(results: Results) -> list[Table]:
    """The groups are columns, so each attribute has its own part, and one with many levels has several."""
    found: list[Table] = []
    for column, levels in tidy(results).groupby("column", sort=False):
        for start in range(0, len(levels), _ACROSS):
            some = levels.iloc[start : start + _ACROSS].to_dict("records")
            cells = [_cells(one, results) for one in some]
            rows = [[name, *(one[name] for one in cells)] for name in cells[0]]
            rows = [row for row in rows if set(row[1:]) != {DASH}]
            caption = f"Table 1{' (continued)' if found else ''}. The sample by {column}, unadjusted."
            if any(DASH in cell for row in rows for cell in row) or any(pd.isna(one.get("comments")) for one in some):
                caption += " A dash, or a missing group, stands for figures withheld to protect fewer than five people."
            found.append(Table(caption, ["", *(one["level"] for one in some)], rows))
    return [table for table in found if table]


def _cells(one: Results, results: Results) -> dict[str, str]:
    def figure(key: str, digits: int = 0) -> str:
        return number(one.get(key), digits)

    def beside(first: str, second: str) -> str:
        return DASH if first == DASH else f"{first} ({second})"

    digits, share = rating_digits(results), one.get("masked_share")
    return {
        "Comments, n": figure("comments"),
        "People evaluated, n": figure("subjects"),
        "Assessors, n": figure("assessors"),
        "Rating, mean (SD)": beside(figure("mean_rating", digits), figure("sd_rating", digits - 1)),
        "Words, mean (SD)": beside(figure("mean_words", 1), figure("sd_words", 1)),
        "Words, median (quartiles)": beside(figure("median_words"), f"{figure('q1_words')} to {figure('q3_words')}"),
        "Words masked": percent(None if pd.isna(share) else share, 1),
        "Missing rating (excluded), n": figure("excluded_no_rating"),
        "Missing comment (excluded), n": figure("excluded_no_comment"),
        "Other exclusions, n": figure("excluded_other"),
        **{f"Missing {name} (kept), n": figure(f"unknown:{name}") for name in results["sample"]["covariates"]},
    }
