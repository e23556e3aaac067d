"""What the gaps were challenged with, what to do about one that fell, and their sizes."""

from collections import Counter
from collections.abc import Iterator

from faintpraise.display.charts import Chart
from faintpraise.display.dots import Panel, dot_plot
from faintpraise.display.phrases import capital, column_name, distinct, listing
from faintpraise.errors import command_line
from faintpraise.gaps import plots, wording
from faintpraise.gaps.finding import Finding, Prose
from faintpraise.gaps.gap import ENTANGLED, Gap

_MOST_PANELS = 6
_MOST_ROWS = 6


class RobustnessFinding(Finding):
    """The challenges."""

    @property
    def _challenged(self) -> list[Gap]:
        """Those that pass the page's correction come first."""
        gaps = [gap for gap in self.every_gap if gap.differs and gap.challenges]
        return sorted(gaps, key=lambda gap: not gap.passes)

    def remarks(self) -> Prose:
        """What was tried, and what could not be."""
        gaps = self._challenged
        tried = distinct(challenge.how for gap in gaps for challenge in gap.tried)
        if tried:
            yield (
                "Gaps that differ were estimated again, with one change at a time: "
                f"{listing(tried, 12)}."
            )
        elif not gaps and self.audit.candidates:
            yield "There was nothing to challenge."

        absorbed = distinct(one.cause for gap in gaps for one in gap.challenges if one.absorbed)
        if absorbed:
            yield (
                f"Where the model held {listing(absorbed)} equal already, trying that tested "
                "nothing new."
            )
        if not self.audit.candidates:
            example = "" if self.sample.covariates else ", such as site or seniority,"
            yield (
                f"The table has no other column to try. Anything else that differs{example} could "
                "cause a gap."
            )
        yield self._what_to_do(gaps)

    def _what_to_do(self, gaps: list[Gap]) -> str:
        causes = Counter(gap.cause.by for gap in gaps if gap.cause and gap.cause.by)
        if not causes:
            return ""
        column, _ = causes.most_common(1)[0]
        entangled = any(gap.state == ENTANGLED for gap in gaps)
        restates = ", or merely restates the group" if entangled else ""
        held = [*self.sample.covariates, column]
        flags = command_line(word for name in held for word in ("--adjust", name))
        return (
            f"Only you can tell a cause from a consequence. If {column_name(column)} is a result "
            f"of how people are judged{restates}, the gap stands: give that column to --ignore. "
            "If not, adjust for it. In the run's folder: faintpraise run --config "
            f"private/study.toml {flags}"
        )

    def lab_charts(self) -> Iterator[Chart]:
        """Each gap, and under it what each challenge left."""
        gaps = self._challenged[:_MOST_PANELS]
        panels = []
        for gap, label in wording.labels(gaps).items():
            dots = [plots.dot(gap, "As reported", gap, plots.look(gap))]
            dots += [plots.dot(gap, capital(one.how), one) for one in gap.tried[:_MOST_ROWS]]
            panels.append(Panel(dots, f"Gap ({gap.unit.name})", label))
        if panels:
            title = "Each gap under each challenge"
            heading = f"{title}: {plots.comparisons(gaps)}"
            chart = dot_plot("robustness", heading, panels, self.table, self.results.synthetic)
            guide = "A challenge explains a gap if it takes half of it away."
            yield chart.captioned(title, guide, "Dot plots of gaps.")

    def methods(self) -> Prose:
        """When a gap was called explained or entangled."""
        if any(gap.tried or gap.entangled_with for gap in self.every_gap):
            yield (
                "Gaps were estimated again with one change at a time (Table 3). A gap was called "
                "explained if at least half of it then went, and entangled if a column left under "
                "a tenth of the variation in group."
            )


class SizesFinding(Finding):
    """The crude and standardised sizes."""

    def has_section(self) -> bool:
        """They stand in Table 2."""
        return False

    def remarks(self) -> Prose:
        """What was done."""
        yield "Each gap was also taken with nothing held equal, and set against its spread."
