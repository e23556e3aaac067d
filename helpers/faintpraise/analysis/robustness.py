"""Does each finding survive when an unused column is held equal, or the busiest assessor is left out?"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.charts import GREY, Chart, Look, Panel, dot_plot
from faintpraise.display.phrases import capital, column_name, listing
from faintpraise.errors import command_line
from faintpraise.gaps import catalogue, plots, wording
from faintpraise.gaps.finding import Analysis, Finding, merged
from faintpraise.gaps.gap import ENTANGLED, Gap
from faintpraise.gaps.outcome import SHARE, WORDS, Results
from faintpraise.reading import decisions
from faintpraise.reading.candidates import candidates
from faintpraise.stats.answer import bracket
from faintpraise.stats.challenges import changes, explains
from faintpraise.stats.clustered import Design, Singular
from faintpraise.stats.outcomes import held_terms, linear_gaps

_MOST_PANELS, _MOST_ROWS = 6, 6


def test(data: Dataset, results: Results | None = None) -> Finding:
    """Challenge the answer and every finding in `results`. Without the main ones, the analyses are run first."""
    if not results or {"comparisons", "outcomes"}.isdisjoint(results.get("audit", ())):
        results = merged(*(finding.results for finding in catalogue.test_all(data, but=["by"])))
    left_out = [*data.settings.ignore, *data.settings.adjust, *decisions.columns(data.settings)]
    columns = candidates(data.others, data.publishable["subject"], left_out, data.settings.places)
    entries = []
    for (own, pair, held, *_), values in _by_model(data, catalogue.gaps_in(results)).items():
        gaps, outcomes = list(values), pd.concat(values.values(), axis=1)
        for change, rows, design in changes(
            own.publishable, outcomes.index, pair, own.columns, columns
        ):
            ends = (
                _estimated(gaps[0], design, rows, outcomes.loc[rows.index].to_numpy(float), held)
                if design
                else []
            )
            for gap, (after, low, high) in zip(
                gaps, ends or [(None, None, None)] * len(gaps), strict=True
            ):
                goes = gap.differs and after is not None and explains(gap.gap or 0, after)
                unit = {SHARE: "share", WORDS: "words"}.get(gap.declared.unit, "points")
                about = gap.identity | {"finding": gap.differs, "unit": unit, "before": gap.gap}
                entries.append(
                    about | change | {"gap": after, "low": low, "high": high, "explains": goes}
                )
    audit = {"robustness": entries, "candidates": list(columns)}
    return ANALYSIS.found(data, {"audit": audit}, beside=Finding(ANALYSIS, results, own=results))


def _by_model(data: Dataset, gaps: list[Gap]) -> dict[tuple[Any, ...], dict[Gap, pd.Series]]:
    """The values of the answer, whatever it was, and of the gaps that differ. Those with the same key share a model."""
    models: dict[tuple[Any, ...], dict[Gap, pd.Series]] = {}
    for gap in gaps:
        if gap.is_answer and gap.gap and gap.entry["basis"]:
            models[data, gap.pair, ()] = {gap: data.predicted["prediction"].dropna()}
        elif gap.differs and not (gap.is_answer or gap.where) and (behind := gap.behind(data)):
            scope, values = behind
            held = (
                scope.held(gap.declared) if gap.entry.get("adjusted", True) else ()
            )  # As it was reported.
            own = (
                scope.data if gap.kind == "decisions" else data
            )  # A decision has a row for each person.
            models.setdefault((own, gap.pair, held, tuple(values.index.tolist())), {})[gap] = values
    return models


def _estimated(
    gap: Gap, design: Design, rows: pd.DataFrame, values: np.ndarray, held: tuple[str, ...]
) -> list[Any]:
    """Each column's gap, low and high, by the same model as `gap`. It is empty where that cannot be fitted."""
    if not gap.is_answer:
        ends = linear_gaps(design, values, held_terms(rows, held))[["gap", "low", "high"]]
        return [] if ends.isna().any(axis=None) else ends.to_numpy().tolist()
    try:
        both = bracket(
            design,
            rows["rating"].to_numpy(float),
            values[:, 0],
            gap.entry["basis"],
            gap.entry["probe_auc"],
        )
    except Singular:
        return []
    return [(both.gap, *both.interval())]


