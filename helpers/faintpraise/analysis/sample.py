"""Who is in the sample, and which rows were left out."""

import numpy as np
import pandas as pd

from faintpraise.analysis import group_summaries
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Bullets, Table
from faintpraise.display.charts import Chart, colours, styled, wrap
from faintpraise.display.phrases import count, has_rating, listing, number
from faintpraise.gaps.doubts import people_may_recur
from faintpraise.gaps.finding import Analysis, Finding, Grave, Minor, Results, merged, people
from faintpraise.privacy.open_ratings import bands, open_details
from faintpraise.reading import summary
from faintpraise.reading.sample import REASONS, Sample
from faintpraise.reading.selection import withheld
from faintpraise.small_cells import enough

FEW_PEOPLE = 30
_NO_LOSS = ("not_selected", "repeated_evaluation")


def describe(data: Dataset) -> Finding:
    in_words = (
        summary.scale_in_words(data.table["rating"], data.labels) if data.has_rating else None
    )
    more = {"scale": in_words, "labels": list(data.labels.items())} | group_summaries.describe(data)
    read: Results = {
        key: data.known[key] for key in ("data", "masking", "sample") if key in data.known
    }
    own = merged(
        {"sample": {"notes": []}}, read or _as_stored(data), {"sample": people(data) | more}
    )
    _as_published(own, data)
    return ANALYSIS.found(
        data, own, draw=[lambda results: rating_shares(data, results)] if data.has_rating else []
    )


def _as_published(results: Results, data: Dataset) -> None:
    """Reading described every row. Figures that differ from the others by a few people would expose them."""
    results["data"]["mean_words"] = (
        round(float(data.table["length"].mean()), 12) if enough(data.table) else None
    )
    for column, levels in zip(data.groups, results["data"]["groups"].values(), strict=True):
        for about in results["sample"]["levels"]:
            if about["column"] == column:
                mean = about["mean_rating"] and round(about["mean_rating"], 12)
                levels[about["level"]] = {
                    "rows": about["comments"],
                    "subjects": about["subjects"],
                    "mean_rating": mean,
                }


def _as_stored(data: Dataset) -> Results:
    """Rows that were chosen after reading are accounted for from here on."""
    reason = np.where(data.rows["empty_comment"] == 1, "empty_comment", "")
    rows = data.rows.assign(reason=reason, comment=data.rows["masked"])
    rows = rows.rename(columns={column: f"group:{column}" for column in data.groups})
    return {
        "data": summary.describe(
            Sample(rows, "", references=dict.fromkeys(data.groups)), hide_counts=True
        )
    }


