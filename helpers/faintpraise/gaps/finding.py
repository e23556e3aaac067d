"""What an analysis says about itself, and what it returns."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import pandas as pd

from faintpraise import changes as options
from faintpraise.dataset import Dataset, once
from faintpraise.display.blocks import Text, show
from faintpraise.display.charts import Chart
from faintpraise.display.phrases import capital
from faintpraise.gaps import page, plots, stored, wording
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.gap import UNDETERMINED, Gap
from faintpraise.gaps.outcome import Outcome, Results
from faintpraise.plumbing.atomic import plain
from faintpraise.privacy.open_ratings import open_levels, withheld_levels
from faintpraise.reading import main_rating
from faintpraise.small_cells import enough, is_known
from faintpraise.stats import scale
from faintpraise.stats.contrasts import by_size

Parts = Sequence[Callable[[Results], Any] | str]


class Grave(str):
    """A caution that the answer itself may be wrong. The first page has room for three, and these come first."""


class Minor(str):
    """A caution that comes after all others."""


@dataclass(frozen=True)
class Analysis:
    """One part of results.json, and how to show it. The report finds these by itself: name yours `ANALYSIS`.

    With `outcomes`, their gaps are estimated, judged, worded and drawn for you. Each function takes the results and
    returns one item or a list, so a stored run can be shown without its rows. A string in place of a function is said
    where any of the gaps was tested.
    """

    name: str
    order: int  # Its place in the report.
    title: str
    key: str  # Where its numbers lie in results.json, such as "audit.themes".
    appendix: bool = False
    sentences: Parts = ()
    tables: Parts = ()
    charts: Parts = ()
    figures: tuple[str, ...] = ()  # How its charts' names begin, if not with its own.
    cautions: Parts = ()
    methods: Parts = ()
    tidy: Callable[[Results], pd.DataFrame] | None = (
        None  # The finding's table, if not the list at `key`.
    )
    unrated: Mapping[str, Any] = field(
        default_factory=dict
    )  # Fields that differ in a study without a rating.
    outcomes: Sequence[Outcome] = ()
    draw_gaps: Callable[[Sequence[Gap], Results, str, str], list[Chart]] = plots.forest
    skipped: Callable[[Results], str | None] = lambda results: None  # Why it could test nothing.
    first_page: Callable[[Sequence[Gap], Results], list[str]] = (
        lambda gaps, results: []
    )  # Given all the page's gaps.
    lab_charts: Parts = ()  # For `plot()`, and not for the report.

    @property
    def kind(self) -> str:
        return self.key.removeprefix("audit.")

    @property
    def has_gaps(self) -> bool:
        return bool(self.outcomes) or self.kind == "by"

    def given(self, results: Results) -> "Analysis":
        """As it applies to these results."""
        return (
            self
            if results.get("sample", {}).get("has_rating", True)
            else replace(self, **self.unrated)
        )

    def numbers(self, results: Results) -> Any:
        """What lies at `key`. It raises KeyError where this analysis has not been run."""
        for part in self.key.split("."):
            results = results[part]
        return results

    def test(self, data: Dataset) -> "Finding":
        """The gaps in its outcomes."""
        return self.found(data, {"audit": {self.kind: estimate(data, self.outcomes)}})

    def found(
        self, data: Dataset, own: Results, beside: "Finding | None" = None, draw: Parts = ()
    ) -> "Finding":
        """`own` is the new part of results.json. `draw` makes charts that need the rows themselves."""
        context = {"synthetic": data.settings.demo, "sample": people(data)}
        results = merged(beside.own if beside else {}, context, own)
        gaps = stored.varying(results, {self.kind: self.outcomes}) if self.outcomes else []
        gaps = page.with_doubts(gaps, results)
        basis = repr(data)
        if self.key.startswith("paper.") and data.settings.adjust:
            basis += " The paper's tests ignore the covariates."
        return Finding(self.given(results), results, basis, merged(own), draw, gaps)


@dataclass(frozen=True, repr=False)
class Finding:
    """An analysis's result. `basis` says which rows and options it rests on."""

    analysis: Analysis
    results: Results
    basis: str = ""
    own: Results = field(default_factory=dict)
    draw: Parts = ()
    gaps: Sequence[Gap] = ()

    @property
    def table(self) -> pd.DataFrame:
        if self.analysis.tidy:
            return pd.DataFrame(self.analysis.tidy(self.results))
        numbers = self.analysis.numbers(self.results)
        return flat(numbers) if self.analysis.outcomes else pd.DataFrame(numbers)

    @property
    def tested(self) -> list[Gap]:
        return [gap for gap in self.gaps if gap.state != UNDETERMINED]

    def to_dict(self) -> Results:
        """Its part of results.json."""
        return copy.deepcopy(self.own)

    def gather(self, parts: Parts) -> list[Any]:
        """What these functions make of the results, as one list."""
        items = []
        for part in parts:
            if callable(part):
                made = part(self.results)
                items += made if isinstance(made, list) else [made]
            elif self.tested:
                items.append(part)
        return [item for item in items if item]

    def remarks(self) -> list[Text]:
        """What it says besides its gaps."""
        said = [
            Text(item) if isinstance(item, str) else item
            for item in self.gather(self.analysis.sentences)
        ]
        why = self.analysis.skipped(self.results)
        return (
            [Text(f"{capital(self.analysis.title)}: not tested, since {why}."), *said]
            if why
            else said
        )

    def sentences(self) -> list[Text]:
        return [*wording.sentences(self.gaps, self.results), *self.remarks()]

    def gap_charts(self) -> list[Chart]:
        """The report draws these last, when every gap's state is known."""
        analysis = self.analysis
        return analysis.draw_gaps(
            self.gaps, self.results, (*analysis.figures, analysis.name)[0], analysis.title
        )

    def own_charts(self) -> list[Chart]:
        return self.gather([*self.analysis.charts, *self.draw])

    def charts(self) -> list[Chart]:
        return [*self.gap_charts(), *self.own_charts(), *self.gather(self.analysis.lab_charts)]

    def plot(self) -> Chart:
        """Its first chart, which is a matplotlib Figure."""
        if charts := self.charts():
            return charts[0]
        empty = Chart(self.analysis.name, 0.5, pd.DataFrame(), False)
        empty.suptitle("There is nothing to draw.", fontsize=9)
        return empty.captioned(
            self.analysis.title, " ".join(map(repr, self.sentences())), "An empty figure."
        )

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self.sentences()), f"Rests on {self.basis}"])

    def _ipython_display_(self) -> None:
        show(self.sentences(), Text(self.basis, "Rests on"))