def challenged_gaps(results: Results) -> list[Gap]:
    """Those that pass the page's correction come first."""
    gaps = [gap for gap in catalogue.gaps_in(results) if gap.differs and gap.challenges]
    return sorted(gaps, key=lambda gap: not gap.passes)


def summary(results: Results) -> list[str]:
    gaps, held = challenged_gaps(results), results["sample"]["covariates"]
    challenges = [challenge for gap in gaps for challenge in gap.challenges]
    said = []
    if tried := list(dict.fromkeys(challenge.how for gap in gaps for challenge in gap.tried)):
        said.append(
            f"Gaps that differ were estimated again, with one change at a time: {listing(tried, 12)}."
        )
    elif not gaps and results["audit"]["candidates"]:
        said.append("There was nothing to challenge.")
    if absorbed := list(
        dict.fromkeys(challenge.cause for challenge in challenges if challenge.absorbed)
    ):
        said.append(
            f"Where the model held {listing(absorbed)} equal already, trying that tested nothing new."
        )
    if not results["audit"]["candidates"]:
        example = "" if held else ", such as site or seniority,"
        said.append(
            f"The table has no other column to try. Anything else that differs{example} could cause a gap."
        )
    return said + _what_to_do(gaps, held)


def _what_to_do(gaps: list[Gap], held: list[str]) -> list[str]:
    causes = Counter(gap.cause.column for gap in gaps if gap.cause and gap.cause.column)
    if not causes:
        return []
    column = causes.most_common(1)[0][0]
    text = f"Only you can tell a cause from a consequence. If {column_name(column)} is a result of how people are judged"
    if any(gap.state == ENTANGLED for gap in gaps):
        text += ", or merely restates the group"
    flags = command_line(word for name in [*held, column] for word in ("--adjust", name))
    return [
        f"{text}, the gap stands: give that column to --ignore. If not, adjust for it. In the run's folder: "
        f"faintpraise run --config private/study.toml {flags}"
    ]


def chart(results: Results) -> list[Chart]:
    if not (gaps := challenged_gaps(results)[:_MOST_PANELS]):
        return []
    panels = []
    for gap, label in zip(gaps, wording.labels(gaps), strict=True):
        dots = [plots.dot(gap, "As reported", gap.ends, plots.look(gap))]
        for after in gap.tried[:_MOST_ROWS]:
            dots.append(
                plots.dot(
                    gap, capital(after.how), (after.gap, after.low, after.high), Look(colour=GREY)
                )
            )
        panels.append(Panel(dots, f"Gap ({gap.unit.name})", label))
    title, numbers = "Each gap under each challenge", pd.DataFrame(results["audit"]["robustness"])
    figure = dot_plot(
        "robustness", f"{title}: {plots.comparisons(gaps)}", panels, numbers, results["synthetic"]
    )
    return [
        figure.captioned(
            title, "A challenge explains a gap if it takes half of it away.", "Dot plots of gaps."
        )
    ]


def methods(results: Results) -> str:
    if not any(gap.tried or gap.entangled_with for gap in catalogue.gaps_in(results)):
        return ""
    return (
        "Gaps were estimated again with one change at a time (Table 3). A gap was called explained if at least half of "
        "it then went, and entangled if a column left under a tenth of the variation in group."
    )


ANALYSIS = Analysis(
    name="robustness",
    order=58,
    title="Other explanations",
    key="audit.robustness",
    sentences=[summary],
    lab_charts=[chart],
    methods=[methods],
)
