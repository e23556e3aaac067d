"""The committee's questions, and the statements that answer each, with findings first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from faintpraise.analysis.finding import Results
from faintpraise.display.phrases import count, has_rating, listing, versus
from faintpraise.report import places, plain
from faintpraise.report.gaps import EXPLAINED, FOLLOWS, FOUND, NONE_SHOWN, UNTESTED, Gap, gaps
from faintpraise.report.statements import URGENCY, Question, Statement

WRITERS = "the writer's group"
_SECTIONS = {"comparisons": "mismatch", "ratings": "rating_gaps"}  # Where they differ from the list's name.
_EACH_NULL, _ALSO = 2, 3  # Comparisons whose nulls get a row each, and further findings named in a statement.
_READ = "Next: read examples in context."


@dataclass(frozen=True)
class _Asked:
    text: str
    topic: str
    advice: str
    covers: Callable[[Gap], bool]


def _sorts(*sorts: str) -> Callable[[Gap], bool]:
    return lambda gap: gap.sort in sorts and gap.kind != "writers"


def _measure(name: str) -> Callable[[Gap], bool]:
    return lambda gap: (gap.kind, gap.outcome) == ("measures", name)


_MISMATCH = _Asked(
    "At the same rating, do comments read worse or better?",
    "how comments read",
    "Next: have a panel compare comments at equal ratings, and review the guidance to assessors.",
    _sorts("mismatch"),
)
_MEASURES = {
    "suggestion": ("Who gets advice?", "advice", "Next: ask for one specific next step in every comment."),
    "criticism": ("Who is criticised?", "criticism", "Next: check that all are held to one standard."),
    "personality": (
        "Who is judged on personality?",
        "remarks on personality",
        "Next: ask for what was done, not for traits.",
    ),
    "agency": ("Who is credited with initiative (agency)?", "agency", _READ),
}
_RATINGS = _Asked(
    "Do the ratings differ?", "ratings", "Next: compare with exams or another outside measure.", _sorts("rating")
)
_LATER = [
    _Asked("Do this study's own codes differ?", "the codes", _READ, _sorts("code")),
    _Asked("Who gets shorter comments?", "length", "Next: ask for as much detail about everyone.", _sorts("length")),
    _Asked("Who gets no comment?", "empty comments", "Next: consider requiring it.", _sorts("empty_comment")),
    _Asked("Who gets pasted comments?", "pasted comments", "Next: ask assessors for their own words.", _sorts("copy")),
    _Asked("Which themes differ?", "themes", _READ, _sorts("theme")),
    _Asked("Which words differ?", "words", _READ, _sorts("word")),
    _Asked(
        "Does the writer's group matter?",
        WRITERS,
        "Next: agree common guidance with all assessors.",
        lambda gap: gap.kind == "writers" or gap.sort == "assessor_interaction",
    ),
]


def questions(results: Results) -> list[Question]:
    """The mismatch, then what was found, what was explained, and the rest. Each kind keeps the order above."""
    every = gaps(results)
    own_measures = dict.fromkeys(
        gap.outcome for gap in every if gap.kind == "measures" and gap.outcome not in _MEASURES
    )
    asked = [_RATINGS, *(_Asked(*wording, _measure(name)) for name, wording in _MEASURES.items())]
    asked += [_Asked(f"Do comments differ in {name}?", name, _READ, _measure(name)) for name in own_measures]
    found = [_answered(one, every, results) for one in [*asked, *_LATER]]
    found += [*_without_gaps(results, every), places.question(results, every)]
    found = sorted((one for one in found if one.statements), key=_urgency)
    return [one for one in [_first(every, results), *found] if one.statements]


def _urgency(question: Question) -> float:
    """Firm findings come before narrow ones, and a gap between writers after any between those they write about."""
    if question.topic == WRITERS and question.state == FOUND:
        return URGENCY.index(EXPLAINED) + 0.5
    return URGENCY.index(question.state) + 0.5 * question.narrow


def _first(every: list[Gap], results: Results) -> Question:
    if has_rating(results):
        return _answered(_MISMATCH, every, results)
    text = (
        "There is no rating, so any difference below may be deserved. No mismatch between comments and ratings can be "
        "tested."
    )
    return Question("Is performance held equal?", "performance", [Statement(UNTESTED, text, "mismatch")])


def _answered(asked: _Asked, every: list[Gap], results: Results) -> Question:
    by_pair: dict[tuple[str, str], list[Gap]] = {}
    for gap in filter(asked.covers, every):
        by_pair.setdefault(gap.pair, []).append(gap)
    said = [one for some in by_pair.values() for one in _differences(asked, some, results)]
    quiet = [some for some in by_pair.values() if not any(gap.state in (FOUND, EXPLAINED) for gap in some)]
    if asked is _MISMATCH:
        said += [_null(some, results) for some in quiet]
    elif asked.topic == WRITERS:  # Writers are compared with writers, and with each group of subjects.
        said += [_null([gap for some in quiet for gap in some], results)] if quiet and not said else []
    elif tested := [some for some in quiet if any(gap.state != UNTESTED for gap in some)]:
        said += (
            [_null(some, results) for some in tested] if len(by_pair) <= _EACH_NULL else [_nulls(tested, said, results)]
        )
    elif quiet and not said and quiet[0][0].sort not in ("empty_comment", "copy"):  # There may be none of those.
        said.append(_null(quiet[0], results))
    return Question(asked.text, asked.topic, sorted(said, key=lambda one: URGENCY.index(one.state)))


def _statement(state: str, text: str, gap: Gap, results: Results, advice: str = "") -> Statement:
    about = "" if gap.kind == "writers" else versus(gap.entry, results)
    return Statement(state, text, _SECTIONS.get(gap.kind, gap.kind), advice, gap, about)


def _clearest(gap: Gap) -> tuple[bool, float]:
    """The whole comment, or the main rating, comes before any part of the form."""
    return bool(gap.box) or gap.kind == "ratings", gap.entry["p"]


def _differences(asked: _Asked, some: list[Gap], results: Results) -> Iterator[Statement]:
    """For one comparison: a statement of what was found, and one for each thing that explains a gap."""
    if found := sorted((gap for gap in some if gap.state == FOUND), key=_clearest):
        lead = found[0]
        named = _news(found)
        parts = [plain.found(lead, results), _also(named, "Also"), plain.survived(named), places.uneven(lead, results)]
        text = " ".join(filter(None, parts))
        yield replace(_statement(FOUND, text, lead, results, asked.advice), narrow=all(gap.narrow for gap in found))
    explained = sorted((gap for gap in some if gap.state == EXPLAINED), key=_clearest)
    for cause in dict.fromkeys(map(plain.cause, explained)):
        own = [gap for gap in explained if plain.cause(gap) == cause]
        advice = f"Next: ask why the groups differ in {cause}. If that comes from how they are judged, the gap stands."
        if not own[0].challenges[0]["by"]:
            advice = "Next: review the comments of the busiest assessor."
        text = f"{plain.explained(own[0], results)} {_also(_news(own), 'Likewise')}".strip()
        yield _statement(EXPLAINED, text, own[0], results, advice)


def _news(found: list[Gap]) -> list[Gap]:
    """One box's share of a gap in the whole comment is no news."""
    wholes = {(gap.outcome, gap.entry["gap"] > 0) for gap in found if not gap.box}
    return [gap for gap in found if not gap.box or (gap.outcome, gap.entry["gap"] > 0) not in wholes]


