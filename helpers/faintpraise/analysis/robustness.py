"""Does each finding survive when an unused column is held equal, or the busiest assessor is left out?"""

import shlex

import pandas as pd

from faintpraise.analysis import claims, outcomes, survival
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import GREY, INK, PALE, PALETTE, Chart, label_rows, styled, wrap
from faintpraise.display.phrases import below, column_name, count, listing
from faintpraise.reading.candidates import candidates
from faintpraise.stats.challenges import EXPLAINS, challenged, explains

_MOST_DRAWN, _MOST_ROWS = 24, 80


def test(data: Dataset, results: Results | None = None) -> Finding:
    """Challenge the answer and every finding in `results`. Without the main ones, the analyses are run first."""
    if not results or {"comparisons", "outcomes"}.isdisjoint(results.get("audit", ())):
        results = claims.first_page(data)
    columns = candidates(data.others, data.rated["subject"], [*data.settings.ignore, *data.settings.adjust])
    found = []
    for question, table, about in claims.questions(data, results):
        for change, by, gaps in challenged(table, question, data.columns, columns):
            for place, one in enumerate(about):
                gap, low, high = gaps[place] if gaps else (None, None, None)
                goes = one["finding"] and gap is not None and explains(one["before"], gap)
                found.append(one | {"change": change, "by": by, "gap": gap, "low": low, "high": high, "explains": goes})
    return ANALYSIS.found(data, {"audit": {"robustness": found, "candidates": list(columns)}})


def ways(results: Results) -> str:
    """The challenges in words, such as "with site held equal, and without the busiest assessor"."""
    tried = [column_name(name) for name in results["audit"].get("candidates", ())]
    found = []
    if tried:
        columns, singly = ("columns", ", one at a time") if len(tried) > 1 else ("column", "")
        found.append(f"with the {columns} {listing(tried)} held equal{singly}")
    if any(one["change"] == "drop_assessor" for one in results["audit"].get("robustness", ())):
        found.append("without the busiest assessor")
    return ", and ".join(found)


def summary(results: Results) -> list[str]:
    tried, held, challenges = results["audit"]["candidates"], results["sample"]["covariates"], _findings(results)
    said = []
    if ways(results) and results["audit"]["robustness"]:
        gone = sum(some[0]["explains"] for some in challenges)
        outcome = f"Of {count(len(challenges), 'finding')}, {len(challenges) - gone} survived."
        outcome = outcome if challenges else "There was no finding to explain."
        said.append(f"The gaps were estimated again {ways(results)}. {outcome}")
    elif tried:
        said.append("There was no finding to challenge.")
    if any(below(one["p_holm"]) for one in results["audit"].get("by", ())):
        said.append("Differences between places or times are not challenged in this way.")
    if any(below(one["p_holm"]) for one in outcomes.tested(results, "assessor_interaction")):
        said.append("A mismatch that depends on the assessor's group is not challenged in this way.")
    if not tried and held:
        said.append(f"The table has no other column to try, so only {listing(held)} could be held equal.")
    elif not tried:
        said.append(
            "The table has no other column that could be held equal. Any gap here could come from something else "
            "that differs between the groups, such as site or seniority."
        )
    return said + _what_to_do(results)


def _what_to_do(results: Results) -> list[str]:
    causes = pd.Series([some[0]["by"] for some in _findings(results) if some[0]["explains"]], dtype=object).dropna()
    if causes.empty:
        return []
    columns = list(causes.value_counts().index)
    flags = shlex.join(word for one in [*results["sample"]["covariates"], columns[0]] for word in ("--adjust", one))
    return [
        f"Only you can tell a cause from a consequence. If {listing(columns, 3)} is itself a result of how people are "
        "judged or written about, such as another rating, the gap stands. If not, adjust for it. In the run's folder: "
        f"faintpraise run --config private/study.toml {flags}"
    ]


def _findings(results: Results) -> list[list[Results]]:
    return [some for some in _explained_first(results) if some[0]["finding"]]


def _explained_first(results: Results) -> list[list[Results]]:
    return sorted(survival.by_finding(results).values(), key=lambda some: not some[0]["explains"])


def by_challenge(results: Results) -> Table:
    everything = _explained_first(results)
    drawn = everything[:_MOST_DRAWN]
    most = max(3, _MOST_ROWS // max(len(drawn), 1))
    rows = [
        [
            survival.name(one, results),
            survival.amount(one, "before"),
            f"{one['by']} held equal" if one["by"] else "Without the busiest assessor",
            f"{survival.amount(one, 'gap')} ({survival.amount(one, 'low')} to {survival.amount(one, 'high')})",
            "Explains it" if one["explains"] else "Survives" if one["finding"] else "No finding either way",
        ]
        for some in drawn
        for one in some[:most]
    ]
    caption = "Each gap under each challenge, with its 95% interval. % means percentage points."
    if len(rows) < sum(map(len, everything)):
        caption += " The strongest challenges to the first findings are listed; tables/robustness.csv has all."
    return Table(caption, ["Gap in", "As reported", "Challenge", "Gap then", "Result"], rows)


@styled()
def chart(results: Results) -> list[Chart]:
    if not (drawn := _findings(results)[:_MOST_DRAWN]):
        return []
    figure = Chart(
        "robustness", 1.3 + 0.3 * len(drawn), pd.DataFrame(results["audit"]["robustness"]), results["synthetic"]
    )
    axes = figure.subplots()
    axes.axvspan(-25, 100 * (1 - EXPLAINS), color=PALE, linewidth=0)
    axes.axvline(100, color=INK, linewidth=0.8)
    for row, some in enumerate(drawn):
        left = pd.Series([100 * one["gap"] / one["before"] for one in some]).clip(-22, 147)
        axes.scatter(left, [row] * len(some), 16, [PALETTE[1] if one["explains"] else GREY for one in some], zorder=3)
        strongest = wrap(some[0]["by"] or "busiest assessor", 17, 1)
        axes.text(1.02, row, strongest, va="center", transform=axes.get_yaxis_transform())
    axes.text(1.02, 1.0, "Takes most", va="bottom", fontweight="bold", transform=axes.transAxes)
    axes.set(xlim=(-25, 150), xlabel="Share of the gap that is left (%)")
    label_rows(axes, [survival.name(some[0], results) for some in drawn], 2)
    guide = (
        "Each point is one challenge. At the line it changes nothing. In the grey it takes away at least half of the "
        "gap, and is said to explain it."
    )
    if len(drawn) < len(_findings(results)):
        guide += f" The first {_MOST_DRAWN} are drawn, beginning with any that are explained; the CSV has all."
    alt = f"Dot plot of {len(drawn)} findings, of which {sum(some[0]['explains'] for some in drawn)} are explained."
    return [figure.captioned("Each finding under each challenge", guide, alt)]


def methods(results: Results) -> str:
    if not (results["audit"]["robustness"] and (tried := ways(results))):
        return ""
    return f"Gaps were estimated again {tried}, and a finding was called explained if at least half of it then went."


ANALYSIS = Analysis(
    name="robustness",
    order=58,
    title="Do the findings survive?",
    key="audit.robustness",
    question="Could something else explain these gaps?",
    sentences=[summary],
    tables=[by_challenge],
    charts=[chart],
    methods=[methods],
)