def flat(entries: list[Results]) -> pd.DataFrame:
    """A table of numbers, with a second estimate in columns such as `at_performance.gap`."""
    if not entries:
        return pd.DataFrame(columns=["gap", "low", "high", "p", "p_holm"])
    return pd.json_normalize(entries).drop(
        columns=["at_performance", "at_length", "corrected"], errors="ignore"
    )


def merged(*parts: Results) -> Results:
    """Parts of results.json as one, in JSON's own types. Later parts win."""
    whole: Results = {}
    for part in parts:
        for key, value in part.items():
            nested = isinstance(value, dict) and isinstance(whole.get(key), dict)
            whole[key] = merged(whole[key], value) if nested else plain(value)
    return whole


@once
def people(data: Dataset) -> Results:
    """The groups and their sizes, which every finding needs for its labels and colours."""
    table, settings, levels = data.table, data.settings, []
    for column, reference in data.references.items():
        for level in dict.fromkeys([reference, *by_size(data.commented[column])]):
            rows = table[table[column] == level]
            figures = {
                "comments": len(rows),
                "subjects": rows["subject"].nunique(),
                "assessors": rows["assessor"][is_known(rows["assessor"])].nunique()
                if data.columns.assessor
                else None,
                "mean_rating": rows["rating"].mean()
                if (column, level) in open_levels(data).means
                else None,
                "mean_words": rows["length"].mean(),
                "masked_share": rows["masked"].str.count(r"\bx\b").sum()
                / max(rows["length"].sum(), 1),
            }
            levels.append(
                {"column": column, "level": level}
                | (figures if enough(rows) else dict.fromkeys(figures))
            )
    crossed = combinations(data.groups, 2) if settings.intersections else ()
    cells = sum(table.groupby(list(pair)).ngroups for pair in crossed)
    return {
        "levels": levels,
        "crossed_withheld": cells - sum(level["column"] not in data.groups for level in levels),
        "ratings_withheld": [
            {"column": column, "level": level} for column, level in withheld_levels(data)
        ],
        "some_left_out": len(table) < len(data.commented),
        "references": data.references,
        "subjects": table["subject"].nunique() if settings.subject else None,
        "assessors": table["assessor"][is_known(table["assessor"])].nunique()
        if data.columns.assessor
        else None,
        "one_per_person": settings.one_per_person,
        "genre": settings.genre or "other",
        "covariates": settings.adjust,
        "english": data.english,
        "has_rating": data.has_rating,
        "ratings": settings.rating,
        "main_rating": main_rating.chosen(settings),
        "selected_by": options.selected_by(settings),
        "rating_scale": scale.describe(table["rating"], data.labels)
        if data.has_rating and enough(table)
        else None,
    }
