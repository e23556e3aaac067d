"""The committee's page: the answer, each finding with its next step, one picture, and the cautions that matter most."""

from collections import Counter, defaultdict

from faintpraise.analysis import mismatch
from faintpraise.analysis.sample import selection as chosen_rows
from faintpraise.display.blocks import Block, Bullets, Heading, Link, Picture, Text
from faintpraise.display.phrases import capital, column_name, count, has_rating, listing, uncapital
from faintpraise.gaps import wording
from faintpraise.gaps.doubts import people_may_recur
from faintpraise.gaps.finding import Grave, Minor
from faintpraise.gaps.gap import ENTANGLED, FOUND, UNCONFIRMED, UNDETERMINED, Gap
from faintpraise.gaps.outcome import Results
from faintpraise.reading.values import NUMBER
from faintpraise.report import selection
from faintpraise.report.answer import answer
from faintpraise.report.sections import Sections, nothing_shown

TITLE = "Are some groups written about differently for the same performance?"
UNRATED_TITLE = "Are some groups written about differently?"
SYNTHETIC = "Synthetic demo: everything here is simulated."
MOST_CAUTIONS, _ALSO = 3, 3
_UNSEEN = "Unfairness that lowers words and ratings alike leaves no trace here."
_OWNER = "Whoever ran this study holds the comments behind each finding, in private/examples.html."


def title(results: Results) -> str:
    return TITLE if has_rating(results) else UNRATED_TITLE


def first_page(results: Results, picture: Picture | None = None) -> list[Block]:
    sections = Sections(results)
    page: list[Block] = [Heading(title(results), 1, anchor="top")]
    page.append(Text(answer(sections.gaps, results), verdict="answer"))
    warning = SYNTHETIC if results["synthetic"] else ""
    page.append(
        Text(f"{rows(results)} {_compared(results)}", warning, link=sections.link("sample"))
    )
    page += [
        *findings(sections),
        *_own_lines(sections),
        *([picture] if picture else []),
        *_the_rest(sections),
    ]
    ranked = cautions(sections)
    gravest, others = ranked[:MOST_CAUTIONS], ranked[MOST_CAUTIONS:]
    page += [Heading("Keep in mind", 2), Bullets(gravest)] if gravest else []
    limits = Link(
        "limits", f"{count(len(others), 'more caution')}, and the limits" if others else "Limits"
    )
    return [*page, Text(f"{_UNSEEN} {_OWNER}" if has_rating(results) else _OWNER, link=limits)]


def findings(sections: Sections) -> list[Text]:
    """A paragraph for each statement, one for what they were all challenged with, and a line for the leads."""
    told = selection.told(sections.gaps)
    challenged = [some[0] for some in told if some[0].state == FOUND and some[0].tried]
    tried = Counter(challenge.how for gap in challenged for challenge in gap.tried)
    common = [how for how, times in tried.items() if times == len(challenged) > 1]
    said = [_statement(some, sections, common) for some in told]
    if common:
        which = (
            "Each finding"
            if all(some[0] in challenged for some in told)
            else "Each finding that was challenged"
        )
        said.append(
            Text(f"{which} mostly remains {listing(common, 4)}.", link=Link("table-3", "Table 3"))
        )
    if untold := len(selection.statements(sections.gaps)) - len(told):
        no_room = f"There is no room here for {count(untold, 'more statement')}."
        said.append(Text(no_room, link=Link("tables", "Table 2")))
    doubted = [
        wording.not_borne_out(gap)
        for gap in sections.gaps
        if gap.not_borne_out and gap.declared.on_first_page
    ]
    said += [
        Text(text, tag="Not borne out.", verdict="lead", link=sections.link("codes"))
        for text in doubted[:_ALSO]
    ]
    if leads := selection.leads(sections.gaps):
        claims = "; ".join(wording.claim(gap, opening=False) for gap in leads)
        said.append(
            Text(
                f"Perhaps {claims}.",
                tag="Could be chance, so do not act on it yet.",
                verdict="lead",
            )
        )
    return said


def _statement(some: list[Gap], sections: Sections, common: list[str]) -> Text:
    gap, *others = some
    said = [wording.statement(gap, sections.results)]
    if gap.state == FOUND:
        said += [
            _what_was_tried(gap, common),
            wording.reservation(gap, sections.results),
            _uneven(gap, sections),
        ]
    if named := [wording.claim(other, opening=False) for other in others if other.kind != "words"]:
        said.append(f"Also, {listing(named, _ALSO)}.")
    if len(named) < len(others):
        said.append("Table 2 lists words that differ too.")
    text = " ".join(filter(None, said))
    link = sections.link_to(gap)
    return Text(
        text, f"{capital(gap.name)}.", gap.state, f"{wording.result(gap)}.", _next_step(gap), link
    )


def _what_was_tried(gap: Gap, common: list[str]) -> str:
    """Those of its challenges that the other findings lack, and one that left it in doubt."""
    if not gap.tried:
        return "No other explanation was tried."
    strongest, own = (
        gap.tried[0],
        [challenge.how for challenge in gap.tried if challenge.how not in common],
    )
    assert strongest.gap is not None and strongest.low is not None and strongest.high is not None
    if strongest.gap / strongest.before <= 0.75 and strongest.low * strongest.high <= 0:
        return f"{capital(strongest.how)} it falls to {gap.unit.amount(strongest.gap)}, and is no longer clear."
    return f"Most of it remains {listing(own, 3)}." if own else ""


