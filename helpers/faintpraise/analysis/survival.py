"""Which entries of results.json are findings, and what became of each when it was challenged."""

import copy
from collections.abc import Iterable, Iterator

from faintpraise.analysis.finding import Results
from faintpraise.display.phrases import below, column_name, listing, signed
from faintpraise.stats.presence import standing

# The lists under `audit` that hold findings, and the key of each entry's outcome.
KINDS = {
    "comparisons": None,
    "outcomes": "outcome",
    "ratings": "rating",
    "boxes": "outcome",
    "copies": "outcome",
    "measures": "measure",
    "codes": "code",
    "themes": "theme",
    "words": "word",
    "writers": "outcome",
}
_IDENTITY = ("kind", "column", "group", "outcome", "text")
_SPELT_OUT = 2


def identity(kind: str, entry: Results) -> Results:
    """What tells a finding from every other, in `audit.robustness` too."""
    outcome = entry[key] if (key := KINDS[kind]) else "mismatch"
    values = kind, entry.get("column"), entry["group"], outcome, entry.get("text")
    return dict(zip(_IDENTITY, values, strict=True))


def key_of(named: Results) -> tuple[object, ...]:
    """The same as a tuple, from an identity or from an entry that carries one."""
    return tuple(named[key] for key in _IDENTITY)


def unit(kind: str, entry: Results) -> str:
    """What the gap is counted in: "share" of comments, "words", or the "points" of its own scale."""
    if kind in ("themes", "words", "copies") or entry.get("kind") == "theme" or entry.get("outcome") == "empty_comment":
        return "share"
    return "words" if entry.get("outcome") == "length" else "points"


def is_finding(kind: str, entry: Results) -> bool:
    if kind == "comparisons":
        return entry.get("answer", {}).get("verdict") == "mismatch"
    if entry.get("part_of"):
        return False
    if "standing" in entry or "q" in entry:
        return standing(entry) in ("finding", "at_rating")
    return below(entry["p_holm"])


def entries(results: Results) -> Iterator[tuple[str, Results]]:
    for kind in KINDS:
        for entry in results.get("audit", {}).get(kind, ()):
            yield kind, entry


def by_finding(results: Results) -> dict[tuple[object, ...], list[Results]]:
    """Each finding's challenges, the one that takes most away first. Those that could not be estimated are left out."""
    found: dict[tuple[object, ...], list[Results]] = {}
    tried = [one for one in results.get("audit", {}).get("robustness", ()) if one["gap"] is not None]
    for one in tried:
        found.setdefault(key_of(one), []).append(one)
    return {key: sorted(some, key=lambda one: one["gap"] * one["before"]) for key, some in found.items()}


def marked(results: Results) -> Results:
    """A copy in which each finding that a challenge explains says so, as `explained_by`."""
    explained = {key: some[0] for key, some in by_finding(results).items() if some[0]["explains"]}
    results = copy.deepcopy(results) if explained else results
    for kind, entry in entries(results):
        if challenge := explained.get(key_of(identity(kind, entry))):
            entry["explained_by"] = challenge["by"] or "one assessor"
    return results


def sentences(results: Results, kind: str, challenges: Iterable[list[Results]]) -> list[str]:
    """What became of the findings in one list. `challenges` are the values of `by_finding`."""
    own = [some for some in challenges if some[0]["kind"] == kind and some[0]["finding"]]
    explained, said = [some for some in own if some[0]["explains"]], []
    if survived := [some for some in own if not some[0]["explains"]]:
        names = listing([name(some[0], results) for some in survived], 3)
        which = f"The {'other ' if explained else ''}{len(survived)} findings here survive"
        if len(survived) == 1:
            which = f"The gap in {names} survives" if kind != "comparisons" else "This mismatch survives"
        said.append(f"{which} every challenge tried.")
    if len(explained) <= _SPELT_OUT:
        return said + [_explained(some, results) for some in explained]
    by_cause: dict[str, list[str]] = {}
    for some in explained:
        by_cause.setdefault(when(some[0]), []).append(name(some[0], results))
    return said + [
        f"No finding about the group: {listing(names, 5)}. Most of each gap goes {cause}."
        for cause, names in by_cause.items()
    ]


def _explained(some: list[Results], results: Results) -> str:
    first, others = some[0], [one["by"] for one in some[1:] if one["explains"] and one["by"]]
    text = (
        f"The gap in {name(first, results)} is no finding about the group. Most of this gap goes {when(first)}: from "
        f"{amount(first, 'before')} to {amount(first, 'gap')}."
    )
    return f"{text} Holding {listing(others, 3)} equal does much the same." if others else text


def when(challenge: Results, verb: str = "is") -> str:
    if not challenge["by"]:
        return "without the busiest assessor"
    return f"when {column_name(challenge['by'])} {verb} held equal"


def name(challenge: Results, results: Results) -> str:
    plain = {"mismatch": "how comments read", "empty_comment": "empty comments", "rating": "ratings"}
    text = f'"{challenge["outcome"]}"' if challenge["kind"] == "words" else challenge["outcome"]
    if challenge["kind"] in ("comparisons", "outcomes", "boxes", "writers"):
        text = plain.get(text, text)
    if challenge["kind"] == "copies":
        text += " comments"
    if challenge["text"]:
        text += f' in "{challenge["text"]}"'
    if challenge["kind"] == "writers":
        return f"{text} by {challenge['group']} writers"
    return f"{text} for {challenge['group']}" if len(results["sample"]["levels"]) > 2 else text


def amount(challenge: Results, key: str) -> str:
    """One of a challenge's numbers, in its outcome's own unit."""
    if challenge["unit"] == "share":
        return f"{signed(challenge[key], 1, 100)}%"
    return f"{signed(challenge[key], 1)} words" if challenge["unit"] == "words" else signed(challenge[key])
