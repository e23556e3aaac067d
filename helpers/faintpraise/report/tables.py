"""The results as tables, for the notebooks and the report alike."""

from typing import Any

from faintpraise.display.blocks import Block, Bullets, Table, Text
from faintpraise.display.phrases import (
    DASH,
    VERDICTS,
    below,
    estimate,
    listing,
    number,
    p_value,
    percent,
    signed,
    versus,
)
from faintpraise.reading.sample import REASONS
from faintpraise.stats.clustered import margin

Results = dict[str, Any]
_FULL_THEME_TABLE = 24


def sample(results: Results) -> list[Block]:
    about = results["sample"]
    rows = [
        [
            one["level"] + f" ({one['column']})" * (len(results["data"]["groups"]) > 1),
            *(number(one[key], 0) for key in ("comments", "subjects", "assessors")),
            number(one["mean_rating"]),
            number(one["mean_words"], 1),
            percent(one["masked_share"], 1),
        ]
        for one in about["levels"]
    ]
    header = ["Group", "Comments", "People", "Assessors", "Mean rating", "Mean words", "Words masked"]
    caption = "The sample by group. A dash means not known, or withheld for fewer than five people."
    return [Table(caption, header, rows), Text(f"The rating scale is {about['scale']}.")]


def exclusions(results: Results) -> list[Block]:
    data = results["data"]
    column, groups = next(iter(data["excluded_by_group"].items()))
    groups = {level: reasons for level, reasons in groups.items() if reasons is not None}

    def line(label: str, total: int, counts: list[int | None]) -> list[str]:
        return [label, number(total, 0), *(number(one, 0) for one in counts[:6])]

    used = [data["groups"][column].get(level, {"rows": 0})["rows"] for level in groups]
    read = [kept + sum(reasons.values()) for kept, reasons in zip(used, groups.values(), strict=True)]
    rows = [line("Rows read", data["rows_read"], read)]
    for reason, total in data["excluded"].items():
        rows.append(
            line(f"Excluded: {REASONS[reason]}", total, [reasons.get(reason, 0) for reasons in groups.values()])
        )
    rows.append(line("Rows used", data["rows_used"], used))
    notes = results["sample"]["notes"]
    return [
        Table(f"From rows read to rows used, by {column}", ["", "All", *list(groups)[:6]], rows),
        *[Bullets(notes)] * bool(notes),
    ]


def leakage(results: Results) -> Table:
    rows = [
        [
            versus(one, results),
            number(one["auc_before"]),
            number(one["auc_after"]),
            listing(one["words"], 8) or "none found",
        ]
        for one in results["leakage"]
    ]
    caption = "Can a probe tell the group from the text? An AUC of 0.5 is chance, and 1 is certainty."
    return Table(caption, ["Comparison", "AUC before masking", "AUC after", "Words that still reveal the group"], rows)


def agreement(results: Results) -> list[Block]:
    found = results["agreement"]
    if found is None:
        return [Text("No annotations were given, so human agreement was not measured.")]
    alphas = [
        [
            level.capitalize(),
            number(value, 3),
            " to ".join(number(end, 3) for end in found["interval"].get(level, [None])),
        ]
        for level, value in found["alpha"].items()
    ]
    annotators = [
        [one["annotator"], number(one["rated"], 0), percent(one["accuracy"], 1)] for one in found["annotators"]
    ]
    caption = (
        f"Krippendorff's alpha over {found['units']:,} comments" + " (simulated annotators)" * results["synthetic"]
    )
    raw = f"Raw agreement between pairs of annotators is {percent(found['raw_agreement'])}."
    return [
        Table(caption, ["Level", "Alpha", "95% bootstrap interval"], alphas),
        Text(f"{found['undefined']}. {raw}" if found["undefined"] else raw),
        Table(
            "How often each annotator gave the assessor's rating",
            ["Annotator", "Comments rated", "Accuracy"],
            annotators,
        ),
    ]


def estimates(results: Results) -> list[Block]:
    def cell(one: dict[str, Any], name: str) -> str:
        if not one[name]:
            return DASH
        gap, half = one[name]["gap"], float(margin(one[name]["se"], one["df"]))
        return estimate({"gap": gap, "low": gap - half, "high": gap + half})

    comparisons = results["audit"]["comparisons"]
    rows = [
        [
            versus(one, results),
            *(cell(one, name) for name in ("forward", "reverse", "corrected")),
            number(one["ruled_out"]),
            p_value(one["p_holm"]),
            VERDICTS[one["verdict"]],
        ]
        for one in comparisons
    ]
    header = ["Comparison", "Forward", "Reverse", "Corrected", "Ruled out beyond", "p (Holm)", "Verdict"]
    caption = "The audit's estimates in rating points, with 95% intervals. Positive: the group's comments read worse."
    reasons = [f"{versus(one, results)}: {one['reason']}." for one in comparisons if one["reason"]]
    return [Table(caption, header, rows), *[Bullets(reasons)] * bool(reasons)]


