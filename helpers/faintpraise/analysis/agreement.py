"""Can people tell the rating from the comment, and do they agree with each other?"""

import pandas as pd

from faintpraise.coding.rating_sheets import summarise
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Table, Text
from faintpraise.display.charts import Chart, Dot, Panel, dot_plot
from faintpraise.display.phrases import number, percent
from faintpraise.gaps.finding import Analysis, Finding, Results


def test(data: Dataset, annotations: pd.DataFrame) -> Finding:
    """`annotations` has a column of ratings per annotator, and the dataset's index."""
    rated = annotations[annotations.index.isin(data.table.index)]
    return ANALYSIS.found(
        data, {"agreement": summarise(rated, data.table["rating"], data.settings.seed)}
    )


def tidy(results: Results) -> pd.DataFrame:
    agreed = results["agreement"] or {"alpha": {}}
    rows = [
        [level, alpha, *agreed["interval"].get(level, [None, None])]
        for level, alpha in agreed["alpha"].items()
    ]
    return pd.DataFrame(rows, columns=["level", "alpha", "low", "high"])


def summary(results: Results) -> Text:
    if (agreed := results["agreement"]) is None:
        return Text("No annotations were given, so human agreement was not measured.")
    alpha = agreed["undefined"] or f"Ordinal alpha is {number(agreed['alpha']['ordinal'], 3)}"
    return Text(
        f"{alpha}. Raw agreement between pairs of annotators is {percent(agreed['raw_agreement'])}."
    )


def tables(results: Results) -> list[Block]:
    if (agreed := results["agreement"]) is None:
        return []
    alphas = [
        [level, *(number(value, 3) for value in rest)] for level, *rest in tidy(results).to_numpy()
    ]
    each = [
        [rater["annotator"], number(rater["rated"], 0), percent(rater["accuracy"], 1)]
        for rater in agreed["annotators"]
    ]
    who = "simulated annotators" if results["synthetic"] else "annotators"
    caption = f"Krippendorff's alpha of the {who} over {agreed['units']:,} comments, with its 95% bootstrap interval"
    return [
        Table(caption, ["Level", "Alpha", "From", "To"], alphas),
        Table(
            "How often each annotator gave the assessor's rating",
            ["Annotator", "Comments rated", "Accuracy"],
            each,
        ),
    ]


def chart(results: Results) -> list[Chart]:
    if (numbers := tidy(results).dropna()).empty:
        return []
    panel = Panel([Dot(*row) for row in numbers.itertuples(index=False)], "Krippendorff's alpha")
    figure = dot_plot("agreement", "", [panel], numbers, results["synthetic"])
    guide = "0 is chance, and 1 is perfect. Lines are 95% intervals."
    return [
        figure.captioned("Agreement between annotators", guide, f"Dot plot. {summary(results)}")
    ]


def methods(results: Results) -> str:
    return (
        "Annotators' agreement was measured with Krippendorff's (2011) alpha."
        if results["agreement"]
        else ""
    )


ANALYSIS = Analysis(
    name="agreement",
    order=75,
    title="Human agreement",
    key="agreement",
    sentences=[summary],
    tables=[tables],
    lab_charts=[chart],
    methods=[methods],
    tidy=tidy,
    unrated={"sentences": ()},
    appendix=True,
)
