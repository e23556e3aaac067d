"""The evidence: which findings get a section, its number and address, which show nothing, and the rows left out."""

from collections.abc import Sequence

from faintpraise.display.blocks import Heading, Link, Text
from faintpraise.display.phrases import column_name, count, listing, quoted, uncapital
from faintpraise.gaps import catalogue
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.gap import NONE_SHOWN, Gap
from faintpraise.gaps.outcome import Results

_OF_GAPS = {"by": "by place or time", "writer_spread": "between single writers"}
_THINNED = "Those numbers include a few people's rows, left out so that nobody's figures follow by subtraction."


class Sections:
    def __init__(self, results: Results) -> None:
        self.results, self.findings, self.gaps = (
            results,
            catalogue.findings(results),
            catalogue.gaps_in(results),
        )
        shown = [finding for finding in self.findings.values() if _has_content(finding)]
        self.evidence = [finding for finding in shown if not finding.analysis.appendix]
        self.appendix = [finding for finding in shown if finding.analysis.appendix]
        self._numbers = {
            finding.analysis.name: str(place) for place, finding in enumerate(self.evidence, 1)
        }
        self._numbers |= {
            finding.analysis.name: f"A{place}" for place, finding in enumerate(self.appendix, 1)
        }

    def heading(self, finding: Finding) -> Heading:
        name = finding.analysis.name
        return Heading(f"{self._numbers[name]}. {finding.analysis.title}", 3, anchor=name)

    def link(self, name: str) -> Link | None:
        return Link(name, f"§{self._numbers[name]}") if name in self._numbers else None

    def link_to(self, gap: Gap) -> Link | None:
        return self.link(
            next(
                name for name, finding in self.findings.items() if finding.analysis.kind == gap.kind
            )
        )

    def quiet(self) -> list[Analysis]:
        """The analyses beyond the main outcomes that tested something, and show no gap."""
        quiet = []
        for name, finding in self.findings.items():
            gaps = [gap for gap in finding.gaps if gap.reportable]
            tested = gaps or (
                name == "words" and self.results["audit"].get("words_tested")
            )  # Few are stored.
            if tested and all(gap.state == NONE_SHOWN and not gap.is_main for gap in gaps):
                quiet.append(finding.analysis)
        return quiet


def nothing_shown(analyses: Sequence[Analysis], verb: str) -> str:
    """`verb` is "is" or "was". Places and single writers may well differ: only their gaps are compared."""
    compared = [uncapital(analysis.title) for analysis in analyses if analysis.name not in _OF_GAPS]
    splits = [_OF_GAPS[analysis.name] for analysis in analyses if analysis.name in _OF_GAPS]
    said = (
        [f"We also compared {listing(compared, 10)}, and no gap {verb} shown."] if compared else []
    )
    said += [f"No gap {verb} shown to differ {', or '.join(splits)}."] if splits else []
    return " ".join(said)


def _has_content(finding: Finding) -> bool:
    """What was not tested is said on the first page, and the sizes are in Table 2."""
    analysis = finding.analysis
    if analysis.name == "sizes" or analysis.skipped(finding.results):
        return False
    if analysis.name in ("mismatch", "agreement") and not analysis.numbers(finding.results):
        return False
    return bool(finding.tested or finding.remarks())


def left_out(gaps: Sequence[Gap], results: Results) -> list[Text]:
    """Whenever an estimate rests on fewer comments than its groups have, say how many it lacks, and why."""
    sample, said = results["sample"], []
    for gap in gaps:
        # A run that was stored without these counts lacks none.
        if gap.size.get("rows") and sample.get("total") and not gap.declared.every_row:
            sides = [(gap.pair.column, level) for level in (gap.pair.group, gap.pair.reference)]
            compared = [
                level for level in sample["levels"] if (level["column"], level["level"]) in sides
            ]
            comments = sum(
                level["comments"] or 0
                for level in ([sample["total"]] if gap.of_writers else compared)
            )
            if comments > gap.size["rows"]:
                said.append(
                    f"{gap.comparison} leaves out {count(comments - gap.size['rows'], 'comment')} {_why(gap)}."
                )
    if said and any(gap.entry.get("thinned") for gap in gaps):
        said.append(_THINNED)
    return [Text(" ".join(dict.fromkeys(said)))] if said else []


def _why(gap: Gap) -> str:
    if gap.kind == "by":
        return f"whose {column_name(gap.entry['by'])} is unknown, or too rare to compare"
    if gap.of_writers:
        return "whose writer's group is unknown, or neither of those"
    if gap.box:
        return f"in which {quoted(gap.box)} is empty"
    return "that the model did not score" if gap.is_answer else f"that have no {gap.name}"