def outcomes(results: Results) -> Table:
    kinds = {
        "rating": ("Rating (points)", 2, 1),
        "length": ("Length at the same rating (words)", 1, 1),
        "empty_comment": ("Empty comments (percentage points)", 1, 100),
        "assessor_interaction": ("Forward gap by assessor group, {assessor_group} (points)", 2, 1),
    }
    tested = [one for one in results["audit"]["outcomes"] if one["gap"] or one["se"]]
    rows = [
        [versus(one, results), label.format(**one), estimate(one, digits, scale), p_value(one["p_holm"])]
        for name, (label, digits, scale) in kinds.items()
        for one in tested
        if one["outcome"] == name
    ]
    caption = "Other gaps, group minus reference, with clustered errors. Untested or constant outcomes are left out."
    return Table(caption, ["Comparison", "Outcome", "Gap (95% interval)", "p (Holm)"], rows)


def themes(results: Results) -> list[Block]:
    tested = [one for one in results["audit"]["themes"] if one["p"] is not None]
    caption = "Themes at the same rating and length, with 95% intervals. † Too rare to adjust: Fisher's test on people."
    if len(tested) > _FULL_THEME_TABLE:
        strongest = sorted(tested, key=lambda one: one["p"])
        tested = strongest[: max(12, sum(below(one["p_holm"]) for one in tested))]
        caption += " The strongest results are listed; tables/theme_gaps.csv has all."

    def odds(one: dict[str, Any]) -> str:
        ends = f" ({number(one['odds_low'])} to {number(one['odds_high'])})" if one["adjusted"] else ""
        return number(one["odds_ratio"]) + ends

    several = len({versus(one, results) for one in results["audit"]["themes"]}) > 1
    rows = [
        [
            one["theme"] + " †" * (not one["adjusted"]) + f": {versus(one, results)}" * several,
            *(percent(one[side], 1) for side in ("share_group", "share_reference")),
            estimate(one, 1, 100),
            odds(one),
            p_value(one["p_holm"]),
        ]
        for one in tested
    ]
    sides = ["Group", "Reference"] if several or not tested else [tested[0]["group"], tested[0]["reference"]]
    header = ["Theme", *sides, "Gap (percentage points)", "Odds ratio", "p (Holm)"]
    return [Table(caption, header, rows)] if rows else []


def theme_words(results: Results) -> list[Block]:
    about = results["dictionary"]
    found = {name: [one for one in about["words"] if one["theme"] == name] for name in about["themes"]}
    rows = [
        [name, ", ".join(f"{one['word']} ({one['comments']:,})" for one in own[:8])]
        for name, own in found.items()
        if own
    ]
    table = Table("The commonest words behind each theme, with the comments that hold them", ["Theme", "Words"], rows)
    return [Text(f"Themes come from {about['origin']}. {about['note'] or ''}"), *[table] * bool(rows)]


def paper_tests(results: Results) -> list[Block]:
    paper = results["paper"]
    outcome = {"rating": "Rating (all rows)", "prediction": "Prediction (held out)", "residual": "Residual (held out)"}
    rows = [[label, signed(paper[name]["difference"], 3), p_value(paper[name]["p"])] for name, label in outcome.items()]
    found: list[Block] = [
        Table(f"The paper's t-tests: {versus(paper, results)}", ["Outcome", "Difference (points)", "p"], rows)
    ]
    for name, test in (paper["cells"] or {}).items():
        pairs = [[one["a"], one["b"], signed(one["difference"], 3), p_value(one["p"])] for one in test["pairs"]]
        caption = f"The paper's test of {name}s by assessor and subject group: Tukey's pairs"
        caption += f" (ANOVA p: {p_value(test['anova_p'])})"
        found += [Table(caption, ["Cell", "Minus cell", "Difference (points)", "p"], pairs)] * bool(pairs)
        if test["too_small"]:
            found.append(
                Text(f"Cells of {name}s with fewer than five people are left out: {'; '.join(test['too_small'])}.")
            )
    return found


def paper_themes(results: Results) -> list[Block]:
    paper, found = results["paper"], []
    for who, tests, sides in (
        ("subject", paper["themes"], paper),
        ("assessor", paper["assessor_themes"], paper["assessor_groups"]),
    ):
        rows = [
            [
                one["theme"],
                number(one["percent_group"], 1),
                number(one["percent_reference"], 1),
                number(one["odds_ratio"]),
                p_value(one["p_holm"]),
            ]
            for one in tests or ()
            if one["p"] is not None
        ]
        if rows:
            header = ["Theme", f"{sides['group']} (%)", f"{sides['reference']} (%)", "Odds ratio", "p (Holm)"]
            found.append(Table(f"The paper's Table 2, by the {who}'s group: Fisher's exact test", header, rows))
    return list(found)
