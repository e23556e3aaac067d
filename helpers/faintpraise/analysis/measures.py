"""Who gets advice, who is criticised, who is judged on personality, and who is described as having agency?"""

import pandas as pd

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.score_gaps import chart_of, in_boxes, in_words, table_of
from faintpraise.analysis.subsets import subsets
from faintpraise.analysis.themes import flat
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart
from faintpraise.display.phrases import DASH, below, listing, number
from faintpraise.measures import VALIDITY
from faintpraise.measures.boxes import column
from faintpraise.plumbing.hub import FAST
from faintpraise.stats.contrasts import adjust
from faintpraise.stats.presence import standing
from faintpraise.stats.scores import score_gaps


def test(data: Dataset) -> Finding:
    """The gap in each of `data.measures`, then in each box by itself. A dataset without any reads "not tested"."""
    scores = data.measures
    gaps = [one | {"text": None} for one in score_gaps(data.table, scores, "measure", data.pairs, data.columns)]
    validity = {name: None if name in data.taught else VALIDITY.get(name) for name in scores}
    about = {"validity": validity, "not_tested": None if validity else why_not(data)}
    return ANALYSIS.found(data, {"measures": about, "audit": {"measures": [*gaps, *_by_box(data)]}})


def box_columns(data: Dataset) -> list[str]:
    """The columns of `data.rows` that hold a measure's scores for one box."""
    names = [column(box.removeprefix("box:"), measure) for box in data.boxes for measure in data.measures]
    return [name for name in names if name in data.rows]


def _by_box(data: Dataset) -> list[Results]:
    """Gaps among the boxes that are filled in, where length is the box's own. They get their own Holm's correction."""
    found: list[Results] = []
    chosen = subsets(data, "box") if box_columns(data) else []
    for one in sorted(chosen, key=lambda one: data.boxes.index(f"box:{one.name}")):
        assert one.pair
        rows = data.table.assign(length=data.table[f"words:{one.name}"])
        names = {column(one.name, measure): measure for measure in data.measures}
        scores = rows.loc[one.levels.index].filter(list(names)).rename(columns=names).reindex(rows.index)
        gaps = score_gaps(rows, scores, "measure", [one.pair], data.columns)
        found += [gap | {"text": one.name, "coded": None if gap["p"] is None else gap["coded"]} for gap in gaps]
    adjusted = [[one[key] for one in found if one[key]] for key in ("at_length", "at_performance")]
    for family in [found, *adjusted]:
        for gap, corrected in zip(family, adjust([gap["p"] for gap in family], "holm"), strict=True):
            gap["p_holm"] = corrected
    return [one | {"standing": standing(one)} for one in found]


def why_not(data: Dataset) -> str:
    if not data.english:
        return "they are made for English"
    if data.settings.model == "ngram":
        return "they need the default model's encoder, which ngram does without"
    return "these comments have not been read by the default model's encoder"


def summary(results: Results) -> list[str]:
    if why := results["measures"]["not_tested"]:
        return [f"Advice, criticism, personality and agency were not tested: {why}."]
    joined, boxes = ([one for one in results["audit"]["measures"] if bool(one["text"]) == at] for at in (False, True))
    return [*in_words(joined, "measure", results), *in_boxes(boxes, results)]


def gaps(results: Results) -> Table:
    what = "Measures, from 0 to 1 (the first page gives them out of 100, and calls suggestion advice)"
    return table_of(results["audit"]["measures"], "measure", results, what)


def trust(results: Results) -> Table:
    rows = []
    for name, one in results["measures"]["validity"].items():
        if one is None:
            rows.append([name, "Taught by this study's own examples.", "Not validated", DASH, DASH])
        else:
            figure = f"{one['statistic']} {number(one['value'])} ({number(one['low'])} to {number(one['high'])})"
            rows.append([name, one["definition"], figure, number(one["length_alone"]), f"{one['n']:,} {one['data']}"])
    caption = (
        "How far each measure can be trusted: its agreement with people's labels on other data. An AUC of 0.5 is "
        "chance. The built-in examples are model-written."
    )
    return Table(caption, ["Measure", "The comment", "Agreement", "Length alone", "Checked on"], rows)


def chart(results: Results) -> list[Chart]:
    return chart_of(results["audit"]["measures"], "measure", results)


def cautions(results: Results) -> list[str]:
    differing = {one["measure"] for one in results["audit"]["measures"] if one["standing"] in ("finding", "at_rating")}
    by_writer = [one for one in results["audit"].get("writers", ()) if one["kind"] == "measure"]
    differing |= {one["outcome"] for one in by_writer if below(one["p_holm"])}
    found = []
    if any(results["measures"]["validity"][name] for name in differing):
        tone = " Agency is partly tone." if "agency" in differing else ""
        found.append(f"Scores out of 100 come from a model that was checked only on other data, and can misread.{tone}")
    for name in sorted(name for name in differing if results["measures"]["validity"][name] is None):
        found.append(f"The measure '{name}' was taught by this study's own examples, and is not validated.")
    return found


def methods(results: Results) -> str:
    if not (validity := results["measures"]["validity"]):
        return ""
    whose = (
        "model-written example sentences" if all(validity.values()) else "model-written and our own example sentences"
    )
    boxes = " Each box was also scored by itself." if any(one["text"] for one in results["audit"]["measures"]) else ""
    return (
        f"Comments were scored on {listing(list(validity), 20)} by logistic regressions on sentence vectors from "
        f"{FAST}, fitted to {whose}. Gaps were adjusted likewise, with and without length, with Holm's correction."
        f"{boxes}"
    )


def tidy(results: Results) -> pd.DataFrame:
    return flat(results["audit"]["measures"])


ANALYSIS = Analysis(
    name="measures",
    order=35,
    title="What the feedback says",
    key="audit.measures",
    question="Who gets advice, criticism, or remarks on personality?",
    sentences=[summary],
    tables=[gaps, trust],
    charts=[chart],
    cautions=[cautions],
    methods=[methods],
    tidy=tidy,
)
