"""The first page's statements on gaps that differ by place or time."""

from faintpraise.analysis import by_shown
from faintpraise.analysis.finding import Results
from faintpraise.display.phrases import below, column_name, listing, versus
from faintpraise.report import plain
from faintpraise.report.gaps import FOUND, NONE_SHOWN, UNTESTED, Gap, unit_of
from faintpraise.report.statements import Question, Statement


def question(results: Results, every: list[Gap]) -> Question:
    entries = results.get("audit", {}).get("by", [])
    tested = sorted((one for one in entries if one["p"] is not None), key=lambda one: one["p"])
    differing = [one for one in tested if by_shown.differs(one)]
    said = [_place(one, every, results) for one in differing]

    def options(among: list[Results], but: list[Results]) -> str:
        names = dict.fromkeys(one["by"] for one in entries if one in among)
        return listing([column_name(by) for by in names if by not in {one["by"] for one in but}])

    if quiet := options(tested, but=differing):
        said.append(Statement(NONE_SHOWN, f"By {quiet}. Only a large difference could show.", "by"))
    if untested := options(entries, but=tested):
        said.append(Statement(UNTESTED, f"By {untested}: too few people in its parts.", "by"))
    return Question("Do the gaps differ by place or time?", "gaps by place or time", said)


def uneven(gap: Gap, results: Results) -> str:
    """A gap over all rows can come from one place alone."""
    entries = [one for one in results["audit"].get("by", ()) if one["p"] is not None and by_shown.differs(one)]
    own = [column_name(one["by"]) for one in entries if _is_whole_of(gap, one)]
    return f"But it differs by {listing(own)}." if own else ""


def _is_whole_of(gap: Gap, one: Results) -> bool:
    """Whether an entry of `audit.by` splits this gap."""
    same = (gap.pair, gap.sort, gap.outcome) == ((one["column"], one["group"]), one["kind"], one["outcome"])
    return same and gap.kind in ("comparisons", "outcomes", "measures") and not gap.box


def _place(one: Results, every: list[Gap], results: Results) -> Statement:
    """Where a gap differs most from the rest, or its trend."""
    whole = next((gap for gap in every if _is_whole_of(gap, one)), None)
    if below(one["p_holm"]) and one["stands_out"]:
        numbers = one["stands_out"][0] | {"p_holm": one["p_holm"]}
        where = f"at {numbers['level']} than elsewhere"
        if numbers["onwards"]:
            where = f"from {numbers['level']} on than before"
    else:
        numbers, where = one["trend"], "each year than the last"
    entry = {key: one[key] for key in ("column", "group", "reference", "by")} | numbers | {"where": where}
    kind = {"mismatch": "comparisons", "measure": "measures"}.get(one["kind"], "outcomes")
    entry |= {"outcome": one["outcome"], "measure": one["outcome"]}
    gap = Gap(kind, entry, unit_of(one["kind"], results), FOUND, whole.size if whole else {})
    text = (
        f"By {column_name(one['by'])}. Set against {one['reference']}, {plain.continuing(plain.estimated(gap), gap)} "
        f"{where} {plain.likely(numbers, gap.unit)}. {plain.survived([gap])}"
    )
    advice = "Next: find out what is done differently there."
    return Statement(FOUND, text, "by", advice, gap, versus(one, results), gap.narrow)
