"""The committee's page: what was studied, each question's answer, one picture, and what the answers cannot say."""

from dataclasses import replace

from faintpraise.analysis import mismatch, robustness, survival
from faintpraise.analysis.finding import Results
from faintpraise.analysis.sample import selection, which_rating
from faintpraise.display.blocks import Block, Bullets, Heading, Picture, Text
from faintpraise.display.phrases import column_name, count, has_rating, listing
from faintpraise.report import methods, plain
from faintpraise.report.gaps import EXPLAINED, FOUND, NONE_SHOWN, UNTESTED
from faintpraise.report.questions import WRITERS, questions
from faintpraise.report.sections import Sections
from faintpraise.report.statements import Question

TITLE = "Are some groups written about differently for the same performance?"
UNRATED_TITLE = "Are some groups written about differently?"
SYNTHETIC = "Synthetic demo: every person, comment and rating here is simulated."
TAGS = {FOUND: "Found.", EXPLAINED: "Explained.", NONE_SHOWN: "None shown.", UNTESTED: "Not tested."}
NARROW = "Found, narrowly."
_WORDED_HERE = {f"audit.{kind}" for kind in (*survival.KINDS, "by", "checks", "robustness", "sizes")}


def title(results: Results) -> str:
    return TITLE if has_rating(results) else UNRATED_TITLE


def first_page(results: Results, picture: Picture | None = None) -> list[Block]:
    sections, asked = Sections(results), questions(results)
    page: list[Block] = [Heading(title(results), 1, anchor="top"), *_scope(results, sections)]
    page += [Text(in_short(asked), "In short.")] if asked else []
    for question in asked:
        page += answers(question, results, sections)
    for name, one in sections.findings.items():  # An analysis of the user's own speaks for itself.
        if one.analysis.question and one.analysis.key not in _WORDED_HERE and (said := one.sentences()):
            page += [Heading(one.analysis.question, 2), *(replace(text, link=sections.link(name)) for text in said)]
    page += [picture] if picture else []
    if weak := cautions(results, sections):
        page += [Heading("What weakens these answers", 2), Bullets(weak)]
    missed = Text(_missed(results, asked), "What could have been missed.", link=sections.link("checks"))
    return [*page, missed, Text(methods.MEANING if has_rating(results) else methods.UNRATED_MEANING)]


def answers(question: Question, results: Results, sections: Sections | None = None) -> list[Text]:
    """A row for each statement. The first opens with the question, and the same advice is given once, at its last."""
    several, rows = len(results["sample"]["levels"]) > 2, []
    for place, one in enumerate(question.statements):
        lead = " ".join(
            filter(None, ["" if place else question.text, f"{one.about}:" if several and one.about else ""])
        )
        verdict = "mismatch" if (one.state, one.section) == (FOUND, "mismatch") else one.state
        advice = "" if one.advice in [later.advice for later in question.statements[place + 1 :]] else one.advice
        link = sections.link(one.section) if sections else None
        rows.append(
            Text(one.text, lead, verdict, NARROW if one.narrow else TAGS[one.state], advice, link, continues=place > 0)
        )
    return rows


def in_short(asked: list[Question]) -> str:
    if all(one.state == UNTESTED for one in asked):
        return "Nothing could be tested."
    about_groups = [one for one in asked if one.topic != WRITERS]
    firm = listing([one.topic for one in about_groups if one.state == FOUND and not one.narrow], 20)
    narrow = listing([one.topic for one in about_groups if one.narrow], 20)
    found = ", and ".join(filter(None, [firm and f"in {firm}", narrow and f"narrowly in {narrow}"]))
    explained: dict[str, dict[str, None]] = {}
    for question in about_groups:
        for gap in (one.lead for one in question.statements if one.state == EXPLAINED and one.lead):
            explained.setdefault(plain.cause(gap), {})[question.topic] = None
    parts = [f"Differences are found {found}."] if found else []
    parts += [f"A gap in {listing(list(topics))} is explained by {cause}." for cause, topics in explained.items()]
    if not found:
        parts.append(f"No {'other ' if explained else ''}gap between the groups evaluated is shown.")
    if asked[0].state == UNTESTED and asked[0].statements[0].section == "mismatch":
        parts.append("Comments could not be set against ratings.")
    for one in (one for one in asked if one.topic == WRITERS and one.state == FOUND):
        parts.append(f"Groups of writers {'may ' if one.narrow else ''}differ from each other.")
    return " ".join(parts)


def cautions(results: Results, sections: Sections) -> list[Text]:
    found = [
        Text(text, link=sections.link(name))
        for name, one in sections.findings.items()
        for text in one.gather(one.analysis.cautions)
    ]
    if any(mismatch.answer(one)["basis"] == "rows" and one["envelope"] for one in _comparisons(results)):
        text = "With too few evaluations of each person, harsher words about a group that is also rated lower can hide."
        found.append(Text(text, link=sections.link("mismatch")))
    return found


def _comparisons(results: Results) -> list[Results]:
    return results.get("audit", {}).get("comparisons", [])


