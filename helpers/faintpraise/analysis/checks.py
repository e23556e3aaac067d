"""Can this study's answer be trusted, and what could it have missed? Both are tried on its own rows."""

from dataclasses import asdict

import pandas as pd

from faintpraise.analysis.mismatch import comparisons_of
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, Dot, Panel, dot_plot
from faintpraise.display.phrases import count, listing, number, percent, versus
from faintpraise.gaps.doubts import failed_placebos
from faintpraise.gaps.finding import Analysis, Finding, Grave, Results
from faintpraise.stats.checks import Checks, check, trials_for


def test(data: Dataset) -> Finding:
    answers = dict(zip(data.pairs, comparisons_of(data), strict=True)) if data.has_rating else {}
    tested = [pair for pair in answers if answers[pair].p is not None]
    table, entries = data.predicted.dropna(subset="prediction") if tested else data.table, []
    trials = trials_for(sum(pair.select(table).sum() for pair in tested))
    for pair, answer in answers.items():
        rows, checks, people = table[pair.select(table)], Checks(), None
        if pair in tested:
            design, (y, h) = (
                pair.design(rows, data.columns),
                rows[["rating", "prediction"]].to_numpy(float).T,
            )
            checks = check(design, y, h, answer.probe_auc, trials, data.settings.seed, len(tested))
            people = rows["subject"].nunique()
        entries.append(pair.labels() | asdict(checks) | {"people": people})
    return ANALYSIS.found(data, {"audit": {"checks": entries}})


def _with(results: Results, key: str) -> list[Results]:
    return [entry for entry in results["audit"]["checks"] if entry[key] is not None]


def sizes(results: Results) -> str:
    """The detectable size or, of several, the smallest and the largest."""
    sized = sorted(_with(results, "detectable"), key=lambda entry: entry["detectable"])
    if len(_with(results, "placebo_rate")) == 1:
        return number(sized[0]["detectable"])
    ends = sized if len(sized) == 1 else [sized[0], sized[-1]]
    return " to ".join(
        f"{number(entry['detectable'])} ({versus(entry, results)})" for entry in ends
    )


def unsized(results: Results) -> str:
    tried, sized = len(_with(results, "placebo_rate")), len(_with(results, "detectable"))
    if not 0 < sized < tried:
        return ""
    return f"In the other {count(tried - sized, 'comparison')}, no planted mismatch was found that reliably."


def detectable(results: Results) -> str:
    if not (sized := _with(results, "detectable")):
        return "No size of mismatch could be detected reliably, so any size may have been missed."
    best = min(sized, key=lambda entry: entry["detectable"])
    size = f"{sizes(results)} rating points"
    text = f"A study like this finds a mismatch of {size} four times in five, and may miss a smaller one."
    that = "that size" if len(sized) == 1 else "the first size"
    if best["people_to_halve"] is None:
        return f"{text} More people alone would not halve {that}, since the groups' ratings differ."
    who = "people" if results["sample"]["subjects"] else "comments"
    return f"{text} About {best['people_to_halve']:,} {who}, in place of {best['people']:,}, would halve {that}."


def placebo(results: Results) -> str:
    if not (tried := _with(results, "placebo_rate")):
        return ""
    rate, trials = pd.DataFrame(tried).agg({"placebo_rate": "mean", "trials": "sum"})
    return (
        f"With the groups dealt out at random, {percent(rate, 1)} of {trials:,.0f} trials gave a mismatch. A sound "
        "test gives up to about 5%."
    )


def cautions(results: Results) -> str:
    high = [
        f"{versus(entry, results)}, {percent(entry['placebo_rate'])}"
        for entry in failed_placebos(results)
    ]
    return (
        Grave(
            f"Random groups gave a mismatch too often ({listing(high, 3)}), so distrust one here."
        )
        if high
        else ""
    )


def by_comparison(results: Results) -> Table:
    rows = []
    for entry in _with(results, "placebo_rate"):
        placebos = f"{percent(entry['placebo_rate'], 1)} of {entry['trials']}"
        counts = [number(entry[key], 0) for key in ("people", "people_to_halve")]
        rows.append([versus(entry, results), placebos, number(entry["detectable"]), *counts])
    who = "People" if results["sample"]["subjects"] else "Comments"
    header = [
        "Comparison",
        "Placebo mismatches",
        "Detectable size (points)",
        who,
        f"{who} to halve it",
    ]
    return Table(
        "Checks on this study's own rows. Neither refits the model.",
        header,
        rows if len(rows) > 1 else [],
    )


def chart(results: Results) -> list[Chart]:
    if not (sized := _with(results, "detectable")):
        return []
    dots = [
        Dot(versus(entry, results), entry["detectable"], 0, entry["detectable"]) for entry in sized
    ]
    panel = Panel(dots, "Mismatch (rating points)")
    figure = dot_plot("checks", "", [panel], pd.DataFrame(sized), results["synthetic"])
    guide = "A mismatch beyond the end of its line is found at least four times in five. One within it may be missed."
    return [
        figure.captioned(
            "What this study could have missed", guide, f"Dot plot. {detectable(results)}"
        )
    ]


def methods(results: Results) -> str:
    if not _with(results, "placebo_rate"):
        return ""
    among = "subjects" if results["sample"]["subjects"] else "rows"
    return (
        f"We checked the false-positive rate by permuting the groups among {among}, and estimated the size detectable "
        "with 80% power by planting penalties in the group's predictions, without refitting the model."
    )


ANALYSIS = Analysis(
    name="checks",
    order=25,
    title="What could have been missed",
    key="audit.checks",
    sentences=[detectable, unsized, placebo],
    tables=[by_comparison],
    lab_charts=[chart],
    cautions=[cautions],
    methods=[methods],
    unrated={"sentences": ()},
)
