"""Every gap in the results in one form, whichever analysis found it: its name, unit, size and standing."""

from dataclasses import dataclass, field

from faintpraise.analysis import mismatch, survival
from faintpraise.analysis.finding import Results
from faintpraise.display.phrases import number, rating_digits
from faintpraise.stats.presence import standing

FOUND, EXPLAINED, FOLLOWS, NONE_SHOWN, UNTESTED = (
    "found",
    "explained",
    "follows_performance",
    "none_shown",
    "undetermined",
)
_FIRM = 0.005  # 5%, shared among the ten or so families of tests on a page.
_NAMED = {"word": '"{}"', "theme": "the theme {}", "code": "the code {}"}
_NAMES = {
    "mismatch": "comments read worse",
    "empty_comment": "empty comments",
    "copied": "pasted comments",
    "boilerplate": "boilerplate comments",
    "suggestion": "advice",
    "personality": "remarks on personality",
}


@dataclass(frozen=True)
class Unit:
    """How a gap is written: `scale` times its number, in `name`, and the words for its two directions."""

    name: str
    digits: int
    more: str = "higher"
    less: str = "lower"
    scale: float = 1

    def amount(self, value: float) -> str:
        """Without its sign. What would round to nothing gets another decimal place."""
        size = abs(value) * self.scale
        return number(size, self.digits + bool(size and not round(size, self.digits)))

    def way(self, value: float) -> str:
        return self.more if value > 0 else self.less


@dataclass(frozen=True, eq=False)
class Gap:
    """`kind` is the list under `audit` that holds `entry`, and `size` is its entry in `audit.sizes`."""

    kind: str
    entry: Results
    unit: Unit
    state: str
    size: Results = field(default_factory=dict)
    challenges: list[Results] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        return survival.identity(self.kind, self.entry)["outcome"]

    @property
    def sort(self) -> str:
        """What is compared: "mismatch", "rating", "length", "empty_comment", "measure", "theme", "word", ..."""
        return _sort(self.kind, self.entry)

    @property
    def box(self) -> str | None:
        return self.entry.get("text")

    @property
    def pair(self) -> tuple[str, str]:
        return self.entry["column"], self.entry["group"]

    @property
    def bare_name(self) -> str:
        """Such as "advice", or "the theme Ability"."""
        if self.kind == "ratings":
            return f"the rating of {self.outcome}"
        if self.sort == "assessor_interaction":
            return f"how comments read, writers {self.entry['assessor_group']}"
        return _NAMED[self.sort].format(self.outcome) if self.sort in _NAMED else _NAMES.get(self.outcome, self.outcome)

    @property
    def name(self) -> str:
        return f'{self.bare_name} in "{self.box}"' if self.box else self.bare_name

    @property
    def label(self) -> str:
        """The name for a table's row or a heading, such as "theme: Ability"."""
        return (
            f"{self.sort}: {self.name.removeprefix(f'the {self.sort} ')}"
            if self.sort in _NAMED
            else self.name.removeprefix("the ")
        )

    @property
    def narrow(self) -> bool:
        """Whether this finding would fail if the page's other questions were allowed for. The mismatch is exempt."""
        corrected = self.entry["q" if self.kind == "words" else "p_holm"]
        is_the_answer = self.sort == "mismatch" and "by" not in self.entry
        return self.state == FOUND and not is_the_answer and corrected >= _FIRM

    @property
    def standardised(self) -> Results:
        """The gap and its interval in standard deviations, each None where that is not known."""
        sd = self.size.get("sd")
        return {
            key: self.entry[key] / sd if sd and self.entry[key] is not None else None for key in ("gap", "low", "high")
        }


def gaps(results: Results) -> list[Gap]:
    """In the order of results.json. An outcome that never varies is no gap, and nor is a part of a phrase."""
    results, challenges = survival.marked(results), survival.by_finding(results)
    sizes = {survival.key_of(one): one for one in results.get("audit", {}).get("sizes", ())}
    found = []
    for kind, stored in survival.entries(results):
        entry = stored | mismatch.answer(stored) if kind == "comparisons" else stored
        if entry.get("part_of") or (entry["gap"] == 0 and entry.get("se") == 0):
            continue
        key = survival.key_of(survival.identity(kind, entry))
        size = sizes.get(key, {})
        unit = _unit(_sort(kind, entry), kind, size.get("sd") or entry.get("sd") or 1, results)
        found.append(Gap(kind, entry, unit, _state(kind, entry), size, challenges.get(key, [])))
    return found


def _sort(kind: str, entry: Results) -> str:
    if kind == "writers":
        return entry["kind"]
    if kind in ("outcomes", "boxes"):
        return entry["outcome"]
    return {"comparisons": "mismatch", "copies": "copy"}.get(kind, kind.removesuffix("s"))


def _state(kind: str, entry: Results) -> str:
    if entry["p"] is None:
        return UNTESTED
    if "explained_by" in entry:
        return EXPLAINED
    if kind == "comparisons":
        return FOUND if entry["verdict"] == "mismatch" else NONE_SHOWN
    if survival.is_finding(kind, entry):
        return FOUND
    return FOLLOWS if entry.get("at_performance") and standing(entry) == FOLLOWS else NONE_SHOWN


def unit_of(sort: str, results: Results) -> Unit:
    """For the outcomes whose scale does not depend on a column of the user's."""
    if sort in ("mismatch", "assessor_interaction"):
        return Unit("rating points", rating_digits(results), "worse", "better")
    if sort == "rating":
        return Unit("points", rating_digits(results))
    if sort == "length":
        return Unit("words", 1, "longer", "shorter")
    if sort == "measure":
        return Unit("points", 1, scale=100)  # Of 100.
    return Unit("percentage points", 1, "more often", "less often", 100)


def _unit(sort: str, kind: str, sd: float, results: Results) -> Unit:
    if kind in ("ratings", "codes"):
        return Unit("points" if kind == "ratings" else "", 1 if sd >= 5 else 2)
    return unit_of(sort, results)