def _scope(results: Results, sections: Sections) -> list[Text]:
    return [
        *([Text("", SYNTHETIC)] if results["synthetic"] else []),
        Text(f"{rows(results)} {_groups(results)}", "Which rows.", link=sections.link("sample")),
        Text(f"{_held(results)} {_challenged(results)}".strip(), "Held equal.", link=sections.link("robustness")),
    ]


def rows(results: Results) -> str:
    """Which rows were used, and how they were chosen."""
    sample, data = results["sample"], results["data"]
    text = count(data["rows_used"], "comment")
    text += f" about {sample['subjects']:,} people" if sample["subjects"] else ""
    text += f" by {count(sample['assessors'], 'assessor')}" if sample["assessors"] else ""
    if scale := sample.get("rating_scale"):
        labels = dict(map(tuple, sample.get("labels", ())))
        ends = [f"{end:g} ({labels[end]})" if end in labels else f"{end:.4g}" for end in (scale["low"], scale["high"])]
        text += f", rated from {' to '.join(ends)}"
    if chosen := selection(results):
        text += f": only rows where {chosen}"
    left_out = sum(amount for why, amount in data["excluded"].items() if why != "not_selected")
    text += f". Another {count(left_out, 'row')} could not be used." if left_out else "."
    return text if sample.get("english", True) else f"{text} The text is not English."


def _groups(results: Results) -> str:
    sample, parts = results["sample"], []
    for column in list(sample["references"])[: len(results["data"]["groups"])]:
        reference = sample["references"][column]
        others = [one["level"] for one in sample["levels"] if one["column"] == column and one["level"] != reference]
        parts.append(
            f"by {column}, {listing(others, 8)} {'is' if len(others) == 1 else 'are each'} compared with {reference}"
        )
    crossed = " Their combinations are compared too." if len(sample["references"]) > len(parts) else ""
    text = "; ".join(parts)
    return f"{text[0].upper()}{text[1:]}.{crossed}"


def _held(results: Results) -> str:
    designs = [*_comparisons(results), *results.get("audit", {}).get("designs", ())]
    held = ["the rating (for comments)"] if has_rating(results) else []
    held += ["the assessor"] if any(one["assessor_effects"] for one in designs) else []
    if not (text := listing([*held, *map(column_name, results["sample"]["covariates"])], 20)):
        return "Only length, for themes and words."
    return f"{text[0].upper()}{text[1:]}{_length_too(results)}. Figures allow for this. {which_rating(results)}".strip()


def _length_too(results: Results) -> str:
    by_writer = any(
        one["kind"] != "length" and one["p"] is not None for one in results.get("audit", {}).get("writers", ())
    )
    return f"; for themes{', words and writers' if by_writer else ' and words'}, length too"


def _challenged(results: Results) -> str:
    if "robustness" not in results.get("audit", ()):
        return ""
    if ways := robustness.ways(results):
        any_finding = any(one["finding"] for one in results["audit"]["robustness"])
        return f"Findings were challenged {ways}." if any_finding else ""
    example = "" if results["sample"]["covariates"] else ", such as site or seniority"
    return f"The table has no other column to challenge a finding with{example}."


def _missed(results: Results, asked: list[Question]) -> str:
    """What a null leaves open, and what would narrow it."""
    sample, audit, wanted = results["sample"], results.get("audit", {}), []
    if not has_rating(results):
        wanted.append("a rating or another measure of performance")
    if unknown := [who for who, key in (("people", "subjects"), ("assessors", "assessors")) if not sample[key]]:
        wanted.append(f"ids for {listing(unknown)}")
    if any(mismatch.answer(one)["basis"] == "rows" for one in _comparisons(results)):
        wanted.append("several evaluations of each person")
    if "candidates" in audit and not (audit["candidates"] or sample["covariates"]):
        wanted.append("what else differs between the groups")
    who = "people" if sample["subjects"] else "comments"
    wanted.append(f"more {who} (four times as many would halve most ranges)")
    has_null = any(one.state == NONE_SHOWN for question in asked for one in question.statements)
    opening = "Where none is shown, a gap anywhere in its range may exist." if has_null else "Whatever was not tested."
    return " ".join(filter(None, [opening, _often_missed(results, asked), f"Next time, collect {listing(wanted)}."]))


def _often_missed(results: Results, asked: list[Question]) -> str:
    """The detectable size, where just one comparison shows no mismatch. With more, the evidence has each."""
    quiet = [
        one.lead
        for question in asked
        for one in question.statements
        if (one.state, one.section) == (NONE_SHOWN, "mismatch")
    ]
    if len(quiet) != 1 or not (gap := quiet[0]):
        return ""
    for one in results["audit"].get("checks", ()):
        if (one["column"], one["group"]) == gap.pair and one["detectable"]:
            size = gap.unit.amount(one["detectable"])
            felt = plain.felt(one["detectable"], results)
            size += f" points ({felt})" if felt else " points"
            return f"In how comments read, studies of this size often miss a gap under {size}."
    return ""