def _uneven(gap: Gap, sections: Sections) -> str:
    """A gap over all rows can come from one place alone."""
    same = (
        other for other in sections.gaps if (other.pair, other.outcome) == (gap.pair, gap.outcome)
    )
    splits = [other.entry for other in same if other.kind == "by" and other.state == FOUND]
    options = ["period" if entry.get("change") else column_name(entry["by"]) for entry in splits]
    return f"It differs by {listing(options)}." if options and gap.is_main else ""


def _next_step(gap: Gap) -> str:
    if gap.state == UNCONFIRMED and gap.doubt:
        return gap.doubt.step
    if gap.kind == "by":
        return (
            "Find out what changed."
            if gap.entry.get("change")
            else "Find out what is done differently there."
        )
    uncoded = gap.kind == "measures" and not (gap.by_scores or gap.box)
    check = "Have people code a sample. " if uncoded else ""
    if not (cause := gap.cause):
        return check + gap.declared.advice
    if gap.state == ENTANGLED:
        return f"If {cause.cause} only restates the group, run again with --ignore for it. If not, widen the sample."
    if cause.column:
        return (
            f"Ask why the groups differ in {cause.cause}. If that is itself unfair, so is this gap."
        )
    if cause.held_equal:
        return f"{check}Ask why the comments differ in length."
    return "Review the busiest writer's comments."


def _own_lines(sections: Sections) -> list[Block]:
    """What analyses say on this page besides their findings, such as how a gap changed over time."""
    blocks: list[Block] = []
    for name, finding in sections.findings.items():
        if lines := finding.analysis.first_page(sections.gaps, sections.results):
            blocks.append(Text(" ".join(lines), link=sections.link(name)))
    return blocks


def _the_rest(sections: Sections) -> list[Text]:
    """Analyses that have neither a row in the picture nor a line of their own, and whatever could not be tested."""
    quiet = [
        analysis
        for analysis in sections.quiet()
        if not analysis.first_page(sections.gaps, sections.results)
    ]
    said = [Text(nothing_shown(quiet, "is"))] if quiet else []
    untested = defaultdict(list)
    for name, finding in sections.findings.items():
        lacking = [gap for gap in finding.gaps if gap.state == UNDETERMINED and gap.is_answer]
        too_few = finding.gaps and not finding.tested and not lacking and name != "copies"
        if (why := finding.analysis.skipped(sections.results)) or too_few:
            untested[why or "too few people"].append(uncapital(finding.analysis.title))
        for gap in lacking:
            untested[wording.why_untested(gap)].append(f"the mismatch for {gap.pair.group}")
    parts = [f"{listing(names, 4)} ({why})" for why, names in untested.items()]
    return [*said, Text(f"{'; '.join(parts)}.", "Not tested:")] if parts else said


def cautions(sections: Sections) -> list[Text]:
    """Every caution, the gravest first."""
    ranked = []
    for name, finding in sections.findings.items():
        ranked += [
            (caution, sections.link(name)) for caution in finding.gather(finding.analysis.cautions)
        ]
    ranked.sort(key=lambda pair: (not isinstance(pair[0], Grave), isinstance(pair[0], Minor)))
    return [Text(str(caution), link=link) for caution, link in ranked]


def rows(results: Results) -> str:
    """Which rows were used, and how they were chosen."""
    sample, data = results["sample"], results["data"]
    text = count(data["rows_used"], "comment")
    text += f" about {sample['subjects']:,} people" if sample["subjects"] else ""
    text += f" by {count(sample['assessors'], 'writer')}" if sample["assessors"] else ""
    if sample.get("rating_scale"):
        text += f", rated from {_scale(sample)}"
    if chosen := chosen_rows(results):
        text += f": only rows where {chosen}"
    left_out = sum(amount for why, amount in data["excluded"].items() if why != "not_selected")
    return text + (f". Another {count(left_out, 'row')} could not be used." if left_out else ".")


def _scale(sample: Results) -> str:
    """'1 to 5, where 5 is best'. A scale that was turned round keeps the numbers that its writers saw."""
    labels = dict(map(tuple, sample.get("labels", ())))
    ends = []
    for point in (sample["rating_scale"]["low"], sample["rating_scale"]["high"]):
        label = labels.get(point, "")
        if NUMBER.fullmatch(label.partition(" - ")[0]):
            ends.append(label)
        elif label:
            ends.append(f"{point:g} ({label})")
        else:
            ends.append(f"{point:.4g}")
    worst, best = ends
    return f"{worst} to {best}, where {best.split()[0]} is best"


def _compared(results: Results) -> str:
    sample, parts = results["sample"], []
    for column in list(sample["references"])[: len(results["data"]["groups"])]:
        reference = sample["references"][column]
        others = [
            row["level"]
            for row in sample["levels"]
            if row["column"] == column and row["level"] != reference
        ]
        parts.append(f"{listing(others, 8)} with {reference} ({column_name(column)})")
    if len(sample["references"]) > len(parts):
        parts.append("their combinations")
    text = f"We compare {listing(parts)}"
    if any(design["assessor_effects"] for design in mismatch.designs(results)):
        text += ", writer by writer"
    if sample["covariates"]:
        text += f", holding {listing(list(map(column_name, sample['covariates'])), 20)} equal"
    if people_may_recur(results):
        return f"{text}. People have no ids, so a finding must hold even if the comments count a third as much."
    return f"{text}."