@styled()
def rating_shares(data: Dataset, results: Results) -> list[Chart]:
    charts, table = [], data.table.assign(band=bands(data))
    for place, (column, rows) in enumerate(open_details(data).bars.items(), 1):
        counts = rows.groupby([column, "band"], observed=True).size()
        if counts.empty:
            continue
        shares = 100 * counts.div(table[column].value_counts(), level=0)
        numbers = (
            shares.rename_axis(["group", "rating"])
            .reset_index(name="percent")
            .assign(comments=counts.to_numpy())
        )
        palette = colours(results, column, set(numbers["group"]))
        name = "ratings" if place == 1 else f"ratings_{place}"
        chart = Chart(name, 2.5 + 0.22 * len(palette), numbers, results["synthetic"])
        axes, names, width = chart.subplots(), table["band"].cat.categories, 0.8 / len(palette)
        for at, (level, colour) in enumerate(palette.items()):
            heights = shares.loc[level].reindex(names, fill_value=0)
            lacking = (
                "not shown" if heights.sum() < 99.999 else ""
            )  # A missing bar must not read as none.
            labels = counts.loc[level].map("{:,}".format).reindex(names, fill_value=lacking)
            bars = axes.bar(
                np.arange(len(names)) - 0.4 + at * width, heights, width, align="edge", color=colour
            )
            axes.bar_label(bars, list(labels), rotation=90, padding=2, color=colour, fontsize=8)
        axes.margins(y=0.2)
        axes.set_xticks(range(len(names)), [wrap(band, 90 // len(names)) for band in names])
        axes.set(xlabel="Rating", ylabel="Share of the group's comments (%)")
        chart.key(axes.containers, list(palette), column)
        guide = "Each bar is a share of that group's comments, with their number above it."
        if len(rows) < table[column].count():
            guide += " Bars for fewer than five people are left out, and so are others that would give them away."
        alt = f"Bar chart of the share of each rating in {len(palette)} groups of {column}."
        charts.append(chart.captioned(f"Ratings by {column}", guide, alt))
    return charts


def scope(results: Results) -> str:
    data = results["data"]
    what = "comments and their ratings" if has_rating(results) else "comments"
    text = f"An audit of {data['rows_used']:,} {what}, by {listing(list(data['groups']))}."
    if has_rating(results):
        text += f" The rating scale is {results['sample']['scale']}."
    text = " ".join(filter(None, [text, which_rating(results)]))
    if not results["sample"].get("english", True):
        text += (
            " The text is not English, and the analyses that are made for English were not tested."
        )
    return text


def selection(results: Results) -> str:
    """The --where conditions in words. A run that was stored without those has only its columns."""
    sample = results["sample"]
    columns = sample.get("selected_by") or results.get("run", {}).get("selected_by", ())
    return ", and ".join(sample.get("selection") or map(withheld, columns))


def which_rating(results: Results) -> str:
    """What "the rating" means, where the form has several."""
    names = results["sample"].get("ratings", ())
    if len(names) < 2:
        return ""
    if main := results["sample"]["main_rating"]:
        return f"Of the {len(names)} ratings, the column '{main}' is the one held equal."
    return f"The rating held equal is the mean of {listing(names, 10)}, which are taken to share a scale."


def exclusions(results: Results) -> list[Block]:
    data = results["data"]
    column, groups = next(iter(data["excluded_by_group"].items()))
    counts = pd.DataFrame(index=["used", *data["excluded"]])
    counts["All"] = pd.Series({"used": data["rows_used"], **data["excluded"]})
    for level in [level for level, reasons in groups.items() if reasons is not None][:6]:
        used = data["groups"][column].get(level, {"rows": 0})["rows"] or 0
        counts[f"{level} "] = pd.Series(
            {"used": used, **groups[level]}
        )  # The space keeps a level apart from "All".
    lines = {
        f"Excluded: {REASONS[reason]}": counts.loc[reason].fillna(0) for reason in data["excluded"]
    }
    lines = {"Rows read": counts.sum(), **lines, "Rows used": counts.loc["used"]}
    rows = [[label, *(number(amount, 0) for amount in line)] for label, line in lines.items()]
    table, notes = (
        Table(f"From rows read to rows used, by {column}", ["", *counts], rows),
        results["sample"]["notes"],
    )
    return [table, Bullets(notes)] if notes else [table]


def _name(level: Results) -> str:
    return f"{level['level']} ({level['column']})"


def cautions(results: Results) -> list[str]:
    sample, data = results["sample"], results["data"]
    said: list[str] = []
    without_figures = [_name(level) for level in sample["levels"] if level["subjects"] is None]
    without_ratings = [_name(level) for level in sample.get("ratings_withheld", ())]
    small = [name for name in without_figures if name not in without_ratings]
    left_out = [name for name in without_figures if name in without_ratings]
    untested = [name for name in without_ratings if name not in without_figures]
    if small:
        said.append(f"Too small to test, with fewer than five people: {listing(small)}.")
    if left_out:
        said.append(
            f"Too small to test without giving away a count of fewer than five people: {listing(left_out)}."
        )
    if untested:
        said.append(
            Grave(
                f"The ratings of {listing(untested)} are not tested, since the figures would give away a count of "
                "fewer than five people at one rating. Add more people, or merge a rare rating with the next."
            )
        )
    if sample.get("some_left_out"):
        said.append(
            Minor(
                "Comments about a few people are in no figure, since the groups' totals would give them away."
            )
        )
    if cells := sample.get("crossed_withheld"):
        said.append(
            f"Not compared: {count(cells, 'crossed group')} with fewer than five people, or from which such a group's "
            "figures would follow by subtraction."
        )
    if few := [
        level for level in sample["levels"] if level["subjects"] and level["subjects"] < FEW_PEOPLE
    ]:
        sizes = [f"{level['level']} ({level['subjects']})" for level in few]
        few_of = "people" if sample["subjects"] else "comments"
        said.append(f"Few {few_of}, so only a large gap could show: {listing(sizes)}.")
    if (sample.get("rating_scale") or {}).get("ceiling"):
        said.append(
            Minor(
                "Many ratings are at the top of the scale, so a gap among the best can stay hidden."
            )
        )
    if people_may_recur(results):
        said.append(
            Grave("People have no ids. If the same ones recur, every range is wider than shown.")
        )
    if sample["assessors"] is None:
        said.append(
            "The writers have no ids. If some wrote mostly about one group, their style can pass for a gap."
        )
    dropped = sum(rows for why, rows in data["excluded"].items() if why not in _NO_LOSS)
    if dropped > 0.2 * (dropped + data["rows_used"]):
        said.append(
            f"{count(dropped, 'row')} could not be used, and may differ from those that were."
        )
    return said


def uneven_exclusions(results: Results) -> list[str]:
    """Reasons that take at least twice the share of one group's rows as of the others', beyond chance."""
    from scipy.stats import fisher_exact

    said = []
    for column, levels in results["data"]["groups"].items():
        reasons = results["data"]["excluded_by_group"][column]
        counts = {
            level: reasons[level] | {"used": about["rows"]}
            for level, about in levels.items()
            if about["rows"]
        }
        table = pd.DataFrame(counts).fillna(0).astype(int).drop(list(_NO_LOSS), errors="ignore")
        for (reason, level), lost in (
            table.drop(["used", "empty_comment"], errors="ignore").stack().items()
        ):
            read, others = table[level].sum(), table.drop(columns=level)
            their_lost, their_read = others.loc[reason].sum(), others.to_numpy().sum()
            lopsided = lost >= 10 and their_read and lost / read >= 2 * their_lost / their_read
            if (
                lopsided
                and fisher_exact(
                    [[lost, read - lost], [their_lost, their_read - their_lost]]
                ).pvalue
                < 0.01
            ):
                said.append(
                    f"Exclusions fall mostly on {level} ({column}): {lost:,} of its {read:,} rows, against "
                    f"{their_lost:,} of the others' {their_read:,}, were left out ({REASONS[reason]})."
                )
    return [Grave(text) for text in said[:3]]


ANALYSIS = Analysis(
    name="sample",
    order=10,
    title="Who is in the sample",
    key="sample.levels",
    sentences=[scope],
    tables=[exclusions],
    figures=("ratings",),
    cautions=[cautions, uneven_exclusions],
    methods=[which_rating],
)