def _also(found: list[Gap], opening: str) -> str:
    """Names the gaps after the first."""
    lead, *rest = found
    if lead.kind not in ("themes", "words"):
        more = f" {count(len(rest) - _ALSO, 'more gap')} can be seen in the evidence." if len(rest) > _ALSO else ""
        return f"{opening}: {'. '.join(map(plain.estimated, rest[:_ALSO]))}.{more}" if rest else ""
    ways: dict[str, list[str]] = {}
    for gap in rest:
        ways.setdefault(gap.unit.way(gap.entry["gap"]), []).append(gap.outcome if gap.kind == "themes" else gap.name)
    return f"{opening} {'; '.join(f'{way}: {listing(names, _ALSO)}' for way, names in ways.items())}." if ways else ""


def _null(some: list[Gap], results: Results) -> Statement:
    """No finding among these gaps of one comparison. The main one gives the estimate, or else the clearest."""
    if not (tested := sorted((gap for gap in some if gap.state != UNTESTED), key=_clearest)):
        return replace(_statement(UNTESTED, plain.untested(some[0]), some[0], results), lead=None)
    lead, opening = tested[0], ""
    if lead.kind == "writers" or lead.sort == "assessor_interaction":
        lead = next((gap for gap in tested if gap.sort == "length"), lead)
    elif lead.state == FOLLOWS:
        opening = f"A gap in {lead.name} is not clear at the same performance: "
        lead = replace(lead, entry=lead.entry | lead.entry["at_performance"])
    elif lead.sort in ("theme", "code") and len(tested) > 1:
        opening = f"The clearest of {len(tested)}: "
    text = plain.not_shown(lead)
    return _statement(NONE_SHOWN, opening + (plain.continuing(text, lead) if opening else text), lead, results)


def _nulls(quiet: list[list[Gap]], said: list[Statement], results: Results) -> Statement:
    """Of many comparisons with no finding, the one that comes nearest to one. The main table has a row for each."""
    nearest = min(quiet, key=lambda some: min(_clearest(gap) for gap in some if gap.state != UNTESTED))
    statement = _null(nearest, results)
    if len(quiet) == 1:
        return statement
    assert statement.lead
    text = f"That holds for {'the other' if said else 'all'} {len(quiet)} comparisons that could be tested."
    clearest = plain.continuing(plain.not_shown(statement.lead), statement.lead)
    return replace(statement, text=f"{text} The clearest: {clearest}", about="")


def _without_gaps(results: Results, every: list[Gap]) -> Iterator[Question]:
    """Analyses that ran and left no entry: nothing could be tested, or no word differs."""
    audit, kinds = results.get("audit", {}), {gap.kind for gap in every}
    why = "the text is not English" if not results["sample"].get("english", True) else ""
    if "measures" in audit and "measures" not in kinds:
        text = (
            f"Advice, criticism, personality and agency were not tested: {why or 'their language model was not used'}."
        )
        yield Question("What does the feedback say?", "", [Statement(UNTESTED, text, "measures")])
    if "themes" in audit and "themes" not in kinds:
        text = f"Themes were not tested: {why or 'there are none'}."
        yield Question("Which themes differ?", "", [Statement(UNTESTED, text, "themes")])
    if "words" in audit and "words" not in kinds:
        answer = Statement(UNTESTED, f"Words were not tested: {why or 'too few people share any'}.", "words")
        if audit["words_tested"]:
            text = f"Among {audit['words_tested']:,} common words and phrases, only a large gap could show."
            answer = Statement(NONE_SHOWN, text, "words")
        yield Question("Which words differ?", "words", [answer])
